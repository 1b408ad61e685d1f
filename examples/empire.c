/*
 * One turn of a 4X game, with no cost callback. Cities claim their borders and build roads. An army
 * is then sent overseas: it marches by road past its friends, takes ship, lands, and works its way
 * through the enemy's zones of control.
 *
 *     example-empire globe.png
 *     example-empire earth.png /usr/share/games/freeciv/scenarios/earth-small.sav.gz
 */
#include <tilelore/draw.h>
#include <tilelore/io.h>
#include <tilelore/tilelore.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_CITIES = 64, BORDER = 4, LONGEST_ROAD = 16, LONGEST_GOTO = 17, IN_VIEW = 16 };

#define POINTS (3 * TLR_COST_ONE)
#define ROAD (1.0 / 3)
#define SAILING 0.5

typedef struct game {
    tlr_world *world;
    tlr_query *query;
    tlr_picture *picture;
    tlr_mover *walker, *army; /* The army can also take ship. */
    tlr_cell cities[MOST_CITIES], capital, target;
    size_t city_count;
    tlr_cell_set *friends, *enemies, *zones;
} game;

static tlr_error error;

static tlr_status check(tlr_status status) {
    if (status >= 0) return status;
    fprintf(stderr, "%s\n", *error.message ? error.message : tlr_status_text(status));
    exit(1);
}

static bool is_water(const game *on, tlr_cell cell) {
    return tlr_world_terrain_flags(on->world, tlr_world_terrain(on->world, cell)) &
           TLR_TERRAIN_WATER;
}

static bool has_road(const game *on, tlr_cell from, tlr_cell to) {
    tlr_edge edges[8];
    for (size_t i = tlr_world_edges(on->world, from, edges, 8); i-- > 0;) {
        if (edges[i].to == to && edges[i].cost != TLR_NO_ROAD) return true;
    }
    return false;
}

static tlr_path_options rules_of(const tlr_mover *mover) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    return rules;
}

/* ---- The map ---- */

/* Water is left open, so that each mover's terrain costs decide whether it may sail. */
static tlr_world *open_world(const char *scenario) {
    tlr_load_options load = TLR_LOAD_OPTIONS;
    load.error = &error;
    load.open_water = scenario != NULL;
    tlr_world *world;
    check(tlr_load(scenario ? scenario : "sphere:radius=18,pattern=hex", &load, &world));
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.version = 2, options.seed = 7;
    options.players = 24;
    options.water_blocks = false;
    if (!scenario) check(tlr_generate_world(world, &options));
    return world;
}

/* As in Freeciv, a unit may cut any corner, and a diagonal step costs as much as a straight one. */
static tlr_mover *make_mover(tlr_world *world, double water_cost) {
    double costs[TLR_MAX_TERRAINS];
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++)
        costs[terrain] =
            tlr_world_terrain_flags(world, terrain) & TLR_TERRAIN_WATER ? water_cost : 1;
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = TLR_DIAGONALS_ALWAYS;
    def.straight = def.diagonal = 1;
    def.terrain_costs = costs, def.terrain_count = TLR_MAX_TERRAINS;
    tlr_mover *mover;
    check(tlr_mover_create(world, &def, &mover));
    return mover;
}

/* A city takes the place of each of the map's start positions. */
static void found_cities(game *on) {
    on->city_count = tlr_world_starts(on->world, on->cities, MOST_CITIES);
    if (on->city_count > MOST_CITIES) on->city_count = MOST_CITIES;
    tlr_layer starts = tlr_world_find_layer(on->world, "start");
    for (size_t i = 0; i < on->city_count; i++)
        check(tlr_world_set_value(on->world, starts, on->cities[i], 0));
}

/* Each city builds a road to the nearest city that comes after it in the list. */
static void build_roads(game *on) {
    tlr_path_options rules = rules_of(on->walker);
    rules.max_cost = LONGEST_ROAD * TLR_COST_ONE;
    for (size_t i = 0; i + 1 < on->city_count; i++) {
        const tlr_path *path;
        check(tlr_find_path_to_any(on->query, on->cities[i], on->cities + i + 1,
                                   on->city_count - i - 1, &rules, &path));
        for (size_t k = 1; k < path->count; k++)
            check(tlr_world_set_edge_cost(on->world, path->cells[k - 1], path->cells[k], ROAD));
    }
}

/* A picture of a globe shows markers through it, so those far from the trip are left out. */
static bool is_in_view(const game *on, tlr_cell city) {
    if (tlr_surface_describe(tlr_world_surface(on->world))->flat) return true;
    int32_t from_home, from_target;
    check(tlr_find_distance(on->query, city, on->capital, &from_home));
    check(tlr_find_distance(on->query, city, on->target, &from_target));
    return from_home <= IN_VIEW || from_target <= IN_VIEW;
}

/* One search gives each cell near a city to the city that reaches it most cheaply. */
static void draw_borders(game *on) {
    tlr_path_options rules = rules_of(on->walker);
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.flags = TLR_FIELD_OWNERS;
    options.outward = true;
    options.limit = BORDER * TLR_COST_ONE;
    tlr_field *field;
    check(tlr_field_create(on->world, &field));
    check(tlr_find_field(on->query, on->cities, on->city_count, &options, &rules, field));
    const tlr_owners *owners = tlr_field_owners(field);
    for (size_t i = 0; i < on->city_count; i++) {
        if (!is_in_view(on, on->cities[i])) continue;
        const uint32_t *first = owners->first_of_source + i;
        bool is_ours =
            check(tlr_check_reach(on->query, on->capital, on->cities[i], &rules)) == TLR_FOUND;
        tlr_ink ink = is_ours ? TLR_INK_PURPLE : TLR_INK_RED;
        tlr_picture_outline(on->picture, owners->cells + first[0], first[1] - first[0], ink);
        tlr_picture_marker(on->picture, on->cities[i], 'C', ink);
    }
    printf("%zu cities own %zu cells\n", on->city_count, owners->count);
    tlr_field_destroy(field);
}

/* ---- The armies ---- */

/* How well a way shows off the game: it should have a march by road, a voyage and another march. */
static size_t shortest_stage(const game *on, const tlr_path *way) {
    size_t by_road = 0, by_sea = 0, inland = 0;
    for (size_t i = 1; i < way->count; i++) {
        by_road += !by_sea && has_road(on, way->cells[i - 1], way->cells[i]);
        by_sea += is_water(on, way->cells[i]);
        inland = is_water(on, way->cells[i]) ? 0 : inland + 1;
    }
    size_t least = by_road < by_sea ? by_road : by_sea;
    return inland < least ? inland : least;
}

static bool is_inland(const game *on, tlr_cell cell) {
    const tlr_rings *disc;
    check(tlr_find_disc(on->query, cell, 2, &disc));
    for (size_t i = 0; i < disc->count; i++) {
        if (is_water(on, disc->cells[i])) return false;
    }
    return true;
}

/* Chooses the capital, and an inland city on another continent for its army to march on. */
static void declare_war(game *on) {
    tlr_path_options on_foot = rules_of(on->walker), rules = rules_of(on->army);
    rules.max_cost = LONGEST_GOTO * TLR_COST_ONE;
    size_t best = 0;
    for (size_t i = 0; i < on->city_count * on->city_count; i++) {
        tlr_cell from = on->cities[i / on->city_count], to = on->cities[i % on->city_count];
        if (!is_inland(on, to) ||
            check(tlr_check_reach(on->query, from, to, &on_foot)) == TLR_FOUND)
            continue;
        const tlr_path *way;
        check(tlr_find_path(on->query, from, to, &rules, &way));
        if (shortest_stage(on, way) > best)
            best = shortest_stage(on, way), on->capital = from, on->target = to;
    }
    if (best >= 4) return;
    fputs("this map has no two cities that suit the story\n", stderr);
    exit(1);
}

static void place_unit(game *on, tlr_cell_set *side, tlr_cell cell) {
    check(tlr_cell_set_add(side, &cell, 1));
    tlr_picture_marker(on->picture, cell, side == on->friends ? 'F' : 'E',
                       side == on->friends ? TLR_INK_GREEN : TLR_INK_GREY);
    if (side == on->friends) return;
    tlr_path_options rules = rules_of(on->walker);
    check(tlr_find_zones(on->query, &cell, 1, &rules, on->zones));
}

/* Friends stand on the army's road. The enemy holds its city, and guards the way there. */
static void place_units(game *on) {
    tlr_path_options rules = rules_of(on->army);
    const tlr_path *way;
    check(tlr_find_path(on->query, on->capital, on->target, &rules, &way));
    tlr_cell posts[] = {way->cells[2], way->cells[3], way->cells[way->count - 3], on->target};
    for (size_t i = 0; i < 4; i++) place_unit(on, i < 2 ? on->friends : on->enemies, posts[i]);
    for (tlr_cell cell = 0; (cell = tlr_cell_set_next(on->zones, cell)) != TLR_NO_CELL; cell++)
        tlr_picture_tint(on->picture, &cell, 1, TLR_INK_RED);
}

/* ---- The goto ---- */

static void report_turns(const game *on, const tlr_turns *trip) {
    for (size_t i = 1; i < trip->count; i++) {
        tlr_cell from = trip->cells[i - 1], to = trip->cells[i];
        if (i == 1 || trip->turn_of[i] != trip->turn_of[i - 1])
            printf("turn %u:", trip->turn_of[i] + 1);
        printf(" %s", is_water(on, to) ? "sea" : has_road(on, from, to) ? "road" : "land");
        if (tlr_cell_set_has(on->friends, to)) printf("(friend)");
        if (tlr_cell_set_has(on->zones, to)) printf("(zone)");
        if (i + 1 < trip->count && trip->turn_of[i + 1] == trip->turn_of[i]) continue;
        putchar('\n');
        tlr_picture_marker(on->picture, to, (char)('0' + (trip->turn_of[i] + 1) % 10),
                           TLR_INK_BLUE);
    }
    tlr_picture_route(on->picture, trip->cells, trip->count, TLR_INK_BLUE);
    tlr_picture_marker(on->picture, on->capital, 'A', TLR_INK_GREEN);
}

/* Plans the whole trip, and returns the cell where the army stands at the end of this turn. */
static tlr_cell send_army(const game *on) {
    tlr_path_options rules = rules_of(on->army);
    rules.allies = on->friends;
    rules.occupied = on->enemies;
    rules.within = 1;
    tlr_turn_options options = TLR_TURN_OPTIONS;
    options.zones = on->zones;
    options.embarking_stops = options.landing_stops = options.tolls_stop = true;
    const tlr_turns *trip;
    if (check(tlr_find_turns(on->query, on->capital, on->target, POINTS, &options, &rules,
                             &trip)) != TLR_FOUND)
        return on->capital;
    report_turns(on, trip);
    size_t steps = 0;
    while (steps + 1 < trip->count && trip->turn_of[steps + 1] == 0) steps++;
    return trip->cells[steps];
}

int main(int count, char **words) {
    if (count < 2 || count > 3) {
        fputs("usage: example-empire PICTURE [FREECIV_SCENARIO]\n", stderr);
        return 2;
    }
    game on = {.world = open_world(count == 3 ? words[2] : NULL)};
    check(tlr_query_create(on.world, &on.query));
    check(tlr_picture_create(on.world, &on.picture));
    tlr_cell_set **sets[] = {&on.friends, &on.enemies, &on.zones};
    for (size_t i = 0; i < 3; i++) check(tlr_cell_set_create(on.world, sets[i]));
    on.walker = make_mover(on.world, TLR_IMPASSABLE);
    on.army = make_mover(on.world, SAILING);

    found_cities(&on);
    build_roads(&on);
    declare_war(&on);
    draw_borders(&on);
    place_units(&on);
    tlr_cell reached = send_army(&on);
    printf("This turn the army moves from cell %u to cell %u\n", on.capital, reached);

    tlr_picture_caption(on.picture, "A: the army. 1, 2, ...: where each of its turns ends. F: "
                                    "friends. E: enemies, with their zones of control. C: cities.");
    tlr_image_options image = TLR_IMAGE_OPTIONS;
    image.error = &error;
    check(tlr_picture_save(on.picture, words[1], &image));

    for (size_t i = 0; i < 3; i++) tlr_cell_set_destroy(*sets[i]);
    tlr_mover_destroy(on.walker);
    tlr_mover_destroy(on.army);
    tlr_picture_destroy(on.picture);
    tlr_query_destroy(on.query);
    tlr_world_destroy(on.world);
    return 0;
}
