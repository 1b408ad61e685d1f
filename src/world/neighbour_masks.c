/*
 * Neighbour masks for autotiling (bitmasking). A corner's bit is set only if every cell round that
 * corner matches, so it needs the bits of both its edges. On squares that leaves 47 masks:
 *
 *     128  1  16
 *       8  .   2
 *      64  4  32
 */
#include <tilelore/world_outlines.h>

#include "base/defaults.h"
#include "surface/topology.h"
#include "world/objects.h"
#include "world/query.h"
#include "world/value_layers.h"

enum { MOST_MASKED_EDGES = 16 };

/* What cells are compared by. All the arrays are NULL for a layer that the world has not used. */
typedef struct mask_source {
    const tlr_world *world;
    const uint64_t *bits;
    const uint8_t *bytes;
    const int32_t *values;
    uint32_t ground_mask; /* if not 0, `bits` holds objects too, and the ground must be asked */
    bool boundary_matches;
} mask_source;

TLRI_INLINE int32_t masked_value(const mask_source *source, tlr_cell cell) {
    if (source->ground_mask)
        return (int32_t)(tlri_ground_blocks(source->world, cell) & source->ground_mask);
    if (source->bits) return tlri_bit(source->bits, cell);
    if (source->bytes) return source->bytes[cell];
    return source->values ? source->values[cell] : 0;
}

TLRI_INLINE bool cell_matches(const mask_source *source, tlr_cell cell, int32_t value) {
    return cell == TLR_NO_CELL ? source->boundary_matches : masked_value(source, cell) == value;
}

/*
 * Whether the cells round the corner after `slot` match, given that the two beside it do. On the
 * lattice, the walk goes on through the places that lie off the map.
 */
TLRI_INLINE bool flat_corner_matches(const mask_source *source, tlr_coords at, uint32_t slot,
                                     int32_t value) {
    const tlr_surface *surface = source->world->surface;
    const tlri_lattice *lattice = &surface->lattice;
    uint32_t degree = lattice->degree, meeting = degree == 3 ? 6 : degree == 4 ? 4 : 3;
    tlri_place place = {at.x, at.y};
    for (uint32_t met = 1; met + 1 < meeting && meeting > 3; met++) {
        uint32_t back = tlri_kind_at(lattice, place)->back[slot];
        place = tlri_lattice_move(lattice, place, slot);
        slot = back ? back - 1 : degree - 1;
        if (met > 1 && !cell_matches(source, tlri_cell_at(surface, place, at.level), value))
            return false;
    }
    return true;
}

/* Walks round a corner until it is back, or else both ways up to the boundary. */
static bool stored_corner_matches(const mask_source *source, tlr_cell cell, uint32_t slot,
                                  int32_t value) {
    const tlr_surface *surface = source->world->surface;
    tlri_corner_walk starts[2] = {{cell, slot, false},
                                  tlri_other_edge_at_corner(surface, cell, slot, true)};
    for (int way = 0; way < 2; way++) {
        for (tlri_corner_walk walk = starts[way]; tlri_corner_walk_step(surface, &walk);) {
            if (walk.cell == cell && walk.slot == slot && !walk.at_start) return true;
            if (masked_value(source, walk.cell) != value) return false;
        }
    }
    return source->boundary_matches;
}

TLRI_INLINE uint32_t neighbour_mask(const mask_source *source, tlr_cell cell, bool flat) {
    const tlr_surface *surface = source->world->surface;
    uint32_t degree = tlri_degree(surface, cell), edges = 0, corners = 0;
    tlr_coords at = flat ? tlri_coords(surface, cell) : (tlr_coords){0, 0, 0};
    int32_t value = masked_value(source, cell);
    for (uint32_t slot = 0; slot < degree; slot++) {
        tlr_cell next =
            flat
                ? tlri_cell_at(surface,
                               tlri_lattice_move(&surface->lattice, (tlri_place){at.x, at.y}, slot),
                               at.level)
                : tlri_step(surface, cell, slot).cell;
        edges |= (uint32_t)cell_matches(source, next, value) << slot;
    }
    for (uint32_t left = edges & (edges | edges << degree) >> 1; left; left &= left - 1) {
        uint32_t slot = (uint32_t)tlri_lowest_bit(left);
        bool matches = flat ? flat_corner_matches(source, at, slot, value)
                            : stored_corner_matches(source, cell, slot, value);
        corners |= (uint32_t)matches << slot;
    }
    return edges | corners << degree;
}

static tlr_status read_mask_source(tlr_query *query, const tlr_mask_options *given,
                                   mask_source *source) {
    const tlr_world *world = query->world;
    tlr_mask_options options = TLR_MASK_OPTIONS;
    tlr_status status = tlri_read_options(&options, given, &query->error);
    if (status < 0) return status;
    *source = (mask_source){.world = world, .boundary_matches = options.boundary_matches};
    if (options.set) {
        source->bits = options.set->words;
        return tlri_check_cell_set(world, options.set, "the set", &query->error);
    }
    if (options.layer <= TLR_LAYER_BLOCKS_SIGHT) {
        source->bits = world->walls[options.layer].cells;
        if (world->objects.blocked[options.layer]) source->ground_mask = 1U << options.layer;
    } else if (options.layer == TLR_LAYER_TERRAIN) {
        source->bytes = world->terrain;
    } else if (tlri_values_of(world, options.layer)) {
        source->values = tlri_values_of(world, options.layer)->cells;
    } else {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the world has no layer %u",
                         options.layer);
    }
    return TLR_OK;
}

static tlr_status check_masked_cells(tlr_query *query, const tlr_cell *cells, size_t count) {
    const tlr_world *world = query->world;
    if (world->surface->info.max_degree > MOST_MASKED_EDGES) {
        return TLRI_FAIL(&query->error, TLR_ERROR_LIMIT,
                         "a mask holds at most %d edges, and a cell of this surface has %u",
                         MOST_MASKED_EDGES, world->surface->info.max_degree);
    }
    if (!cells && count > world->cell_count) {
        return TLRI_FAIL(&query->error, TLR_ERROR_OFF_MAP,
                         "%lu masks were asked for, and the world has %u cells",
                         (unsigned long)count, world->cell_count);
    }
    tlr_status status = TLR_OK;
    for (size_t i = 0; cells && i < count && status == TLR_OK; i++)
        status = tlri_check_cell(world, cells[i], "a cell to mask", &query->error);
    return status;
}

tlr_status tlr_find_neighbour_masks(tlr_query *query, const tlr_cell *cells, size_t count,
                                    const tlr_mask_options *options, uint32_t *masks) {
    mask_source source;
    tlr_status status = tlri_check_question(query, count ? (void *)masks : query, "the masks");
    if (status >= 0) status = check_masked_cells(query, cells, count);
    if (status >= 0) status = read_mask_source(query, options, &source);
    if (status < 0) return status;
    bool flat = query->world->surface->info.flat;
    for (size_t i = 0; i < count; i++) {
        tlr_cell cell = cells ? cells[i] : (tlr_cell)i;
        masks[i] =
            flat ? neighbour_mask(&source, cell, true) : neighbour_mask(&source, cell, false);
    }
    return TLR_OK;
}

tlr_status tlr_mask_options_init(tlr_mask_options *options, size_t size) {
    static const tlr_mask_options defaults = TLR_MASK_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}
