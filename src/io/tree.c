/* A large object has an open-addressing hash table, which follows its children in memory. */
#include "io/tree.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 1 << 10, BLOCK_BYTES = 1 << 16, ALIGNMENT = 8, MOST_UNHASHED = 16 };

typedef struct tlri_child {
    const char *key;
    tlri_json *value;
} tlri_child;

typedef struct tlri_json_pool_block {
    struct tlri_json_pool_block *next;
    double bytes[];
} tlri_json_pool_block;

void tlri_json_free_pool(tlri_json_pool *tree) {
    for (tlri_json_pool_block *block = tree->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *tree = (tlri_json_pool){0};
}

static void *add_tree_block(tlri_json_pool *tree, size_t size) {
    tlri_json_pool_block *block = malloc(sizeof *block + size);
    if (!block) return NULL;
    block->next = tree->blocks;
    tree->blocks = block;
    return block->bytes;
}

static void *allocate(tlri_json_pool *tree, size_t size) {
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

char *tlri_json_copy_text(tlri_json_pool *tree, const char *text, size_t size) {
    char *copy = allocate(tree, size + 1);
    if (!copy) return NULL;
    memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

tlri_json *tlri_json_new(tlri_json_pool *tree, tlri_json_kind kind) {
    tlri_json *node = allocate(tree, sizeof *node);
    if (node) *node = (tlri_json){.kind = kind};
    return node;
}

tlri_json *tlri_json_new_integer(tlri_json_pool *tree, size_t number) {
    tlri_json *node = tlri_json_new(tree, TLRI_JSON_INTEGER);
    if (node) node->number = (double)number;
    return node;
}

tlri_json *tlri_json_new_string(tlri_json_pool *tree, const char *text, size_t size) {
    tlri_json *node = tlri_json_new(tree, TLRI_JSON_STRING);
    if (node) node->string = tlri_json_copy_text(tree, text, size);
    return node && node->string ? node : NULL;
}

static bool is_hashed(const tlri_json *node) {
    return node->kind == TLRI_JSON_OBJECT && node->capacity > MOST_UNHASHED;
}

/*
 * Gives the key's slot, which holds 1 + the index of its member, or 0. The table's address seeds
 * the hash, so that a file cannot choose keys that collide.
 */
static uint32_t *slot_of(const tlri_json *object, const char *key) {
    uint32_t *slots = (uint32_t *)(object->children + object->capacity);
    uint64_t hash = (uintptr_t)slots;
    for (const char *at = key; *at; at++)
        hash = (hash ^ hash >> 29 ^ (unsigned char)*at) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t place = (size_t)(hash >> 32);; place++) {
        uint32_t *slot = &slots[place & (2 * (size_t)object->capacity - 1)];
        if (!*slot || strcmp(object->children[*slot - 1].key, key) == 0) return slot;
    }
}

static tlri_child *find_member(const tlri_json *object, const char *key) {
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

static bool grow_children(tlri_json_pool *tree, tlri_json *node) {
    if (node->capacity >= 1 << 26) return false;
    tlri_json grown = *node;
    grown.capacity = node->capacity ? 2 * node->capacity : node->kind == TLRI_JSON_OBJECT ? 4 : 2;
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

static bool add_child(tlri_json_pool *tree, tlri_json *node, tlri_child child) {
    if (node->count == node->capacity && !grow_children(tree, node)) return false;
    node->children[node->count++] = child;
    return true;
}

bool tlri_json_append(tlri_json_pool *tree, tlri_json *array, tlri_json *item) {
    return array && item && add_child(tree, array, (tlri_child){NULL, item});
}

bool tlri_json_put(tlri_json_pool *tree, tlri_json *object, const char *key, tlri_json *value) {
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

size_t tlri_json_count(const tlri_json *array) {
    return tlri_json_is(array, TLRI_JSON_ARRAY) ? array->count : 0;
}

tlri_json *tlri_json_at(const tlri_json *array, size_t index) {
    return index < tlri_json_count(array) ? array->children[index].value : NULL;
}

tlri_json *tlri_json_get(const tlri_json *object, const char *key) {
    const tlri_child *member = tlri_json_key_count(object) ? find_member(object, key) : NULL;
    return member ? member->value : NULL;
}

size_t tlri_json_key_count(const tlri_json *object) {
    return tlri_json_is(object, TLRI_JSON_OBJECT) ? object->count : 0;
}

const char *tlri_json_key_at(const tlri_json *object, size_t index) {
    return index < tlri_json_key_count(object) ? object->children[index].key : NULL;
}
