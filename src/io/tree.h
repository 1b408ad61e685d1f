/*
 * A tree of JSON's kinds of value, whose memory is freed all at once. Every function that reads a
 * node accepts NULL and a node of the wrong kind, and then gives NULL, 0 or false.
 */
#ifndef TILELORE_IO_TREE_H
#define TILELORE_IO_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each kind is a bit, so that tlri_json_is() can test for several. */
typedef enum tlri_json_kind {
    TLRI_JSON_NULL = 1 << 0,
    TLRI_JSON_FALSE = 1 << 1,
    TLRI_JSON_TRUE = 1 << 2,
    TLRI_JSON_INTEGER = 1 << 3,
    TLRI_JSON_REAL = 1 << 4,
    TLRI_JSON_STRING = 1 << 5,
    TLRI_JSON_ARRAY = 1 << 6,
    TLRI_JSON_OBJECT = 1 << 7,
    TLRI_JSON_BOOLEAN = TLRI_JSON_FALSE | TLRI_JSON_TRUE,
    TLRI_JSON_NUMBER = TLRI_JSON_INTEGER | TLRI_JSON_REAL
} tlri_json_kind;

typedef struct tlri_json {
    tlri_json_kind kind;
    uint32_t line; /* in the file, or 0 if that is unknown */
    uint32_t count, capacity;
    union {
        double number;
        const char *string;
        struct tlri_child *children;
    };
} tlri_json;

/* Owns nodes and strings. A zeroed tree is empty. */
typedef struct tlri_json_pool {
    struct tlri_json_pool_block *blocks;
    char *spare;
    size_t spare_size;
} tlri_json_pool;

void tlri_json_free_pool(tlri_json_pool *tree);

/* ---- Building. Each fails only if memory runs out, or if it is given NULL. ---- */

char *tlri_json_copy_text(tlri_json_pool *tree, const char *text, size_t size); /* adds a NUL */
tlri_json *tlri_json_new(tlri_json_pool *tree, tlri_json_kind kind);
tlri_json *tlri_json_new_integer(tlri_json_pool *tree, size_t number);
tlri_json *tlri_json_new_string(tlri_json_pool *tree, const char *text,
                                size_t size); /* copies the text */
bool tlri_json_append(tlri_json_pool *tree, tlri_json *array, tlri_json *item);

/* Adds or replaces an object's member. `key` is not copied. */
bool tlri_json_put(tlri_json_pool *tree, tlri_json *object, const char *key, tlri_json *value);

/* ---- Reading ---- */

static inline bool tlri_json_is(const tlri_json *node, tlri_json_kind kinds) {
    return node && (node->kind & kinds) != 0;
}

static inline const char *tlri_json_string(const tlri_json *node) {
    return tlri_json_is(node, TLRI_JSON_STRING) ? node->string : NULL;
}

static inline double tlri_json_number(const tlri_json *node) {
    return tlri_json_is(node, TLRI_JSON_NUMBER) ? node->number : 0;
}

/* The items of an array. */
size_t tlri_json_count(const tlri_json *array);
tlri_json *tlri_json_at(const tlri_json *array, size_t index);

/* The members of an object, by key or in the order in which they were added. */
tlri_json *tlri_json_get(const tlri_json *object, const char *key);
size_t tlri_json_key_count(const tlri_json *object);
const char *tlri_json_key_at(const tlri_json *object, size_t index);

#endif
