#include "io/freeciv/registry.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r';
}

/* Returns 1 at the last byte of a line end. The source ends with a NUL, so at[1] is readable. */
static size_t counts_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* Finds the quote that closes the " or $ at `at`, or else `end`. Strings may span lines. */
static const char *end_of_string(const char *at, const char *end, size_t *line) {
    char quote = *at++;
    for (; at < end && *at != quote; at++) {
        if (*at == '\\' && at + 1 < end) at++;
        *line += counts_line(at);
    }
    return at;
}

/*
 * Takes one statement, which ends at a line end that is outside any string or table and does not
 * follow a comma. Comments stay in the text. Returns false if a string or table is not closed.
 */
static bool take_statement(tlri_text *rest, bool tables, tlri_text *statement, size_t *line) {
    const char *at = rest->start;
    bool in_table = false, in_string = false, carries_on = false;
    for (; at < rest->end && (in_table || carries_on || !ends_line(*at)); at++) {
        if (*at == '"' || *at == '$') {
            at = end_of_string(at, rest->end, line);
            in_string = at == rest->end;
            if (in_string) break;
        } else if (*at == ';' || *at == '#') {
            while (at + 1 < rest->end && !ends_line(at[1])) at++;
            continue;
        }
        if (*at == '{' || *at == '}') in_table = tables && *at == '{';
        if ((uint8_t)*at > ' ') carries_on = *at == ',';
        *line += counts_line(at);
    }
    *statement = tlri_trim((tlri_text){rest->start, at});
    for (; at < rest->end && ends_line(*at); at++) *line += counts_line(at);
    rest->start = at;
    return !in_string && !in_table;
}

static int compare_entries(const void *one, const void *other) {
    const tlri_entry *a = one, *b = other;
    size_t size = tlri_text_size(a->key), other_size = tlri_text_size(b->key);
    if (a->section != b->section) return a->section < b->section ? -1 : 1;
    if (size != other_size) return size < other_size ? -1 : 1;
    return tlri_ncasecmp(a->key.start, b->key.start, size);
}

/* The limit keeps a small file of countless short entries from taking gigabytes. */
enum { OTHER_SECTION = -1, MOST_ENTRIES = 1 << 22 };

static tlr_status read_entries(tlri_registry *registry, tlri_text rest) {
    int section = OTHER_SECTION;
    for (size_t line = 1; rest.start < rest.end;) {
        /* Anything above the first section, such as a title, is skipped. */
        tlri_entry entry = {.line = line};
        if (!take_statement(&rest, true, &entry.value, &line))
            return TLRI_REFUSE_AT(registry->source, entry.line, TLR_ERROR_FORMAT,
                                  "a string or table starts here, and the file ends inside it");
        if (!tlri_text_size(entry.value) || strchr(";#", *entry.value.start)) continue;
        if (*entry.value.start == '[') {
            entry.value.start++;
            section =
                tlri_find_word(tlri_take_until(&entry.value, ']'), "savefile settings map game");
        } else if (section != OTHER_SECTION) {
            entry.section = (tlri_section)section;
            entry.key = tlri_trim(tlri_take_until(&entry.value, '='));
            if (!tlri_text_size(entry.value))
                return TLRI_REFUSE_AT(registry->source, entry.line, TLR_ERROR_FORMAT,
                                      "'%.*s' is not key=value", TLRI_QUOTE(entry.key));
            if (registry->count == MOST_ENTRIES)
                return TLRI_REFUSE_AT(
                    registry->source, entry.line, TLR_ERROR_LIMIT,
                    "the map and its settings have more than the limit of 2^22 entries");
            if (!tlri_make_room(&registry->entries, registry->count, &registry->capacity,
                                sizeof entry))
                return TLRI_NO_MEMORY(registry->source->error);
            registry->entries[registry->count++] = entry;
        }
    }
    return TLR_OK;
}

tlr_status tlri_registry_read(tlri_registry *registry, const tlri_source *source) {
    *registry = (tlri_registry){.source = source};
    tlri_lines lines;
    tlr_status status = tlri_lines_start(&lines, source);
    if (status >= 0) status = read_entries(registry, lines.rest);
    if (status < 0 || !registry->count) return status;
    qsort(registry->entries, registry->count, sizeof(tlri_entry), compare_entries);
    for (const tlri_entry *at = registry->entries + 1; at < registry->entries + registry->count;
         at++)
        if (compare_entries(at - 1, at) == 0)
            return TLRI_REFUSE_AT(source, at->line, TLR_ERROR_FORMAT,
                                  "'%.*s' is given in line %zu too", TLRI_QUOTE(at->key),
                                  at[-1].line);
    return TLR_OK;
}

const tlri_entry *tlri_find_entry(const tlri_registry *registry, tlri_section section,
                                  const char *key_format, ...) {
    char key[64];
    va_list arguments;
    va_start(arguments, key_format);
    (void)vsnprintf(key, sizeof key, key_format, arguments);
    va_end(arguments);
    tlri_entry wanted = {.section = section, .key = tlri_text_of(key)};
    if (!registry->count) return NULL;
    return bsearch(&wanted, registry->entries, registry->count, sizeof wanted, compare_entries);
}

bool tlri_take_item(tlri_text *list, tlri_text *item) {
    const char *at = list->start;
    for (bool in_comment = false; at < list->end; at++) {
        in_comment = *at == ';' || *at == '#' || (in_comment && !ends_line(*at));
        if (!in_comment && (uint8_t)*at > ' ' && !strchr(",{}", *at)) break;
    }
    if (at == list->end) return false;
    if (list->end - at > 2 && strncmp(at, "_(\"", 3) == 0) at += 2;
    if (*at == '"' || *at == '$') {
        size_t lines = 0;
        *item = (tlri_text){at + 1, end_of_string(at, list->end, &lines)};
        at = item->end + (item->end < list->end);
        at += at < list->end && *at == ')';
    } else {
        item->start = at;
        while (at < list->end && (uint8_t)*at > ' ' && !strchr(",;#}", *at)) at++;
        item->end = at;
    }
    list->start = at;
    return true;
}

tlri_text tlri_entry_text(const tlri_entry *entry) {
    tlri_text list = entry ? entry->value : tlri_text_of(""), item;
    return tlri_take_item(&list, &item) ? item : tlri_text_of("");
}

/* The next line of a table that has an item. */
static bool take_row(tlri_pairs *pairs, tlri_text *row) {
    while (pairs->rest.start < pairs->rest.end) {
        pairs->line = pairs->next_line;
        (void)take_statement(&pairs->rest, false, row, &pairs->next_line);
        tlri_text items = *row, item;
        if (tlri_take_item(&items, &item)) return true;
    }
    return false;
}

tlri_pairs tlri_pairs_of(const tlri_entry *entry, const char *first, const char *second) {
    tlri_pairs none = {.rest = tlri_text_of("")};
    if (!entry) return none;
    tlri_pairs pairs = {
        .rest = entry->value, .columns = {SIZE_MAX, SIZE_MAX}, .next_line = entry->line};
    tlri_text header, name;
    if (!take_row(&pairs, &header)) return none;
    for (size_t column = 0; tlri_take_item(&header, &name); column++) {
        if (tlri_text_is(name, first)) pairs.columns[0] = column;
        if (tlri_text_is(name, second)) pairs.columns[1] = column;
    }
    return pairs.columns[0] == SIZE_MAX || pairs.columns[1] == SIZE_MAX ? none : pairs;
}

bool tlri_next_pair(tlri_pairs *pairs, tlri_text pair[2]) {
    tlri_text row, item;
    if (!take_row(pairs, &row)) return false;
    pair[0] = pair[1] = tlri_text_of("");
    for (size_t column = 0; tlri_take_item(&row, &item); column++)
        for (size_t side = 0; side < 2; side++)
            if (column == pairs->columns[side]) pair[side] = item;
    return true;
}
