/* Caves are where fine noise is highest, less the pockets too small to matter. */
#include "gen/dungeon.h"
#include "gen/noise.h"
#include "gen/ranks.h"
#include "gen/regions.h"

enum { CELLS_A_CHAMBER = 5, SMALLEST_POCKET = 8 };

static void fill_pockets(tlri_dungeon *dungeon, uint32_t smallest) {
    tlri_regions caves = tlri_gen_regions(&dungeon->job, dungeon->blocks, TLRI_OPEN);
    for (tlr_cell cell = 0; !dungeon->job.failed && cell < dungeon->job.count; cell++) {
        if (caves.size[caves.of_cell[cell]] < smallest) dungeon->blocks[cell] = TLRI_ROCK;
    }
}

void tlri_dig_caves(tlri_dungeon *dungeon) {
    tlri_gen_job *job = &dungeon->job;
    tlri_pyramid pyramid;
    tlri_pyramid_build(job, &pyramid);
    tlri_noise noise = {TLRI_STREAM_CAVES, 1 + job->count / CELLS_A_CHAMBER, 1};
    int32_t *hollowness = tlri_gen_noise(job, &pyramid, noise);
    if (!hollowness) return;

    /* Sinking the cells near the rim rounds the caves off, where they would be cut straight. */
    tlri_gen_rank(job, hollowness, NULL);
    uint32_t inside = 0;
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        int32_t inset = (int32_t)dungeon->inset[cell];
        hollowness[cell] -= inset ? (TLRI_INLAND - inset) * TLRI_RANK_ONE / 8 : 2 * TLRI_RANK_ONE;
        inside += inset > 0;
    }
    uint32_t open = TLRI_MIN(dungeon->wanted, inside);
    tlri_gen_mark_top(job, hollowness, open, dungeon->blocks, TLRI_OPEN);
    fill_pockets(dungeon, TLRI_MIN(SMALLEST_POCKET, open / 8));
}
