#include "session.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/world_file.h>

#include "call_state.h"

typedef struct cache_entry {
    void *object;
    void (*release)(void *object);
    const cli_saved_kind *saved_as; /* NULL unless a world file carries the object */
    char name[];
} cache_entry;

static cache_entry *find_entry(const cli_session *session, const char *name) {
    for (size_t index = 0; index < session->cache.count; index++) {
        cache_entry *entry = session->cache.items[index];
        if (strcmp(entry->name, name) == 0) return entry;
    }
    return NULL;
}

void *cli_cached(const cli_call *call, const char *name) {
    const cache_entry *entry = find_entry(call->state->session, name);
    return entry ? entry->object : NULL;
}

bool cli_cache(cli_call *call, const char *name, void *object, void (*release)(void *object)) {
    cache_entry *entry = find_entry(call->state->session, name);
    if (entry) {
        entry->release(entry->object);
    } else {
        entry = malloc(sizeof *entry + strlen(name) + 1);
        if (!entry || !cli_list_add(&call->state->session->cache, entry)) {
            free(entry);
            release(object);
            cli_fail(call, "out of memory");
            return false;
        }
        strcpy(entry->name, name);
    }
    entry->object = object;
    entry->release = release;
    entry->saved_as = NULL;
    return true;
}

void *cli_saved_object(cli_call *call, const char *name, const cli_saved_kind *kind) {
    void *object = cli_cached(call, name);
    if (object) return object;
    size_t size = tlr_world_attachment(call->world, name, NULL, 0);
    void *bytes = cli_allocate(call, size + 1, 1);
    if (!bytes) return NULL;
    object = kind->open(call, bytes, tlr_world_attachment(call->world, name, bytes, size));
    if (!object || !cli_cache(call, name, object, kind->release)) return NULL;
    find_entry(call->state->session, name)->saved_as = kind;
    return object;
}

static bool attach_entry(cli_call *call, const cache_entry *entry) {
    size_t size;
    if (!cli_check(call, entry->saved_as->save(entry->object, NULL, 0, &size), NULL)) return false;
    void *bytes = cli_allocate(call, size, 1);
    return bytes &&
           cli_check(call, entry->saved_as->save(entry->object, bytes, size, &size), NULL) &&
           cli_check_world(call, tlr_world_attach(call->world, entry->name, bytes, size));
}

bool cli_attach_saved_objects(cli_call *call) {
    const cli_list *cache = &call->state->session->cache;
    for (size_t index = 0; index < cache->count; index++) {
        const cache_entry *entry = cache->items[index];
        if (entry->saved_as && !attach_entry(call, entry)) return false;
    }
    return true;
}

static void release_set(void *set) {
    tlr_cell_set_destroy(set);
}

tlr_cell_set *cli_cache_new_set(cli_call *call, const char *name) {
    tlr_cell_set *set;
    if (!cli_check(call, tlr_cell_set_create(call->world, &set), NULL)) return NULL;
    return cli_cache(call, name, set, release_set) ? set : NULL;
}

void cli_session_close(cli_session *session) {
    while (session->cache.count) {
        cache_entry *entry = session->cache.items[--session->cache.count];
        entry->release(entry->object);
        free(entry);
    }
    free(session->cache.items);
    tlr_query_destroy(session->query);
    tlr_world_destroy(session->world);
    tlr_file_details_destroy(session->file);
}

const char *cli_cache_name(cli_call *call, const char *kind, const char *name) {
    size_t size = strlen(kind) + strlen(name) + 1;
    char *joined = cli_allocate(call, size, 1);
    if (joined) (void)snprintf(joined, size, "%s%s", kind, name);
    return joined;
}
