/* The rays between storeys, for the lines that are explained, and a quick test of floors. */
#include "sight/ray/fractions.h"
#include "sight/storeys/storeys.h"
#include "surface/spacing.h"
#include "world/buildings.h"

/* ---- The quick test ---- */

/*
 * `place` is a point's column and row, rounded down, so the point may lie in the next column or
 * row. Hexes, triangles and diamonds interlock, so there it may lie in the one before too.
 */
static bool has_hole_near(const tlr_world *world, tlri_place place, int32_t level) {
    int32_t before = !tlri_is_square_grid(world->surface);
    for (int32_t y = place.y - before; y <= place.y + 1; y++) {
        for (int32_t x = place.x - before; x <= place.x + 1; x++) {
            tlr_cell cell = tlri_cell_at(world->surface, (tlri_place){x, y}, level);
            if (cell != TLR_NO_CELL && tlri_lacks_floor(world, cell)) return true;
        }
    }
    return false;
}

bool tlri_floors_surely_hide(const tlr_world *world, const tlri_storey_line *line, tlri_place start,
                             tlri_place end) {
    int32_t top = TLRI_MAX(line->levels[0], line->levels[1]);
    for (int32_t level = TLRI_MIN(line->levels[0], line->levels[1]) + 1; level <= top; level++) {
        tlri_fraction at = tlri_floor_crossing(line, level);
        tlri_place place = {start.x + (int32_t)tlri_share_of(end.x - start.x, at),
                            start.y + (int32_t)tlri_share_of(end.y - start.y, at)};
        if (!has_hole_near(world, place, level)) return true;
    }
    return false;
}

/* ---- The rays ---- */

typedef struct storey_scratch {
    TLRI_ARRAY(tlri_ray_cell) cells;
    TLRI_ARRAY(tlri_fraction) fractions;
    TLRI_ARRAY(tlri_ray_pair) pairs;
} storey_scratch;

static void release_storey_scratch(void *memory, const tlr_allocator *allocator) {
    storey_scratch *scratch = memory;
    TLRI_FREE_ALL(allocator, scratch->cells.items, scratch->fractions.items, scratch->pairs.items);
}

/*
 * Copies a ray on the viewer's level into the scratch, which has room, and moves its parts to their
 * levels. A crossing on an edge happens in the cell after that edge if `late`, and else before it.
 * Returns whether there was such a crossing.
 */
static bool lift_ray(const tlr_world *world, storey_scratch *scratch, const tlri_storey_line *line,
                     const tlri_ray *flat, bool late, tlri_ray *lifted) {
    tlri_ray_cell *cells = scratch->cells.items + scratch->cells.count;
    tlri_fraction *fractions = scratch->fractions.items + scratch->fractions.count;
    int32_t level = line->levels[TLRI_VIEWER], last = line->levels[TLRI_TARGET];
    int32_t step = last > level ? 1 : -1;
    tlr_cell offset = 0;
    size_t count = 0;
    bool tied = false;
    for (size_t i = 0; i < flat->count; i++) {
        fractions[count] = flat->fractions[i];
        for (;; level += step, offset += (tlr_cell)step * tlri_cells_of_a_level(world)) {
            cells[count] = flat->cells[i];
            cells[count++].cell += offset;
            if (level == last) break;
            tlri_fraction crossing = tlri_floor_crossing(line, TLRI_MAX(level, level + step));
            int order = i + 1 == flat->count
                            ? -1
                            : tlri_compare_fractions(crossing, flat->fractions[i + 1]);
            tied |= order == 0;
            if (order > 0 || (order == 0 && late)) break;
            cells[count - 1].flags |= TLRI_RAY_CHANGES_LEVEL;
            fractions[count] = crossing;
        }
    }
    fractions[count] = flat->fractions[flat->count];
    *lifted = (tlri_ray){cells, count, fractions};
    scratch->cells.count += count;
    scratch->fractions.count += count + 1;
    return tied;
}

static bool reserve_lifted_rays(storey_scratch *scratch, const tlr_allocator *allocator,
                                const tlri_rays *flat, size_t level_changes) {
    size_t most = 0;
    for (size_t i = 0; i < flat->count; i++) {
        for (size_t side = 0; side < flat->pairs[i].count; side++)
            most += 2 * (flat->pairs[i].rays[side].count + level_changes + 1);
    }
    scratch->cells.count = scratch->fractions.count = scratch->pairs.count = 0;
    return TLRI_RESERVE(allocator, &scratch->cells, most) &&
           TLRI_RESERVE(allocator, &scratch->fractions, most) &&
           TLRI_RESERVE(allocator, &scratch->pairs, 2 * flat->count);
}

tlr_status tlri_find_storey_rays(tlr_query *query, tlr_cell from, tlr_cell to,
                                 const tlr_sight_options *options, tlri_rays *rays) {
    static const tlri_scratch_kind kind = {sizeof(storey_scratch), release_storey_scratch};
    const tlr_surface *surface = query->world->surface;
    tlri_flat_rule rule;
    tlri_make_flat_rule(&rule, query->world, options);
    tlri_storey_line line = tlri_storey_line_between(
        &rule, from, to, tlri_coords(surface, from).level, tlri_coords(surface, to).level);
    tlr_cell above_or_below =
        tlri_cell_at(surface, tlri_place_of(surface, to), line.levels[TLRI_VIEWER]);
    storey_scratch *scratch = tlri_query_scratch(query, &kind);
    if (!scratch) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_rays flat;
    tlr_status status = tlri_find_rays(query, from, above_or_below, true, &flat);
    if (status < 0) return status;
    size_t level_changes = (size_t)TLRI_ABS(line.levels[0] - line.levels[1]);
    if (!reserve_lifted_rays(scratch, &query->allocator, &flat, level_changes))
        return TLRI_OUT_OF_MEMORY(&query->error);
    for (size_t i = 0; i < flat.count; i++) {
        bool tied = false;
        for (int late = 0; late <= tied; late++) {
            tlri_ray_pair *pair = &scratch->pairs.items[scratch->pairs.count++];
            pair->count = flat.pairs[i].count;
            for (size_t side = 0; side < pair->count; side++)
                tied |= lift_ray(query->world, scratch, &line, &flat.pairs[i].rays[side], late,
                                 &pair->rays[side]);
        }
    }
    *rays = (tlri_rays){scratch->pairs.items, scratch->pairs.count};
    return TLR_OK;
}
