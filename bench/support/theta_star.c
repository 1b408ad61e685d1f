#include "support/theta_star.h"

#include <math.h>
#include <stdlib.h>

typedef struct theta_node {
    double cost;
    int parent;
    unsigned stamp; /* the search's own while open, and one more once closed */
} theta_node;

typedef struct theta_entry {
    double key;
    int cell;
} theta_entry;

/* Cells are numbered with a frame of walls round the map. */
struct bench_theta {
    int width;
    bool *walls;
    theta_node *nodes;
    theta_entry *heap; /* from 1 */
    size_t waiting;
    unsigned stamp;
};

static int framed(const bench_theta *theta, tlr_cell cell) {
    int inner = theta->width - 2;
    return ((int)cell / inner + 1) * theta->width + (int)cell % inner + 1;
}

bench_theta *bench_theta_create(const tlr_world *world) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    size_t count = (size_t)(info->width + 2) * (size_t)(info->height + 2);
    bench_theta *theta = calloc(1, sizeof *theta);
    if (!theta) abort();
    theta->width = info->width + 2;
    theta->walls = malloc(count);
    theta->nodes = calloc(count, sizeof *theta->nodes);
    theta->heap = calloc(8 * count, sizeof *theta->heap);
    if (!theta->walls || !theta->nodes || !theta->heap) abort();
    for (int cell = 0; cell < (int)count; cell++) {
        tlr_cell inner = tlr_cell_at(world, cell % theta->width - 1, cell / theta->width - 1);
        theta->walls[cell] = tlr_world_blocks(world, inner) & TLR_BLOCKS_MOVE;
    }
    return theta;
}

void bench_theta_destroy(bench_theta *theta) {
    free(theta->walls);
    free(theta->nodes);
    free(theta->heap);
    free(theta);
}

static void push(bench_theta *theta, theta_entry entry) {
    size_t hole = ++theta->waiting;
    for (; hole > 1 && entry.key < theta->heap[hole / 2].key; hole /= 2) {
        theta->heap[hole] = theta->heap[hole / 2];
    }
    theta->heap[hole] = entry;
}

static int pop(bench_theta *theta) {
    theta_entry *heap = theta->heap, last = heap[theta->waiting--];
    int cell = heap[1].cell;
    size_t hole = 1;
    for (size_t child = 2; child <= theta->waiting; hole = child, child *= 2) {
        if (child < theta->waiting && heap[child + 1].key < heap[child].key) child++;
        if (last.key <= heap[child].key) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return cell;
}

static double distance(const bench_theta *theta, int a, int b) {
    int x = a % theta->width - b % theta->width, y = a / theta->width - b / theta->width;
    return sqrt(x * x + y * y);
}

static bool sees(const bench_theta *theta, int from, int to) {
    int x = to % theta->width - from % theta->width, y = to / theta->width - from / theta->width;
    int across = x < 0 ? -1 : 1, down = y < 0 ? -theta->width : theta->width;
    x = abs(x), y = abs(y);
    for (int error = x - y; from != to;) {
        if (error > 0) {
            from += across, error -= 2 * y;
        } else if (error < 0) {
            from += down, error += 2 * x;
        } else {
            if (theta->walls[from + across] || theta->walls[from + down]) return false;
            from += across + down, error += 2 * (x - y);
        }
        if (theta->walls[from]) return false;
    }
    return true;
}

static void relax(bench_theta *theta, int cell, int next, int goal) {
    theta_node *node = &theta->nodes[next];
    if (node->stamp > theta->stamp) return;
    int parent = theta->nodes[cell].parent;
    if (!sees(theta, parent, next)) parent = cell;
    double cost = theta->nodes[parent].cost + distance(theta, parent, next);
    if (node->stamp == theta->stamp && node->cost <= cost) return;
    *node = (theta_node){cost, parent, theta->stamp};
    push(theta, (theta_entry){cost + distance(theta, next, goal), next});
}

double bench_theta_path(bench_theta *theta, tlr_cell from, tlr_cell to) {
    int start = framed(theta, from), goal = framed(theta, to);
    theta->stamp += 2;
    theta->waiting = 0;
    theta->nodes[start] = (theta_node){0, start, theta->stamp};
    push(theta, (theta_entry){0, start});
    while (theta->waiting) {
        int cell = pop(theta);
        if (cell == goal) return theta->nodes[goal].cost;
        if (theta->nodes[cell].stamp > theta->stamp) continue;
        theta->nodes[cell].stamp++;
        for (int around = 0; around < 9; around++) {
            int across = around % 3 - 1, down = (around / 3 - 1) * theta->width;
            const bool *walls = &theta->walls[cell];
            if (walls[across] || walls[down] || walls[across + down]) continue;
            relax(theta, cell, cell + across + down, goal);
        }
    }
    return -1;
}
