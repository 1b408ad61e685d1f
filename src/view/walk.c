/* A straight walk, with the cells that it crosses unrolled into the picture one after another. */
#include "view/draft.h"

tlr_cell tlri_walk_to(const tlri_draft *draft, tlr_point goal, tlri_placing *pose) {
    tlr_cell cell = draft->tiles.items[0].cell;
    *pose = draft->tiles.items[0].pose;
    /* The walk starts a hair to one side, so that it never meets a corner head on. */
    tlr_point start = {-goal.y * 1e-7, goal.x * 1e-7}, spokes[TLR_MAX_DEGREE];
    tlri_spokes(&draft->wheels, cell, spokes);
    uint32_t entry = TLR_MAX_DEGREE;
    for (int32_t steps = 16 + 8 * (int32_t)(TLRI_ABS(goal.x) + TLRI_ABS(goal.y)); steps; steps--) {
        /* It leaves by the first edge that it reaches, which is halfway along a spoke. */
        uint32_t exit = TLR_MAX_DEGREE;
        double soonest = 1;
        tlr_point way = {0, 0};
        for (uint32_t slot = 0; slot < tlri_degree(draft->surface, cell); slot++) {
            tlr_point spoke = tlri_turned(tlri_flipped(spokes[slot], pose->mirrored), pose->turn);
            double speed = tlri_along(goal, spoke);
            double ahead =
                tlri_along(tlri_less(pose->at, start), spoke) + tlri_square_of(spoke) / 2;
            if (slot == entry || speed <= 0 || ahead >= soonest * speed) continue;
            exit = slot, soonest = ahead / speed, way = spoke;
        }
        if (exit == TLR_MAX_DEGREE) return cell;
        tlr_step step = tlri_step(draft->surface, cell, exit);
        if (step.cell == TLR_NO_CELL) break;
        cell = step.cell, entry = step.back;
        tlri_spokes(&draft->wheels, cell, spokes);
        pose->mirrored ^= step.mirrored;
        pose->at = tlri_sum(pose->at, way);
        pose->turn = tlri_unit(
            tlri_turned_back(tlri_stretched(way, -1), tlri_flipped(spokes[entry], pose->mirrored)));
    }
    return TLR_NO_CELL;
}
