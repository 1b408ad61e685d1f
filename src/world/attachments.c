/* Attachments: named bytes that are saved and cloned with a world, and that it never reads. */
#include "world/layer_encoding.h"
#include "world/layer_table.h"
#include "world/names.h"

#include <tilelore/world_file.h>

static const char *attached_bytes(const tlri_named_bytes *attachment) {
    return attachment->name + strlen(attachment->name) + 1;
}

/* Finds the index at which the name stands or belongs, and returns whether it stands there. */
static bool find_attachment(const tlr_world *world, const char *name, size_t *index) {
    *index = 0;
    for (size_t end = world->attachments.count; *index < end;) {
        size_t middle = (*index + end) / 2;
        int order = strcmp(world->attachments.items[middle].name, name);
        *index = order > 0 ? *index : middle + (order < 0);
        if (order == 0) return true;
        if (order > 0) end = middle;
    }
    return false;
}

static void remove_attachment(tlr_world *world, size_t index) {
    tlri_named_bytes *gone = &world->attachments.items[index];
    tlri_free(&world->allocator, gone->name);
    memmove(gone, gone + 1, (--world->attachments.count - index) * sizeof *gone);
}

static bool put_attachment(tlr_world *world, const char *name, const void *bytes, size_t size) {
    size_t name_size = strlen(name) + 1, index;
    if (size > SIZE_MAX - name_size ||
        !TLRI_RESERVE(&world->allocator, &world->attachments, world->attachments.count + 1))
        return false;
    char *block = tlri_alloc(&world->allocator, name_size + size, 1);
    if (!block) return false;
    memcpy(block, name, name_size);
    memcpy(block + name_size, bytes, size);
    if (find_attachment(world, block, &index)) remove_attachment(world, index);
    tlri_named_bytes *place = &world->attachments.items[index];
    memmove(place + 1, place, (world->attachments.count++ - index) * sizeof *place);
    *place = (tlri_named_bytes){block, size};
    return true;
}

tlr_status tlr_world_attach(tlr_world *world, const char *name, const void *bytes, size_t size) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_name(world, name);
    if (status < 0) return status;
    if (size && !bytes) return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the bytes are NULL");
    size_t index;
    bool exists = find_attachment(world, name, &index);
    if (size == 0) {
        if (exists) remove_attachment(world, index);
        return TLR_OK;
    }
    if (!exists && world->attachments.count == TLR_MAX_ATTACHMENTS) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT, "a world has at most %d attachments",
                         TLR_MAX_ATTACHMENTS);
    }
    return put_attachment(world, name, bytes, size) ? TLR_OK : TLRI_OUT_OF_MEMORY(&world->error);
}

size_t tlr_world_attachment(const tlr_world *world, const char *name, void *bytes,
                            size_t capacity) {
    size_t index;
    if (!world || !name || !find_attachment(world, name, &index)) return 0;
    const tlri_named_bytes *found = &world->attachments.items[index];
    if (bytes) memcpy(bytes, attached_bytes(found), TLRI_MIN(found->size, capacity));
    return found->size;
}

const char *tlr_world_attachment_name(const tlr_world *world, size_t index) {
    return world && index < world->attachments.count ? world->attachments.items[index].name : NULL;
}

static void destroy_attachments(tlr_world *world) {
    while (world->attachments.count) remove_attachment(world, world->attachments.count - 1);
    tlri_free(&world->allocator, world->attachments.items);
}

static bool clone_attachments(tlr_world *world, const tlr_world *source) {
    for (size_t i = 0; i < source->attachments.count; i++) {
        const tlri_named_bytes *one = &source->attachments.items[i];
        if (!put_attachment(world, one->name, attached_bytes(one), one->size)) return false;
    }
    return true;
}

static void save_attachments(const tlr_world *world, tlri_writer *writer) {
    for (size_t i = 0; i < world->attachments.count; i++) {
        const tlri_named_bytes *one = &world->attachments.items[i];
        tlri_encode_name(writer, one->name);
        tlri_write_number(writer, one->size);
        tlri_write_bytes(writer, attached_bytes(one), one->size);
    }
}

static tlr_status load_attachments(tlr_world *world, tlri_reader *reader) {
    while (reader->left && !reader->failed) {
        char name[TLR_MAX_NAME_BYTES + 1];
        tlri_decode_name(reader, name);
        size_t size = (size_t)tlri_read_number(reader, reader->left), index;
        const uint8_t *bytes = tlri_read_bytes(reader, size);
        if (reader->failed || size == 0 || find_attachment(world, name, &index))
            return TLR_ERROR_FORMAT;
        tlr_status status = tlr_world_attach(world, name, bytes, size);
        if (status < 0) return status;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_attachment_ops = {"ATCH", destroy_attachments, clone_attachments, NULL,
                                            NULL,   save_attachments,    load_attachments};
