/*
 * A flood climbs from the sea, lowest cell first, and each cell drains the way that it was reached.
 * So all water finds the sea. Rivers are the cells that drain the most rain.
 */
#include "gen/land.h"
#include "gen/ranks.h"

enum { LEVELS = 1024, MEANDER = 160, FROZEN = 13 };
enum { DRY, AMPLE_FLOW, FED };

/* A queue for each level of height, linked through the cells. */
typedef struct rising_flood {
    uint32_t first[LEVELS], last[LEVELS];
    uint64_t waiting[LEVELS / 64 + 1];
    uint32_t *behind; /* until a cell is pushed, the rank of its height */
} rising_flood;

static void flood_push(const tlri_gen_job *job, rising_flood *flood, tlr_cell cell) {
    uint32_t level = flood->behind[cell] * (LEVELS - MEANDER) / TLRI_RANK_ONE +
                     (uint32_t)(tlri_gen_random(job, TLRI_STREAM_MEANDER, 0, cell) % MEANDER);
    TLRI_PREFETCH(job->graph.next + job->graph.first[cell]);
    if (tlri_bit(flood->waiting, level)) {
        flood->behind[flood->last[level]] = cell;
    } else {
        flood->first[level] = cell;
        tlri_set_bit(flood->waiting, level);
    }
    flood->last[level] = cell;
}

static tlr_cell flood_pop(rising_flood *flood) {
    uint64_t level = tlri_next_bit(flood->waiting, 0, LEVELS);
    if (level == LEVELS) return TLR_NO_CELL;
    tlr_cell cell = flood->first[level];
    if (cell == flood->last[level]) tlri_clear_bit(flood->waiting, level);
    flood->first[level] = flood->behind[cell];
    return cell;
}

static bool is_sea(uint8_t ground) {
    return ground == TLR_GROUND_OCEAN || ground == TLR_GROUND_COAST;
}

/* Fills `outflow`, and lists the drained cells in job->queue, each after its outflow. */
static uint32_t drain(tlri_gen_job *job, const uint8_t *ground, rising_flood *flood,
                      tlr_cell *outflow) {
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        outflow[cell] = is_sea(ground[cell]) ? cell : TLR_NO_CELL;
        if (ground[cell] == TLR_GROUND_COAST) flood_push(job, flood, cell);
    }
    uint32_t count = 0;
    for (tlr_cell cell; (cell = flood_pop(flood)) != TLR_NO_CELL;) {
        TLRI_EACH_NEIGHBOUR(next, &job->graph, cell) {
            if (outflow[*next] != TLR_NO_CELL) continue;
            outflow[*next] = cell;
            job->queue[count++] = *next;
            flood_push(job, flood, *next);
        }
    }
    return count;
}

static bool is_drained(const tlr_cell *outflow, tlr_cell cell) {
    return outflow[cell] != TLR_NO_CELL && outflow[cell] != cell;
}

/* Flow rises strictly downstream, so the cells of greatest flow form whole rivers. */
static void gather_rain(const tlri_land *land, const tlr_cell *outflow, uint32_t count,
                        int32_t *flow) {
    const int32_t *temperature = land->layers[TLRI_TEMPERATURE];
    const int32_t *moisture = land->layers[TLRI_MOISTURE];
    for (tlr_cell cell = 0; cell < land->job.count; cell++) {
        int32_t rain = 12 + TLRI_CLAMP(moisture[cell], 0, 100) / 6;
        flow[cell] = !is_drained(outflow, cell) ? 0 : temperature[cell] <= FROZEN ? 1 : rain;
    }
    for (uint32_t i = count; i--;) {
        tlr_cell cell = land->job.queue[i];
        if (outflow[outflow[cell]] != outflow[cell]) flow[outflow[cell]] += flow[cell];
    }
}

static int32_t slot_towards(const tlr_surface *surface, tlr_cell cell, tlr_cell next) {
    uint32_t slot = 0;
    while (tlri_step(surface, cell, slot).cell != next) slot++;
    return (int32_t)slot;
}

static void cut_rivers(tlri_land *land, const tlr_cell *outflow, uint32_t count, uint8_t *chosen) {
    int32_t *river = land->layers[TLRI_RIVER], *elevation = land->elevation;
    for (uint32_t i = count; i--;) {
        tlr_cell cell = land->job.queue[i];
        if (chosen[cell] == DRY) continue;
        tlr_cell next = outflow[cell];
        /* No river springs from a lake, or is a single cell at the shore. */
        if (chosen[cell] != FED && (land->water[cell] || land->water[next])) continue;
        river[cell] = 1 + slot_towards(land->job.world->surface, cell, next);
        if (!is_drained(outflow, next)) continue;
        chosen[next] = FED;
        if (!land->water[cell] && !land->water[next]) {
            elevation[next] = TLRI_MIN(elevation[next], elevation[cell]);
        }
    }
}

tlr_status tlri_gen_rivers(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    const uint8_t *ground = tlri_land_grounds(land);
    int32_t *height = tlri_land_height_ranks(land);
    tlr_cell *outflow = TLRI_PER_CELL(job, tlr_cell);
    uint8_t *chosen = TLRI_PER_CELL(job, uint8_t);
    rising_flood *flood = tlri_gen_take(job, 1, sizeof *flood);
    if (job->failed) return TLR_OK;
    flood->behind = (uint32_t *)height;

    uint32_t count = drain(job, ground, flood, outflow), dry = 0;
    int32_t *flow = height; /* the flood has done with it */
    gather_rain(land, outflow, count, flow);
    for (tlr_cell cell = 0; cell < job->count; cell++)
        dry += !land->water[cell] && is_drained(outflow, cell);
    tlri_gen_mark_top(job, flow, tlri_gen_share(dry, land->options.river_percent), chosen,
                      AMPLE_FLOW);
    memset(land->layers[TLRI_RIVER], 0, job->count * sizeof(int32_t));
    cut_rivers(land, outflow, count, chosen);
    return TLR_OK;
}
