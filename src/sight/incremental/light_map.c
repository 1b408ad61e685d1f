/*
 * An additive light map. Each light remembers what it added to which sums, so a light that changes
 * is subtracted exactly and added again. The sums are integers, so the order of changes does not
 * matter, and no error builds up. light_casting.c works out what one light adds.
 */
#include "sight/incremental/light_map.h"

#include "base/defaults.h"

#include "world/cell_set.h"

static const tlr_brightness darkness = {0, 0, 0};

static bool same_brightness(tlr_brightness a, tlr_brightness b) {
    return a.red == b.red && a.green == b.green && a.blue == b.blue;
}

/* Everything is dark until the next update. */
static void scroll_light_map(tlri_observer *observer, tlri_offset by) {
    tlr_light_map *map = (tlr_light_map *)observer;
    for (size_t sum = 1; sum < map->sums.count; sum++) {
        tlr_cell cell = map->sums.items[sum].cell;
        map->sum_of_cell[cell] = map->first_face_of_cell[cell] = 0;
    }
    map->sums.count = 1;
    for (size_t id = 0; id < map->lights.count; id++) map->lights.items[id].shares.count = 0;
    tlri_viewer_table_scroll(&map->table, by);
}

tlr_status tlr_light_map_create(tlr_world *world, tlr_light_map **map) {
    if (map) *map = NULL;
    if (!world || !map) return TLR_ERROR_ARGUMENT;
    const tlr_allocator *allocator = &world->allocator;
    tlr_light_map *made = tlri_alloc_zero(allocator, 1, sizeof *made);
    if (!made) return TLRI_OUT_OF_MEMORY(&world->error);
    bool flat = world->surface->info.flat;
    made->sum_of_cell = tlri_alloc_zero(allocator, world->cell_count, sizeof(uint32_t));
    made->first_face_of_cell = tlri_alloc_zero(allocator, world->cell_count, sizeof(uint32_t));
    made->changed_bits = tlri_new_cell_bits(world);
    made->weights = tlri_alloc_zero(allocator, TLRI_CACHED_WEIGHTS, sizeof *made->weights);
    if (!flat) made->steps = tlri_alloc(allocator, world->cell_count, sizeof(uint32_t));
    if (!tlri_viewer_table_create(&made->table, world) || !made->sum_of_cell ||
        !made->first_face_of_cell || !made->changed_bits || !made->weights ||
        !(flat || made->steps) || !tlri_changed_cells_create(&made->changed, world) ||
        !TLRI_PUSH(allocator, &made->sums, (tlri_light_sum){0})) {
        tlr_light_map_destroy(made);
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    made->table.observer.scrolled = scroll_light_map;
    *map = made;
    return TLR_OK;
}

void tlr_light_map_destroy(tlr_light_map *map) {
    if (!map) return;
    tlr_allocator allocator = map->table.world->allocator;
    for (size_t id = 0; id < map->lights.count; id++)
        tlri_free(&allocator, map->lights.items[id].shares.items);
    tlri_disc_destroy(&map->disc, &allocator);
    tlri_viewer_table_destroy(&map->table);
    TLRI_FREE_ALL(&allocator, map->lights.items, map->sums.items, map->sum_of_cell,
                  map->first_face_of_cell, map->new_shares.items, map->new_ends.items,
                  map->touched.items, map->changed.marks, map->changed.list.items,
                  map->changed_bits, map->steps, map->weights, map);
}

const char *tlr_light_map_error(const tlr_light_map *map) {
    return map ? map->table.error.message : "the light map is NULL";
}

tlr_status tlri_light_map_reserve(tlr_light_map *map, uint32_t id) {
    tlr_status status = tlri_viewer_table_reserve(&map->table, id);
    while (status == TLR_OK && map->lights.count <= id) {
        tlri_tracked_light absent = {.height_of_a_step = 1};
        if (!TLRI_PUSH(&map->table.world->allocator, &map->lights, absent))
            status = TLRI_OUT_OF_MEMORY(&map->table.error);
    }
    return status;
}

tlr_status tlr_light_map_set(tlr_light_map *map, uint32_t id, const tlr_light *light) {
    if (!map) return TLR_ERROR_ARGUMENT;
    tlri_viewer_table *table = &map->table;
    tlr_light given = TLR_LIGHT;
    tlr_status status = tlri_read_options(&given, light, &table->error);
    if (status == TLR_OK && (unsigned)given.falloff > TLR_FALLOFF_NONE)
        status =
            TLRI_FAIL(&table->error, TLR_ERROR_ARGUMENT, "%d is no falloff", (int)given.falloff);
    if (status == TLR_OK && given.height_of_a_step < 1) {
        status = TLRI_FAIL(&table->error, TLR_ERROR_ARGUMENT,
                           "the height of a step must be at least 1, and is %ld",
                           (long)given.height_of_a_step);
    }
    if (status == TLR_OK) status = tlri_light_map_reserve(map, id);
    tlr_viewer viewer = {given.cell, given.radius, given.options};
    if (status == TLR_OK) status = tlri_viewer_table_set(table, id, light ? &viewer : NULL);
    if (status != TLR_OK) return status;

    tlri_tracked_light *tracked = &map->lights.items[id];
    tracked->colour = (tlr_brightness){given.red, given.green, given.blue};
    table->viewers.items[id].stale |=
        tracked->falloff != given.falloff || tracked->height_of_a_step != given.height_of_a_step;
    tracked->falloff = given.falloff, tracked->height_of_a_step = given.height_of_a_step;
    if (table->viewers.items[id].stale || !same_brightness(tracked->colour, tracked->applied))
        tlri_viewer_table_enqueue(table, id);
    return TLR_OK;
}

tlr_cell tlr_light_map_light_cell(const tlr_light_map *map, uint32_t id) {
    return map ? tlri_viewer_cell(&map->table, id) : TLR_NO_CELL;
}

/* ---- Updating. All that can fail comes first, so that a failure changes nothing. ---- */

static tlr_status cast_stale_lights(tlr_light_map *map, tlr_query *query, size_t *recomputed) {
    const tlr_allocator *allocator = &map->table.world->allocator;
    if (!TLRI_RESERVE(allocator, &map->new_ends, map->table.queue.count))
        return TLRI_OUT_OF_MEMORY(&query->error);
    map->new_shares.count = 0;
    for (size_t i = 0; i < map->table.queue.count; i++) {
        uint32_t id = map->table.queue.items[i];
        const tlri_tracked_viewer *viewer = &map->table.viewers.items[id];
        size_t first = map->new_shares.count;
        if (viewer->stale && viewer->cell != TLR_NO_CELL) {
            tlr_status status = tlri_cast_light(map, query, id);
            if (status < 0) return status;
            ++*recomputed;
        }
        if (!TLRI_RESERVE(allocator, &map->lights.items[id].shares, map->new_shares.count - first))
            return TLRI_OUT_OF_MEMORY(&query->error);
        map->new_ends.items[i] = map->new_shares.count;
    }
    bool reserved = TLRI_RESERVE(allocator, &map->touched, map->sums.count + 1) &&
                    TLRI_RESERVE(allocator, &map->changed.list, map->sums.count);
    return reserved ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
}

/* Adds the light's applied colour to its sums, or with UINT32_MAX for `sign` subtracts it. */
TLRI_INLINE void apply_light(tlr_light_map *map, const tlri_tracked_light *light, uint32_t sign) {
    const tlr_brightness colour = light->applied;
    tlri_light_sum *sums = map->sums.items;
    uint32_t *touched = map->touched.items;
    size_t touched_count = map->touched.count;
    for (size_t i = 0, count = light->shares.count; i < count; i++) {
        tlri_light_share share = light->shares.items[i];
        tlri_light_sum *sum = &sums[share.sum];
        touched[touched_count] = share.sum;
        touched_count += !sum->touched;
        sum->touched = true;
        tlri_add_light(&sum->now, colour, share.weight, sign);
    }
    map->touched.count = touched_count;
}

static void apply_queued_lights(tlr_light_map *map) {
    for (size_t i = 0, first = 0; i < map->table.queue.count; first = map->new_ends.items[i++]) {
        uint32_t id = map->table.queue.items[i];
        tlri_tracked_light *light = &map->lights.items[id];
        apply_light(map, light, UINT32_MAX);
        if (map->table.viewers.items[id].stale) {
            light->shares.count = map->new_ends.items[i] - first;
            for (size_t k = 0; k < light->shares.count; k++)
                light->shares.items[k] = map->new_shares.items[first + k];
        }
        light->applied = light->colour;
        apply_light(map, light, 1);
    }
}

static uint64_t take_changed_word(void *changed_bits, uint32_t word) {
    uint64_t *words = changed_bits, bits = words[word];
    words[word] = 0;
    return bits;
}

static void list_changed_cells(tlr_light_map *map) {
    for (size_t i = 0; i < map->touched.count; i++) {
        tlri_light_sum *sum = &map->sums.items[map->touched.items[i]];
        sum->touched = false;
        if (same_brightness(sum->now, sum->before)) continue;
        sum->before = sum->now;
        tlri_set_bit(map->changed_bits, sum->cell);
        tlri_mark_changed_word(&map->changed, sum->cell / 64);
    }
    map->touched.count = 0;
    tlri_changed_cells_list(&map->changed, take_changed_word, map->changed_bits);
}

tlr_status tlr_light_map_update(tlr_query *query, tlr_light_map *map,
                                const tlr_light_changes **changes) {
    static const tlr_light_changes none = {0};
    if (changes) *changes = &none;
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!map) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the light map is NULL");
    size_t recomputed = 0;
    tlr_status status = tlri_viewer_table_begin_update(&map->table, query);
    if (status == TLR_OK) status = cast_stale_lights(map, query, &recomputed);
    if (status < 0) return status;
    apply_queued_lights(map);
    tlri_viewer_table_end_update(&map->table);
    list_changed_cells(map);
    map->changes =
        (tlr_light_changes){map->changed.list.items, map->changed.list.count, recomputed};
    if (changes) *changes = &map->changes;
    return TLR_OK;
}

/* ---- Reading ---- */

tlr_brightness tlr_light_map_face(const tlr_light_map *map, tlr_cell cell, uint32_t slot) {
    if (!map || cell >= map->table.world->cell_count) return darkness;
    uint32_t first = map->first_face_of_cell[cell];
    bool exists = first && slot < tlri_degree(map->table.world->surface, cell);
    return exists ? map->sums.items[first + slot].now : darkness;
}

static tlr_brightness brighter(tlr_brightness a, tlr_brightness b) {
    return (uint64_t)b.red + b.green + b.blue > (uint64_t)a.red + a.green + a.blue ? b : a;
}

static bool shows(const tlr_cell_set *visible, tlr_cell cell) {
    return cell != TLR_NO_CELL && (!visible || tlr_cell_set_has(visible, cell));
}

/* A room's corner has no face into the room, so it takes the light of the cell across from it. */
static tlr_brightness light_on_corner(const tlr_light_map *map, tlr_cell wall, uint32_t slot,
                                      const tlr_cell_set *visible) {
    const tlr_world *world = map->table.world;
    tlri_diagonal corner;
    bool is_corner = tlri_find_diagonal(world->surface, wall, slot, &corner) &&
                     tlri_blocked(world, TLRI_SIGHT, corner.side[0]) &&
                     tlri_blocked(world, TLRI_SIGHT, corner.side[1]) &&
                     shows(visible, corner.across.cell);
    return is_corner ? map->sums.items[map->sum_of_cell[corner.across.cell]].now : darkness;
}

tlr_brightness tlr_light_map_at(const tlr_light_map *map, tlr_cell cell,
                                const tlr_cell_set *visible) {
    if (!map || cell >= map->table.world->cell_count || !shows(visible, cell)) return darkness;
    const tlr_world *world = map->table.world;
    tlr_brightness light = map->sums.items[map->sum_of_cell[cell]].now;
    if (!tlri_blocked(world, TLRI_SIGHT, cell)) return light;
    for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++) {
        if (shows(visible, tlri_step(world->surface, cell, slot).cell))
            light = brighter(light, tlr_light_map_face(map, cell, slot));
        light = brighter(light, light_on_corner(map, cell, slot, visible));
    }
    return light;
}

tlr_status tlr_light_init(tlr_light *light, size_t size) {
    static const tlr_light defaults = TLR_LIGHT;
    return tlri_copy_defaults(light, size, &defaults);
}
