/* Creates and destroys movers, and passes each edit on to their clearance, islands and index. */
#include "move/astar/alt_landmarks.h"
#include "move/mover/clearance.h"
#include "move/mover/footprint_layers.h"
#include "move/mover/islands.h"
#include "move/mover/open_edges.h"

void tlri_mover_attach(tlr_mover *mover, tlri_attachment *attachment) {
    tlri_mover_detach(mover, attachment->kind);
    attachment->next = mover->attachments;
    mover->attachments = attachment;
}

void tlri_mover_detach(tlr_mover *mover, const tlri_attachment_kind *kind) {
    for (tlri_attachment **link = &mover->attachments; *link; link = &(*link)->next) {
        tlri_attachment *attachment = *link;
        if (attachment->kind != kind) continue;
        *link = attachment->next;
        kind->destroy(attachment, &mover->world->allocator);
        return;
    }
}

/* ---- Edits ---- */

static bool world_has_terrain(const tlr_world *world, uint32_t terrain) {
    return world->terrain ? world->terrain_kinds[terrain].count > 0 : terrain == 0;
}

static tlri_min_max terrain_range(const tlr_mover *mover, bool present_only) {
    tlri_min_max range = {INT32_MAX, 0};
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        int32_t factor = mover->terrain[terrain];
        if (!factor || (present_only && !world_has_terrain(mover->world, terrain))) continue;
        range = (tlri_min_max){TLRI_MIN(range.least, factor), TLRI_MAX(range.most, factor)};
    }
    return range.most ? range : (tlri_min_max){TLRI_FACTOR_ONE, TLRI_FACTOR_ONE};
}

static void survey_terrains(tlr_mover *mover) {
    mover->terrain_range = terrain_range(mover, true);
    mover->meets_ports = false;
    for (uint32_t terrain = 0; mover->profile.has_ports && terrain < TLR_MAX_TERRAINS; terrain++) {
        mover->meets_ports |=
            tlri_bit(mover->profile.ports, terrain) && world_has_terrain(mover->world, terrain);
    }
}

static uint32_t changes_that_matter(const tlri_profile *profile) {
    uint32_t unread = (profile->terrain ? 0U : TLRI_CHANGED_TERRAIN) |
                      (profile->doors ? 0U : TLRI_CHANGED_DOOR) |
                      (tlri_reads_elevation(profile) ? 0U : TLRI_CHANGED_ELEVATION);
    return (TLRI_CHANGED_MOVE | TLRI_CHANGED_COST | TLRI_CHANGED_TERRAIN | TLRI_CHANGED_ALL |
            TLRI_EDITS_OF_RULES) &
           ~unread;
}

static bool changes_standing(const tlr_mover *mover, tlri_change change) {
    uint32_t edges = TLRI_CHANGED_MOVE_EDGE | TLRI_CHANGED_ELEVATION;
    return mover->own_walls &&
           change & (TLRI_CHANGED_MOVE | TLRI_CHANGED_TERRAIN | TLRI_CHANGED_DOOR |
                     (mover->profile.size > 1 ? edges : 0U));
}

static bool changes_footprint_layers(const tlr_mover *mover, tlri_change change) {
    return mover->profile.size > 1 && !(change & (TLRI_CHANGED_MOVE | TLRI_CHANGED_LINK));
}

/* Repairs the mover's layers, and gathers the ends of the steps that may have changed. */
static bool repair_layers(tlr_mover *mover, const tlri_edit *edit) {
    const tlr_surface *surface = mover->world->surface;
    tlri_unique_cells *touched = &mover->touched;
    bool walls = changes_standing(mover, edit->change);
    bool layers = changes_footprint_layers(mover, edit->change);
    bool done = tlri_unique_cells_begin(touched, &mover->world->allocator, surface) &&
                tlri_unique_cells_add(touched, edit->cell) &&
                tlri_unique_cells_add(touched, edit->other);
    /* A cell's elevation bears on the steepness of its neighbours. */
    if (layers && edit->change == TLRI_CHANGED_ELEVATION)
        done = done && tlri_unique_cells_add_neighbours(touched, surface, 0);
    if (walls || layers)
        done = done && tlri_footprint_spread(touched, surface, mover->profile.size, TLRI_IN);
    const tlri_cell_array *anchors = &touched->cells;
    if (walls) done = done && tlri_clearance_repair(mover, anchors->items, anchors->count);
    if (layers) done = done && tlri_footprint_layers_repair(mover, anchors->items, anchors->count);
    return done && tlri_unique_cells_add_neighbours(touched, surface, 0);
}

/* Recomputes the layers that a change bears on, or all of them if they are out of date. */
static void remap_layers(tlr_mover *mover, tlri_change change, bool all) {
    if (!mover->own_walls) return;
    bool walls = all || changes_standing(mover, change);
    bool layers = mover->profile.size > 1 && (all || changes_footprint_layers(mover, change));
    mover->stale =
        (walls && !tlri_clearance_map(mover)) || (layers && !tlri_footprint_layers_map(mover));
}

static bool edit_may_split_islands(const tlr_mover *mover, const tlri_edit *edit) {
    return edit->change != TLRI_CHANGED_MOVE || tlri_blocked(mover->world, TLRI_MOVE, edit->cell);
}

static void repair_attachments(tlri_observer *observer) {
    tlr_mover *mover = (tlr_mover *)observer;
    for (tlri_attachment *attachment = mover->attachments; attachment;
         attachment = attachment->next) {
        if (attachment->kind->repair) attachment->kind->repair(attachment, mover);
    }
}

static void on_world_edit(tlri_observer *observer, const tlri_edit *edit) {
    tlr_mover *mover = (tlr_mover *)observer;
    if (!(edit->change & changes_that_matter(&mover->profile))) return;
    if (edit->change & (TLRI_CHANGED_TERRAIN | TLRI_CHANGED_ALL)) survey_terrains(mover);
    if (edit->change & (TLRI_CHANGED_TERRAIN | TLRI_CHANGED_EDGE_COST | TLRI_CHANGED_ALL))
        tlri_survey_edges(mover, edit->cell);

    tlri_mover_edit relayed = {edit->change, true, NULL, 0};
    if (edit->cell == TLR_NO_CELL) {
        remap_layers(mover, edit->change, mover->stale || edit->change == TLRI_CHANGED_ALL);
    } else if (!mover->stale && repair_layers(mover, edit)) {
        relayed = (tlri_mover_edit){edit->change, false, mover->touched.cells.items,
                                    mover->touched.cells.count};
    } else {
        remap_layers(mover, edit->change, true);
    }
    if (mover->islands)
        tlri_islands_repair(mover, &relayed,
                            relayed.everywhere || edit_may_split_islands(mover, edit));
    for (tlri_attachment *attachment = mover->attachments; attachment;
         attachment = attachment->next) {
        tlri_mover_rules(mover);
        attachment->kind->changed(attachment, mover, &relayed);
    }
    if (!mover->world->open_batches) repair_attachments(observer);
}

/* ---- Creation ---- */

static tlr_status read_terrain_costs(tlr_mover *mover, const tlr_mover_def *def, tlr_error *error) {
    if (def->terrain_count > TLR_MAX_TERRAINS) {
        return TLRI_FAIL(error, TLR_ERROR_LIMIT, "there are %u terrain costs, but only %d terrains",
                         (unsigned)def->terrain_count, TLR_MAX_TERRAINS);
    }
    if (def->terrain_count && !def->terrain_costs) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the terrain costs are NULL");
    }
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        double cost = terrain < def->terrain_count ? def->terrain_costs[terrain] : 1;
        if (cost == TLR_IMPASSABLE) {
            mover->own_walls = true;
        } else if (cost == TLR_PORT) {
            mover->terrain[terrain] = TLRI_FACTOR_ONE;
            mover->profile.has_ports = true;
            tlri_set_bit(mover->profile.ports, terrain);
        } else {
            tlr_error cause;
            tlr_status status =
                tlri_make_factor(cost, "its cost", &mover->terrain[terrain], &cause);
            if (status != TLR_OK) {
                return TLRI_FAIL(error, status, "terrain %u: %.400s", (unsigned)terrain,
                                 cause.message);
            }
        }
        if (mover->terrain[terrain] != TLRI_FACTOR_ONE || cost == TLR_PORT)
            mover->profile.terrain = mover->terrain;
    }
    mover->table_range = terrain_range(mover, false);
    survey_terrains(mover);
    tlri_survey_edges(mover, TLR_NO_CELL);
    return TLR_OK;
}

static tlr_status read_door_costs(tlr_mover *mover, const tlr_mover_def *def, tlr_error *error) {
    if (!def->open_count) return TLR_OK;
    if (!def->opens) return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the doors to open are NULL");
    for (size_t kind = 0; kind <= TLR_MAX_DOOR_KIND; kind++) mover->doors[kind] = TLR_COST_INFINITE;
    for (const tlr_door_cost *door = def->opens; door < def->opens + def->open_count; door++) {
        if (door->kind < 1 || door->kind > TLR_MAX_DOOR_KIND) {
            return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                             "%u is no kind of door: the kinds are 1 to %d", (unsigned)door->kind,
                             TLR_MAX_DOOR_KIND);
        }
        if (door->cost < 0 || door->cost > TLR_MAX_COST) {
            return TLRI_FAIL(
                error, TLR_ERROR_ARGUMENT,
                "the cost of opening a door of kind %u must lie between 0 and TLR_MAX_COST",
                (unsigned)door->kind);
        }
        if (mover->doors[door->kind] != TLR_COST_INFINITE) {
            return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "doors of kind %u are given two costs",
                             (unsigned)door->kind);
        }
        mover->doors[door->kind] = door->cost;
    }
    mover->profile.doors = mover->doors;
    mover->own_walls = true;
    return TLR_OK;
}

static tlr_status read_mover_def(tlr_mover *mover, const tlr_mover_def *def, tlr_error *error) {
    tlri_profile *profile = &mover->profile;
    tlr_status status = tlri_profile_init(profile, mover->world->surface, def->diagonals,
                                          def->straight, def->diagonal, error);
    if (status != TLR_OK) return status;
    if (def->size < 1 || def->size > TLR_MAX_UNIT_SIZE) {
        return TLRI_FAIL(error, def->size ? TLR_ERROR_LIMIT : TLR_ERROR_ARGUMENT,
                         "a unit's size must lie between 1 and %d, not %u", TLR_MAX_UNIT_SIZE,
                         (unsigned)def->size);
    }
    if (def->max_climb < 0 || def->max_drop < 0) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                         "the limits on climbing and dropping cannot be negative");
    }
    if (def->climb_cost < 0 || def->climb_cost > TLR_MAX_COST) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                         "the cost of climbing must lie between 0 and TLR_MAX_COST");
    }
    profile->size = def->size;
    profile->max_climb = def->max_climb;
    profile->max_drop = def->max_drop;
    profile->climb_cost = def->climb_cost;
    profile->ignores_roads = def->ignores_roads;
    profile->ignores_tolls = def->ignores_tolls;
    mover->own_walls = def->size > 1;
    status = read_door_costs(mover, def, error);
    return status == TLR_OK ? read_terrain_costs(mover, def, error) : status;
}

tlr_mover *tlri_mover_new(tlr_world *world) {
    tlr_mover *mover = tlri_alloc_zero(&world->allocator, 1, sizeof *mover);
    if (!mover) return NULL;
    mover->references = 1;
    mover->world = tlri_world_share(world);
    mover->observer.changed = on_world_edit;
    mover->observer.batch_ended = repair_attachments;
    tlri_world_add_observer(world, &mover->observer);
    return mover;
}

/* Measuring a curved surface's landmarks here spares the first search from doing it. */
static bool derive_layers(tlr_mover *mover, bool islands) {
    const tlr_surface *surface = mover->world->surface;
    tlri_landmarks landmarks = {0};
    bool corners = mover->profile.diagonals != TLR_DIAGONALS_NONE;
    return (!mover->own_walls || tlri_clearance_create(mover)) &&
           (mover->profile.size == 1 || tlri_footprint_layers_map(mover)) &&
           (!islands || tlri_islands_create(mover)) &&
           (surface->info.flat || tlri_landmarks_find(&landmarks, surface, corners));
}

tlr_status tlr_mover_create(tlr_world *world, const tlr_mover_def *def, tlr_mover **mover) {
    if (mover) *mover = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!mover)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the place for the mover is NULL");
    tlr_mover_def wanted = TLR_MOVER_DEF;
    tlr_status status = tlri_read_options(&wanted, def, &world->error);
    if (status != TLR_OK) return status;

    tlr_mover *made = tlri_mover_new(world);
    if (!made) return TLRI_OUT_OF_MEMORY(&world->error);
    status = read_mover_def(made, &wanted, &world->error);
    if (status == TLR_OK && !derive_layers(made, wanted.islands))
        status = TLRI_OUT_OF_MEMORY(&world->error);
    if (status == TLR_OK) {
        *mover = made;
    } else {
        tlr_mover_destroy(made);
    }
    return status;
}

void tlr_mover_destroy(tlr_mover *mover) {
    if (!mover || !tlri_release(&mover->references)) return;
    tlr_world *world = mover->world;
    tlri_world_remove_observer(world, &mover->observer);
    while (mover->attachments) tlri_mover_detach(mover, mover->attachments->kind);
    tlri_islands_destroy(mover);
    tlri_clearance_destroy(mover);
    tlri_footprint_layers_destroy(mover);
    tlri_rules_release(&mover->rules);
    tlri_unique_cells_release(&mover->touched);
    tlri_free(&world->allocator, mover);
    tlr_world_destroy(world);
}
