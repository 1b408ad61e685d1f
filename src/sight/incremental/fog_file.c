/*
 * A fog of war as bytes, in the frame of base/frame.h: the explored words, and then each viewer
 * with its last view. A set of words is written as their count, and then each word's gap from the
 * one before and its 8 bytes. Numbers are varints.
 */
#include "sight/incremental/fog_of_war.h"
#include "sight/incremental/viewer_file.h"

static const tlri_frame_format fog_format = {'F', 1, "saved fog of war"};

/* ---- Saving ---- */

static void write_fog_word(tlri_writer *writer, tlri_fov_word word, uint32_t *next_index) {
    tlri_write_number(writer, word.index - *next_index);
    tlri_write_fixed(writer, word.bits, 8);
    *next_index = word.index + 1;
}

static void write_explored(tlri_writer *writer, const tlr_cell_set *explored) {
    uint32_t end = (uint32_t)tlri_words_for(explored->cell_count), count = 0, next_index = 0;
    for (uint32_t index = 0; index < end; index++) count += explored->words[index] != 0;
    tlri_write_number(writer, count);
    for (uint32_t index = 0; index < end; index++) {
        if (explored->words[index])
            write_fog_word(writer, (tlri_fov_word){explored->words[index], index}, &next_index);
    }
}

/* The words go out merged and in rising order, so the bytes do not depend on the kernel. */
static void write_view(tlri_writer *writer, const tlri_view_words *view, uint64_t *merged) {
    uint32_t first = UINT32_MAX, last = 0, count = 0, next_index = 0;
    for (size_t i = 0; i < view->count; i++) {
        tlri_fov_word word = view->items[i];
        count += !merged[word.index];
        merged[word.index] |= word.bits;
        first = TLRI_MIN(first, word.index), last = TLRI_MAX(last, word.index);
    }
    tlri_write_number(writer, count);
    for (uint32_t index = first; index <= last; index++) {
        if (merged[index])
            write_fog_word(writer, (tlri_fov_word){merged[index], index}, &next_index);
        merged[index] = 0;
    }
}

tlr_status tlr_fog_save(const tlr_fog *fog, void *bytes, size_t capacity, size_t *size) {
    if (size) *size = 0;
    if (!fog || !size) return TLR_ERROR_ARGUMENT;
    const tlr_world *world = fog->table.world;
    uint64_t *merged = tlri_new_cell_bits(world);
    if (!merged) return TLR_ERROR_MEMORY;
    tlri_writer writer =
        tlri_frame_begin(&fog_format, tlri_surface_signature(world->surface), bytes, capacity);
    write_explored(&writer, fog->explored);
    tlri_write_number(&writer, fog->views.count);
    for (size_t id = 0; id < fog->views.count; id++) {
        tlri_write_viewer(&writer, &fog->table.viewers.items[id]);
        write_view(&writer, &fog->views.items[id], merged);
    }
    tlri_free(&world->allocator, merged);
    return tlri_frame_end(&writer, size);
}

/* ---- Loading. A malformed value fails the reader; false means that memory ran out. ---- */

static tlri_fov_word read_fog_word(tlri_reader *reader, uint32_t cell_count, uint64_t *next_index) {
    uint64_t index = *next_index + tlri_read_number(reader, cell_count / 64);
    uint64_t bits = tlri_read_fixed(reader, 8);
    if (!bits || index * 64 + (uint64_t)tlri_highest_bit(bits) >= cell_count) reader->failed = true;
    *next_index = index + 1;
    return reader->failed ? (tlri_fov_word){0, 0} : (tlri_fov_word){bits, (uint32_t)index};
}

static void read_explored(tlri_reader *reader, tlr_cell_set *explored) {
    uint64_t next_index = 0;
    for (uint64_t left = tlri_read_number(reader, reader->left / 8); left; left--) {
        tlri_fov_word word = read_fog_word(reader, explored->cell_count, &next_index);
        explored->words[word.index] |= word.bits;
    }
}

static bool read_view(tlri_reader *reader, tlr_fog *fog, tlri_view_words *view) {
    const tlr_world *world = fog->table.world;
    size_t count = (size_t)tlri_read_number(reader, reader->left / 8);
    if (!TLRI_RESERVE(&world->allocator, view, count)) return false;
    for (uint64_t next_index = 0; view->count < count && !reader->failed;) {
        tlri_fov_word word = read_fog_word(reader, world->cell_count, &next_index);
        view->items[view->count++] = word;
        if (word.bits & ~fog->explored->words[word.index]) reader->failed = true;
        fog->visible->words[word.index] |= word.bits;
    }
    tlri_fog_count_view(fog, view, false);
    return true;
}

static bool read_viewers(tlri_reader *reader, tlr_fog *fog) {
    uint32_t count = (uint32_t)tlri_read_number(reader, TLR_MAX_VIEWERS);
    for (uint32_t id = 0; id < count && !reader->failed; id++) {
        if (tlri_fog_reserve(fog, id) < 0) return false;
        tlri_read_viewer(reader, &fog->table, id);
        if (!read_view(reader, fog, &fog->views.items[id])) return false;
    }
    return true;
}

tlr_status tlr_fog_load(tlr_world *world, const void *bytes, size_t size, tlr_fog **fog) {
    if (!fog) return TLR_ERROR_ARGUMENT;
    *fog = NULL;
    tlri_reader reader = {bytes, size, false};
    tlr_status status = tlri_open_viewer_file(&fog_format, &reader, world);
    if (status == TLR_OK) status = tlr_fog_create(world, fog);
    if (status != TLR_OK) return status;
    read_explored(&reader, (*fog)->explored);
    bool has_memory = read_viewers(&reader, *fog);
    status = tlri_close_viewer_file(&fog_format, &reader, world, has_memory);
    if (status < 0) tlr_fog_destroy(*fog), *fog = NULL;
    return status;
}
