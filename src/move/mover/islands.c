/* Creating a mover's islands, and repairing them after an edit. islands.h explains the labels. */
#include "move/mover/island_pieces.h"

/* Resolves the mover's steps made two-way, without those that cannot join anything new. */
static void resolve_joining_rules(tlr_mover *mover) {
    tlri_rules *rules = mover->islands->rules = tlri_mover_rules(mover);
    tlri_profile *profile = &rules->profile;
    profile->max_climb = profile->max_drop = TLRI_MAX(profile->max_climb, profile->max_drop);
    profile->climb_cost = 0;
    rules->pricing = TLRI_DIAGONALS_FIXED;
    rules->factors.most = rules->factors.least; /* costs do not change what is joined */
    rules->reads_edges = rules->reads_doors = false;
    rules->active &=
        ~(uint32_t)(TLRI_RULE_LINKS | TLRI_RULE_EDGE_COSTS | TLRI_RULE_ONE_WAY | TLRI_RULE_DOORS |
                    (tlri_limits_climbing(profile) ? 0 : TLRI_RULE_CLIMBING));
    if (profile->diagonals != TLR_DIAGONALS_ALWAYS) profile->diagonals = TLR_DIAGONALS_NONE;
}

static bool labels_are_sound(const tlri_islands *islands) {
    return !islands->pieces.failed && !islands->islands.failed && islands->rules->status == TLR_OK;
}

static tlri_islands *allocate_islands(tlr_mover *mover) {
    mover->islands = tlri_alloc_zero(&mover->world->allocator, 1, sizeof *mover->islands);
    if (!mover->islands) return NULL;
    resolve_joining_rules(mover);
    return tlri_pieces_create(mover->islands, mover->world) ? mover->islands : NULL;
}

bool tlri_islands_create(tlr_mover *mover) {
    tlri_islands *islands = allocate_islands(mover);
    if (!islands) return false;
    tlri_pieces_label_all(islands);
    return islands->current = labels_are_sound(islands);
}

bool tlri_islands_clone(tlr_mover *mover, const tlr_mover *source) {
    const tlri_islands *original = source->islands;
    if (!original->current) return tlri_islands_create(mover);
    const tlr_allocator *allocator = &mover->world->allocator;
    tlri_islands *islands = allocate_islands(mover);
    bool copied =
        islands && tlri_components_copy(&islands->pieces, &original->pieces) &&
        tlri_components_copy(&islands->islands, &original->islands) &&
        TLRI_COPY_ARRAY(allocator, &islands->piece_details, &original->piece_details) &&
        TLRI_COPY_ARRAY(allocator, &islands->island_of_piece, &original->island_of_piece) &&
        TLRI_COPY_ARRAY(allocator, &islands->island_cells, &original->island_cells);
    for (uint32_t i = 0; copied && i < islands->chunk_count; i++) {
        islands->chunks[i].stamp = original->chunks[i].stamp;
        copied =
            TLRI_COPY_ARRAY(allocator, &islands->chunks[i].contacts, &original->chunks[i].contacts);
    }
    if (!copied) return false;
    memcpy(islands->pieces.labels, original->pieces.labels,
           mover->world->cell_count * sizeof *islands->pieces.labels);
    islands->islands.labels = islands->island_of_piece.items;
    islands->last_stamp = original->last_stamp;
    return islands->current = true;
}

void tlri_islands_destroy(tlr_mover *mover) {
    const tlr_allocator *allocator = &mover->world->allocator;
    tlri_islands *islands = mover->islands;
    if (!islands) return;
    tlri_pieces_destroy(islands);
    TLRI_FREE_ALL(allocator, islands->successors.items, islands->ends.items, islands);
}

/* ---- Repair ---- */

/* Whether steps among the edit's own cells join all of them, as they do after most edits. */
static bool ends_are_joined_nearby(tlri_islands *islands, const tlri_mover_edit *edit) {
    enum { MOST_ENDS = 32 };
    if (edit->count > MOST_ENDS) return false;
    tlr_cell ends[MOST_ENDS];
    size_t count = 0, reached = 1;
    for (size_t i = 0; i < edit->count; i++) {
        if (islands->pieces.labels[edit->cells[i]]) ends[count++] = edit->cells[i];
    }
    /* A breadth-first search, whose queue is the front of `ends`. */
    for (size_t next = 0; next < reached && reached < count; next++) {
        tlri_list_successors(islands->rules, ends[next], TLRI_OUT, &islands->successors);
        for (size_t step = 0; step < islands->successors.count; step++) {
            tlr_cell cell = islands->successors.items[step].cell;
            for (size_t i = reached; i < count; i++) {
                if (ends[i] != cell) continue;
                ends[i] = ends[reached];
                ends[reached++] = cell;
            }
        }
    }
    return reached >= count;
}

static void split_islands(tlri_islands *islands, const tlri_mover_edit *edit) {
    tlri_components *pieces = &islands->pieces;
    tlri_components_split(pieces, edit->cells, edit->count, islands->rules->world->cell_count);
    tlri_cell_array *ends = &islands->ends;
    ends->count = 0;
    for (size_t i = 0; i < edit->count; i++) {
        uint32_t piece = pieces->labels[edit->cells[i]];
        if (piece && !(ends->count && ends->items[ends->count - 1] == piece))
            pieces->failed |= !TLRI_PUSH(pieces->allocator, ends, piece);
    }
    if (ends->count > 1 && labels_are_sound(islands) && !ends_are_joined_nearby(islands, edit)) {
        tlri_components_split(&islands->islands, ends->items, ends->count,
                              (uint32_t)pieces->sizes.count);
    }
}

/* Joins the islands, and then the pieces, at the two ends of each step from a cell. */
static void join_neighbours(tlri_islands *islands, tlr_cell cell) {
    tlri_components *pieces = &islands->pieces;
    tlri_cell_array *others = &islands->ends;
    tlri_list_successors(islands->rules, cell, TLRI_OUT, &islands->successors);
    others->count = 0;
    for (size_t i = 0; i < islands->successors.count; i++) {
        tlr_cell next = islands->successors.items[i].cell;
        if (pieces->labels[next] != pieces->labels[cell])
            pieces->failed |= !TLRI_PUSH(pieces->allocator, others, next);
    }
    for (size_t i = 0; i < others->count && labels_are_sound(islands); i++) {
        tlr_cell next = others->items[i];
        tlri_components_join(&islands->islands, pieces->labels[cell], pieces->labels[next]);
        if (labels_are_sound(islands) &&
            tlri_chunk_of(islands, cell) == tlri_chunk_of(islands, next))
            tlri_components_join(pieces, cell, next);
    }
}

static void repair_labels(tlri_islands *islands, const tlri_mover_edit *edit, bool may_part) {
    tlri_components *pieces = &islands->pieces;
    for (size_t i = 0; i < edit->count && labels_are_sound(islands); i++) {
        tlr_cell cell = edit->cells[i];
        tlri_outdate_contacts(islands, cell);
        if (!tlri_can_stand(islands->rules, cell)) tlri_components_set(pieces, cell, 0);
    }
    if (may_part && labels_are_sound(islands)) split_islands(islands, edit);
    for (size_t i = 0; i < edit->count && labels_are_sound(islands); i++) {
        tlr_cell cell = edit->cells[i];
        if (!pieces->labels[cell] && tlri_can_stand(islands->rules, cell))
            tlri_components_set(pieces, cell, tlri_components_new_label(pieces));
    }
    for (size_t i = 0; i < edit->count && labels_are_sound(islands); i++) {
        if (pieces->labels[edit->cells[i]]) join_neighbours(islands, edit->cells[i]);
    }
}

void tlri_islands_repair(tlr_mover *mover, const tlri_mover_edit *edit, bool may_part) {
    tlri_islands *islands = mover->islands;
    bool harmless =
        edit->change & (TLRI_CHANGED_COST | TLRI_CHANGED_EDGE_COST | TLRI_CHANGED_LINK) ||
        (edit->change == TLRI_CHANGED_TERRAIN && !mover->own_walls && !mover->profile.has_ports) ||
        (edit->change == TLRI_CHANGED_ELEVATION && !tlri_limits_climbing(&mover->profile));
    if (harmless && islands->current) return;
    resolve_joining_rules(mover);
    if (edit->everywhere || !islands->current) {
        tlri_pieces_label_all(islands);
    } else {
        repair_labels(islands, edit, may_part);
    }
    islands->current = labels_are_sound(islands);
}
