/*
 * Rivers, by Priority-Flood and flow accumulation (Barnes, Lehman and Mulla, "Priority-Flood: an
 * optimal depression-filling and watershed-labeling algorithm for digital elevation models", 2014).
 *
 * A flood climbs from the coast, lowest cell first, and each cell drains into the cell that reached
 * it, so all water finds the sea. Rain is then summed downstream, and the cells with the greatest
 * flow become rivers.
 *
 * Ours uses a bucket queue, and adds a random offset to each height so that rivers meander. It
 * fills no depressions: a river crosses the rim where that is lowest.
 *
 * Version 1 drains the cells, and its rivers pass through lakes and cut their beds. Later versions
 * drain the corners of the land, so rivers run along edges, and end at the first water.
 */
#include "gen/corner_graph.h"
#include "gen/land.h"
#include "gen/order_statistics.h"

enum { LEVELS = 1024, MEANDER = 160, FROZEN = 13 };
enum { DRY, AMPLE_FLOW, FED };

/* A bucket queue: a first-in, first-out list for each level of height, linked through the cells. */
typedef struct bucket_queue {
    uint32_t first[LEVELS], last[LEVELS];
    uint64_t waiting[LEVELS / 64 + 1];
    uint32_t *next_in_bucket; /* until a cell is pushed, the rank of its height */
} bucket_queue;

static void bucket_push(const tlri_gen_context *gen, bucket_queue *queue, tlr_cell cell) {
    uint32_t level = queue->next_in_bucket[cell] * (LEVELS - MEANDER) / TLRI_RANK_ONE +
                     (uint32_t)(tlri_gen_random(gen, TLRI_STREAM_MEANDER, 0, cell) % MEANDER);
    TLRI_PREFETCH(gen->graph.next + gen->graph.first[cell]);
    if (tlri_bit(queue->waiting, level)) {
        queue->next_in_bucket[queue->last[level]] = cell;
    } else {
        queue->first[level] = cell;
        tlri_set_bit(queue->waiting, level);
    }
    queue->last[level] = cell;
}

static tlr_cell bucket_pop(bucket_queue *queue) {
    uint64_t level = tlri_next_bit(queue->waiting, 0, LEVELS);
    if (level == LEVELS) return TLR_NO_CELL;
    tlr_cell cell = queue->first[level];
    if (cell == queue->last[level]) tlri_clear_bit(queue->waiting, level);
    queue->first[level] = queue->next_in_bucket[cell];
    return cell;
}

static bool is_sea(uint8_t ground) {
    return ground == TLR_GROUND_OCEAN || ground == TLR_GROUND_COAST;
}

/* Fills `outflow`, and lists the drained cells in gen->queue, each after its outflow. */
static uint32_t priority_flood(tlri_gen_context *gen, const uint8_t *ground, bucket_queue *queue,
                               tlr_cell *outflow) {
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        outflow[cell] = is_sea(ground[cell]) ? cell : TLR_NO_CELL;
        if (ground[cell] == TLR_GROUND_COAST) bucket_push(gen, queue, cell);
    }
    uint32_t count = 0;
    for (tlr_cell cell; (cell = bucket_pop(queue)) != TLR_NO_CELL;) {
        TLRI_EACH_NEIGHBOUR(next, &gen->graph, cell) {
            if (outflow[*next] != TLR_NO_CELL) continue;
            outflow[*next] = cell;
            gen->queue[count++] = *next;
            bucket_push(gen, queue, *next);
        }
    }
    return count;
}

static bool is_drained(const tlr_cell *outflow, tlr_cell cell) {
    return outflow[cell] != TLR_NO_CELL && outflow[cell] != cell;
}

/* The drainage of a graph of cells or of corners. */
typedef struct drainage {
    tlri_gen_context nodes; /* its graph, count and queue; it allocates nothing */
    const uint8_t *ground;
    const tlr_cell *cells; /* the cell whose climate each node has, or NULL if nodes are cells */
    tlr_cell *outflow;
    uint8_t *chosen;
    uint32_t drained; /* the nodes in the queue, each after its outflow */
} drainage;

/* Flow rises strictly downstream, so the nodes of greatest flow form whole rivers. */
static void accumulate_flow(const tlri_land *land, const drainage *basin, int32_t *flow) {
    const int32_t *temperature = land->layers[TLRI_TEMPERATURE];
    const int32_t *moisture = land->layers[TLRI_MOISTURE];
    const tlr_cell *outflow = basin->outflow;
    for (uint32_t node = 0; node < basin->nodes.count; node++) {
        tlr_cell cell = basin->cells ? basin->cells[node] : node;
        int32_t rain = 12 + TLRI_CLAMP(moisture[cell], 0, 100) / 6;
        /* A world has more corners than cells, and the sum of their rain must still fit. */
        if (basin->cells) rain /= 4;
        flow[node] = !is_drained(outflow, node) ? 0 : temperature[cell] <= FROZEN ? 1 : rain;
    }
    for (uint32_t i = basin->drained; i--;) {
        uint32_t node = basin->nodes.queue[i];
        if (outflow[outflow[node]] != outflow[node]) flow[outflow[node]] += flow[node];
    }
}

/* Finds each node's outflow, and chooses the nodes of greatest flow. It overwrites `heights`. */
static void drain_nodes(tlri_land *land, drainage *basin, int32_t *heights) {
    tlri_gen_context *nodes = &basin->nodes;
    basin->outflow = tlri_gen_alloc(&land->gen, nodes->count, sizeof *basin->outflow);
    basin->chosen = tlri_gen_alloc(&land->gen, nodes->count, sizeof *basin->chosen);
    bucket_queue *queue = tlri_gen_alloc(&land->gen, 0, sizeof *queue);
    if (land->gen.failed) return;
    queue->next_in_bucket = (uint32_t *)heights;
    basin->drained = priority_flood(nodes, basin->ground, queue, basin->outflow);
    int32_t *flow = heights; /* the flood no longer needs this array */
    accumulate_flow(land, basin, flow);
    uint32_t dry = 0;
    for (uint32_t node = 0; node < nodes->count; node++)
        dry += basin->ground[node] == TLR_GROUND_LAND && is_drained(basin->outflow, node);
    tlri_gen_mark_top(nodes, flow, tlri_gen_share(dry, land->options.river_percent), basin->chosen,
                      AMPLE_FLOW);
}

/* ---- Through cells ---- */

static int32_t slot_towards(const tlr_surface *surface, tlr_cell cell, tlr_cell next) {
    uint32_t slot = 0;
    while (tlri_step(surface, cell, slot).cell != next) slot++;
    return (int32_t)slot;
}

static void cut_rivers(tlri_land *land, const tlr_cell *outflow, uint32_t count, uint8_t *chosen) {
    int32_t *river = land->layers[TLRI_RIVER], *elevation = land->elevation;
    for (uint32_t i = count; i--;) {
        tlr_cell cell = land->gen.queue[i];
        if (chosen[cell] == DRY) continue;
        tlr_cell next = outflow[cell];
        /* No river springs from a lake, or is a single cell at the shore. */
        if (chosen[cell] != FED && (land->water[cell] || land->water[next])) continue;
        river[cell] = 1 + slot_towards(land->gen.world->surface, cell, next);
        if (!is_drained(outflow, next)) continue;
        chosen[next] = FED;
        if (!land->water[cell] && !land->water[next]) {
            elevation[next] = TLRI_MIN(elevation[next], elevation[cell]);
        }
    }
}

static void run_rivers_through_cells(tlri_land *land, int32_t *heights) {
    drainage basin = {.nodes = land->gen, .ground = tlri_land_grounds(land)};
    drain_nodes(land, &basin, heights);
    if (!land->gen.failed) cut_rivers(land, basin.outflow, basin.drained, basin.chosen);
}

/* ---- Along edges ---- */

static void mark_river_edge(tlri_land *land, const tlri_corner_graph *corners, uint32_t from,
                            uint32_t to) {
    uint32_t index = corners->graph.first[from];
    while (corners->graph.next[index] != to) index++;
    tlr_cell cell = corners->edges[index] >> TLRI_SLOT_NAME_BITS;
    uint32_t slot = corners->edges[index] % (1 << TLRI_SLOT_NAME_BITS);
    tlr_step step = tlri_step(land->gen.world->surface, cell, slot);
    land->layers[TLRI_RIVER_EDGES][cell] |= 1 << slot;
    land->layers[TLRI_RIVER_EDGES][step.cell] |= 1 << step.back;
}

static void run_rivers_along_edges(tlri_land *land, const int32_t *cell_heights) {
    tlri_gen_context *gen = &land->gen;
    tlri_corner_graph corners = tlri_corners_of_land(gen, land->water, cell_heights);
    uint32_t count = corners.graph.count, *queue = tlri_gen_alloc_unfilled(gen, count);
    int32_t *heights = tlri_gen_alloc(gen, count, sizeof *heights);
    uint8_t *ground = corners.is_shore;
    if (gen->failed) return;
    for (uint32_t corner = 0; corner < count; corner++) {
        heights[corner] = cell_heights[corners.cells[corner]];
        ground[corner] = ground[corner] ? TLR_GROUND_COAST : TLR_GROUND_LAND;
    }
    drainage basin = {
        .nodes = {.count = count, .seed = gen->seed, .graph = corners.graph, .queue = queue},
        .ground = ground,
        .cells = corners.cells};
    drain_nodes(land, &basin, heights);
    for (uint32_t i = gen->failed ? 0 : basin.drained; i--;) {
        uint32_t corner = queue[i], next = basin.outflow[corner];
        /* No river is a single edge at the shore. */
        if (basin.chosen[corner] == DRY ||
            (basin.chosen[corner] != FED && ground[next] == TLR_GROUND_COAST))
            continue;
        mark_river_edge(land, &corners, corner, next);
        basin.chosen[next] = FED;
    }
}

tlr_status tlri_gen_rivers(tlri_land *land) {
    int32_t *heights = tlri_land_height_ranks(land);
    if (heights && land->options.version == 1) run_rivers_through_cells(land, heights);
    if (heights && land->options.version > 1) run_rivers_along_edges(land, heights);
    return TLR_OK;
}
