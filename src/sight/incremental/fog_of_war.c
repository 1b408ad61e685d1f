/*
 * Fog of war by reference counting. Each cell counts the viewers that see it, and is visible while
 * that count is above 0. The fog keeps each viewer's last field of view as words of bits, so a
 * viewer that moves subtracts its old view and adds its new one.
 *
 * The counts are bit-sliced: plane p holds bit p of the counts of 64 cells. Adding a word of a view
 * is then one ripple-carry addition for all 64.
 *
 *     plane 1   0 0 1 1        view        plane 1   0 1 1 1
 *     plane 0   0 1 0 0   +   1 1 1 0  =   plane 0   1 0 1 0
 *     counts    0 1 2 2                    counts    1 2 3 2
 */
#include "sight/incremental/fog_of_war.h"

#include <tilelore/world_blocks.h>

/* Nothing is visible until the next update. */
static void scroll_fog(tlri_observer *observer, tlri_offset by) {
    tlr_fog *fog = (tlr_fog *)observer;
    for (size_t id = 0; id < fog->views.count; id++) {
        tlri_fog_count_view(fog, &fog->views.items[id], true);
        fog->views.items[id].count = 0;
    }
    tlr_cell_set_clear(fog->visible);
    (void)tlr_cell_set_scroll(fog->explored, fog->table.world, by.x, by.y);
    tlri_viewer_table_scroll(&fog->table, by);
}

tlr_status tlr_fog_create(tlr_world *world, tlr_fog **fog) {
    if (fog) *fog = NULL;
    if (!world || !fog) return TLR_ERROR_ARGUMENT;
    tlr_fog *made = tlri_alloc_zero(&world->allocator, 1, sizeof *made);
    if (!made) return TLRI_OUT_OF_MEMORY(&world->error);
    size_t words = tlri_words_for(world->cell_count);
    made->low_planes = tlri_alloc_zero(&world->allocator, words, sizeof *made->low_planes);
    made->high_planes = tlri_alloc_zero(&world->allocator, words, sizeof *made->high_planes);
    if (!tlri_viewer_table_create(&made->table, world) || !made->low_planes || !made->high_planes ||
        !tlri_changed_cells_create(&made->changed, world) ||
        tlr_cell_set_create(world, &made->visible) < 0 ||
        tlr_cell_set_create(world, &made->explored) < 0) {
        tlr_fog_destroy(made);
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    made->table.observer.scrolled = scroll_fog;
    *fog = made;
    return TLR_OK;
}

void tlr_fog_destroy(tlr_fog *fog) {
    if (!fog) return;
    tlr_allocator allocator = fog->table.world->allocator;
    for (size_t id = 0; id < fog->views.count; id++)
        tlri_free(&allocator, fog->views.items[id].items);
    tlr_cell_set_destroy(fog->visible);
    tlr_cell_set_destroy(fog->explored);
    tlri_viewer_table_destroy(&fog->table);
    TLRI_FREE_ALL(&allocator, fog->views.items, fog->low_planes, fog->high_planes,
                  fog->new_words.items, fog->new_ends.items, fog->changed.marks,
                  fog->changed.list.items, fog->discovered.items, fog);
}

const char *tlr_fog_error(const tlr_fog *fog) {
    return fog ? fog->table.error.message : "the fog is NULL";
}

tlr_status tlri_fog_reserve(tlr_fog *fog, uint32_t id) {
    tlr_status status = tlri_viewer_table_reserve(&fog->table, id);
    while (status == TLR_OK && fog->views.count <= id) {
        if (!TLRI_PUSH(&fog->table.world->allocator, &fog->views, (tlri_view_words){0}))
            status = TLRI_OUT_OF_MEMORY(&fog->table.error);
    }
    return status;
}

tlr_status tlr_fog_set_viewer(tlr_fog *fog, uint32_t id, const tlr_viewer *viewer) {
    if (!fog) return TLR_ERROR_ARGUMENT;
    tlr_status status = id < fog->views.count ? TLR_OK : tlri_fog_reserve(fog, id);
    return status < 0 ? status : tlri_viewer_table_set(&fog->table, id, viewer);
}

tlr_cell tlr_fog_viewer_cell(const tlr_fog *fog, uint32_t id) {
    return fog ? tlri_viewer_cell(&fog->table, id) : TLR_NO_CELL;
}

/* ---- Updating. All that can fail comes first, so that a failure changes nothing. ---- */

/* Appends the viewer's field of view to the new words, and adds its cells to `*cell_count`. */
static tlr_status compute_new_view(tlr_fog *fog, tlr_query *query, uint32_t id,
                                   size_t *cell_count) {
    const tlr_allocator *allocator = &fog->table.world->allocator;
    const tlr_fov *seen;
    tlr_status status = tlri_viewer_table_view(&fog->table, query, id, "viewer", false, &seen);
    if (status < 0) return status;
    tlri_view_words *words = &fog->new_words;
    size_t most = tlri_fov_most_words(seen);
    if (!TLRI_RESERVE(allocator, words, words->count + most) ||
        !TLRI_RESERVE(allocator, &fog->views.items[id], most)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    words->count += tlri_fov_list_words(seen, words->items + words->count);
    *cell_count += seen->count;
    return TLR_OK;
}

static tlr_status compute_new_views(tlr_fog *fog, tlr_query *query, size_t *recomputed) {
    const tlr_world *world = fog->table.world;
    const uint32_t *ids = fog->table.queue.items;
    size_t count = fog->table.queue.count, new_cells = 0, old_words = 0;
    if (!TLRI_RESERVE(&world->allocator, &fog->new_ends, count))
        return TLRI_OUT_OF_MEMORY(&query->error);
    fog->new_words.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (fog->table.viewers.items[ids[i]].cell != TLR_NO_CELL) {
            tlr_status status = compute_new_view(fog, query, ids[i], &new_cells);
            if (status < 0) return status;
            new_cells = TLRI_MIN(new_cells, world->cell_count);
            ++*recomputed;
        }
        fog->new_ends.items[i] = fog->new_words.count;
        old_words += fog->views.items[ids[i]].count;
    }
    size_t most_changed = (size_t)TLRI_MIN(new_cells + UINT64_C(64) * old_words, world->cell_count);
    bool reserved = TLRI_RESERVE(&world->allocator, &fog->changed.list, most_changed) &&
                    TLRI_RESERVE(&world->allocator, &fog->discovered, new_cells + 1);
    return reserved ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
}

/* Returns the carry, or the borrow if `inverted` is all ones. */
TLRI_INLINE uint64_t ripple(uint64_t *planes, int count, uint64_t carry, uint64_t inverted) {
    for (int plane = 0; plane < count; plane++) {
        uint64_t before = planes[plane];
        planes[plane] = before ^ carry;
        carry &= before ^ inverted;
    }
    return carry;
}

void tlri_fog_count_view(tlr_fog *fog, const tlri_view_words *view, bool removes) {
    uint64_t inverted = removes ? UINT64_MAX : 0;
    for (size_t i = 0; i < view->count; i++) {
        tlri_fov_word word = view->items[i];
        uint64_t carry = ripple(fog->low_planes[word.index], TLRI_LOW_PLANES, word.bits, inverted);
        if (TLRI_UNLIKELY(carry)) {
            ripple(fog->high_planes[word.index], TLRI_HIGH_PLANES, carry, inverted);
            fog->has_high_counts = true;
        }
        tlri_mark_changed_word(&fog->changed, word.index);
    }
}

static void replace_view(tlr_fog *fog, tlri_view_words *view, size_t first, size_t end) {
    tlri_fog_count_view(fog, view, true);
    view->count = end - first;
    if (view->count)
        memcpy(view->items, fog->new_words.items + first, view->count * sizeof *view->items);
    tlri_fog_count_view(fog, view, false);
}

/* Brings a word of the two sets up to date, and returns the cells whose visibility changed. */
static uint64_t settle_word(void *context, uint32_t word) {
    tlr_fog *fog = context;
    uint64_t visible = 0;
    for (int plane = 0; plane < TLRI_LOW_PLANES; plane++) visible |= fog->low_planes[word][plane];
    for (int plane = 0; fog->has_high_counts && plane < TLRI_HIGH_PLANES; plane++)
        visible |= fog->high_planes[word][plane];
    uint64_t changed = visible ^ fog->visible->words[word];
    tlri_append_cells_of_word(&fog->discovered, word, visible & ~fog->explored->words[word]);
    fog->visible->words[word] = visible;
    fog->explored->words[word] |= visible;
    return changed;
}

tlr_status tlr_fog_update(tlr_query *query, tlr_fog *fog, const tlr_fog_changes **changes) {
    static const tlr_fog_changes none = {0};
    if (changes) *changes = &none;
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!fog) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the fog is NULL");
    size_t recomputed = 0;
    tlr_status status = tlri_viewer_table_begin_update(&fog->table, query);
    if (status == TLR_OK) status = compute_new_views(fog, query, &recomputed);
    if (status < 0) return status;
    for (size_t i = 0, first = 0; i < fog->table.queue.count; first = fog->new_ends.items[i++]) {
        replace_view(fog, &fog->views.items[fog->table.queue.items[i]], first,
                     fog->new_ends.items[i]);
    }
    tlri_viewer_table_end_update(&fog->table);
    fog->discovered.count = 0;
    tlri_changed_cells_list(&fog->changed, settle_word, fog);
    fog->changes = (tlr_fog_changes){fog->changed.list.items, fog->changed.list.count,
                                     fog->discovered.items, fog->discovered.count, recomputed};
    if (changes) *changes = &fog->changes;
    return TLR_OK;
}

/* ---- Reading ---- */

const tlr_cell_set *tlr_fog_visible(const tlr_fog *fog) {
    return fog ? fog->visible : NULL;
}

const tlr_cell_set *tlr_fog_explored(const tlr_fog *fog) {
    return fog ? fog->explored : NULL;
}

uint32_t tlr_fog_viewer_count(const tlr_fog *fog, tlr_cell cell) {
    if (!fog || cell >= fog->table.world->cell_count) return 0;
    uint32_t count = 0;
    for (int plane = 0; plane < TLRI_LOW_PLANES + TLRI_HIGH_PLANES; plane++) {
        uint64_t bits = plane < TLRI_LOW_PLANES
                            ? fog->low_planes[cell / 64][plane]
                            : fog->high_planes[cell / 64][plane - TLRI_LOW_PLANES];
        count |= (uint32_t)(bits >> cell % 64 & 1) << plane;
    }
    return count;
}

static tlr_status check_fog_and_set(tlr_fog *fog, const tlr_cell_set *cells) {
    if (!fog) return TLR_ERROR_ARGUMENT;
    return tlri_check_cell_set(fog->table.world, cells, "the set", &fog->table.error);
}

tlr_status tlr_fog_explore(tlr_fog *fog, const tlr_cell_set *cells) {
    tlr_status status = check_fog_and_set(fog, cells);
    return status < 0 ? status : tlr_cell_set_merge(fog->explored, cells);
}

tlr_status tlr_fog_forget(tlr_fog *fog, const tlr_cell_set *cells) {
    tlr_status status = check_fog_and_set(fog, cells);
    if (status >= 0) status = tlr_cell_set_subtract(fog->explored, cells);
    return status < 0 ? status : tlr_cell_set_merge(fog->explored, fog->visible);
}
