#include "movement.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "doors.h"
#include "facing.h"
#include "goal_flags.h"
#include "ship.h"

const cli_flag cli_mover_flags[] = {
    {"diagonals", "none|strict|one|always",
     "when a step may cross a corner (default strict: no corner is cut)"},
    {"size", "N", "a unit of N by N squares, or elsewhere a disc of N - 1 steps round its cell"},
    {"steps", "S,D",
     "whole lengths for a straight and a diagonal step, such as 10,14; or alternate, for diagonals "
     "of 1, 2, 1, 2 (5,alternate counts feet)"},
    {"terrain", "NAME=COST",
     "the cost multiplier of a terrain, NAME=no for impassable, or NAME=port; repeatable"},
    {"ship", NULL, "move only on water"},
    {"port", "AREA", "with --ship: land that the ship may enter and leave. A or A..B; repeatable"},
    {"max-climb", "N", "the most elevation that one step may gain"},
    {"max-drop", "N", "the most elevation that one step may lose"},
    {"climb-cost", "N", "added for each unit of elevation gained"},
    {"opens", "KIND=COST", "pass shut doors of a kind from 1 to 255, for COST more; repeatable"},
    {"ignore-roads", NULL, "pay each cell's own multiplier, even along a road"},
    {"ignore-tolls", NULL, "pay no toll on any edge"},
    {0}};

const cli_flag cli_question_flags[] = {
    {"explored", "AREA", "fog of war: only these cells are known. A or A..B; repeatable"},
    {"unknown", "closed|open", "how to treat unexplored cells (default closed)"},
    {"occupied", "AREA", "cells that other units stand on. A or A..B; repeatable"},
    {"allies", "AREA",
     "cells to pass through, but not to end a move or a turn on. A or A..B; repeatable"},
    {"units-block-corners", "yes|no",
     "whether an occupied cell shuts a corner as a wall does (default yes)"},
    {"max-cost", "N", "a path that costs more than N is not found, and not searched for"},
    {"max-expanded", "N", "give up after the search has expanded N nodes"},
    {"turn-cost", "N", "added for each change of direction"},
    {"rotation-cost", "N", "the cost of rotating by 180 degrees; a smaller angle pays its share"},
    {"facing", "DIRECTION", "where the unit faces at the start: N, NE and so on, or a number"},
    {"end-facing", "DIRECTION", "where the unit must face at the end"},
    {"diagonals-taken", "N", "with --steps alternate: the diagonal steps that it has taken so far"},
    {"look", "straight|few-turns|any",
     "how to break ties between equally short paths (default straight)"},
    {0}};

/* A batch drops the mover that it used least lately. Islands take 4 bytes a cell. */
enum { MOST_MOVERS = 16, MOST_CELLS_FOR_ISLANDS = 1 << 24 };

typedef struct unit_kind {
    tlr_mover_def def;
    double terrain_costs[TLR_MAX_TERRAINS];
    tlr_door_cost opens[TLR_MAX_DOOR_KIND];
    tlr_mover *mover;
    uint64_t last_use;
} unit_kind;

typedef struct stable {
    unit_kind kinds[MOST_MOVERS];
    uint64_t uses;
} stable;

static void read_steps(cli_call *call, tlr_mover_def *def) {
    if (!cli_has(call, "steps")) return;
    const char *diagonal, *straight = cli_split(call, cli_text(call, "steps"), ",", &diagonal);
    if (!diagonal && strcmp(straight, "alternate") == 0) {
        def->diagonal = TLR_ALTERNATE_DIAGONALS;
        return;
    }
    if (!diagonal) {
        cli_usage_error(call, "--steps takes two whole numbers, such as 10,14, or alternate");
        return;
    }
    def->straight =
        (uint32_t)cli_parse_integer(call, "a straight step", straight, 1, TLR_MAX_STEP_LENGTH);
    def->diagonal = strcmp(diagonal, "alternate") == 0
                        ? TLR_ALTERNATE_DIAGONALS
                        : (uint32_t)cli_parse_integer(call, "a diagonal step", diagonal,
                                                      def->straight, 2 * def->straight);
}

uint32_t cli_parse_terrain(cli_call *call, const char *text) {
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        const char *name = tlr_world_terrain_name(call->world, terrain);
        if (name && strcasecmp(name, text) == 0) return terrain;
    }
    if (text[strspn(text, "-0123456789")]) cli_fail(call, "this world has no terrain '%s'", text);
    return (uint32_t)cli_parse_integer(call, "a terrain", text, 0, TLR_MAX_TERRAINS - 1);
}

static void read_terrain_cost(cli_call *call, const char *text, unit_kind *kind) {
    const char *cost, *name = cli_split(call, text, "=", &cost);
    if (!cost) {
        cli_usage_error(call, "--terrain takes NAME=COST, NAME=no or NAME=port, not '%s'", text);
        return;
    }
    kind->terrain_costs[cli_parse_terrain(call, name)] =
        strcmp(cost, "no") == 0     ? TLR_IMPASSABLE
        : strcmp(cost, "port") == 0 ? TLR_PORT
                                    : cli_parse_decimal(call, "a terrain's cost", cost,
                                                        TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    kind->def.terrain_count = TLR_MAX_TERRAINS;
}

static void read_unit_kind(cli_call *call, unit_kind *kind) {
    *kind = (unit_kind){.def = TLR_MOVER_DEF};
    tlr_mover_def *def = &kind->def;
    def->diagonals = (tlr_diagonals)cli_choice(call, "diagonals", TLR_DIAGONALS_STRICT);
    def->size = (uint32_t)cli_integer(call, "size", 1, 1, TLR_MAX_UNIT_SIZE);
    def->max_climb = (int32_t)cli_integer(call, "max-climb", TLR_ANY_HEIGHT, 0, TLR_ANY_HEIGHT);
    def->max_drop = (int32_t)cli_integer(call, "max-drop", TLR_ANY_HEIGHT, 0, TLR_ANY_HEIGHT);
    def->climb_cost = cli_cost(call, "climb-cost");
    def->islands = tlr_world_cell_count(call->world) <= MOST_CELLS_FOR_ISLANDS;
    read_steps(call, def);
    def->open_count = cli_read_door_costs(call, kind->opens);
    def->ignores_roads = cli_has(call, "ignore-roads");
    def->ignores_tolls = cli_has(call, "ignore-tolls");
    for (size_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++)
        kind->terrain_costs[terrain] = 1;
    const char *text;
    for (size_t i = 0; (text = cli_nth_text(call, "terrain", i)); i++)
        read_terrain_cost(call, text, kind);
    if (!cli_has(call, "port")) return;
    cli_require(call, "ship");
    kind->terrain_costs[CLI_PORT_TERRAIN] = TLR_PORT;
    def->terrain_count = TLR_MAX_TERRAINS;
}

static bool same_kind(const unit_kind *a, const unit_kind *b) {
    bool same = a->def.diagonals == b->def.diagonals && a->def.size == b->def.size &&
                a->def.straight == b->def.straight && a->def.diagonal == b->def.diagonal &&
                a->def.max_climb == b->def.max_climb && a->def.max_drop == b->def.max_drop &&
                a->def.climb_cost == b->def.climb_cost && a->def.open_count == b->def.open_count &&
                a->def.ignores_roads == b->def.ignores_roads &&
                a->def.ignores_tolls == b->def.ignores_tolls;
    for (size_t i = 0; same && i < a->def.open_count; i++)
        same = a->opens[i].kind == b->opens[i].kind && a->opens[i].cost == b->opens[i].cost;
    for (size_t i = 0; same && i < TLR_MAX_TERRAINS; i++)
        same = a->terrain_costs[i] == b->terrain_costs[i];
    return same;
}

static void release_stable(void *state) {
    stable *movers = state;
    for (size_t i = 0; i < MOST_MOVERS; i++) tlr_mover_destroy(movers->kinds[i].mover);
    free(movers);
}

static stable *stable_of(cli_call *call) {
    stable *movers = cli_cached(call, "movers");
    if (movers) return movers;
    movers = calloc(1, sizeof *movers);
    if (!movers) cli_fail(call, "out of memory");
    return movers && cli_cache(call, "movers", movers, release_stable) ? movers : NULL;
}

static tlr_mover *mover_for(cli_call *call, const unit_kind *wanted, bool create) {
    stable *movers = cli_failed(call) ? NULL : stable_of(call);
    if (!movers) return NULL;
    unit_kind *place = movers->kinds;
    for (unit_kind *kind = movers->kinds; kind < movers->kinds + MOST_MOVERS; kind++) {
        if (kind->mover && same_kind(kind, wanted)) {
            kind->last_use = ++movers->uses;
            return kind->mover;
        }
        if (kind->last_use < place->last_use) place = kind;
    }
    if (!create) return NULL;
    tlr_mover_destroy(place->mover);
    *place = *wanted;
    place->def.terrain_costs = place->terrain_costs;
    place->def.opens = place->opens;
    if (cli_check_world(call, tlr_mover_create(call->world, &place->def, &place->mover)))
        place->last_use = ++movers->uses;
    return place->mover;
}

tlr_mover *cli_mover(cli_call *call) {
    unit_kind kind;
    read_unit_kind(call, &kind);
    return mover_for(call, &kind, true);
}

tlr_path_options cli_path_options(cli_call *call) {
    unit_kind kind;
    read_unit_kind(call, &kind);
    const tlr_mover_def *def = &kind.def;
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.diagonals = def->diagonals;
    options.straight = def->straight, options.diagonal = def->diagonal;
    options.explored = cli_area(call, "explored");
    options.unknown = (tlr_unknown)cli_choice(call, "unknown", TLR_UNKNOWN_CLOSED);
    if (cli_has(call, "unknown")) cli_require(call, "explored");
    options.occupied = cli_area(call, "occupied");
    cli_read_turning(call, &options);
    cli_read_goal_rules(call, &options);
    options.look = (tlr_look)cli_choice(call, "look", TLR_LOOK_STRAIGHT);
    bool needed = def->size > 1 || def->terrain_count || def->climb_cost || def->open_count ||
                  def->ignores_roads || def->ignores_tolls || def->max_climb != TLR_ANY_HEIGHT ||
                  def->max_drop != TLR_ANY_HEIGHT;
    options.mover = mover_for(call, &kind, needed || (call->in_batch && def->islands));
    return options;
}
