/* As rigid as possible: each tile in turn moves and turns to where its links are least strained. */
#include "view/draft.h"

/* More sweeps change little, and cost as much as all the rest. */
enum { SWEEPS = 8 };

/* Going past the best place does the work of twice as many sweeps. */
#define OVERSHOOT 1.6

/* A link that is stretched far gives way. Else the rim of a small world would crush its middle. */
static double weight_of(tlr_point way, tlr_point spoke) {
    double slack = 3 * tlri_square_of(spoke), square = tlri_square_of(way);
    return square > slack ? slack / square : 1;
}

/* Returns the square of how far it moved. */
static double ease_tile(tlri_draft *draft, uint32_t tile) {
    tlri_draft_tile *own = &draft->tiles.items[tile];
    const tlri_draft_link *links = tlri_links_of(draft, tile);
    tlr_point pull = {0, 0}, spokes = {0, 0};
    double count = 0;
    for (uint32_t slot = 0; slot < own->degree; slot++) {
        if (links[slot].tile == TLR_NO_TILE) continue;
        const tlri_draft_tile *other = &draft->tiles.items[links[slot].tile];
        tlr_point back = draft->links.items[other->first_link + links[slot].step.back].spoke;
        double weight = weight_of(tlri_less(other->pose.at, own->pose.at), back);
        tlr_point wish =
            tlri_sum(tlri_stretched(other->pose.at, 2), tlri_turned(back, other->pose.turn));
        pull = tlri_sum(pull, tlri_stretched(wish, weight));
        spokes = tlri_sum(spokes, tlri_stretched(links[slot].spoke, weight));
        count += 2 * weight;
    }
    if (count == 0) return 0;
    tlr_point before = own->pose.at;
    tlr_point best =
        tlri_stretched(tlri_less(pull, tlri_turned(spokes, own->pose.turn)), 1 / count);
    /* Not in the margin, or the picture would shrink away from the window's edge. */
    double stride = tlri_is_within(before, draft->half) ? OVERSHOOT : 1;
    own->pose.at = tlri_sum(before, tlri_stretched(tlri_less(best, before), stride));
    tlri_draft_fit_turn(draft, tile);
    return tlri_square_of(tlri_less(own->pose.at, before));
}

void tlri_relax(tlri_draft *draft) {
    tlri_draft_tile *tiles = draft->tiles.items;
    tlr_point wanted = tiles[0].pose.turn;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        double moved = 0;
        for (uint32_t tile = 0; tile < draft->tiles.count; tile++) moved += ease_tile(draft, tile);
        if (moved < 1e-12) break;
    }
    tlr_point middle = tiles[0].pose.at, turn = tlri_turned_back(wanted, tiles[0].pose.turn);
    for (uint32_t tile = 0; tile < draft->tiles.count; tile++) {
        tiles[tile].pose.at = tlri_turned(tlri_less(tiles[tile].pose.at, middle), turn);
        tiles[tile].pose.turn = tlri_turned(tiles[tile].pose.turn, turn);
    }
}
