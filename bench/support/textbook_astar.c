#include "support/textbook_astar.h"

#include "support/measure.h"

#include <math.h>
#include <stdlib.h>

typedef struct open_cell {
    double estimate, cost;
    int32_t cell;
} open_cell;

typedef struct textbook_search {
    const textbook_map *map;
    int32_t goal;
    double *costs;
    open_cell *heap; /* its first entry is heap[1] */
    size_t count;
} textbook_search;

static const double diagonal = 1.4142135623730951;

static double distance(const textbook_map *map, int32_t a, int32_t b) {
    if (map->positions) {
        tlr_vector p = map->positions[a], q = map->positions[b];
        return sqrt((p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y) +
                    (p.z - q.z) * (p.z - q.z));
    }
    int32_t ax = a % map->width, bx = b % map->width;
    int32_t dx = bx - ax, dy = b / map->width - a / map->width;
    if (!map->hexes) return fmax(abs(dx), abs(dy)) + (diagonal - 1) * fmin(abs(dx), abs(dy));
    dy -= bx / 2 - ax / 2;
    return (abs(dx) + abs(dy) + abs(dx + dy)) / 2.0;
}

static double heuristic(const textbook_search *search, int32_t cell) {
    const textbook_map *map = search->map;
    double steps = distance(map, cell, search->goal);
    if (map->portal_from >= 0) {
        steps = fmin(steps, distance(map, cell, map->portal_from) + 1 +
                                distance(map, map->portal_to, search->goal));
    }
    return steps * map->least_cost;
}

static void relax(textbook_search *search, int32_t cell, double cost) {
    if (cost > search->costs[cell] - 1e-9) return;
    search->costs[cell] = cost;
    open_cell added = {cost + heuristic(search, cell), cost, cell};
    size_t hole = ++search->count;
    for (; hole > 1 && added.estimate < search->heap[hole / 2].estimate; hole /= 2)
        search->heap[hole] = search->heap[hole / 2];
    search->heap[hole] = added;
}

static open_cell take_least(textbook_search *search) {
    open_cell *heap = search->heap, least = heap[1], last = heap[search->count--];
    size_t hole = 1;
    for (size_t child = 2; child <= search->count; hole = child, child *= 2) {
        child += child < search->count && heap[child + 1].estimate < heap[child].estimate;
        if (last.estimate <= heap[child].estimate) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return least;
}

static bool can_step(const textbook_map *map, int32_t x, int32_t y, int32_t dx, int32_t dy) {
    if (x + dx < 0 || x + dx >= map->width || y + dy < 0 || y + dy >= map->height) return false;
    int32_t cell = y * map->width + x, beside = cell + dx, above = cell + dy * map->width;
    if (map->blocked[above + dx]) return false;
    if (map->hexes) return !dx || dy != (x % 2 ? -1 : 1);
    if (!dx || (!dy && map->door_cost > 0)) return true;
    return !map->blocked[beside] && !map->blocked[above] && !map->east_walls[cell - (dx < 0)] &&
           !map->east_walls[above - (dx < 0)];
}

static double cost_across_edge(const textbook_map *map, int32_t cell, int32_t dx, int32_t dy) {
    const textbook_edges *own = &map->edges[cell];
    int32_t below = cell + dy * map->width, across = dx + 4, down = 3 * dy + 4;
    double road = own->roads[3 * dy + across], rate = road > 0 ? road : map->costs[below + dx];
    if (!dx) return rate + own->tolls[down];
    if (!dy) return rate + own->tolls[across] + map->east_walls[cell - (dx < 0)] * map->door_cost;
    return diagonal * rate + fmin(own->tolls[across] + own[dx].tolls[down],
                                  own->tolls[down] + map->edges[below].tolls[across]);
}

static void expand(textbook_search *search, open_cell from) {
    const textbook_map *map = search->map;
    int32_t x = from.cell % map->width, y = from.cell / map->width;
    for (int32_t dy = -1; dy <= 1; dy++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            if ((!dx && !dy) || !can_step(map, x, y, dx, dy)) continue;
            int32_t next = from.cell + dy * map->width + dx;
            double length = dx && dy && !map->hexes ? diagonal : 1;
            relax(search, next,
                  from.cost + (map->edges ? cost_across_edge(map, from.cell, dx, dy)
                                          : length * map->costs[next]));
        }
    }
    if (from.cell == map->portal_from)
        relax(search, map->portal_to, from.cost + map->costs[map->portal_to]);
}

static void expand_on_globe(textbook_search *search, open_cell from) {
    const textbook_map *map = search->map;
    for (int slot = 0; slot < 6; slot++) {
        tlr_cell next = map->neighbours[from.cell][slot];
        if (!map->blocked[next]) relax(search, (int32_t)next, from.cost + map->costs[next]);
    }
}

double textbook_astar(const textbook_map *map, int32_t from, int32_t to, double *seconds) {
    /* The arrays are kept and cleared off the clock, which flatters this A*. */
    static textbook_search search;
    static size_t room;
    size_t cells = (size_t)map->width * (size_t)map->height;
    if (cells > room) {
        free(search.costs), free(search.heap);
        search.costs = malloc(cells * sizeof *search.costs);
        search.heap = malloc(9 * cells * sizeof *search.heap);
        room = cells;
    }
    if (!search.costs || !search.heap) abort();
    for (size_t cell = 0; cell < cells; cell++) search.costs[cell] = INFINITY;
    search.map = map, search.goal = to, search.count = 0;

    double began = bench_cpu_seconds(), cost = -1;
    if (!map->blocked[from] && !map->blocked[to]) relax(&search, from, 0);
    while (search.count && cost < 0) {
        open_cell least = take_least(&search);
        if (least.cell == to) {
            cost = least.cost;
        } else if (least.cost == search.costs[least.cell]) {
            map->neighbours ? expand_on_globe(&search, least) : expand(&search, least);
        }
    }
    *seconds += bench_cpu_seconds() - began;
    return cost;
}
