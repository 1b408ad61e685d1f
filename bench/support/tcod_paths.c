#include "support/tcod_paths.h"

#include <libtcod/path.h>
#include <stdlib.h>

struct bench_tcod {
    int width;
    float *costs; /* 0 for a wall */
    TCOD_path_t path;
    TCOD_dijkstra_t field;
};

static float step_cost(int from_x, int from_y, int to_x, int to_y, void *context) {
    const bench_tcod *peer = context;
    float cost = peer->costs[to_y * peer->width + to_x];
    if (cost == 0 || from_x == to_x || from_y == to_y) return cost;
    bool open = peer->costs[from_y * peer->width + to_x] != 0 &&
                peer->costs[to_y * peer->width + from_x] != 0;
    return open ? cost : 0;
}

bench_tcod *bench_tcod_create(const tlr_world *world) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    bench_tcod *peer = malloc(sizeof *peer);
    float *costs = calloc(info->cell_count, sizeof *costs);
    if (!peer || !costs) abort();
    for (tlr_cell cell = 0; cell < info->cell_count; cell++) {
        bool wall = tlr_world_blocks(world, cell) & TLR_BLOCKS_MOVE;
        costs[cell] = wall ? 0 : (float)tlr_world_cost(world, cell);
    }
    const float diagonal = 1.41421356F;
    *peer = (bench_tcod){
        info->width, costs,
        TCOD_path_new_using_function(info->width, info->height, step_cost, peer, diagonal),
        TCOD_dijkstra_new_using_function(info->width, info->height, step_cost, peer, diagonal)};
    return peer;
}

void bench_tcod_destroy(bench_tcod *peer) {
    TCOD_path_delete(peer->path);
    TCOD_dijkstra_delete(peer->field);
    free(peer->costs);
    free(peer);
}

bool bench_tcod_path(bench_tcod *peer, tlr_cell from, tlr_cell to) {
    int width = peer->width;
    return TCOD_path_compute(peer->path, (int)from % width, (int)from / width, (int)to % width,
                             (int)to / width);
}

void bench_tcod_field(bench_tcod *peer, tlr_cell source) {
    TCOD_dijkstra_compute(peer->field, (int)source % peer->width, (int)source / peer->width);
}

double bench_tcod_distance(const bench_tcod *peer, tlr_cell cell) {
    return TCOD_dijkstra_get_distance(peer->field, (int)cell % peer->width,
                                      (int)cell / peer->width);
}
