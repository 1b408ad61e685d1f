/* A 4X turn on a globe: found a city, lift the fog, send a scout, ask for many paths, draw, save.
 */
#include <tilelore/draw.h>
#include <tilelore/io.h>
#include <tilelore/threads.h>

#include "must.h"

enum { PLAYERS = 4 };

typedef struct game {
    tlr_world *world;
    tlr_query *query;
    tlr_mover *walkers, *ships;
    tlr_cell_set *explored;
    tlr_cell capitals[PLAYERS];
} game;

static tlr_mover *make_mover(tlr_world *world, bool sails) {
    double costs[TLR_MAX_TERRAINS];
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        bool water = tlr_world_terrain_flags(world, terrain) & TLR_TERRAIN_WATER;
        costs[terrain] = water == sails ? 1 : TLR_IMPASSABLE;
    }
    tlr_mover_def def = TLR_MOVER_DEF;
    def.terrain_costs = costs, def.terrain_count = TLR_MAX_TERRAINS;
    tlr_mover *mover;
    MUST(tlr_mover_create(world, &def, &mover));
    return mover;
}

static game start_game(void) {
    game made;
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = TLR_SPHERE, def.pattern = TLR_HEX, def.radius = 16;
    MUST(tlr_world_create(&def, &made.world));
    tlr_gen_options land = TLR_GEN_OPTIONS;
    land.version = 1, land.seed = 7, land.players = PLAYERS, land.water_blocks = false;
    MUST(tlr_generate_world(made.world, &land));
    size_t starts = tlr_world_starts(made.world, made.capitals, PLAYERS);
    made.walkers = make_mover(made.world, false), made.ships = make_mover(made.world, true);
    MUST(tlr_query_create(made.world, &made.query));
    MUST(tlr_cell_set_create(made.world, &made.explored));
    printf("%u cells, %u lands, %zu players\n", tlr_world_cell_count(made.world),
           tlr_mover_island_count(made.walkers), starts);
    return made;
}

static void found_city(game *in) {
    tlr_layer owner;
    MUST(tlr_world_add_layer(in->world, "owner", &owner));
    const tlr_rings *borders;
    MUST(tlr_find_disc(in->query, in->capitals[0], 2, &borders));
    for (size_t i = 0; i < borders->count; i++) {
        MUST(tlr_world_set_value(in->world, owner, borders->cells[i], 1));
    }
    const tlr_viewer viewers[] = {{in->capitals[0], 4, NULL}, {in->capitals[1], 2, NULL}};
    MUST(tlr_merge_fields_of_view(in->query, viewers, COUNT(viewers), NULL, in->explored));
    printf("a city on %s; %u cells known\n",
           tlr_world_terrain_name(in->world, tlr_world_terrain(in->world, in->capitals[0])),
           tlr_cell_set_count(in->explored));
}

static void send_scout(game *in) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = in->walkers, rules.explored = in->explored, rules.unknown = TLR_UNKNOWN_OPEN;
    const tlr_turns *trip;
    MUST(tlr_find_turns(in->query, in->capitals[0], in->capitals[2], 3 * TLR_COST_ONE, NULL, &rules,
                        &trip));
    printf("the scout expects %u turns, with %g points left\n", trip->turns,
           tlr_cost_to_steps(trip->points_left));
}

static tlr_cost score_sea(void *ships, tlr_cell cell) {
    return tlr_mover_island_size(ships, cell) > 100 ? 0 : TLR_NO_SCORE;
}

static void find_sea(game *in) {
    const tlr_path *path;
    MUST(tlr_find_best(in->query, in->capitals[0], score_sea, in->ships, 0, NULL, &path));
    printf("the sea is %g steps away\n", path->length);
}

static void plan_roads(game *in) {
    tlr_threads *threads;
    MUST(tlr_threads_create(2, &threads, NULL));
    tlr_batch *batch;
    MUST(tlr_batch_create(in->world, tlr_threads_jobs(threads), &batch, NULL));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = in->walkers;
    tlr_path_request requests[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++) {
        requests[i] = (tlr_path_request){in->capitals[i], in->capitals[(i + 1) % PLAYERS], &rules};
    }
    const tlr_path_answers *answers;
    MUST(tlr_find_paths(batch, requests, PLAYERS, &answers));
    for (size_t i = 0; i < answers->count; i++) {
        printf("road %zu: status %d, %g steps\n", i, answers->statuses[i],
               answers->paths[i]->length);
    }
    tlr_batch_destroy(batch);
    tlr_threads_destroy(threads);
}

static void draw_capital(const game *in) {
    tlr_projector *projector;
    MUST(tlr_projector_create(tlr_world_surface(in->world), NULL, &projector));
    tlr_view_options options = TLR_VIEW_OPTIONS;
    options.width = 15, options.height = 11;
    const tlr_view *view;
    MUST(tlr_view_create(projector, in->capitals[0], &options, &view));
    tlr_cell picked = view->tiles[tlr_view_tile_at(view, (tlr_point){0.1, 0.1})].cell;
    printf("the middle of the view is %s\n", picked == in->capitals[0] ? "the capital" : "lost");
    tlr_picture *picture;
    MUST(tlr_picture_create(in->world, &picture));
    tlr_picture_set_view(picture, view);
    tlr_picture_marker(picture, picked, 'C', TLR_INK_GREEN);
    MUST(tlr_picture_save(picture, "capital.png", NULL));
    tlr_picture_destroy(picture);
    tlr_view_destroy(view);
    tlr_projector_destroy(projector);
}

static void save_and_load(const game *in) {
    MUST(tlr_save(in->world, "turn.tlw", NULL));
    tlr_world *loaded;
    MUST(tlr_load("turn.tlw", NULL, &loaded));
    printf("the saved game has %u owned cells\n",
           tlr_world_count_in_layer(loaded, tlr_world_find_layer(loaded, "owner")));
    tlr_world_destroy(loaded);
}

int main(void) {
    game now = start_game();
    found_city(&now);
    send_scout(&now);
    find_sea(&now);
    plan_roads(&now);
    draw_capital(&now);
    save_and_load(&now);
    tlr_cell_set_destroy(now.explored);
    tlr_query_destroy(now.query);
    tlr_mover_destroy(now.ships);
    tlr_mover_destroy(now.walkers);
    tlr_world_destroy(now.world);
}
