/* A crowd's lifetime, and the calls that read it. */
#include "crowd/crowd.h"

static bool allocate_crowd(tlr_crowd *crowd) {
    tlr_world *world = crowd->world;
    crowd->cells = tlri_alloc_zero(crowd->allocator, world->cell_count, sizeof *crowd->cells);
    for (size_t i = 0; i < TLRI_CROWD_QUERIES; i++) {
        if (tlr_query_create(world, &crowd->queries[i]) != TLR_OK) return false;
        /* A scene's walkers are this crowd's own units. */
        crowd->queries[i]->ignores_moving_objects = true;
        crowd->queries[i]->is_metered = true;
    }
    return crowd->cells && TLRI_RESERVE(crowd->allocator, &crowd->successors, 8) &&
           tlr_cell_set_create(world, &crowd->occupied) == TLR_OK &&
           tlr_cell_set_create(world, &crowd->avoided) == TLR_OK;
}

tlr_status tlr_crowd_create(tlr_world *world, const tlr_crowd_def *def, tlr_crowd **crowd) {
    if (crowd) *crowd = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!crowd)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the place for the crowd is NULL");
    tlr_crowd_def settings = TLR_CROWD_DEF;
    tlr_status status = tlri_read_options(&settings, def, &world->error);
    if (status != TLR_OK) return status;
    if (settings.ticks_per_second < 1 || settings.ticks_per_second > TLRI_MAX_TICK_RATE) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "a crowd takes 1 to %d ticks a second, not %u", TLRI_MAX_TICK_RATE,
                         (unsigned)settings.ticks_per_second);
    }
    tlr_crowd *made = tlri_alloc_zero(&world->allocator, 1, sizeof *made);
    if (!made) return TLRI_OUT_OF_MEMORY(&world->error);
    made->world = tlri_world_share(world);
    tlri_retain(&world->scenes_and_crowds);
    made->allocator = &world->allocator;
    made->ticks_per_second = settings.ticks_per_second;
    made->budget = settings.budget;
    made->now = 1;
    made->revision = tlri_terrain_revision(world);
    if (!allocate_crowd(made)) {
        tlr_crowd_destroy(made);
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    *crowd = made;
    return TLR_OK;
}

void tlr_crowd_destroy(tlr_crowd *crowd) {
    if (!crowd) return;
    tlr_world *world = crowd->world;
    for (size_t i = 0; i < crowd->kinds.count; i++)
        tlri_rules_release(&crowd->kinds.items[i].rules);
    for (size_t i = 0; i < crowd->groups.count; i++)
        tlri_free(crowd->allocator, crowd->groups.items[i].guide.items);
    tlri_raw_path_release(&crowd->rough_path, crowd->allocator);
    tlri_goal_ends_release(&crowd->range);
    tlri_node_pool_release(&crowd->nodes);
    tlri_unique_cells_release(&crowd->swath);
    for (size_t i = 0; i < TLRI_CROWD_QUERIES; i++) tlr_query_destroy(crowd->queries[i]);
    tlr_cell_set_destroy(crowd->occupied);
    tlr_cell_set_destroy(crowd->avoided);
    TLRI_FREE_ALL(&world->allocator, crowd->units.items, crowd->wake.items, crowd->kinds.items,
                  crowd->groups.items, crowd->routes.chunks.items, crowd->cells, crowd->queue.items,
                  crowd->ready.items, crowd->open.items, crowd->reserved.items, crowd->trace.items,
                  crowd->members.items, crowd->successors.items, crowd->choices.items,
                  crowd->footprint, crowd->in_footprint, crowd);
    (void)tlri_release(&world->scenes_and_crowds);
    tlr_world_destroy(world);
}

const char *tlr_crowd_error(const tlr_crowd *crowd) {
    return crowd ? crowd->error.message : "the crowd is NULL";
}

tlr_status tlr_crowd_unit(const tlr_crowd *crowd, tlr_unit unit, tlr_unit_info *info) {
    if (!crowd || !info) return TLR_ERROR_ARGUMENT;
    const tlri_unit *found = tlri_find_unit(crowd, unit);
    if (!found) return TLR_ERROR_STALE;
    bool stepping = tlri_is_stepping(found);
    *info = (tlr_unit_info){.cell = found->cell,
                            .from = found->from,
                            .elapsed = stepping ? (uint32_t)(crowd->now - found->departed) : 1,
                            .duration = stepping ? (uint32_t)(found->arrives - found->departed) : 1,
                            .goal = found->goal,
                            .destination = found->home == TLR_NO_CELL && !tlri_is_under_way(found)
                                               ? found->cell
                                               : found->home,
                            .state = (tlr_unit_state)found->state,
                            .size = tlri_kind_of(crowd, found)->size};
    return TLR_OK;
}

tlr_unit tlr_crowd_next(const tlr_crowd *crowd, tlr_unit from) {
    for (; crowd && from < crowd->units.count; from++) {
        if (tlri_find_unit(crowd, from)) return from;
    }
    return TLR_NO_UNIT;
}

uint32_t tlr_crowd_count(const tlr_crowd *crowd, tlr_unit_state state) {
    uint32_t count = 0;
    for (tlr_unit number = 0; crowd && number < crowd->units.count; number++) {
        const tlri_unit *unit = tlri_find_unit(crowd, number);
        count += unit && unit->state == state;
    }
    return count;
}

tlr_unit tlr_crowd_unit_at(const tlr_crowd *crowd, tlr_cell cell) {
    return crowd && cell < crowd->world->cell_count ? crowd->cells[cell].owner - 1 : TLR_NO_UNIT;
}

const tlr_cell_set *tlr_crowd_occupied(const tlr_crowd *crowd) {
    return crowd ? crowd->occupied : NULL;
}

size_t tlr_crowd_route(const tlr_crowd *crowd, tlr_unit unit, tlr_cell *cells, size_t capacity) {
    const tlri_unit *found = crowd ? tlri_find_unit(crowd, unit) : NULL;
    if (!found) return 0;
    if (cells) tlri_route_peek(&crowd->routes, found->route, cells, capacity);
    return found->route.count;
}

uint64_t tlr_crowd_hash(const tlr_crowd *crowd) {
    if (!crowd) return 0;
    uint64_t hash = tlri_hash((uint64_t)crowd->now, (uint64_t)crowd->credit);
    for (tlr_unit number = 0; number < crowd->units.count; number++) {
        tlr_unit_info info;
        if (tlr_crowd_unit(crowd, number, &info) != TLR_OK) continue;
        const uint32_t words[] = {
            number,           info.cell,     info.from,
            info.elapsed,     info.duration, info.goal,
            info.destination, info.state,    crowd->units.items[number].route.count};
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) hash = tlri_hash(hash, words[i]);
    }
    return hash;
}
