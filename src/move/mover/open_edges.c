#include "move/mover/open_edges.h"

#include "move/rules/edge_rules.h"

static bool has_open_edge(const tlr_mover *mover, tlr_cell cell) {
    const tlr_world *world = mover->world;
    uint32_t here = tlri_terrain(world, cell);
    if (!tlri_has_edges(world, cell)) return false;
    /* Such a diagonal step pays the tolls of a way round that the unit could not walk. */
    bool cuts_corners = mover->profile.diagonals == TLR_DIAGONALS_ALWAYS;
    TLRI_FOR_EDGES(edge, world, cell) {
        uint32_t there = tlri_terrain(world, edge->to);
        bool joins_ports =
            tlri_bit(mover->profile.ports, here) && tlri_bit(mover->profile.ports, there);
        bool is_open = mover->terrain[here] && mover->terrain[there] && !joins_ports;
        tlri_edge_effects effects = tlri_effects_of_edge(&mover->profile, edge);
        if ((effects.road && is_open) || (effects.toll && (is_open || cuts_corners))) return true;
    }
    return false;
}

static tlr_cell first_open_edge(const tlr_mover *mover) {
    tlr_cell end = mover->world->cell_count;
    for (tlr_cell cell = 0; (cell = tlri_next_cell_with_edges(mover->world, cell, end)) < end;
         cell++) {
        if (has_open_edge(mover, cell)) return cell;
    }
    return TLR_NO_CELL;
}

/* The whole world is scanned only when the one edge that is remembered has gone. */
void tlri_survey_edges(tlr_mover *mover, tlr_cell cell) {
    if (!mover->profile.terrain || mover->profile.size > 1) return;
    if (cell != TLR_NO_CELL && mover->keeps_off_edges) {
        if (has_open_edge(mover, cell)) mover->open_edge = cell;
    } else if (cell == TLR_NO_CELL || !has_open_edge(mover, mover->open_edge)) {
        mover->open_edge = first_open_edge(mover);
    }
    mover->keeps_off_edges = mover->open_edge == TLR_NO_CELL;
}
