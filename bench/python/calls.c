/* Times some short calls in C, and prints the nanoseconds of each for main.py to subtract. */
#include <stdio.h>
#include <tilelore/tilelore.h>
#include <time.h>

enum { REPEATS = 20000, ROUNDS = 5 };

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#define TIME(call)                                                                                 \
    do {                                                                                           \
        double best = 1e18;                                                                        \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            double start = nanoseconds();                                                          \
            for (int i = 0; i < REPEATS; i++) (void)(call);                                        \
            double each = (nanoseconds() - start) / REPEATS;                                       \
            if (each < best) best = each;                                                          \
        }                                                                                          \
        printf("%.1f\n", best);                                                                    \
    } while (0)

int main(void) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 80, def.height = 50;
    tlr_world *world;
    tlr_query *query;
    tlr_mover_def four_ways = TLR_MOVER_DEF;
    four_ways.diagonals = TLR_DIAGONALS_NONE;
    tlr_mover *usual, *rook;
    if (tlr_world_create(&def, &world) < 0 || tlr_query_create(world, &query) < 0 ||
        tlr_world_set_blocks(world, tlr_cell_at(world, 12, 14), TLR_BLOCKS_BOTH) < 0 ||
        tlr_mover_create(world, NULL, &usual) < 0 || tlr_mover_create(world, &four_ways, &rook) < 0)
        return 1;
    tlr_cell a = tlr_cell_at(world, 10, 10), b = tlr_cell_at(world, 16, 12);
    tlr_path_options rules = TLR_PATH_OPTIONS;
    const tlr_path *path;
    const tlr_fov *seen;

    TIME(tlr_world_blocks(world, a));
    TIME(tlr_line_of_sight(query, a, b, NULL, NULL));
    TIME(tlr_field_of_view(query, a, 8, NULL, &seen));
    rules.mover = usual;
    TIME(tlr_find_path(query, a, b, &rules, &path));
    rules.mover = rook;
    TIME(tlr_find_path(query, a, b, &rules, &path));

    tlr_mover_destroy(rook);
    tlr_mover_destroy(usual);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}
