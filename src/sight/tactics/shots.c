/*
 * Directional cover, as in squad tactics games. A unit has cover on each side where something solid
 * stands, and that cover counts against every shooter who is in front of that side. A unit in full
 * cover may lean out into the cells beside it:
 *
 *     . . S . .       The wall covers T from S, and from any shooter in the rows above T.
 *     . . # . .       T sees, and is seen, from the cells marked l as well as from its own.
 *     . l T l .
 */
#include "sight/heights/cell_effects.h"
#include "sight/los.h"
#include "sight/ray/step_search.h"
#include "surface/spacing.h"
#include "world/buildings.h"
#include "world/columns.h"
#include "world/features.h"

#include <tilelore/sight_tactics.h>
#include <tilelore/world_rings.h>

/* ---- Cover on one side ---- */

/* The top of the highest solid that rises from the ground of `cell`, or from below `feet`. */
static int32_t solid_top(const tlr_world *world, tlr_cell cell, int32_t feet) {
    int32_t ground = tlri_elevation(world, cell), top = ground;
    for (const tlri_feature_node *node = tlri_first_feature(world, cell); node;
         node = tlri_next_feature(world, node)) {
        if (node->feature.solid) top = TLRI_MAX(top, ground + node->feature.height);
    }
    for (uint32_t node = tlri_first_span(world->spans, cell); node;
         node = tlri_next_span(world->spans, node)) {
        tlr_span span = tlri_span_of(world->spans, cell, node);
        if (span.flags & TLR_SPAN_OPAQUE && span.z <= TLRI_MAX(top, feet))
            top = TLRI_MAX(top, span.z + span.height);
    }
    return top;
}

/* The same, with whatever rises into the cell from the storeys below. */
static int32_t solid_top_with_storeys(const tlr_world *world, tlr_cell cell, int32_t feet) {
    int32_t top = solid_top(world, cell, feet);
    for (int32_t floor = 0; tlri_opens_downward(world, cell);) {
        cell = tlri_cell_below(world, cell), floor -= world->storeys.height;
        int32_t below = floor + solid_top(world, cell, feet - floor);
        if (below > 0) top = TLRI_MAX(top, below);
    }
    return top;
}

/* What stands on the cell `ignored`, such as the shooter's own, gives no cover. */
static tlr_shelter shelter_at(const tlr_world *world, tlr_cell cell, uint32_t slot, int32_t height,
                              tlr_cell ignored) {
    tlr_cell next = tlri_step(world->surface, cell, slot).cell;
    if (tlri_edge_blocked(world, TLRI_SIGHT, cell, slot)) return TLR_SHELTER_FULL;
    int32_t feet = tlri_feet_on(world, cell), top = feet;
    uint32_t low_wall = tlri_stored_low_wall(world, cell, slot);
    if (low_wall) top = tlri_low_wall_top(world, low_wall, cell, next);
    if (next != TLR_NO_CELL && next != ignored) {
        if (tlri_blocked(world, TLRI_SIGHT, next)) return TLR_SHELTER_FULL;
        top = TLRI_MAX(top, solid_top_with_storeys(world, next, feet));
    }
    return top <= feet            ? TLR_SHELTER_NONE
           : top <= feet + height ? TLR_SHELTER_HALF
                                  : TLR_SHELTER_FULL;
}

tlr_status tlr_find_shelter(tlr_query *query, tlr_cell cell, uint32_t slot,
                            const tlr_sight_options *options, tlr_shelter *shelter) {
    if (shelter) *shelter = TLR_SHELTER_NONE;
    tlr_sight_options rule;
    tlr_status status = tlri_check_question(query, shelter, "the shelter");
    if (status == TLR_OK) status = tlri_read_sight_rule(query, options, &rule);
    if (status == TLR_OK) status = tlri_check_edge(query->world, cell, slot, &query->error);
    if (status != TLR_OK) return status;
    tlr_heights heights;
    tlri_read_heights(query->world, &rule, &heights);
    *shelter = shelter_at(query->world, cell, slot, heights.target, TLR_NO_CELL);
    return TLR_OK;
}

/* ---- The cells of a unit ---- */

typedef struct shot_scratch {
    tlri_cell_array cells[TLRI_UNITS]; /* each unit's footprint, and then where it can lean */
    size_t footprint[TLRI_UNITS];      /* how many of those are the footprint */
} shot_scratch;

static void release_shot_scratch(void *memory, const tlr_allocator *allocator) {
    shot_scratch *scratch = memory;
    TLRI_FREE_ALL(allocator, scratch->cells[0].items, scratch->cells[1].items);
}

static bool list_footprint(tlr_query *query, tlr_combatant unit, tlri_cell_array *cells) {
    const tlr_rings one = {.cells = &unit.cell, .count = 1}, *found = &one;
    if (unit.size > 1 && tlr_find_footprint(query, unit.cell, unit.size, &found) < 0) return false;
    if (!TLRI_RESERVE(&query->allocator, cells, found->count)) return false;
    for (cells->count = 0; cells->count < found->count; cells->count++)
        cells->items[cells->count] = found->cells[cells->count];
    return true;
}

static bool add_leaning_cells(tlr_query *query, tlr_cell cell, int32_t height,
                              tlri_cell_array *cells) {
    const tlr_world *world = query->world;
    uint32_t degree = tlri_degree(world->surface, cell);
    uint8_t sides[TLR_MAX_DEGREE];
    for (uint32_t slot = 0; slot < degree; slot++)
        sides[slot] = (uint8_t)shelter_at(world, cell, slot, height, TLR_NO_CELL);
    for (uint32_t slot = 0; slot < degree; slot++) {
        bool beside_cover = sides[slot ? slot - 1 : degree - 1] == TLR_SHELTER_FULL ||
                            sides[slot + 1 < degree ? slot + 1 : 0] == TLR_SHELTER_FULL;
        if (!beside_cover || sides[slot] != TLR_SHELTER_NONE) continue;
        tlr_cell next = tlri_step(world->surface, cell, slot).cell;
        bool is_open = next != TLR_NO_CELL && !tlri_blocked(world, TLRI_MOVE, next) &&
                       !tlri_edge_blocked(world, TLRI_MOVE, cell, slot);
        if (is_open && !TLRI_PUSH(&query->allocator, cells, next)) return false;
    }
    return true;
}

static bool has_cell(const tlr_cell *cells, size_t count, tlr_cell cell) {
    for (size_t i = 0; i < count; i++) {
        if (cells[i] == cell) return true;
    }
    return false;
}

/* ---- Cover from a direction ---- */

/*
 * On a flat world the shooter is in front of a side if it is more than half way to that neighbour.
 * Elsewhere the neighbour must be fewer steps from the shooter, which `bfs` has counted.
 */
static bool is_in_front(const tlr_surface *surface, const tlri_step_search *bfs, tlr_cell shooter,
                        tlr_cell cell, uint32_t slot) {
    if (bfs)
        return tlri_steps_to(bfs, tlri_step(surface, cell, slot).cell) < tlri_steps_to(bfs, cell);
    tlri_place here = tlri_place_of(surface, cell);
    tlri_plane side =
        tlri_plane_between(surface, here, tlri_lattice_move(&surface->lattice, here, slot));
    tlri_plane gap = tlri_plane_between(
        surface, here, tlri_nearest_image(surface, here, tlri_place_of(surface, shooter)));
    tlri_offset weight = surface->lattice.weight;
    return weight.x * side.x * (2 * gap.x - side.x) + weight.y * side.y * (2 * gap.y - side.y) > 0;
}

/* Whether a unit of one cell has no cover on any side, so that directions do not matter. */
static bool stands_in_the_open(const tlr_world *world, tlr_cell cell, int32_t height) {
    for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++) {
        if (shelter_at(world, cell, slot, height, TLR_NO_CELL) != TLR_SHELTER_NONE) return false;
    }
    return true;
}

/* Counts the steps from the shooter to each of the cells. Returns NULL when memory runs out. */
static const tlri_step_search *search_past_cells(tlr_query *query, tlr_cell shooter,
                                                 const tlr_cell *cells, size_t count) {
    const tlri_step_search *bfs = tlri_search_steps(query, shooter, UINT32_MAX, cells[0]);
    if (!bfs || count == 1 || tlri_steps_to(bfs, cells[0]) == TLRI_NOT_REACHED) return bfs;
    size_t beyond = TLRI_MIN(count, TLR_MAX_UNIT_SIZE);
    return tlri_search_steps(query, shooter, tlri_steps_to(bfs, cells[0]) + (uint32_t)beyond,
                             TLR_NO_CELL);
}

/* Only the cells of the target that have an outer side towards the shooter can be exposed to it. */
static tlr_status find_directional_cover(tlr_query *query, const shot_scratch *scratch,
                                         tlr_cell shooter, int32_t height, tlr_shot *shot) {
    const tlr_world *world = query->world;
    const tlr_cell *cells = scratch->cells[TLRI_TARGET].items;
    size_t count = scratch->footprint[TLRI_TARGET];
    const tlri_step_search *bfs = NULL;
    if (!world->surface->info.flat) {
        if (count == 1 && stands_in_the_open(world, cells[0], height)) return TLR_OK;
        bfs = search_past_cells(query, shooter, cells, count);
        if (!bfs) return TLRI_OUT_OF_MEMORY(&query->error);
    }
    bool first = true;
    for (size_t i = 0; i < count; i++) {
        int best = -1;
        uint32_t best_slot = 0;
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, cells[i]); slot++) {
            if (!is_in_front(world->surface, bfs, shooter, cells[i], slot) ||
                has_cell(cells, count, tlri_step(world->surface, cells[i], slot).cell))
                continue;
            int shelter = (int)shelter_at(world, cells[i], slot, height, shooter);
            if (shelter > best) best = shelter, best_slot = slot;
        }
        if (best < 0 || (!first && best >= (int)shot->cover)) continue;
        first = false;
        shot->cover = (tlr_shelter)best;
        shot->cover_cell = best ? cells[i] : TLR_NO_CELL;
        shot->cover_slot = best ? best_slot : 0;
    }
    return TLR_OK;
}

/* ---- The shot ---- */

static tlr_status check_combatant(tlr_query *query, tlr_combatant unit, const char *role) {
    if (unit.size > TLR_MAX_UNIT_SIZE) {
        return TLRI_FAIL(&query->error, TLR_ERROR_LIMIT, "the size of %s is at most %d, not %lu",
                         role, TLR_MAX_UNIT_SIZE, (unsigned long)unit.size);
    }
    if (unit.size > 1 && unit.leans)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%s is too big to lean", role);
    return tlri_check_cell(query->world, unit.cell, role, &query->error);
}

/* Tries the target's own cells first, so that it leans out only if that is what exposes it. */
static tlr_status find_clear_pair(tlr_query *query, const shot_scratch *scratch,
                                  const tlr_sight_options *rule, tlr_shot *shot) {
    const tlri_cell_array *from = &scratch->cells[TLRI_VIEWER], *to = &scratch->cells[TLRI_TARGET];
    for (size_t j = 0; j < to->count; j++) {
        for (size_t i = 0; i < from->count; i++) {
            tlr_status status =
                tlri_sight_between_cells(query, from->items[i], to->items[j], rule, NULL);
            if (status == TLR_HIDDEN) continue;
            shot->from = from->items[i], shot->to = to->items[j];
            return status;
        }
    }
    return TLR_HIDDEN;
}

tlr_status tlr_find_shot(tlr_query *query, tlr_combatant shooter, tlr_combatant target,
                         const tlr_sight_options *options, tlr_shot *shot) {
    static const tlri_scratch_kind kind = {sizeof(shot_scratch), release_shot_scratch};
    tlr_shot found = {.from = shooter.cell, .to = target.cell, .cover_cell = TLR_NO_CELL};
    if (shot) *shot = found;
    tlr_sight_options rule;
    tlr_status status = tlri_check_question(query, shot, "the shot");
    if (status == TLR_OK) status = tlri_read_sight_rule(query, options, &rule);
    if (status == TLR_OK) status = check_combatant(query, shooter, "the shooter");
    if (status == TLR_OK) status = check_combatant(query, target, "the target");
    if (status != TLR_OK) return status;

    shot_scratch *scratch = tlri_query_scratch(query, &kind);
    tlr_heights heights;
    tlri_read_heights(query->world, &rule, &heights);
    for (int unit = 0; unit < TLRI_UNITS; unit++) {
        tlr_combatant one = unit == TLRI_VIEWER ? shooter : target;
        if (!scratch || !list_footprint(query, one, &scratch->cells[unit]))
            return TLRI_OUT_OF_MEMORY(&query->error);
        scratch->footprint[unit] = scratch->cells[unit].count;
        int32_t height = unit == TLRI_VIEWER ? heights.eye : heights.target;
        if (one.leans && !add_leaning_cells(query, one.cell, height, &scratch->cells[unit]))
            return TLRI_OUT_OF_MEMORY(&query->error);
    }
    tlr_status sight = find_clear_pair(query, scratch, &rule, &found);
    status = sight < 0 ? sight
                       : find_directional_cover(query, scratch, found.from, heights.target, &found);
    if (status < 0) return status;
    found.visible = sight == TLR_VISIBLE;
    *shot = found;
    return sight;
}
