/*
 * The general projection. Tiles are placed nearest first, each where its placed neighbours expect
 * it. One that would land on another is a fold, and is left out. A cell may get several tiles.
 */
#include "view/draft.h"

#define SAME_TILE 1.5 /* steps within which two tiles of one cell are the same */

static void push_lead(tlri_draft *draft, tlri_lead lead) {
    if (!tlri_draft_check(draft, TLRI_PUSH(draft->allocator, &draft->leads, lead))) return;
    tlri_lead *heap = draft->leads.items;
    size_t at = draft->leads.count - 1;
    for (; at && heap[(at - 1) / 2].distance > lead.distance; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = lead;
}

static tlri_lead pop_lead(tlri_draft *draft) {
    tlri_lead *heap = draft->leads.items;
    size_t count = --draft->leads.count, at = 0;
    tlri_lead nearest = heap[0], last = heap[count];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

static tlr_point expected_at(const tlri_draft *draft, uint32_t tile, uint32_t slot) {
    const tlri_placing *pose = &draft->tiles.items[tile].pose;
    return tlri_sum(pose->at, tlri_turned(tlri_links_of(draft, tile)[slot].spoke, pose->turn));
}

/* On a sphere no way round leads to a second copy, so each cell has one tile. */
static bool has_one_tile_a_cell(const tlri_draft *draft) {
    return draft->surface->topology.euler == 2 && draft->surface->topology.pieces == 1 &&
           draft->options.projection != TLR_VIEW_RAYS;
}

/* The placed tile that lies across a slot, or TLR_NO_TILE. */
static uint32_t placed_across(const tlri_draft *draft, uint32_t tile, uint32_t slot) {
    tlr_step step = tlri_links_of(draft, tile)[slot].step;
    if (step.cell == TLR_NO_CELL || !draft->last_of_cell[step.cell]) return TLR_NO_TILE;
    uint32_t found = draft->last_of_cell[step.cell] - 1;
    if (has_one_tile_a_cell(draft)) return found;
    tlr_point at = expected_at(draft, tile, slot);
    bool mirrored = draft->tiles.items[tile].pose.mirrored != step.mirrored;
    tlri_nearby near = tlri_nearby_start(draft, at, SAME_TILE);
    for (;; found = near.tile) {
        const tlri_draft_tile *other = &draft->tiles.items[found];
        if (other->cell == step.cell && other->pose.mirrored == mirrored &&
            tlri_square_of(tlri_less(other->pose.at, at)) < SAME_TILE * SAME_TILE &&
            tlri_links_of(draft, found)[step.back].tile == TLR_NO_TILE) {
            return found;
        }
        if (!tlri_nearby_next(draft, &near)) return TLR_NO_TILE;
    }
}

static bool is_fold(const tlri_draft *draft, tlr_point at, double room) {
    tlri_nearby near = tlri_nearby_start(draft, at, room);
    while (tlri_nearby_next(draft, &near)) {
        if (tlri_square_of(tlri_less(draft->tiles.items[near.tile].pose.at, at)) < room * room)
            return true;
    }
    return false;
}

/* The mean of what the linked tiles expect of a tile's place and turn. */
static void settle(tlri_draft *draft, uint32_t tile) {
    tlri_draft_tile *own = &draft->tiles.items[tile];
    const tlri_draft_link *links = tlri_links_of(draft, tile);
    tlr_point at = {0, 0}, turn = {0, 0};
    double count = 0;
    for (uint32_t slot = 0; slot < own->degree; slot++) {
        if (links[slot].tile == TLR_NO_TILE) continue;
        tlr_point expected = expected_at(draft, links[slot].tile, links[slot].step.back);
        tlr_point back = tlri_less(draft->tiles.items[links[slot].tile].pose.at, expected);
        at = tlri_sum(at, expected);
        turn = tlri_sum(turn, tlri_turned_back(back, links[slot].spoke));
        count++;
    }
    own->pose.at = tlri_stretched(at, 1 / count);
    own->pose.turn = tlri_unit(turn);
}

/* To the nearest place and turn of the hex lattice that the first tile lies on. */
static void snap_to_hexes(const tlri_draft *draft, tlri_placing *pose) {
    const double row = 0.86602540378443865;
    tlr_point axes = draft->tiles.items[0].pose.turn, at = tlri_turned_back(pose->at, axes);
    double column = (double)tlri_round(at.x / row);
    at = (tlr_point){column * row, (double)tlri_round(at.y - column / 2) + column / 2};
    pose->at = tlri_turned(at, axes);
    double sixths = (double)tlri_round(tlri_degrees_of(tlri_turned_back(pose->turn, axes)) / 60);
    pose->turn = tlri_turned(axes, tlri_turn_by(60 * sixths));
}

static void find_links(tlri_draft *draft, uint32_t tile) {
    tlri_draft_link *links = tlri_links_of(draft, tile);
    for (uint32_t slot = 0; slot < draft->tiles.items[tile].degree; slot++) {
        if (links[slot].tile == TLR_NO_TILE) links[slot].tile = placed_across(draft, tile, slot);
    }
}

static void keep_tile(tlri_draft *draft, uint32_t tile) {
    draft->last_of_cell[draft->tiles.items[tile].cell] = tile + 1;
    tlri_draft_file(draft, tile);
    const tlri_draft_link *links = tlri_links_of(draft, tile);
    for (uint32_t slot = 0; slot < draft->tiles.items[tile].degree; slot++) {
        if (links[slot].tile != TLR_NO_TILE) {
            tlri_links_of(draft, links[slot].tile)[links[slot].step.back].tile = tile;
            continue;
        }
        tlr_point at = expected_at(draft, tile, slot);
        if (links[slot].step.cell == TLR_NO_CELL || !tlri_is_within(at, draft->reach)) continue;
        /* The nearest edge goes first, not the nearest place: it keeps cuts behind holes short. */
        tlr_point edge = tlri_sum(at, draft->tiles.items[tile].pose.at);
        push_lead(draft, (tlri_lead){(float)tlri_square_of(edge), tile, slot});
    }
}

static uint32_t add_by_neighbours(tlri_draft *draft, tlri_lead lead) {
    tlr_step step = tlri_links_of(draft, lead.tile)[lead.slot].step;
    tlri_placing pose = {.mirrored = draft->tiles.items[lead.tile].pose.mirrored != step.mirrored};
    uint32_t tile = tlri_draft_add(draft, step.cell, pose);
    if (tile == TLR_NO_TILE) return tile;
    tlri_links_of(draft, tile)[step.back].tile = lead.tile;
    settle(draft, tile);
    if (draft->wheels.snaps_to_hexes) snap_to_hexes(draft, &draft->tiles.items[tile].pose);
    find_links(draft, tile);
    /* The centre alone places its neighbours, or on a tiny world they could fold onto it. */
    if (!draft->wheels.snaps_to_hexes && lead.tile != 0) settle(draft, tile);
    return tile;
}

static uint32_t add_by_ray(tlri_draft *draft, tlri_lead lead, double room) {
    tlr_point goal = expected_at(draft, lead.tile, lead.slot);
    tlri_placing pose;
    tlr_cell cell = is_fold(draft, goal, room) ? TLR_NO_CELL : tlri_walk_to(draft, goal, &pose);
    uint32_t tile = cell == TLR_NO_CELL ? TLR_NO_TILE : tlri_draft_add(draft, cell, pose);
    if (tile != TLR_NO_TILE) find_links(draft, tile);
    return tile;
}

static void follow_lead(tlri_draft *draft, tlri_lead lead) {
    tlri_draft_link *link = tlri_links_of(draft, lead.tile) + lead.slot;
    if (link->tile != TLR_NO_TILE) return;
    link->tile = placed_across(draft, lead.tile, lead.slot);
    if (link->tile != TLR_NO_TILE) {
        tlri_links_of(draft, link->tile)[link->step.back].tile = lead.tile;
        return;
    }
    double room = tlri_root(tlri_square_of(link->spoke)) / 2;
    uint32_t tile = draft->options.projection == TLR_VIEW_RAYS ? add_by_ray(draft, lead, room)
                                                               : add_by_neighbours(draft, lead);
    if (tile == TLR_NO_TILE) return;
    if (!is_fold(draft, draft->tiles.items[tile].pose.at, room)) {
        keep_tile(draft, tile);
        return;
    }
    draft->links.count = draft->tiles.items[tile].first_link;
    draft->tiles.count--;
}

static void leave_out(tlri_draft *draft, uint32_t tile) {
    tlri_draft_link *links = tlri_links_of(draft, tile);
    for (uint32_t slot = 0; slot < draft->tiles.items[tile].degree; slot++) {
        if (links[slot].tile == TLR_NO_TILE) continue;
        tlri_links_of(draft, links[slot].tile)[links[slot].step.back].tile = TLR_NO_TILE;
    }
    draft->tiles.items[tile].left_out = true;
}

/* Relaxing may push tiles together, so they are filed anew and checked once more. */
static void leave_out_folds(tlri_draft *draft) {
    if (!tlri_draft_clear_buckets(draft, 1)) return;
    for (uint32_t tile = 0; tile < draft->tiles.count; tile++) {
        const tlri_draft_link *links = tlri_links_of(draft, tile);
        double shortest = 1;
        for (uint32_t slot = 0; slot < draft->tiles.items[tile].degree; slot++) {
            /* The centre keeps all its neighbours, so a player can always step to each. */
            shortest = links[slot].tile ? TLRI_MIN(shortest, tlri_square_of(links[slot].spoke)) : 0;
        }
        if (is_fold(draft, draft->tiles.items[tile].pose.at, tlri_root(shortest) * 0.45))
            leave_out(draft, tile);
        else
            tlri_draft_file(draft, tile);
    }
}

/* A small closed world ends in a round rim, just beyond its farthest tile. */
static void set_horizon(tlri_draft *draft) {
    double farthest = 0;
    for (size_t tile = 0; tile < draft->tiles.count; tile++)
        farthest = TLRI_MAX(farthest, tlri_square_of(draft->tiles.items[tile].pose.at));
    draft->horizon = tlri_root(farthest) + 0.75;
}

void tlri_unfold(tlri_draft *draft, tlr_cell centre, tlri_placing pose) {
    if (!tlri_draft_track_cells(draft) || !tlri_draft_clear_buckets(draft, 1)) return;
    if (tlri_draft_add(draft, centre, pose) == TLR_NO_TILE) return;
    keep_tile(draft, 0);
    while (draft->leads.count && draft->status >= 0) follow_lead(draft, pop_lead(draft));
    if (draft->status < 0 || draft->options.projection == TLR_VIEW_RAYS) return;
    if (draft->wheels.snaps_to_hexes) return;
    tlri_relax(draft);
    leave_out_folds(draft);
    if (has_one_tile_a_cell(draft)) set_horizon(draft);
}
