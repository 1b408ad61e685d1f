/*
 * Implements --ship. The verb runs on a copy of the world in which land blocks and water is open,
 * so the original world and its prepared indexes do not change. The copy has its own session and
 * movers, and is cached until the world is edited or the ports change.
 */
#include "ship.h"

#include <stdlib.h>
#include <string.h>

#include "call_state.h"
#include "movement.h"
#include "session.h"

typedef struct sea {
    cli_session session;
    tlr_cell_set *ports; /* of --port */
    bool port_terrains[TLR_MAX_TERRAINS];
} sea;

static void release_ship_session(void *state) {
    sea *waters = state;
    if (!waters) return;
    tlr_cell_set_destroy(waters->ports);
    cli_session_close(&waters->session);
    free(waters);
}

static void read_port_terrains(cli_call *call, bool port_terrains[TLR_MAX_TERRAINS]) {
    const char *text, *cost;
    for (size_t i = 0; (text = cli_nth_text(call, "terrain", i)); i++) {
        const char *name = cli_split(call, text, "=", &cost);
        if (cost) port_terrains[cli_parse_terrain(call, name)] = strcmp(cost, "port") == 0;
    }
}

static bool has_these_ports(const sea *waters, const tlr_cell_set *ports, const bool *terrains) {
    if (!waters->ports != !ports ||
        memcmp(waters->port_terrains, terrains, sizeof waters->port_terrains) != 0)
        return false;
    return !ports || memcmp(tlr_cell_set_words(waters->ports), tlr_cell_set_words(ports),
                            tlr_cell_set_word_count(ports) * sizeof(uint64_t)) == 0;
}

static bool is_water(const tlr_world *world, tlr_cell cell) {
    return tlr_world_terrain_flags(world, tlr_world_terrain(world, cell)) & TLR_TERRAIN_WATER;
}

/* Water that lies in the area of a port stays water. */
static void build_ports(cli_call *call, sea *waters, const tlr_cell_set *ports) {
    tlr_world *world = waters->session.world;
    if (tlr_world_terrain_name(world, CLI_PORT_TERRAIN))
        cli_fail(call, "--port needs terrain %d to be unused: give --terrain NAME=port",
                 CLI_PORT_TERRAIN);
    if (!cli_check(call, tlr_cell_set_create(world, &waters->ports), NULL)) return;
    (void)cli_check(call, tlr_cell_set_merge(waters->ports, ports), NULL);
    for (tlr_cell cell = 0; (cell = tlr_cell_set_next(ports, cell)) != TLR_NO_CELL; cell++) {
        if (!is_water(world, cell))
            (void)cli_check(call, tlr_world_set_terrain(world, cell, CLI_PORT_TERRAIN), NULL);
    }
}

/* No key opens the land to a ship, and roads there would only slow its searches. */
static void remove_door_and_roads(tlr_world *world, tlr_cell cell) {
    tlr_edge edges[2 * TLR_MAX_DEGREE];
    size_t count = tlr_world_edges(world, cell, edges, sizeof edges / sizeof *edges);
    while (count--) (void)tlr_world_set_edge_cost(world, cell, edges[count].to, TLR_NO_ROAD);
    (void)tlr_world_set_door(world, cell, TLR_WHOLE_CELL, 0);
}

/* Water that also blocks sight is a wall that the user placed, and so is a port that blocks. */
static void block_land(cli_call *call, const sea *waters) {
    tlr_world *world = waters->session.world;
    uint32_t count = tlr_world_cell_count(world);
    uint8_t *blocked = cli_allocate(call, count, 1);
    if (!blocked) return;
    bool has_water = false;
    for (tlr_cell cell = 0; cell < count; cell++) {
        uint32_t blocks = tlr_world_blocks(world, cell);
        bool is_port = tlr_cell_set_has(waters->ports, cell) ||
                       waters->port_terrains[tlr_world_terrain(world, cell)];
        bool wet = is_water(world, cell);
        has_water |= wet;
        if (!wet && !is_port) remove_door_and_roads(world, cell);
        blocked[cell] = wet ? blocks == TLR_BLOCKS_BOTH : !is_port || blocks & TLR_BLOCKS_MOVE;
    }
    if (!has_water) cli_fail(call, "--ship needs water, and this world has none");
    (void)cli_check(call, tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, blocked, 0, 0),
                    NULL);
}

static cli_session *ship_session(cli_call *call) {
    sea wanted = {0}, *waters = cli_cached(call, "sea");
    const tlr_cell_set *ports = cli_area(call, "port");
    read_port_terrains(call, wanted.port_terrains);
    if (cli_failed(call)) return NULL;
    if (waters && has_these_ports(waters, ports, wanted.port_terrains)) return &waters->session;
    waters = malloc(sizeof *waters);
    if (!waters) {
        cli_fail(call, "out of memory");
        return NULL;
    }
    *waters = wanted;
    cli_session *session = &waters->session;
    if (cli_check(call, tlr_world_clone(call->world, &session->world), NULL) &&
        cli_check(call, tlr_query_create(session->world, &session->query), NULL)) {
        if (ports) build_ports(call, waters, ports);
        block_land(call, waters);
    }
    if (!cli_failed(call))
        return cli_cache(call, "sea", waters, release_ship_session) ? session : NULL;
    release_ship_session(waters);
    return NULL;
}

static void switch_session(cli_call *call, cli_session *session) {
    call->state->session = session;
    call->world = session->world;
    call->query = session->query;
}

void cli_run_verb(cli_call *call) {
    const cli_verb *verb = call->state->verb;
    cli_session *main_session = call->state->session;
    cli_session *active = cli_has(call, "ship") ? ship_session(call) : main_session;
    if (!active) return;
    if (verb->traits & (CLI_EDITS | CLI_GENERATES) && cli_cached(call, "sea"))
        (void)cli_cache(call, "sea", NULL, release_ship_session);
    switch_session(call, active);
    verb->run(call);
    switch_session(call, main_session);
}
