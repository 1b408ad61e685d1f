#include "support/sights.h"

#include "oracles/sight.h"
#include "sight/fov/shadowcast_general.h"

#include <string.h>

#include <tilelore/surface_custom.h>

tlr_sight_options random_sight_rule(rng *random) {
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    rule.peek = rng_percent(random, 35);
    rule.both_rays = rng_percent(random, 35);
    rule.whole_squares = rng_percent(random, 35);
    return rule;
}

void scatter_blockers(tlr_world *world, rng *random) {
    scatter_walls(world, random, rng_below(random, 35));
    uint32_t cells = tlr_world_cell_count(world);
    for (uint32_t walls = rng_percent(random, 33) ? rng_below(random, cells / 3 + 1) : 0;
         walls--;) {
        tlr_cell cell = rng_below(random, cells);
        uint32_t slot = rng_below(random, tlr_surface_degree(tlr_world_surface(world), cell));
        assert_ok(tlr_world_set_edge_blocks(world, cell, slot, TLR_BLOCKS_SIGHT));
    }
}

tlr_world *random_graph_world(rng *random) {
    tlr_cell ends[2 * 60];
    tlr_edge_list_def def = TLR_EDGE_LIST_DEF;
    def.cell_count = 40, def.edge_count = 20 + rng_below(random, 41), def.ends = ends;
    for (size_t i = 0; i < COUNT_OF(ends); i += 2) {
        ends[i] = rng_below(random, 40);
        ends[i + 1] = (ends[i] + 1 + rng_below(random, 39)) % 40;
    }
    tlr_surface *surface;
    tlr_world *world;
    assert_ok(tlr_surface_create_edge_list(&def, &surface));
    assert_ok(tlr_world_create_on(surface, &world));
    tlr_surface_destroy(surface);
    return world;
}

void general_view(tlr_query *query, tlr_cell from, int32_t reach, const tlr_sight_options *options,
                  uint8_t *seen) {
    tlri_visible_cells shown;
    assert_ok(tlri_shadowcast_general(query, from, (uint32_t)reach, options, false, &shown));
    assert_int_equal(shown.items[0].cell, from);
    memset(seen, ORACLE_DARK, query->world->cell_count);
    for (size_t i = 0; i < shown.count; i++) {
        tlri_visible_cell entry = shown.items[i];
        assert_int_equal(seen[entry.cell], ORACLE_DARK);
        seen[entry.cell] = entry.has_sight ? ORACLE_IN_SIGHT : ORACLE_LIT;
    }
}

oracle_point random_point(const tlr_world *world, rng *random) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    oracle_point pitch = oracle_pitch(info);
    int64_t grain = rng_percent(random, 60) ? ORACLE_UNIT : 1;
    for (;;) {
        oracle_point point = {
            rng_below(random, (uint32_t)((info->width + 1) * pitch.x)) / grain * grain,
            rng_below(random, (uint32_t)((info->height + 1) * pitch.y)) / grain * grain};
        oracle_tile tile = oracle_tile_holding(info, point);
        if (tile.x >= 0 && tile.y >= 0 && tile.x < info->width && tile.y < info->height)
            return point;
    }
}

void assert_lines_mirror(const tlr_line *there, const tlr_line *back) {
    bool same = there->count == back->count && there->tie_count == back->tie_count &&
                there->touched_count == back->touched_count;
    for (size_t i = 0; same && i < there->count; i++) {
        same = there->cells[i] == back->cells[back->count - 1 - i];
    }
    for (size_t i = 0; same && i < there->tie_count; i++) {
        tlr_cell_pair tie = back->ties[back->tie_count - 1 - i];
        same = there->ties[i].a == tie.a && there->ties[i].b == tie.b;
    }
    for (size_t i = 0; same && i < there->touched_count; i++) {
        size_t left = back->touched_count;
        while (left && back->touched[left - 1] != there->touched[i]) left--;
        same = left;
    }
    if (!same) fail_msg("the lines between %u and %u differ", there->cells[0], back->cells[0]);
}

static bool blocks_sight(const tlr_world *world, tlr_cell cell) {
    return tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT;
}

void assert_explains(const tlr_world *world, tlr_cell from, tlr_cell to, const tlr_sight *why) {
    assert_int_equal(why->visible, why->obstacle == TLR_OBSTACLE_NONE);
    assert_int_equal(why->count == 0, why->obstacle == TLR_OBSTACLE_NO_RAY);
    assert_int_equal(why->blocker == TLR_NO_CELL, why->visible || why->count == 0);
    if (why->count == 0) return;
    assert_int_equal(why->cells[0], from);
    assert_int_equal(why->cells[why->count - 1], to);
    assert_in_range(why->reached, why->visible ? why->count : 1, why->count - !why->visible);
    for (size_t i = 1; i < why->reached && i + 1 < why->count; i++) {
        assert_false(blocks_sight(world, why->cells[i]));
    }
    if (why->obstacle == TLR_OBSTACLE_EDGE) {
        assert_true(tlr_world_edge_blocks(world, why->blocker, why->slot) & TLR_BLOCKS_SIGHT);
        assert_int_equal(tlr_surface_step(tlr_world_surface(world), why->blocker, why->slot).cell,
                         why->beside);
    } else if (!why->visible) {
        assert_true(blocks_sight(world, why->blocker));
        assert_int_equal(why->cells[why->reached] == why->blocker,
                         why->obstacle == TLR_OBSTACLE_CELL);
    }
}
