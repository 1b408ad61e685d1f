#include "sight/incremental/viewer_table.h"

#include "sight/fov/request.h"
#include "sight/ray/axis_interval.h"
#include "world/cell_copy.h"

enum { BLOCK_SIDE = 8 };

/* ---- Edits ---- */

static uint32_t blocks_along(int32_t cells) {
    return (uint32_t)(cells - 1) / BLOCK_SIDE + 1;
}

static uint32_t block_at(const tlr_surface_info *info, int64_t x, int64_t y, int32_t level) {
    uint32_t row = (uint32_t)level * blocks_along(info->height) + (uint32_t)(y / BLOCK_SIDE);
    return row * blocks_along(info->width) + (uint32_t)(x / BLOCK_SIDE);
}

/* Storeys see each other, so they share the blocks of level 0. */
static tlr_coords block_coords(const tlr_world *world, tlr_cell cell) {
    tlr_coords at = tlri_coords(world->surface, cell);
    if (world->storeys.height) at.level = 0;
    return at;
}

static void note_edit(tlri_observer *observer, const tlri_edit *edit) {
    tlri_viewer_table *table = (tlri_viewer_table *)observer;
    const tlr_surface *surface = table->world->surface;
    uint32_t ignored = TLRI_CHANGED_MOVE | TLRI_CHANGED_MOVE_EDGE | TLRI_CHANGED_COST |
                       TLRI_CHANGED_TERRAIN | TLRI_CHANGED_LINK | TLRI_CHANGED_EDGE_COST |
                       TLRI_CHANGED_DOOR;
    if (edit->change & ignored || table->edited_everywhere) return;
    uint32_t place = edit->cell;
    if (place != TLR_NO_CELL && surface->info.flat) {
        tlr_coords at = block_coords(table->world, place);
        place = block_at(&surface->info, at.x, at.y, at.level);
        if (tlri_bit(table->edited_blocks, place)) return;
    }
    /* Searching round more edits than there are viewers would take longer than the views. */
    bool too_many = !surface->info.flat && table->edits.count >= table->viewers.count;
    if (place == TLR_NO_CELL || too_many ||
        !TLRI_PUSH(&table->world->allocator, &table->edits, place)) {
        table->edited_everywhere = true;
    } else if (surface->info.flat) {
        tlri_set_bit(table->edited_blocks, place);
    }
}

/* Up to two runs of columns or rows, since a reach may wrap round the world. */
typedef struct axis_runs {
    int64_t first[2], last[2];
    int count;
} axis_runs;

static axis_runs runs_within(int32_t centre, int64_t reach, int32_t size, bool wraps) {
    tlri_axis_interval near = tlri_axis_interval_around(centre, centre, reach, size, wraps);
    int64_t last = (int64_t)near.first + near.count - 1;
    return last < size ? (axis_runs){{near.first}, {last}, 1}
                       : (axis_runs){{0, near.first}, {last - size, size - 1}, 2};
}

static bool row_has_edits(const tlri_viewer_table *table, const axis_runs *columns, int64_t y,
                          int32_t level) {
    const tlr_surface_info *info = &table->world->surface->info;
    for (int run = 0; run < columns->count; run++) {
        uint64_t first = block_at(info, columns->first[run], y, level);
        uint64_t end = block_at(info, columns->last[run], y, level) + UINT64_C(1);
        if (tlri_next_bit(table->edited_blocks, first, end) < end) return true;
    }
    return false;
}

static bool box_has_edits(const tlri_viewer_table *table, const tlri_tracked_viewer *viewer) {
    const tlr_surface *surface = table->world->surface;
    const tlr_surface_info *info = &surface->info;
    int64_t reach = tlri_rows_within_radius(surface, viewer->radius);
    tlr_coords at = block_coords(table->world, viewer->cell);
    axis_runs columns = runs_within(at.x, reach, info->width, info->wraps_x);
    axis_runs rows = runs_within(at.y, reach, info->height, info->wraps_y);
    for (int run = 0; run < rows.count; run++) {
        int64_t first = rows.first[run] / BLOCK_SIDE * BLOCK_SIDE;
        for (int64_t y = first; y <= rows.last[run]; y += BLOCK_SIDE) {
            if (row_has_edits(table, &columns, y, at.level)) return true;
        }
    }
    return false;
}

static void mark_stale(tlri_viewer_table *table, uint32_t id) {
    table->viewers.items[id].stale = true;
    tlri_viewer_table_enqueue(table, id);
}

/* A ray between two cells can stray from every shortest path of steps, so the reach is doubled. */
static void mark_viewers_near_edits(tlri_viewer_table *table) {
    const tlri_tracked_viewer *viewers = table->viewers.items;
    uint64_t reach = 0;
    for (uint32_t id = 0; id < table->viewers.count; id++) {
        if (viewers[id].cell != TLR_NO_CELL) reach = TLRI_MAX(reach, (uint64_t)viewers[id].radius);
    }
    reach = 2 * reach + 3;
    table->disc.corners = true;
    table->edited_everywhere |= reach > table->world->cell_count;
    for (size_t i = 0; i < table->edits.count && !table->edited_everywhere; i++) {
        table->edited_everywhere =
            !tlri_disc_gather(&table->disc, &table->world->allocator, table->world->surface,
                              table->edits.items[i], (uint32_t)reach);
        for (uint32_t id = 0; id < table->viewers.count && !table->edited_everywhere; id++) {
            tlr_cell cell = viewers[id].cell;
            if (cell != TLR_NO_CELL && tlri_bit(table->disc.members, cell)) mark_stale(table, id);
        }
    }
}

void tlri_viewer_table_scroll(tlri_viewer_table *table, tlri_offset by) {
    for (uint32_t id = 0; id < table->viewers.count; id++) {
        tlri_tracked_viewer *viewer = &table->viewers.items[id];
        if (viewer->cell == TLR_NO_CELL) continue;
        viewer->cell = tlri_scrolled_cell(table->world->surface, viewer->cell, by);
        mark_stale(table, id);
    }
}

tlr_status tlri_viewer_table_begin_update(tlri_viewer_table *table, tlr_query *query) {
    if (query->world != table->world)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the query belongs to another world");
    table->edited_everywhere |= table->height_rule != tlr_world_height_rule(table->world);
    table->height_rule = tlr_world_height_rule(table->world);
    if (!table->edits.count && !table->edited_everywhere) return TLR_OK;
    bool flat = table->world->surface->info.flat;
    if (!flat) mark_viewers_near_edits(table);
    for (uint32_t id = 0; id < table->viewers.count; id++) {
        const tlri_tracked_viewer *viewer = &table->viewers.items[id];
        if (viewer->cell == TLR_NO_CELL || viewer->stale) continue;
        if (table->edited_everywhere || (flat && box_has_edits(table, viewer)))
            mark_stale(table, id);
    }
    for (size_t i = 0; flat && i < table->edits.count; i++)
        table->edited_blocks[table->edits.items[i] / 64] = 0;
    table->edits.count = 0;
    table->edited_everywhere = false;
    return TLR_OK;
}

void tlri_viewer_table_end_update(tlri_viewer_table *table) {
    for (size_t i = 0; i < table->queue.count; i++) {
        tlri_tracked_viewer *viewer = &table->viewers.items[table->queue.items[i]];
        viewer->queued = viewer->stale = false;
    }
    table->queue.count = 0;
}

/* ---- Viewers ---- */

static const tlri_viewer_options default_viewer_options = {TLR_FOV_OPTIONS, TLR_SIGHT_OPTIONS,
                                                           TLR_HEIGHTS, false};

static tlr_status copy_viewer_options(tlri_viewer_options *copy, const tlr_fov_options *given,
                                      tlr_error *error) {
    *copy = default_viewer_options;
    tlr_status status = tlri_read_options(&copy->fov, given, error);
    if (status == TLR_OK) status = tlri_read_options(&copy->sight, copy->fov.sight, error);
    if (status == TLR_OK) status = tlri_read_options(&copy->heights, copy->sight.heights, error);
    copy->has_heights = copy->sight.heights;
    return status;
}

static bool same_viewer_options(const tlri_viewer_options *a, const tlri_viewer_options *b) {
    return a->fov.facing == b->fov.facing && a->fov.arc == b->fov.arc &&
           a->fov.metric == b->fov.metric && a->sight.peek == b->sight.peek &&
           a->sight.both_rays == b->sight.both_rays &&
           a->sight.whole_squares == b->sight.whole_squares && a->has_heights == b->has_heights &&
           a->heights.rule == b->heights.rule && a->heights.eye == b->heights.eye &&
           a->heights.target == b->heights.target && a->heights.threshold == b->heights.threshold;
}

tlr_status tlri_viewer_table_reserve(tlri_viewer_table *table, uint32_t id) {
    if (id < table->viewers.count) return TLR_OK;
    if (id >= TLR_MAX_VIEWERS) {
        return TLRI_FAIL(&table->error, TLR_ERROR_LIMIT, "an id must be below %d, and this is %lu",
                         TLR_MAX_VIEWERS, (unsigned long)id);
    }
    if (!TLRI_RESERVE(&table->world->allocator, &table->viewers, id + 1) ||
        !TLRI_RESERVE(&table->world->allocator, &table->queue, id + 1)) {
        return TLRI_OUT_OF_MEMORY(&table->error);
    }
    while (table->viewers.count <= id) {
        table->viewers.items[table->viewers.count++] =
            (tlri_tracked_viewer){.cell = TLR_NO_CELL, .options = default_viewer_options};
    }
    return TLR_OK;
}

tlr_status tlri_viewer_table_set(tlri_viewer_table *table, uint32_t id, const tlr_viewer *viewer) {
    static const tlr_viewer absent = {TLR_NO_CELL, 0, NULL};
    if (!viewer) {
        viewer = &absent;
    } else if (tlri_check_cell(table->world, viewer->cell, "the cell", &table->error) < 0) {
        return TLR_ERROR_OFF_MAP;
    } else if (viewer->radius < 0) {
        return TLRI_FAIL(&table->error, TLR_ERROR_ARGUMENT,
                         "the radius must not be negative, and is %ld", (long)viewer->radius);
    }
    tlri_tracked_viewer *tracked = &table->viewers.items[id];
    bool changed = tracked->cell != viewer->cell || tracked->radius != viewer->radius;
    if (viewer->options || tracked->has_options) {
        tlri_viewer_options options;
        tlr_status status = copy_viewer_options(&options, viewer->options, &table->error);
        if (status < 0) return status;
        changed |= !same_viewer_options(&options, &tracked->options);
        tracked->options = options;
        tracked->has_options = viewer->options;
    }
    tracked->cell = viewer->cell;
    tracked->radius = viewer->radius;
    if (changed) mark_stale(table, id);
    return TLR_OK;
}

void tlri_viewer_table_enqueue(tlri_viewer_table *table, uint32_t id) {
    if (!table->viewers.items[id].queued) table->queue.items[table->queue.count++] = id;
    table->viewers.items[id].queued = true;
}

tlr_status tlri_viewer_table_view(tlri_viewer_table *table, tlr_query *query, uint32_t id,
                                  const char *role, bool list, const tlr_fov **seen) {
    tlri_tracked_viewer *viewer = &table->viewers.items[id];
    tlr_fov_options plain = TLR_FOV_OPTIONS;
    tlri_viewer_options *options = &viewer->options;
    tlr_fov_options *fov = viewer->has_options ? &options->fov : &plain;
    if (viewer->has_options) {
        options->sight.heights = options->has_heights ? &options->heights : NULL;
        fov->sight = &options->sight;
    }
    fov->list = list;
    tlr_status status = tlr_field_of_view(query, viewer->cell, viewer->radius, fov, seen);
    if (status >= 0) return status;
    tlr_error cause = query->error;
    return TLRI_FAIL(&query->error, status, "%s %lu: %.400s", role, (unsigned long)id,
                     cause.message);
}

/* ---- The table ---- */

bool tlri_viewer_table_create(tlri_viewer_table *table, tlr_world *world) {
    table->world = tlri_world_share(world);
    table->observer.changed = note_edit;
    tlri_world_add_observer(world, &table->observer);
    const tlr_surface_info *info = &world->surface->info;
    if (!info->flat) return true;
    size_t words = tlri_words_for(block_at(info, 0, 0, info->levels));
    table->edited_blocks = tlri_alloc_zero(&world->allocator, words, sizeof(uint64_t));
    return table->edited_blocks;
}

void tlri_viewer_table_destroy(tlri_viewer_table *table) {
    tlr_world *world = table->world;
    tlri_world_remove_observer(world, &table->observer);
    tlri_disc_destroy(&table->disc, &world->allocator);
    TLRI_FREE_ALL(&world->allocator, table->viewers.items, table->queue.items, table->edits.items,
                  table->edited_blocks);
    tlr_world_destroy(world);
}
