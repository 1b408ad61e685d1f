/* What lasts for a whole command, and what lasts for one call. */
#include <stdlib.h>
#include <string.h>

#include "frame.h"

bool cli_list_add(cli_list *list, void *item) {
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 8;
        void **items = realloc(list->items, capacity * sizeof *items);
        if (!items) return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = item;
    return true;
}

void *cli_allocate(cli_call *call, size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (block && cli_list_add(&call->frame->blocks, block)) return block;
    free(block);
    cli_fail(call, "out of memory");
    return NULL;
}

typedef struct kept_state {
    void *state;
    void (*release)(void *state);
    char name[];
} kept_state;

static kept_state *find_kept(const cli_session *session, const char *name) {
    for (size_t index = 0; index < session->kept.count; index++) {
        kept_state *kept = session->kept.items[index];
        if (strcmp(kept->name, name) == 0) return kept;
    }
    return NULL;
}

void *cli_kept(const cli_call *call, const char *name) {
    const kept_state *kept = find_kept(call->frame->session, name);
    return kept ? kept->state : NULL;
}

bool cli_keep(cli_call *call, const char *name, void *state, void (*release)(void *state)) {
    kept_state *kept = find_kept(call->frame->session, name);
    if (kept) {
        kept->release(kept->state);
    } else {
        kept = malloc(sizeof *kept + strlen(name) + 1);
        if (!kept || !cli_list_add(&call->frame->session->kept, kept)) {
            free(kept);
            release(state);
            cli_fail(call, "out of memory");
            return false;
        }
        strcpy(kept->name, name);
    }
    kept->state = state;
    kept->release = release;
    return true;
}

static void release_set(void *set) {
    tlr_cell_set_destroy(set);
}

tlr_cell_set *cli_keep_new_set(cli_call *call, const char *name) {
    tlr_cell_set *set;
    if (!cli_check(call, tlr_cell_set_create(call->world, &set), NULL)) return NULL;
    return cli_keep(call, name, set, release_set) ? set : NULL;
}

void cli_session_open(cli_session *session, cli_call *call, const char *source) {
    session->source = source;
    tlr_error error;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error;
    options.details = &session->file;
    cli_read_load_flags(call, &options);
    if (cli_failed(call)) return;
    if (!cli_check(call, tlr_load(source, &options, &session->world), error.message)) return;
    (void)cli_check(call, tlr_query_create(session->world, &session->query), NULL);
}

void cli_session_close(cli_session *session) {
    while (session->kept.count) {
        kept_state *kept = session->kept.items[--session->kept.count];
        kept->release(kept->state);
        free(kept);
    }
    free(session->kept.items);
    tlr_query_destroy(session->query);
    tlr_world_destroy(session->world);
    tlr_file_details_destroy(session->file);
}
