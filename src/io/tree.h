/*
 * A tree of JSON's kinds of value, whose memory is freed all at once. Every function that reads a
 * node accepts NULL and a node of the wrong kind, and then gives NULL, 0 or false.
 */
#ifndef TILELORE_IO_TREE_H
#define TILELORE_IO_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each kind is a bit, so that tlri_node_is() can test for several. */
typedef enum tlri_node_kind {
    TLRI_NODE_NULL = 1 << 0,
    TLRI_NODE_FALSE = 1 << 1,
    TLRI_NODE_TRUE = 1 << 2,
    TLRI_NODE_INTEGER = 1 << 3,
    TLRI_NODE_REAL = 1 << 4,
    TLRI_NODE_STRING = 1 << 5,
    TLRI_NODE_ARRAY = 1 << 6,
    TLRI_NODE_OBJECT = 1 << 7,
    TLRI_NODE_BOOLEAN = TLRI_NODE_FALSE | TLRI_NODE_TRUE,
    TLRI_NODE_NUMBER = TLRI_NODE_INTEGER | TLRI_NODE_REAL
} tlri_node_kind;

typedef struct tlri_node {
    tlri_node_kind kind;
    uint32_t line; /* in the file, or 0 if that is unknown */
    uint32_t count, capacity;
    union {
        double number;
        const char *string;
        struct tlri_child *children;
    };
} tlri_node;

/* Owns nodes and strings. A zeroed tree is empty. */
typedef struct tlri_tree {
    struct tlri_tree_block *blocks;
    char *spare;
    size_t spare_size;
} tlri_tree;

void tlri_tree_free(tlri_tree *tree);

/* ---- Building. Each fails only if memory runs out, or if it is given NULL. ---- */

char *tlri_tree_copy(tlri_tree *tree, const char *text, size_t size); /* adds a NUL */
tlri_node *tlri_tree_node(tlri_tree *tree, tlri_node_kind kind);
tlri_node *tlri_tree_integer(tlri_tree *tree, size_t number);
tlri_node *tlri_tree_string(tlri_tree *tree, const char *text, size_t size); /* copies the text */
bool tlri_tree_append(tlri_tree *tree, tlri_node *array, tlri_node *item);

/* Adds or replaces an object's member. `key` is not copied. */
bool tlri_tree_put(tlri_tree *tree, tlri_node *object, const char *key, tlri_node *value);

/* ---- Reading ---- */

static inline bool tlri_node_is(const tlri_node *node, tlri_node_kind kinds) {
    return node && (node->kind & kinds) != 0;
}

static inline const char *tlri_node_string(const tlri_node *node) {
    return tlri_node_is(node, TLRI_NODE_STRING) ? node->string : NULL;
}

static inline double tlri_node_number(const tlri_node *node) {
    return tlri_node_is(node, TLRI_NODE_NUMBER) ? node->number : 0;
}

/* The items of an array. */
size_t tlri_node_count(const tlri_node *array);
tlri_node *tlri_node_at(const tlri_node *array, size_t index);

/* The members of an object, by key or in the order in which they were added. */
tlri_node *tlri_node_get(const tlri_node *object, const char *key);
size_t tlri_node_key_count(const tlri_node *object);
const char *tlri_node_key_at(const tlri_node *object, size_t index);

#endif
