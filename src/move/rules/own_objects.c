/*
 * A scene's object that blocks is not in its own way. A question does not name the object that
 * moves, so the rules find it from the start, or from each source of a field:
 *
 *   - No object blocks the cells that the unit covers there.
 *   - If a single object stands on that cell, it blocks none of its other cells either. So a field
 *     can spread from the middle of a building.
 *
 * The ground under those cells still counts. Moving objects are not in the wall bits, and join the
 * question's occupied cells here.
 */
#include "move/rules/passability.h"
#include "world/objects.h"

/* ---- Moving objects ---- */

/* Makes `merged` the occupied set: the caller's cells, and each visible moving object that is no
 * ally. */
static bool merge_occupied(tlri_rules *rules) {
    const tlr_cell_set *moving = &rules->world->objects.moving, *given = rules->given_occupied;
    const tlr_cell_set *explored = rules->options.explored, *allies = rules->options.allies;
    tlr_cell_set *merged = &rules->merged;
    size_t count = tlri_words_for(moving->cell_count);
    if (!merged->words) merged->words = tlri_alloc(rules->allocator, count, sizeof *merged->words);
    if (!merged->words) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    merged->cell_count = moving->cell_count;
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t seen = moving->words[i] & (explored ? explored->words[i] : UINT64_MAX);
        if (allies) seen &= ~allies->words[i];
        merged->words[i] = seen | (given ? given->words[i] : 0);
        any |= seen;
    }
    /* Objects that fog hides must not even change the choice of kernel. */
    rules->options.occupied = any ? merged : given;
    return true;
}

tlr_status tlri_rules_add_moving_objects(tlri_rules *rules) {
    const tlri_objects *objects = &rules->world->objects;
    const tlr_cell_set *given = rules->options.occupied;
    rules->given_occupied = given == &objects->moving ? NULL : given;
    if (!objects->moving_count || rules->ignores_moving_objects) return TLR_OK;
    if (rules->given_occupied || rules->options.explored || rules->options.allies) {
        merge_occupied(rules);
    } else {
        rules->options.occupied = &objects->moving;
    }
    return rules->status;
}

static bool sees_moving_object(const tlri_rules *rules, tlr_cell cell) {
    const tlr_cell_set *occupied = rules->options.occupied, *given = rules->given_occupied;
    return (occupied == &rules->merged || occupied == &rules->world->objects.moving) &&
           tlri_bit(occupied->words, cell) && !(given && tlri_bit(given->words, cell));
}

static void uncover(tlri_rules *rules, tlr_cell cell) {
    if (rules->options.occupied != &rules->merged && !merge_occupied(rules)) return;
    if (TLRI_PUSH(rules->allocator, &rules->uncovered, cell)) {
        tlri_clear_bit(rules->merged.words, cell);
    } else {
        tlri_rules_out_of_memory(rules);
    }
}

/* Whether this moving object stands on the cell, or several objects do and it may be among them. */
static bool may_hold_object(const tlr_world *world, tlr_cell cell, tlri_object_id id) {
    if (cell == TLR_NO_CELL || !tlri_holds_moving_object(world, cell)) return false;
    tlri_object_id sole = tlri_sole_object(world, cell);
    return !sole || sole == id;
}

/* A unit's own cell never counts as occupied. A flood finds the other cells of its object. */
static void uncover_wide_object(tlri_rules *rules, tlr_cell cell) {
    if (cell == TLR_NO_CELL || !tlri_holds_moving_object(rules->world, cell)) return;
    tlri_object_id id = tlri_sole_object(rules->world, cell);
    if (!id || rules->ignores_moving_objects || !tlri_is_explored(rules, cell)) return;
    tlri_unique_cells *cells = &rules->next_footprint;
    bool fits = tlri_unique_cells_begin(cells, rules->allocator, rules->surface) &&
                tlri_unique_cells_add(cells, cell);
    for (size_t i = 0; fits && i < cells->cells.count; i++) {
        tlr_cell covered = cells->cells.items[i];
        if (i && sees_moving_object(rules, covered) && tlri_sole_object(rules->world, covered))
            uncover(rules, covered);
        for (uint32_t slot = 0; fits && slot < tlri_degree(rules->surface, covered); slot++) {
            tlr_cell next = tlri_step(rules->surface, covered, slot).cell;
            if (may_hold_object(rules->world, next, id)) fits = tlri_unique_cells_add(cells, next);
        }
    }
    if (!fits) tlri_rules_out_of_memory(rules);
}

/* ---- Objects in the wall bits ---- */

static void add_key(tlri_rules *rules, tlri_map *set, uint32_t key) {
    if (tlri_map_reserve(set, rules->allocator, set->count + 1)) {
        tlri_map_put(set, key, 0);
    } else {
        tlri_rules_out_of_memory(rules);
    }
}

static bool only_objects_block(const tlri_rules *rules, tlr_cell cell) {
    const tlr_world *world = rules->world;
    if (!tlri_blocked(world, TLRI_MOVE, cell)) return false;
    return tlri_opens_kind(rules, tlri_cell_door(world, cell))
               ? tlri_holds_fixed_object(world, cell)
               : !(tlri_ground_blocks(world, cell) & TLR_BLOCKS_MOVE);
}

/* The only object on the cell that these rules see, or 0. */
static tlri_object_id sole_object_seen(const tlri_rules *rules, tlr_cell cell) {
    return (rules->ignores_moving_objects ? tlri_sole_fixed_object : tlri_sole_object)(rules->world,
                                                                                       cell);
}

static void add_own_cell(tlri_rules *rules, tlr_cell cell) {
    if (tlri_is_explored(rules, cell) && only_objects_block(rules, cell))
        add_key(rules, &rules->own_cells, cell);
}

static void add_own_footprint(tlri_rules *rules, tlr_cell cell) {
    tlri_unique_cells *covered = &rules->footprint;
    if (!tlri_footprint_find(covered, rules->allocator, rules->surface, rules->profile.size,
                             cell) ||
        !tlri_unique_cells_begin(&rules->cached_anchors, rules->allocator, rules->surface)) {
        tlri_rules_out_of_memory(rules);
        return;
    }
    for (size_t i = 0; i < covered->cells.count; i++) add_own_cell(rules, covered->cells.items[i]);
}

void tlri_rules_add_own_objects(tlri_rules *rules, tlr_cell cell) {
    uncover_wide_object(rules, cell);
    if (!rules->world->objects.blocked[TLRI_MOVE] || cell == TLR_NO_CELL) return;
    if (!(rules->active & (TLRI_RULE_STALE_MOVER | TLRI_RULE_FOG)) &&
        !tlri_in_walls(rules->walls, cell))
        return;
    (rules->profile.size == 1 ? add_own_cell : add_own_footprint)(rules, cell);
    if (rules->own_cells.count) rules->active |= TLRI_RULE_OWN_OBJECTS;
    tlri_object_id id = tlri_map_find(&rules->own_cells, cell) ? sole_object_seen(rules, cell) : 0;
    if (id) add_key(rules, &rules->own_objects, id);
}

void tlri_rules_add_own_cells(tlri_rules *rules, const tlr_cell *cells, size_t count) {
    if (!rules->world->objects.blocked[TLRI_MOVE]) return;
    if (!tlri_unique_cells_begin(&rules->cached_anchors, rules->allocator, rules->surface))
        tlri_rules_out_of_memory(rules);
    for (size_t i = 0; i < count; i++) add_own_cell(rules, cells[i]);
    if (rules->own_cells.count) rules->active |= TLRI_RULE_OWN_OBJECTS;
}

void tlri_rules_attack(tlri_rules *rules, const tlr_cell *cells, size_t count) {
    tlri_rules_add_own_cells(rules, cells, count);
    if (!rules->options.occupied && !rules->options.allies) return;
    /* A big unit's facts about anchors no longer hold. */
    bool added =
        (rules->attacks && rules->profile.size == 1) ||
        tlri_unique_cells_begin(rules->profile.size == 1 ? &rules->own : &rules->cached_anchors,
                                rules->allocator, rules->surface);
    rules->attacks = added;
    for (size_t i = 0; added && i < count; i++)
        added = tlri_unique_cells_add(&rules->own, cells[i]);
    if (!added) tlri_rules_out_of_memory(rules);
}

void tlri_rules_pass_sole_object(tlri_rules *rules, tlr_cell cell) {
    if (rules->profile.size > 1 &&
        !tlri_unique_cells_begin(&rules->cached_anchors, rules->allocator, rules->surface)) {
        tlri_rules_out_of_memory(rules);
    } else if (sees_moving_object(rules, cell)) {
        uncover(rules, cell);
    } else if (only_objects_block(rules, cell)) {
        add_key(rules, &rules->own_objects, tlri_sole_object(rules->world, cell));
        rules->active |= TLRI_RULE_OWN_OBJECTS;
    }
}

void tlri_rules_clear_own_objects(tlri_rules *rules) {
    while (rules->uncovered.count)
        tlri_set_bit(rules->merged.words, rules->uncovered.items[--rules->uncovered.count]);
    rules->active &= ~(uint32_t)TLRI_RULE_OWN_OBJECTS;
    tlri_map_clear(&rules->own_cells);
    tlri_map_clear(&rules->own_objects);
}

bool tlri_only_own_objects_block(const tlri_rules *rules, tlr_cell cell) {
    if (tlri_map_find(&rules->own_cells, cell)) return true;
    return only_objects_block(rules, cell) &&
           tlri_map_find(&rules->own_objects, sole_object_seen(rules, cell));
}
