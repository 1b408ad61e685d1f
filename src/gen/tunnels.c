/*
 * All open regions grow through the rock at once. Where two meet, a tunnel is dug back to both,
 * unless they are joined already: Kruskal's spanning tree, with the shortest tunnels first.
 */
#include "gen/dungeon.h"
#include "gen/regions.h"

typedef struct tunnelling {
    tlri_dungeon *dungeon;
    tlri_regions regions; /* of_cell spreads into the rock */
    uint32_t *joined;     /* a union-find forest of the regions */
    tlr_cell *way_back;
    tlri_map dug; /* hashes of the pairs of regions that have their extra tunnel */
    bool through_rim;
} tunnelling;

static void dig_back(tunnelling *work, tlr_cell cell) {
    uint8_t *blocks = work->dungeon->blocks;
    for (; blocks[cell] != TLRI_OPEN; cell = work->way_back[cell]) blocks[cell] = TLRI_OPEN;
}

static bool wants_tunnel(tunnelling *work, uint32_t a, uint32_t b) {
    tlri_gen_job *job = &work->dungeon->job;
    uint32_t root_a = tlri_gen_root(work->joined, a), root_b = tlri_gen_root(work->joined, b);
    work->joined[TLRI_MAX(root_a, root_b)] = TLRI_MIN(root_a, root_b);
    uint64_t pair =
        tlri_hash(tlri_gen_random(job, TLRI_STREAM_LOOPS, 0, TLRI_MIN(a, b)), TLRI_MAX(a, b));
    bool lucky = !work->through_rim && (pair >> 32) % 100 < work->dungeon->options.loop_percent;
    if (!lucky) return root_a != root_b;

    /* Two regions meet all along a front, and one tunnel is enough. */
    uint32_t key = (uint32_t)pair >> 1;
    if (root_a == root_b && tlri_map_find(&work->dug, key)) return false;
    job->failed |= !tlri_map_reserve(&work->dug, &job->world->allocator, work->dug.count + 1);
    if (!job->failed) tlri_map_put(&work->dug, key, 0);
    return true;
}

static void grow_regions(tunnelling *work) {
    tlri_gen_job *job = &work->dungeon->job;
    uint32_t *region = work->regions.of_cell, count = 0;
    for (uint32_t i = 0; i <= work->regions.count; i++) work->joined[i] = i;
    /* In a random order, or all tunnels would leave their rooms at the same corner. */
    const uint32_t *order = tlri_gen_shuffled(job, job->count, TLRI_STREAM_LOOPS, 1);
    for (uint32_t i = 0; order && i < job->count; i++) {
        if (region[order[i]]) job->queue[count++] = order[i];
    }
    for (uint32_t head = 0; head < count; head++) {
        tlr_cell cell = job->queue[head];
        TLRI_EACH_NEIGHBOUR(next, &job->graph, cell) {
            if (!region[*next] && (work->through_rim || work->dungeon->inset[*next])) {
                region[*next] = region[cell];
                work->way_back[*next] = cell;
                job->queue[count++] = *next;
            } else if (region[*next] && region[*next] != region[cell] &&
                       wants_tunnel(work, region[cell], region[*next])) {
                dig_back(work, cell);
                dig_back(work, *next);
            }
        }
    }
}

void tlri_dig_tunnels(tlri_dungeon *dungeon) {
    tlri_gen_job *job = &dungeon->job;
    /* The second pass breaks through the rim, for what the first could not join. */
    for (int pass = 0; pass < 2; pass++) {
        size_t mark = job->blocks.count;
        tunnelling work = {.dungeon = dungeon, .through_rim = pass == 1};
        work.regions = tlri_gen_regions(job, dungeon->blocks, TLRI_OPEN);
        work.joined = tlri_gen_take(job, work.regions.count, sizeof *work.joined);
        work.way_back = TLRI_PER_CELL(job, tlr_cell);
        if (!job->failed && work.regions.count > 1) grow_regions(&work);
        tlri_map_destroy(&work.dug, &job->world->allocator);
        tlri_gen_rewind(job, mark);
    }
}
