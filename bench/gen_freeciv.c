/* World generation beside Freeciv's, whose time is read off two lines of its server's log. */
#include "support/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilelore/gen.h>

enum { WIDTH = 400, HEIGHT = 250, PLAYERS = 8, ROUNDS = 3 };

static double time_freeciv(int seed) {
    char command[1024];
    /* The server refuses to run as root, and keeps its files in a folder that is thrown away. */
    snprintf(command, sizeof command,
             "%s sh -c 'HOME=$(mktemp -d) && cd || exit; printf \"%%s\\n\" \"set mapsize XYSIZE\" "
             "\"set xsize %d\" \"set ysize %d\" \"set topology WRAPX\" \"set aifill %d\" "
             "\"set minplayers 0\" \"set mapseed %d\" \"set generator FRACTAL\" \"set timeout -1\" "
             "\"set endturn 1\" start >gen.serv && stdbuf -oL /usr/games/freeciv-server -e "
             "--bind 127.0.0.1 --port 15566 --Announce none -r gen.serv </dev/null 2>&1; "
             "rm -r \"$HOME\"'",
             geteuid() ? "" : "setpriv --reuid=nobody --regid=nogroup --clear-groups", WIDTH,
             HEIGHT, PLAYERS, seed);
    FILE *log = popen(command, "r");
    double start = 0, end = 0;
    for (char line[1024]; log && fgets(line, sizeof line, log);) {
        if (strstr(line, "Creating a map of size")) start = bench_wall_seconds();
        if (strstr(line, "'startpos' has been adjusted")) end = bench_wall_seconds();
    }
    if (log) pclose(log);
    if (start > 0 && end > start) return end - start;
    fputs("freeciv-server made no map\n", stderr);
    exit(EXIT_FAILURE);
}

static double time_tilelore(int seed) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = TLR_CYLINDER, def.width = WIDTH, def.height = HEIGHT;
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.seed = (uint64_t)seed, options.players = PLAYERS;
    tlr_world *world = NULL;
    double start = bench_wall_seconds();
    bench_check(tlr_world_create(&def, &world));
    bench_check(tlr_generate_world(world, &options));
    double seconds = bench_wall_seconds() - start;
    tlr_world_destroy(world);
    return seconds;
}

int main(void) {
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = time_freeciv(round + 1) / time_tilelore(round + 1);
    bench_report("Generating 400x250 with 8 starts, beside Freeciv 3.0's fractal generator",
                 bench_geometric_mean(ratios, ROUNDS), "times faster", BENCH_AT_LEAST, 5);
    return 0;
}
