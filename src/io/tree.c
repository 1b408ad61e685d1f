/* A large object has an open-addressing hash table, which follows its children in memory. */
#include "io/tree.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 1 << 10, BLOCK_BYTES = 1 << 16, ALIGNMENT = 8, MOST_UNHASHED = 16 };

typedef struct tlri_child {
    const char *key;
    tlri_node *value;
} tlri_child;

typedef struct tlri_tree_block {
    struct tlri_tree_block *next;
    double bytes[];
} tlri_tree_block;

void tlri_tree_free(tlri_tree *tree) {
    for (tlri_tree_block *block = tree->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *tree = (tlri_tree){0};
}

static void *add_tree_block(tlri_tree *tree, size_t size) {
    tlri_tree_block *block = malloc(sizeof *block + size);
    if (!block) return NULL;
    block->next = tree->blocks;
    tree->blocks = block;
    return block->bytes;
}

static void *allocate(tlri_tree *tree, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > tree->spare_size) {
        size_t block_size = tree->blocks ? BLOCK_BYTES : FIRST_BLOCK_BYTES;
        if (size > block_size / 8) return add_tree_block(tree, size);
        char *block = add_tree_block(tree, block_size);
        if (!block) return NULL;
        tree->spare = block;
        tree->spare_size = block_size;
    }
    tree->spare += size;
    tree->spare_size -= size;
    return tree->spare - size;
}

char *tlri_tree_copy(tlri_tree *tree, const char *text, size_t size) {
    char *copy = allocate(tree, size + 1);
    if (!copy) return NULL;
    memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

tlri_node *tlri_tree_node(tlri_tree *tree, tlri_node_kind kind) {
    tlri_node *node = allocate(tree, sizeof *node);
    if (node) *node = (tlri_node){.kind = kind};
    return node;
}

tlri_node *tlri_tree_integer(tlri_tree *tree, size_t number) {
    tlri_node *node = tlri_tree_node(tree, TLRI_NODE_INTEGER);
    if (node) node->number = (double)number;
    return node;
}

tlri_node *tlri_tree_string(tlri_tree *tree, const char *text, size_t size) {
    tlri_node *node = tlri_tree_node(tree, TLRI_NODE_STRING);
    if (node) node->string = tlri_tree_copy(tree, text, size);
    return node && node->string ? node : NULL;
}

static bool is_hashed(const tlri_node *node) {
    return node->kind == TLRI_NODE_OBJECT && node->capacity > MOST_UNHASHED;
}

/*
 * Gives the key's slot, which holds 1 + the index of its member, or 0. The table's address seeds
 * the hash, so that a file cannot choose keys that collide.
 */
static uint32_t *slot_of(const tlri_node *object, const char *key) {
    uint32_t *slots = (uint32_t *)(object->children + object->capacity);
    uint64_t hash = (uintptr_t)slots;
    for (const char *at = key; *at; at++)
        hash = (hash ^ hash >> 29 ^ (unsigned char)*at) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t place = (size_t)(hash >> 32);; place++) {
        uint32_t *slot = &slots[place & (2 * (size_t)object->capacity - 1)];
        if (!*slot || strcmp(object->children[*slot - 1].key, key) == 0) return slot;
    }
}

static tlri_child *find_member(const tlri_node *object, const char *key) {
    if (is_hashed(object)) {
        uint32_t number = *slot_of(object, key);
        return number ? &object->children[number - 1] : NULL;
    }
    for (uint32_t index = 0; index < object->count; index++) {
        tlri_child *member = &object->children[index];
        if (*member->key == *key && strcmp(member->key, key) == 0) return member;
    }
    return NULL;
}

static bool grow_children(tlri_tree *tree, tlri_node *node) {
    if (node->capacity >= 1 << 26) return false;
    tlri_node grown = *node;
    grown.capacity = node->capacity ? 2 * node->capacity : node->kind == TLRI_NODE_OBJECT ? 4 : 2;
    size_t slot_bytes = is_hashed(&grown) ? 2 * sizeof(uint32_t) * grown.capacity : 0;
    grown.children = allocate(tree, grown.capacity * sizeof(tlri_child) + slot_bytes);
    if (!grown.children) return false;
    if (node->count) memcpy(grown.children, node->children, node->count * sizeof(tlri_child));
    memset(grown.children + grown.capacity, 0, slot_bytes);
    for (uint32_t index = 0; slot_bytes && index < grown.count; index++)
        *slot_of(&grown, grown.children[index].key) = index + 1;
    *node = grown;
    return true;
}

static bool add_child(tlri_tree *tree, tlri_node *node, tlri_child child) {
    if (node->count == node->capacity && !grow_children(tree, node)) return false;
    node->children[node->count++] = child;
    return true;
}

bool tlri_tree_append(tlri_tree *tree, tlri_node *array, tlri_node *item) {
    return array && item && add_child(tree, array, (tlri_child){NULL, item});
}

bool tlri_tree_put(tlri_tree *tree, tlri_node *object, const char *key, tlri_node *value) {
    if (!object || !key || !value) return false;
    tlri_child *member = find_member(object, key);
    if (member) {
        member->value = value;
        return true;
    }
    if (!add_child(tree, object, (tlri_child){key, value})) return false;
    if (is_hashed(object)) *slot_of(object, key) = object->count;
    return true;
}

size_t tlri_node_count(const tlri_node *array) {
    return tlri_node_is(array, TLRI_NODE_ARRAY) ? array->count : 0;
}

tlri_node *tlri_node_at(const tlri_node *array, size_t index) {
    return index < tlri_node_count(array) ? array->children[index].value : NULL;
}

tlri_node *tlri_node_get(const tlri_node *object, const char *key) {
    const tlri_child *member = tlri_node_key_count(object) ? find_member(object, key) : NULL;
    return member ? member->value : NULL;
}

size_t tlri_node_key_count(const tlri_node *object) {
    return tlri_node_is(object, TLRI_NODE_OBJECT) ? object->count : 0;
}

const char *tlri_node_key_at(const tlri_node *object, size_t index) {
    return index < tlri_node_key_count(object) ? object->children[index].key : NULL;
}
