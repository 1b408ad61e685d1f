/*
 * Pasting and scrolling. A scroll pastes the world and its new chunks into a fresh world, and then
 * swaps the layers of the two. So a failure changes nothing, and the observers hear of it once.
 */
#include <tilelore/world_blocks.h>

#include "world/cell_copy.h"

/* ---- Pasting ---- */

/* The columns, or the rows, that a paste copies. Either end may wrap. */
typedef struct pasted_range {
    int64_t shift, first, count; /* `first` is in the source */
} pasted_range;

typedef struct world_axis {
    int64_t origin, size;
    bool wraps;
} world_axis;

static world_axis axis_of_world(const tlr_world *world, bool down) {
    const tlr_surface_info *info = &world->surface->info;
    return down ? (world_axis){world->origin.y, info->height, info->wraps_y}
                : (world_axis){world->origin.x, info->width, info->wraps_x};
}

/* Returns false if one of the two wraps, and the other is larger. */
static bool find_pasted_range(world_axis to, world_axis from, pasted_range *range) {
    int64_t shift = from.origin - to.origin;
    if (to.wraps) {
        *range = (pasted_range){tlri_floor_mod(shift, to.size), 0, from.size};
    } else if (from.wraps) {
        int64_t first = tlri_floor_mod(-shift, from.size);
        *range = (pasted_range){-first, first, to.size};
    } else {
        int64_t first = TLRI_MAX(0, -shift), end = TLRI_MIN(from.size, to.size - shift);
        *range = (pasted_range){shift, first, TLRI_MAX(0, end - first)};
    }
    return !(to.wraps && from.size > to.size) && !(from.wraps && to.size > from.size);
}

static tlr_status check_paste(tlr_world *world, const tlr_world *source, pasted_range ranges[2]) {
    if (!source) return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the world to paste is NULL");
    const tlr_surface_info *to = &world->surface->info, *from = &source->surface->info;
    if (!to->flat || !from->flat)
        return TLRI_FAIL(&world->error, TLR_ERROR_UNSUPPORTED, "only flat worlds can be pasted");
    if (to->pattern != from->pattern || to->layout != from->layout || to->levels != from->levels) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "a world to paste needs the same pattern, layout and number of levels");
    }
    for (int down = 0; down < 2; down++) {
        if (find_pasted_range(axis_of_world(world, down), axis_of_world(source, down),
                              &ranges[down]))
            continue;
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "one world wraps, so the other may be no %s", down ? "taller" : "wider");
    }
    tlri_offset odd = {source->origin.x ^ world->origin.x, source->origin.y ^ world->origin.y};
    return tlri_check_parity(world, odd, "the difference between the two origins");
}

/* Lists the block's cells, less those that `skipped` holds. Returns their number. */
static size_t list_pasted_cells(const tlr_world *world, const tlr_world *source,
                                const pasted_range ranges[2], const tlr_cell_set *skipped,
                                tlr_cell *from, tlr_cell *to) {
    const tlr_surface *surface = world->surface;
    size_t count = 0;
    for (int32_t level = 0; level < surface->info.levels; level++) {
        for (int64_t y = ranges[1].first; y < ranges[1].first + ranges[1].count; y++) {
            for (int64_t x = ranges[0].first; x < ranges[0].first + ranges[0].count; x++) {
                tlri_place place = {(int32_t)(x + ranges[0].shift), (int32_t)(y + ranges[1].shift)};
                from[count] =
                    tlri_cell_at(source->surface, (tlri_place){(int32_t)x, (int32_t)y}, level);
                to[count] = tlri_cell_at(surface, place, level);
                count += !skipped || !tlri_bit(skipped->words, to[count]);
            }
        }
    }
    return count;
}

/* A scroll gives `kept`, the cells that it has already. Its chunks then add to the edges of those.
 */
static tlr_status paste_block(tlr_world *world, const tlr_world *source, const tlr_cell_set *kept) {
    pasted_range ranges[2];
    tlr_status status = check_paste(world, source, ranges);
    if (status < 0 || world == source) return status;
    size_t most = (size_t)(ranges[0].count * ranges[1].count * world->surface->info.levels);
    tlr_cell *from = tlri_alloc(&world->allocator, most + 1, 2 * sizeof *from);
    if (!from) return TLRI_OUT_OF_MEMORY(&world->error);
    size_t count = list_pasted_cells(world, source, ranges, kept, from, from + most);
    tlri_cell_copy copy = {.source = source,
                           .from = from,
                           .to = from + most,
                           .count = count,
                           .is_shifted = true,
                           .shift = {ranges[0].shift, ranges[1].shift},
                           .only_adds_edges = kept != NULL,
                           .is_large = !tlri_is_small_edit(world, count)};
    status = tlri_copy_cells(world, &copy);
    tlri_free(&world->allocator, from);
    return status;
}

tlr_status tlr_world_paste(tlr_world *world, const tlr_world *source) {
    return world ? paste_block(world, source, NULL) : TLR_ERROR_ARGUMENT;
}

/* ---- Scrolling a set ---- */

/* The 64 bits from `first` on, which may lie off either end of the set. */
static uint64_t bits_of_set_from(const tlr_cell_set *set, int64_t first) {
    if (first <= -64 || first >= set->cell_count) return 0;
    return first < 0 ? set->words[0] << -first : tlri_bits_from(set->words, (uint64_t)first);
}

static void clear_run_of_set(tlr_cell_set *set, int64_t first, int64_t end) {
    for (int64_t length; first < end; first += length) {
        length = TLRI_MIN(end - first, 64 - first % 64);
        set->words[first / 64] &= ~(UINT64_MAX >> (64 - length) << first % 64);
    }
}

/* Shifts all the bits as one row, and then clears the cells that have come into view. */
tlr_status tlr_cell_set_scroll(tlr_cell_set *set, const tlr_world *world, int32_t dx, int32_t dy) {
    if (!set || !world || set->cell_count != world->cell_count) return TLR_ERROR_ARGUMENT;
    const tlr_surface_info *info = &world->surface->info;
    if (info->shape != TLR_RECTANGLE) return TLR_ERROR_UNSUPPORTED;
    int64_t width = info->width, shift = dy * width + dx,
            words = (int64_t)tlr_cell_set_word_count(set);
    for (int64_t i = 0; i < words; i++) {
        int64_t word = shift < 0 ? words - 1 - i : i;
        set->words[word] = bits_of_set_from(set, 64 * word + shift);
    }
    clear_run_of_set(set, set->cell_count, 64 * words);
    for (int64_t row = 0, first = 0; first < set->cell_count; row++, first += width) {
        int64_t y = row % info->height + dy, lost = TLRI_MIN(TLRI_ABS((int64_t)dx), width);
        if (y < 0 || y >= info->height) lost = width;
        int64_t start = dx > 0 ? first + width - lost : first;
        clear_run_of_set(set, start, start + lost);
    }
    return TLR_OK;
}

/* ---- Scrolling a world ---- */

static tlr_status check_scroll(tlr_world *world, tlri_offset by, const void *chunks, size_t count) {
    if (count && !chunks)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the chunks are NULL");
    if (world->surface->info.shape != TLR_RECTANGLE || world->scenes_and_crowds) {
        return TLRI_FAIL(
            &world->error, TLR_ERROR_UNSUPPORTED,
            "only a rectangle with no scene and no crowd can scroll; paste chunks into a "
            "world that wraps instead");
    }
    int64_t x = (int64_t)world->origin.x + by.x, y = (int64_t)world->origin.y + by.y;
    if (x != (int32_t)x || y != (int32_t)y)
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT, "the origin would pass 32 bits");
    return tlri_check_parity(world, by, "a scroll");
}

static tlr_status fill_scrolled_world(tlr_world *moved, const tlr_world *world, tlri_offset by,
                                      const tlr_world *const *chunks, size_t count) {
    tlr_status status = tlr_world_set_origin(moved, world->origin.x + by.x, world->origin.y + by.y);
    if (status >= 0) status = paste_block(moved, world, NULL);
    if (status < 0 || !count) return status;
    tlr_cell_set *kept = NULL;
    if (tlr_cell_set_create(world, &kept) < 0) return TLRI_OUT_OF_MEMORY(&moved->error);
    tlr_cell_set_fill(kept);
    (void)tlr_cell_set_scroll(kept, world, by.x, by.y);
    for (size_t i = 0; status >= 0 && i < count; i++) status = paste_block(moved, chunks[i], kept);
    tlr_cell_set_destroy(kept);
    return status;
}

static void swap_names(char **one, char **other) {
    char *name = *one;
    *one = *other;
    *other = name;
}

/* Gives `world` the layers of `moved`, and the reverse. Names that the game has read stay valid. */
static void swap_layers(tlr_world *world, tlr_world *moved) {
    for (size_t i = 0; i < world->named.count; i++)
        swap_names(&world->named.items[i].name, &moved->named.items[i].name);
    for (size_t i = 0; world->terrain && i < TLR_MAX_TERRAINS; i++) {
        if (world->terrain_kinds[i].name)
            swap_names(&world->terrain_kinds[i].name, &moved->terrain_kinds[i].name);
    }
    tlr_world old = *world;
    *world = *moved;
    *moved = old;
    world->references = old.references, moved->references = 1;
    world->observers = old.observers, moved->observers = NULL;
    world->revision = old.revision;
    world->opening_revision = old.opening_revision;
    world->index_revision = old.index_revision;
    world->edit_log = old.edit_log;
    world->open_batches = old.open_batches;
    world->objects.last_id = old.objects.last_id;
    world->objects.solid_arrivals = old.objects.solid_arrivals;
    world->objects.has_had_scene = old.objects.has_had_scene;
    world->objects.moving_changes = old.objects.moving_changes;
    world->error = old.error;
    moved->attachments = world->attachments;
    world->attachments = old.attachments;
}

tlr_status tlr_world_scroll(tlr_world *world, int32_t dx, int32_t dy,
                            const tlr_world *const *chunks, size_t count) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlri_offset by = {dx, dy};
    tlr_status status = check_scroll(world, by, chunks, count);
    if (status < 0 || (!dx && !dy)) return status;
    tlr_world *moved = NULL;
    if (tlr_world_create_on(world->surface, &moved) < 0) return TLRI_OUT_OF_MEMORY(&world->error);
    status = fill_scrolled_world(moved, world, by, chunks, count);
    if (status < 0) world->error = moved->error;
    if (status >= 0) swap_layers(world, moved);
    tlr_world_destroy(moved);
    if (status < 0) return status;
    for (tlri_observer *observer = world->observers; observer; observer = observer->next) {
        if (observer->scrolled) observer->scrolled(observer, by);
    }
    tlri_world_changed(world, TLRI_CHANGED_ALL, TLR_NO_CELL, TLR_NO_CELL);
    return TLR_OK;
}
