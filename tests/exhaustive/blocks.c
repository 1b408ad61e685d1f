/* Pasting and scrolling, against the public getters and against observers that are made afresh. */
#include "support/layers.h"
#include "support/sight_mixes.h"
#include "support/sweep.h"
#include "support/trial.h"

#include <stdlib.h>
#include <tilelore/tilelore.h>

static uint64_t mixed(uint64_t digest, double value) {
    return bytes_digest((int64_t[]){(int64_t)digest, (int64_t)(value * 36000)},
                        2 * sizeof(int64_t));
}

/* The cell of `to` that has the same coordinates on the map as a cell of `from`. */
static tlr_cell same_cell(const tlr_world *to, const tlr_world *from, tlr_cell cell) {
    const tlr_surface_info *ring = tlr_surface_describe(tlr_world_surface(from));
    tlr_coords at = tlr_cell_coords(from, cell);
    int32_t x = at.x + tlr_world_origin(from).x - tlr_world_origin(to).x;
    int32_t y = at.y + tlr_world_origin(from).y - tlr_world_origin(to).y;
    if (ring->wraps_x) x = (x % ring->width + ring->width) % ring->width;
    if (ring->wraps_y) y = (y % ring->height + ring->height) % ring->height;
    return tlr_surface_cell_at(tlr_world_surface(to), x, y, at.level);
}

/* All that is within a cell, and the links from it that lie in `seen_from` too. */
static uint64_t inside_digest(const tlr_world *world, tlr_cell cell, const tlr_world *seen_from) {
    const double values[] = {tlr_world_blocks(world, cell),
                             tlr_world_cost(world, cell),
                             tlr_world_elevation(world, cell),
                             tlr_world_terrain(world, cell),
                             tlr_world_has_floor(world, cell),
                             tlr_world_door(world, cell, TLR_WHOLE_CELL),
                             tlr_world_value(world, tlr_world_find_layer(world, "owner"), cell)};
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++) digest = mixed(digest, values[i]);
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    for (size_t i = tlr_world_features(world, cell, features, COUNT_OF(features)); i--;)
        digest = mixed(mixed(digest, features[i].kind), features[i].height);
    tlr_span spans[64];
    for (size_t i = tlr_world_spans(world, cell, spans, COUNT_OF(spans)); i--;)
        digest = mixed(mixed(mixed(digest, spans[i].z), spans[i].height), spans[i].item);
    tlr_link links[64];
    for (size_t i = tlr_world_links(world, cell, links, COUNT_OF(links)); i--;) {
        tlr_cell to = same_cell(seen_from, world, links[i].to);
        if (to != TLR_NO_CELL) digest += mixed(to, links[i].length);
    }
    return digest;
}

static uint64_t wall_digest(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    return tlr_world_edge_blocks(world, cell, slot) | tlr_world_door(world, cell, slot) << 2 |
           (uint64_t)tlr_world_low_wall(world, cell, slot).height << 10;
}

/* The road and the toll across an edge or, for an odd `way`, across the corner after it. */
static uint64_t road_digest(const tlr_world *world, tlr_cell cell, uint32_t way) {
    tlr_cell next =
        (way % 2 ? tlr_surface_diagonal : tlr_surface_step)(tlr_world_surface(world), cell, way / 2)
            .cell;
    tlr_edge edges[16];
    for (size_t i = tlr_world_edges(world, cell, edges, COUNT_OF(edges)); i--;) {
        if (edges[i].to == next)
            return mixed(mixed(edges[i].no_exit + 2U * edges[i].no_entry, edges[i].cost),
                         edges[i].toll);
    }
    return 0;
}

static void assert_cell_copied(const tlr_world *world, tlr_cell to, const tlr_world *source,
                               tlr_cell from) {
    const tlr_surface *surface = tlr_world_surface(world);
    assert_int_equal(inside_digest(world, to, world), inside_digest(source, from, world));
    for (uint32_t way = 0; way < 2 * tlr_surface_degree(surface, to); way++) {
        bool is_inner =
            (way % 2 ? tlr_surface_diagonal : tlr_surface_step)(surface, to, way / 2).cell !=
            TLR_NO_CELL;
        assert_int_equal(road_digest(world, to, way),
                         is_inner ? road_digest(source, from, way) : 0);
        assert_int_equal(wall_digest(world, to, way / 2), wall_digest(source, from, way / 2));
    }
}

static void edit_rare_layer(tlr_world *world, rng *random) {
    const tlr_surface *surface = tlr_world_surface(world);
    tlr_cell cell = rng_below(random, tlr_world_cell_count(world));
    uint32_t slot = rng_below(random, 3), small = rng_below(random, 4);
    tlr_cell next = (small ? tlr_surface_step : tlr_surface_diagonal)(surface, cell, slot).cell;
    switch (rng_below(random, next == TLR_NO_CELL ? 4 : 7)) {
    case 0:
        assert_ok(tlr_world_set_door(world, cell, small ? slot : TLR_WHOLE_CELL, 1 + slot));
        break;
    case 1:
        assert_ok(tlr_world_set_low_wall(world, cell, slot, (tlr_low_wall){(int32_t)small, false}));
        break;
    case 2:
        assert_ok(tlr_world_add_spans(world, &(tlr_span){cell, (int32_t)slot, 2, 1, small}, 1));
        break;
    case 3: (void)tlr_world_set_floor(world, cell, false); break;
    case 4: assert_ok(tlr_world_set_edge_cost(world, cell, next, small / 4.0)); break;
    case 5: assert_ok(tlr_world_set_edge_toll(world, cell, next, 1 + small)); break;
    default: assert_ok(tlr_world_set_one_way(world, cell, next, true));
    }
}

static tlr_world *filled_world(tlr_world_def def, rng *random) {
    tlr_world *world = make_world(&def);
    assert_ok(tlr_world_set_origin(world, 2 * rng_between(random, -3, 3),
                                   2 * rng_between(random, -3, 3)));
    if (rng_percent(random, 10)) return world;
    assert_ok(tlr_world_add_layer(world, "owner", NULL));
    for (uint32_t edit = 0; edit < tlr_world_cell_count(world); edit++) {
        assert_ok(edit_any_layer(world, random));
        if (edit % 2) edit_rare_layer(world, random);
    }
    scatter_rare_features(world, random);
    return world;
}

static tlr_world_def chunk_def(tlr_world_def def, rng *random) {
    def.shape = TLR_RECTANGLE;
    def.width = rng_between(random, 2, def.width - 2),
    def.height = rng_between(random, 2, def.height - 2);
    return def;
}

static void check_paste(tlr_world *world, const tlr_world *source) {
    tlr_world *before;
    assert_ok(tlr_world_clone(world, &before));
    assert_ok(tlr_world_paste(world, source));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_cell from = same_cell(source, world, cell);
        /* A layer that the source lacks is left alone. */
        if (from != TLR_NO_CELL && tlr_world_find_layer(source, "owner") != TLR_NO_LAYER)
            assert_cell_copied(world, cell, source, from);
        if (from == TLR_NO_CELL)
            assert_int_equal(inside_digest(world, cell, world), inside_digest(before, cell, world));
    }
    tlr_world_destroy(before);
}

static void a_paste_copies_every_layer_either_way(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(300); seed++) {
        rng random = {seed};
        tlr_world_def def = random_flat_def(&random, 18);
        tlr_world *world = filled_world(def, &random),
                  *chunk = filled_world(chunk_def(def, &random), &random);
        check_paste(seed % 2 ? world : chunk, seed % 2 ? chunk : world);
        tlr_world_destroy(chunk);
        tlr_world_destroy(world);
    }
}

static tlr_coords random_scroll(const tlr_world *world, rng *random) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    int32_t stride = info->pattern == TLR_SQUARE && !info->layout ? 1 : 2;
    tlr_coords by = {stride * rng_between(random, -3, 3), stride * rng_between(random, -3, 3), 0};
    return by.x || by.y ? by : (tlr_coords){rng_percent(random, 50) ? 70 : -2, 0, 0};
}

static void check_scroll(tlr_world *world, const tlr_world *chunk, tlr_coords by, rng *random) {
    tlr_world *before, *blank;
    tlr_cell_set *set, *old_set;
    assert_ok(tlr_world_clone(world, &before));
    assert_ok(tlr_world_create_on(tlr_world_surface(world), &blank));
    assert_ok(tlr_cell_set_create(world, &set));
    assert_ok(tlr_cell_set_create(world, &old_set));
    uint32_t count = tlr_world_cell_count(world), members = 0;
    for (tlr_cell cell = 0; cell < count; cell++)
        assert_ok(tlr_cell_set_add(set, &cell, rng_below(random, 2)));
    assert_ok(tlr_cell_set_copy(old_set, set));
    const char *name = tlr_world_layer_name(world, TLR_LAYER_FIRST_NAMED);
    assert_ok(tlr_world_scroll(world, by.x, by.y, &chunk, chunk != NULL));
    assert_ok(tlr_cell_set_scroll(set, world, by.x, by.y));
    assert_true(!name || name == tlr_world_layer_name(world, TLR_LAYER_FIRST_NAMED));
    assert_int_equal(tlr_world_origin(world).x, tlr_world_origin(before).x + by.x);
    assert_int_equal(tlr_world_origin(world).y, tlr_world_origin(before).y + by.y);
    for (tlr_cell cell = 0; cell < count; cell++) {
        tlr_cell old = same_cell(before, world, cell),
                 fresh = chunk ? same_cell(chunk, world, cell) : TLR_NO_CELL;
        assert_int_equal(tlr_cell_set_has(set, cell), tlr_cell_set_has(old_set, old));
        members += tlr_cell_set_has(set, cell);
        if (old != TLR_NO_CELL && !chunk) assert_cell_copied(world, cell, before, old);
        const tlr_world *source = old != TLR_NO_CELL     ? before
                                  : fresh != TLR_NO_CELL ? chunk
                                                         : blank;
        tlr_cell from = source == before ? old : source == chunk ? fresh : 0;
        assert_int_equal(inside_digest(world, cell, world), inside_digest(source, from, world));
        /* Where the old cells and the chunk meet, an edge has what either had. */
        for (uint32_t slot = 0; slot < 3; slot++) {
            assert_true(!wall_digest(source, from, slot) || wall_digest(world, cell, slot));
            bool is_inner =
                tlr_surface_step(tlr_world_surface(world), cell, slot).cell != TLR_NO_CELL;
            assert_true(!is_inner || !road_digest(source, from, 2 * slot) ||
                        road_digest(world, cell, 2 * slot));
        }
    }
    assert_int_equal(tlr_cell_set_count(set), members);
    tlr_cell_set_destroy(set), tlr_cell_set_destroy(old_set);
    tlr_world_destroy(before), tlr_world_destroy(blank);
}

static void a_scroll_keeps_every_layer_and_takes_new_cells_from_chunks(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(200); seed++) {
        rng random = {seed};
        tlr_world_def def = random_flat_def(&random, 18);
        def.shape = TLR_RECTANGLE;
        tlr_world *world = filled_world(def, &random),
                  *chunk = seed % 2 ? filled_world(def, &random) : NULL;
        for (int round = 0; round < 2; round++)
            check_scroll(world, chunk, random_scroll(world, &random), &random);
        tlr_world_destroy(chunk);
        tlr_world_destroy(world);
    }
}

/* ---- Observers ---- */

static void check_paths(rule_mix *mix, tlr_query *query, rng *random) {
    for (int trip = 0; trip < 2; trip++) {
        tlr_cell from = rule_mix_cell(mix, random);
        tlr_cost *costs = oracle_path_costs(&mix->rules, from);
        for (int goal = 0; goal < 5; goal++)
            assert_finds_cheapest_path(&mix->rules, query, from, rule_mix_cell(mix, random), costs);
        free(costs);
    }
}

/* The chunk is a copy of the world itself, from another place. */
static void check_movers(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_world *world = mix->rules.world, *chunk;
    if (rng_percent(random, 50)) assert_ok(tlr_mover_prepare_index(mix->mover, NULL));
    check_paths(mix, query, random);
    assert_ok(tlr_world_clone(world, &chunk));
    tlr_coords by = random_scroll(world, random), origin = tlr_world_origin(world);
    assert_ok(tlr_world_set_origin(chunk, origin.x + 2 * by.x, origin.y + 2 * by.y));
    bool has_index = tlr_mover_index_bytes(mix->mover) > 0;
    if (tlr_surface_describe(tlr_world_surface(world))->shape == TLR_RECTANGLE &&
        rng_percent(random, 70)) {
        assert_ok(tlr_world_scroll(world, by.x, by.y, (const tlr_world *[]){chunk}, 1));
    } else {
        assert_ok(tlr_world_paste(world, chunk));
    }
    assert_int_equal(tlr_mover_index_bytes(mix->mover) > 0, has_index);
    check_paths(mix, query, random);
    tlr_world_destroy(chunk);
}

static void movers_and_indexes_stay_right(void **state) {
    (void)state;
    run_sweep(
        (sweep){160, 16, true, MIX_ALL & ~(MIX_FOG | MIX_CALLBACK | MIX_TURNS), check_movers});
}

typedef struct watchers {
    tlr_fog *fog;
    tlr_light_map *lights;
} watchers;

static watchers watch_from(tlr_world *world, tlr_query *query, const tlr_cell *cells,
                           uint32_t count) {
    watchers made;
    assert_ok(tlr_fog_create(world, &made.fog));
    assert_ok(tlr_light_map_create(world, &made.lights));
    for (uint32_t id = 0; id < count; id++) {
        tlr_light light = TLR_LIGHT;
        light.cell = cells[id], light.radius = 4;
        if (cells[id] == TLR_NO_CELL) continue;
        assert_ok(tlr_fog_set_viewer(made.fog, id, &(tlr_viewer){cells[id], 5, NULL}));
        assert_ok(tlr_light_map_set(made.lights, id, &light));
    }
    assert_ok(tlr_fog_update(query, made.fog, NULL));
    assert_ok(tlr_light_map_update(query, made.lights, NULL));
    return made;
}

static void check_watchers(tlr_world *world, rng *random) {
    enum { VIEWERS = 4 };
    tlr_query *query = make_query(world);
    tlr_world *before;
    assert_ok(tlr_world_clone(world, &before));
    tlr_query *old_query = make_query(before);
    tlr_cell cells[VIEWERS];
    for (int i = 0; i < VIEWERS; i++) cells[i] = rng_below(random, tlr_world_cell_count(world));
    watchers all[3] = {watch_from(world, query, cells, VIEWERS),
                       watch_from(before, old_query, cells, VIEWERS)};
    tlr_coords by = random_scroll(world, random);
    assert_ok(tlr_world_scroll(world, by.x, by.y, NULL, 0));
    const tlr_fog_changes *changes;
    assert_ok(tlr_fog_update(query, all[0].fog, &changes));
    assert_ok(tlr_light_map_update(query, all[0].lights, NULL));
    assert_int_equal(changes->count, tlr_cell_set_count(tlr_fog_visible(all[0].fog)));
    for (int i = 0; i < VIEWERS; i++) cells[i] = same_cell(world, before, cells[i]);
    all[2] = watch_from(world, query, cells, VIEWERS);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        uint32_t viewers = tlr_fog_viewer_count(all[2].fog, cell);
        assert_int_equal(tlr_fog_viewer_count(all[0].fog, cell), viewers);
        assert_int_equal(tlr_cell_set_has(tlr_fog_explored(all[0].fog), cell),
                         viewers || tlr_cell_set_has(tlr_fog_explored(all[1].fog),
                                                     same_cell(before, world, cell)));
        assert_int_equal(tlr_light_map_at(all[0].lights, cell, NULL).red,
                         tlr_light_map_at(all[2].lights, cell, NULL).red);
    }
    assert_ok(tlr_fog_forget(all[0].fog, tlr_fog_explored(all[0].fog)));
    assert_int_equal(tlr_cell_set_count(tlr_fog_explored(all[0].fog)), changes->count);
    for (int i = 0; i < 3; i++) tlr_fog_destroy(all[i].fog), tlr_light_map_destroy(all[i].lights);
    tlr_query_destroy(query), tlr_query_destroy(old_query);
    tlr_world_destroy(before);
}

static void fog_and_light_move_with_the_world(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(60); seed++) {
        rng random = {seed};
        tlr_world_def def = random_flat_def(&random, 24);
        def.shape = TLR_RECTANGLE;
        tlr_world *world = make_world(&def);
        scatter_walls(world, &random, 20);
        check_watchers(world, &random);
        tlr_world_destroy(world);
    }
}

static void a_crowd_walks_round_a_chunk_that_is_pasted_across_the_seam(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = TLR_BICYLINDER, def.width = def.height = 32;
    tlr_world *world = make_world(&def), *rock = make_rectangle(6, 10);
    scatter_walls(rock, &(rng){0}, 100);
    assert_ok(tlr_world_set_origin(rock, 61, -37));
    tlr_crowd *crowd;
    tlr_unit unit;
    tlr_unit_info info;
    assert_ok(tlr_crowd_create(world, NULL, &crowd));
    assert_ok(tlr_crowd_add(crowd, tlr_cell_at(world, -7, 0), NULL, &unit));
    assert_ok(tlr_crowd_send(crowd, &unit, 1, tlr_cell_at(world, 6, 0), TLR_FORMATION_GATHER));
    for (int tick = 0; tick < 300; tick++) {
        if (tick == 4) assert_ok(tlr_world_paste(world, rock));
        assert_ok(tlr_crowd_tick(crowd));
        assert_ok(tlr_crowd_unit(crowd, unit, &info));
        assert_int_equal(tlr_world_blocks(world, info.cell), 0);
    }
    assert_int_equal(tlr_world_blocks(world, 0), TLR_BLOCKS_BOTH);
    assert_int_equal(info.cell, 6);
    tlr_crowd_destroy(crowd);
    tlr_world_destroy(rock), tlr_world_destroy(world);
}

/* ---- Failures ---- */

static void what_cannot_be_pasted_or_scrolled_is_refused(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.width = def.height = 8;
    tlr_world *hexes = make_world(&def), *squares = make_rectangle(8, 8);
    def.shape = TLR_CYLINDER, def.width = 6;
    tlr_world *ring = make_world(&def);
    assert_int_equal(tlr_world_scroll(hexes, 1, 0, NULL, 0), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(hexes), "a scroll needs an even x");
    assert_int_equal(tlr_world_scroll(hexes, 2, 0, (const tlr_world *[]){squares}, 1),
                     TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(hexes), "same pattern");
    assert_int_equal(tlr_world_origin(hexes).x, 0);
    assert_int_equal(tlr_world_paste(ring, hexes), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(ring), "no wider");
    assert_int_equal(tlr_world_scroll(ring, 2, 0, NULL, 0), TLR_ERROR_UNSUPPORTED);
    assert_int_equal(tlr_world_scroll(squares, INT32_MAX, 0, NULL, 0), TLR_ERROR_LIMIT);
    tlr_crowd *crowd;
    tlr_scene *scene;
    assert_ok(tlr_crowd_create(squares, NULL, &crowd));
    assert_ok(tlr_scene_create(squares, &scene));
    tlr_crowd_destroy(crowd);
    assert_int_equal(tlr_world_scroll(squares, 1, 0, NULL, 0), TLR_ERROR_UNSUPPORTED);
    tlr_scene_destroy(scene);
    assert_ok(tlr_world_attach(squares, "quest", "abc", 3));
    assert_ok(tlr_world_scroll(squares, INT32_MIN, 1, NULL, 0));
    assert_string_equal(tlr_world_attachment_name(squares, 0), "quest");
    tlr_world_destroy(hexes), tlr_world_destroy(squares), tlr_world_destroy(ring);
}

static void paste_and_scroll(trial *run, const void *plot) {
    const tlr_world *chunk = plot;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 10, def.levels = 2;
    trial_open(run, def);
    TRY_EDIT(run, tlr_world_paste(run->world, chunk));
    TRY_EDIT(run, tlr_world_scroll(run->world, -3, 1, &chunk, 1));
    note(run, file_digest(run->world));
    trial_close(run);
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 12, def.levels = 2;
    tlr_world *chunk = filled_world(def, &(rng){1});
    assert_ok(tlr_world_set_origin(chunk, -4, -2));
    assert_true(tlr_world_count_edges(chunk).roads > 0);
    trial run;
    trial_begin(&run);
    fail_each_allocation(&run, paste_and_scroll, chunk);
    trial_end(&run);
    tlr_world_destroy(chunk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paste_copies_every_layer_either_way),
        cmocka_unit_test(a_scroll_keeps_every_layer_and_takes_new_cells_from_chunks),
        cmocka_unit_test(movers_and_indexes_stay_right),
        cmocka_unit_test(fog_and_light_move_with_the_world),
        cmocka_unit_test(a_crowd_walks_round_a_chunk_that_is_pasted_across_the_seam),
        cmocka_unit_test(what_cannot_be_pasted_or_scrolled_is_refused),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
