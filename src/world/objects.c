#include "world/objects.h"

#include "base/invariant.h"
#include "world/doors.h"

/* Live ids stay below this bit and remembered ids have it, so the two never clash. */
enum { REMEMBERED_ID = 1 << 30 };

static tlri_object_cell *record_at(const tlr_world *world, uint32_t index) {
    return (tlri_object_cell *)world->objects.records.records + index;
}

const tlri_object_cell *tlri_object_cell_at(const tlr_world *world, tlr_cell cell) {
    const uint32_t *index = tlri_map_find(&world->objects.record_of, cell);
    return index ? record_at(world, *index) : NULL;
}

/* A copy of the cell's record, made up if it has none. */
static tlri_object_cell state_of(const tlr_world *world, tlr_cell cell) {
    const tlri_object_cell *record = tlri_object_cell_at(world, cell);
    if (record) return *record;
    return (tlri_object_cell){.cell = cell, .ground = (uint8_t)tlri_wall_mix(world, cell)};
}

static uint32_t live_blocks(const tlri_object_cell *state) {
    uint32_t blocks = 0;
    for (uint32_t mix = 1; mix <= TLR_BLOCKS_BOTH; mix++) blocks |= state->live[mix - 1] ? mix : 0;
    return blocks;
}

static uint32_t object_blocks(const tlri_object_cell *state) {
    return live_blocks(state) | state->remembered;
}

/* What the objects put into the wall bits. */
static uint32_t object_walls(const tlri_object_cell *state) {
    uint32_t live = state->live[TLR_BLOCKS_MOVE - 1] + state->live[TLR_BLOCKS_BOTH - 1];
    bool fixed = live > state->live_moving ||
                 (state->remembered & TLR_BLOCKS_MOVE && !state->remembered_moving);
    return (object_blocks(state) & TLR_BLOCKS_SIGHT) | (fixed ? TLR_BLOCKS_MOVE : 0U);
}

static bool has_moving(const tlri_object_cell *state) {
    return state->live_moving || state->remembered_moving;
}

static bool is_solid(const tlri_object_cell *state) {
    return state->live[TLR_BLOCKS_BOTH - 1] || state->remembered == TLR_BLOCKS_BOTH;
}

static tlri_object_id sole_object(const tlri_object_cell *state) {
    uint32_t live = state->live[TLR_BLOCKS_MOVE - 1] + state->live[TLR_BLOCKS_BOTH - 1];
    if (state->remembered & TLR_BLOCKS_MOVE) return live ? 0 : state->remembered_id;
    return live == 1 ? state->live_ids : 0;
}

tlri_object_id tlri_sole_object(const tlr_world *world, tlr_cell cell) {
    const tlri_object_cell *record = tlri_object_cell_at(world, cell);
    return record ? sole_object(record) : 0;
}

tlri_object_id tlri_sole_fixed_object(const tlr_world *world, tlr_cell cell) {
    tlri_object_cell state = state_of(world, cell);
    state.live[TLR_BLOCKS_MOVE - 1] -= state.live_moving; /* only the sum of the counts is read */
    state.live_ids = state.fixed_ids;
    return sole_object(&state);
}

bool tlri_holds_fixed_object(const tlr_world *world, tlr_cell cell) {
    const tlri_object_cell *record = tlri_object_cell_at(world, cell);
    return record && object_walls(record) & TLR_BLOCKS_MOVE;
}

bool tlri_holds_solid_object(const tlr_world *world, tlr_cell cell) {
    const tlri_object_cell *record = tlri_object_cell_at(world, cell);
    return record && is_solid(record);
}

/* ---- Edits ---- */

bool tlri_objects_reserve(tlr_world *world, size_t more_cells) {
    tlri_objects *objects = &world->objects;
    return !more_cells || (tlri_pool_reserve(&objects->records, &world->allocator,
                                             sizeof(tlri_object_cell), more_cells) &&
                           tlri_map_reserve(&objects->record_of, &world->allocator,
                                            objects->record_of.count + more_cells));
}

bool tlri_moving_objects_reserve(tlr_world *world) {
    tlr_cell_set *moving = &world->objects.moving;
    if (!moving->words) moving->words = tlri_new_cell_bits(world);
    moving->cell_count = world->cell_count;
    return moving->words;
}

tlri_object_id tlri_new_object_id(tlr_world *world) {
    return world->objects.last_id = world->objects.last_id % (REMEMBERED_ID - 1) + 1;
}

/* Keeps `after` in place of `before`, as a record if an object blocks anything. */
static void store_state(tlr_world *world, const tlri_object_cell *before,
                        const tlri_object_cell *after) {
    tlri_objects *objects = &world->objects;
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        objects->blocked[kind] += (object_walls(after) & ~(uint32_t)after->ground) >> kind & 1;
        objects->blocked[kind] -= (object_walls(before) & ~(uint32_t)before->ground) >> kind & 1;
    }
    if (has_moving(before) != has_moving(after)) {
        tlri_flip_bit(objects->moving.words, after->cell);
        objects->moving_count += has_moving(after) ? 1U : UINT32_MAX;
    }
    if (!object_blocks(before) && !object_blocks(after)) return;
    if (!object_blocks(before)) {
        tlri_map_put(&objects->record_of, after->cell,
                     tlri_pool_take(&objects->records, sizeof *after));
    }
    uint32_t index = *tlri_map_find(&objects->record_of, after->cell);
    *record_at(world, index) = *after;
    if (object_blocks(after)) return;
    tlri_map_remove(&objects->record_of, after->cell);
    tlri_pool_give_back(&objects->records, sizeof *after, index);
}

static void count_change(tlr_world *world, const tlri_object_cell *before,
                         const tlri_object_cell *after) {
    uint32_t shown_before = object_blocks(before) | before->ground;
    uint32_t shown = object_blocks(after) | after->ground;
    bool new_ground = after->ground != before->ground;
    uint32_t wall_flips =
        (object_walls(before) | before->ground) ^ (object_walls(after) | after->ground);
    bool of_terrain = new_ground || wall_flips & TLR_BLOCKS_MOVE;
    bool of_moving = has_moving(before) != has_moving(after);
    bool changed = of_terrain || of_moving || wall_flips;
    world->revision += changed;
    world->objects.moving_changes += changed && !of_terrain;
    world->opening_revision += new_ground || shown_before & ~shown & TLR_BLOCKS_MOVE ||
                               (is_solid(before) && !is_solid(after));
    if (is_solid(before) || !is_solid(after)) return;
    world->objects.solid_arrivals++;
    world->objects.last_solid = after->cell;
}

TLRI_INLINE void set_wall_bits(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    uint32_t flips = tlri_wall_mix(world, cell) ^ blocks;
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        if (!(flips >> kind & 1)) continue;
        tlri_wall_bits_flip(&world->walls[kind], world, cell);
        tlri_world_notify(world, (tlri_edit){(tlri_change)(1 << kind), cell, TLR_NO_CELL});
    }
}

TLRI_INLINE bool has_objects(const tlr_world *world, tlr_cell cell) {
    return world->objects.record_of.count &&
           (tlri_wall_mix(world, cell) || tlri_holds_moving_object(world, cell)) &&
           tlri_object_cell_at(world, cell);
}

/* The common edit: of the ground of a cell that has no objects. */
TLRI_INLINE void put_bare_ground(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    if (tlri_wall_mix(world, cell) == blocks) return;
    world->revision++;
    world->opening_revision++;
    set_wall_bits(world, cell, blocks);
}

/* Brings the record, the wall bits and the observers up to date. */
static void change_cell(tlr_world *world, const tlri_object_cell *before,
                        const tlri_object_cell *after) {
    store_state(world, before, after);
    count_change(world, before, after);
    set_wall_bits(world, after->cell, object_walls(after) | after->ground);
    /* On a shut door an object changes no wall bit, but it stops those who could open the door. */
    if ((object_walls(before) ^ object_walls(after)) & TLR_BLOCKS_MOVE &&
        tlri_cell_door(world, after->cell))
        tlri_world_changed(world, TLRI_CHANGED_DOOR, after->cell, TLR_NO_CELL);
}

static void count_object(tlr_world *world, tlr_cell cell, uint32_t blocks, tlri_object_id id,
                         int32_t change) {
    tlri_object_cell before = state_of(world, cell), after = before;
    if (blocks & TLRI_OBJECT_MOVING) after.live_moving += (uint32_t)change;
    if (blocks & TLR_BLOCKS_MOVE && !(blocks & TLRI_OBJECT_MOVING)) after.fixed_ids ^= id;
    blocks &= TLR_BLOCKS_BOTH;
    TLRI_ASSERT(blocks);
    TLRI_ASSERT(change > 0 || before.live[blocks - 1] > 0);
    after.live[blocks - 1] += (uint32_t)change;
    if (blocks & TLR_BLOCKS_MOVE) after.live_ids ^= id;
    change_cell(world, &before, &after);
}

void tlri_object_enter(tlr_world *world, tlr_cell cell, uint32_t blocks, tlri_object_id id) {
    count_object(world, cell, blocks, id, 1);
}

void tlri_object_leave(tlr_world *world, tlr_cell cell, uint32_t blocks, tlri_object_id id) {
    count_object(world, cell, blocks, id, -1);
}

/* Replaces all of a cell but its live objects. */
static void put_cell(tlr_world *world, const tlri_object_cell *wanted) {
    tlri_object_cell before = state_of(world, wanted->cell), after = before;
    after.ground = wanted->ground;
    after.remembered = wanted->remembered;
    after.remembered_id = wanted->remembered_id;
    after.remembered_moving = wanted->remembered_moving;
    change_cell(world, &before, &after);
}

void tlri_put_ground(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    if (has_objects(world, cell)) {
        put_cell(world, &(tlri_object_cell){.cell = cell, .ground = (uint8_t)blocks});
    } else {
        put_bare_ground(world, cell, blocks);
    }
}

/* What `world` keeps of another world's cell. */
static tlri_object_cell memory_of(const tlr_world *world, tlri_object_cell seen) {
    /* These may be the world's own objects, copied back from a snapshot after they moved on. */
    if (world->objects.has_had_scene) seen.remembered = 0, seen.remembered_moving = false;
    tlri_object_id id = sole_object(&seen);
    return (tlri_object_cell){.cell = seen.cell,
                              .ground = seen.ground,
                              .remembered = (uint8_t)object_blocks(&seen),
                              .remembered_moving =
                                  has_moving(&seen) && !(object_walls(&seen) & TLR_BLOCKS_MOVE),
                              .remembered_id = id ? id | REMEMBERED_ID : 0};
}

void tlri_copy_ground_and_objects(tlr_world *world, const tlr_world *source, tlr_cell from,
                                  tlr_cell to) {
    if (!has_objects(source, from) && !has_objects(world, to)) {
        put_bare_ground(world, to, tlri_wall_mix(source, from));
        return;
    }
    tlri_object_cell memory = memory_of(world, state_of(source, from));
    memory.cell = to;
    put_cell(world, &memory);
}

void tlri_objects_overlay(tlr_world *world, tlri_wall_kind kind, uint64_t *cells) {
    const tlri_map *record_of = &world->objects.record_of;
    for (size_t i = 0; i < record_of->capacity; i++) {
        if (record_of->entries[i].key == TLRI_NO_KEY) continue;
        tlri_object_cell before = *record_at(world, record_of->entries[i].value), after = before;
        after.ground &= (uint8_t) ~(1U << kind);
        after.ground |= (uint8_t)(tlri_bit(cells, after.cell) << kind);
        store_state(world, &before, &after);
        count_change(world, &before, &after);
        if (object_walls(&after) >> kind & 1) tlri_set_bit(cells, after.cell);
    }
}

bool tlri_objects_clone(tlr_world *world, const tlr_world *source) {
    const tlri_map *cells = &source->objects.record_of;
    if (!tlri_objects_reserve(world, cells->count)) return false;
    if (source->objects.moving_count && !tlri_moving_objects_reserve(world)) return false;
    for (size_t i = 0; i < cells->capacity; i++) {
        if (cells->entries[i].key == TLRI_NO_KEY) continue;
        tlri_copy_ground_and_objects(world, source, cells->entries[i].key, cells->entries[i].key);
    }
    return true;
}

void tlri_objects_forget(tlr_world *world) {
    /* A free record remembers nothing, so the whole pool may be read. */
    for (uint32_t index = 1; index <= world->objects.records.touched; index++) {
        const tlri_object_cell *record = record_at(world, index);
        if (record->remembered) tlri_put_ground(world, record->cell, record->ground);
    }
}

void tlri_objects_destroy(tlr_world *world) {
    tlri_map_destroy(&world->objects.record_of, &world->allocator);
    TLRI_FREE_ALL(&world->allocator, world->objects.records.records, world->objects.moving.words);
}
