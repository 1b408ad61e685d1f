#include "oracles/topology.h"

#include "support/harness.h"

#include <stdlib.h>

static uint32_t *make_sets(uint32_t count) {
    uint32_t *parents = calloc(count + 1, sizeof *parents);
    for (uint32_t i = 0; i < count; i++) parents[i] = i;
    return parents;
}

static uint32_t root_of(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

/* 1 if the two were apart. */
static uint32_t merge(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a), b = root_of(parents, b);
    parents[a] = b;
    return a != b;
}

typedef struct census {
    const tlr_surface *surface;
    uint32_t cell_count, stride;
    uint32_t *corners, *pieces, *sides; /* sets: of corners, cells, and the two sides of cells */
    int64_t edge_sides;
} census;

static uint32_t corner_id(const census *all, tlr_cell cell, uint32_t corner) {
    return cell * all->stride + corner % tlr_surface_degree(all->surface, cell);
}

static void merge_across(census *all, tlr_cell cell, uint32_t slot) {
    tlr_step step = tlr_surface_step(all->surface, cell, slot);
    all->edge_sides += step.cell == TLR_NO_CELL ? 2 : 1;
    if (step.cell == TLR_NO_CELL) return;
    tlr_step back = tlr_surface_step(all->surface, step.cell, step.back);
    assert_true(back.cell == cell && back.back == slot && back.mirrored == step.mirrored);
    merge(all->pieces, cell, step.cell);
    for (uint32_t end = 0; end < 2; end++) {
        merge(all->corners, corner_id(all, cell, slot + end),
              corner_id(all, step.cell, step.back + (step.mirrored ? end : 1 - end)));
        merge(all->sides, 2 * cell + end, 2 * step.cell + (end ^ step.mirrored));
    }
}

/* Gaps join corners into loops, and each loop has one gap that joins nothing new. */
static void count_corners(census *all, oracle_shape *shape) {
    uint32_t count = all->cell_count * all->stride;
    uint32_t *meeting = calloc(count + 1, sizeof *meeting), *loops = make_sets(count);
    bool *on_boundary = calloc(count + 1, sizeof *on_boundary);
    for (uint32_t id = 0; id < count; id++) {
        uint32_t cell = id / all->stride, slot = id % all->stride;
        if (slot >= tlr_surface_degree(all->surface, cell)) continue;
        uint32_t from = root_of(all->corners, id);
        uint32_t to = root_of(all->corners, corner_id(all, cell, slot + 1));
        shape->topology.euler += meeting[from]++ == 0;
        if (tlr_surface_step(all->surface, cell, slot).cell != TLR_NO_CELL) continue;
        on_boundary[from] = on_boundary[to] = true;
        shape->topology.boundaries += !merge(loops, from, to);
    }
    for (uint32_t id = 0; id < count; id++) {
        if (!meeting[id] || on_boundary[id]) continue;
        if (meeting[id] < shape->fewest_meeting) shape->fewest_meeting = meeting[id];
        if (meeting[id] > shape->most_meeting) shape->most_meeting = meeting[id];
    }
    free(meeting), free(loops), free(on_boundary);
}

oracle_shape oracle_topology(const tlr_surface *surface) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    uint32_t count = info->cell_count;
    census all = {surface,
                  count,
                  info->max_degree,
                  make_sets(count * info->max_degree),
                  make_sets(count),
                  make_sets(2 * count),
                  0};
    for (tlr_cell cell = 0; cell < count; cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            merge_across(&all, cell, slot);
        }
    }
    oracle_shape shape = {{count - all.edge_sides / 2, 0, 0, true}, UINT32_MAX, 0};
    count_corners(&all, &shape);
    for (tlr_cell cell = 0; cell < count; cell++) {
        shape.topology.pieces += root_of(all.pieces, cell) == cell;
        shape.topology.orientable &=
            root_of(all.sides, 2 * cell) != root_of(all.sides, 2 * cell + 1);
    }
    free(all.corners), free(all.pieces), free(all.sides);
    return shape;
}

void assert_topology_equal(const tlr_topology *found, const tlr_topology *expected) {
    assert_int_equal(found->euler, expected->euler);
    assert_int_equal(found->boundaries, expected->boundaries);
    assert_int_equal(found->pieces, expected->pieces);
    assert_int_equal(found->orientable, expected->orientable);
}
