/* Cloning a world with its movers. What a mover has derived is copied, and not worked out again. */
#include "move/mover/islands.h"
#include "world/wall_bits.h"

static bool clone_clearance(tlr_mover *mover, const tlr_mover *source) {
    if (!tlri_wall_bits_create(&mover->walls, mover->world)) return false;
    memcpy(mover->walls.cells, source->walls.cells,
           tlri_words_for(mover->world->cell_count) * sizeof *mover->walls.cells);
    tlri_wall_bits_replaced(&mover->walls, mover->world);
    return true;
}

static bool clone_derived_layers(tlr_mover *mover, const tlr_mover *source) {
    const tlr_world *world = mover->world;
    for (size_t layer = 0; layer < TLRI_FOOTPRINT_LAYERS; layer++) {
        const int32_t *values = source->footprint_layers[layer];
        if (!values) continue;
        mover->footprint_layers[layer] =
            tlri_duplicate(&world->allocator, values, world->cell_count, sizeof *values);
        if (!mover->footprint_layers[layer]) return false;
    }
    return (!source->own_walls || clone_clearance(mover, source)) &&
           (!source->islands || tlri_islands_clone(mover, source));
}

/* The clone is in no batch of edits, so it repairs at once what the source has put off. */
static bool clone_attachments(tlr_mover *mover, const tlr_mover *source) {
    for (const tlri_attachment *from = source->attachments; from; from = from->next) {
        tlri_attachment *copy = from->kind->clone(from, mover->world);
        if (!copy) return false;
        tlri_mover_attach(mover, copy);
        if (source->world->open_batches && copy->kind->repair) copy->kind->repair(copy, mover);
    }
    return true;
}

/* NULL when memory runs out. */
static tlr_mover *clone_mover(const tlr_mover *source, tlr_world *world) {
    tlr_mover *mover = tlri_mover_new(world);
    if (!mover) return NULL;
    mover->profile = source->profile;
    memcpy(mover->terrain, source->terrain, sizeof mover->terrain);
    if (mover->profile.terrain) mover->profile.terrain = mover->terrain;
    memcpy(mover->doors, source->doors, sizeof mover->doors);
    if (mover->profile.doors) mover->profile.doors = mover->doors;
    mover->terrain_range = source->terrain_range;
    mover->table_range = source->table_range;
    mover->meets_ports = source->meets_ports;
    mover->keeps_off_edges = source->keeps_off_edges;
    mover->open_edge = source->open_edge;
    mover->own_walls = source->own_walls;
    mover->stale = source->stale;
    if (clone_derived_layers(mover, source) && clone_attachments(mover, source)) return mover;
    tlr_mover_destroy(mover);
    return NULL;
}

tlr_status tlr_world_clone_with_movers(const tlr_world *source, tlr_mover *const *movers,
                                       size_t count, tlr_world **world, tlr_mover **clones) {
    if (world) *world = NULL;
    if (!source || !world || (count && !(movers && clones))) return TLR_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++) {
        if (!movers[i] || movers[i]->world != source) return TLR_ERROR_ARGUMENT;
    }
    tlr_status status = tlr_world_clone(source, world);
    size_t made = 0;
    for (; status == TLR_OK && made < count; made++) {
        clones[made] = clone_mover(movers[made], *world);
        if (!clones[made]) status = TLR_ERROR_MEMORY;
    }
    if (status == TLR_OK) return TLR_OK;
    for (size_t i = 0; i < count; i++) {
        if (i < made) tlr_mover_destroy(clones[i]);
        clones[i] = NULL;
    }
    tlr_world_destroy(*world);
    *world = NULL;
    return status;
}
