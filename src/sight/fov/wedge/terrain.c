/* Gathers the ground and all that stands on it into lanes, as a solid top and one that obscures. */
#include "sight/fov/wedge/terrain.h"

#include "world/buildings.h"
#include "world/columns.h"

#if TLRI_HAS_VECTORS

/* A place is a cell's number times TLRI_LANES, plus a lane. */
TLRI_INLINE int32_t *lane_at(tlri_lanes32 *cells, uint32_t place) {
    return (int32_t *)cells + place;
}

/* Lowers a target to the bed. A line through water is left to a line of sight. */
TLRI_INLINE void add_water(const tlri_wedge_view *view, tlri_wedge_terrain *terrain, uint32_t at,
                           int32_t depth) {
    *lane_at(terrain->heads, at) -= depth;
    terrain->deepest_water = TLRI_MAX(terrain->deepest_water, depth);
    tlri_medium medium =
        tlri_medium_between(terrain->viewer, tlri_immersion_of(depth, view->rule.heights.target));
    if (medium == TLRI_THROUGH_AIR) return;
    *lane_at(view->rays, at) |=
        medium == TLRI_THROUGH_WATER ? 1 << TLRI_RAYS_UNDECIDED : TLRI_ALL_LOW;
}

TLRI_INLINE void add_features(const tlri_wedge_view *view, const tlri_feature_node *nodes,
                              tlri_wedge_terrain *terrain, uint32_t at, uint32_t first) {
    int32_t *top = lane_at(terrain->tops, at), ground = *top, flags = 0;
    int32_t soft_top = 0, points = 0;
    bool is_wet = false;
    for (uint32_t number = first; number; number = nodes[number].next) {
        const tlr_feature *feature = &nodes[number].feature;
        int32_t height = ground + feature->height;
        if (feature->solid) {
            *top = TLRI_MAX(*top, height);
        } else if (feature->obscurance) {
            if (feature->threshold || (points && height != soft_top)) flags |= TLRI_CELL_IRREGULAR;
            if (feature->kind == TLR_FEATURE_GEYSER) flags |= TLRI_CELL_AFFECTS_ENDS;
            soft_top = points ? TLRI_MAX(soft_top, height) : height;
            points += (int32_t)feature->obscurance;
        } else if (feature->kind == TLR_FEATURE_WATER && !is_wet) {
            is_wet = true;
            add_water(view, terrain, at, feature->height);
        }
    }
    *lane_at(terrain->soft_tops, at) = soft_top;
    *lane_at(terrain->points, at) = points;
    if (flags) *lane_at(view->flags, at) |= flags, terrain->has_irregular = true;
    terrain->has_obscurance |= points != 0;
}

static void add_irregular(const tlri_wedge_view *view, tlri_wedge_terrain *terrain, uint32_t at,
                          int32_t top) {
    int32_t *soft_top = lane_at(terrain->soft_tops, at);
    *soft_top = TLRI_MAX(*soft_top, top);
    *lane_at(view->flags, at) |= TLRI_CELL_IRREGULAR;
    terrain->has_obscurance = terrain->has_irregular = true;
}

/* Spans that stand on the ground or on each other raise the top. One that floats is irregular. */
static void add_spans(const tlri_wedge_view *view, tlri_wedge_terrain *terrain, uint32_t at,
                      int32_t eye) {
    const tlr_world *world = view->rule.world;
    tlri_place place =
        tlri_window_place(view, view->images->offsets[at / TLRI_LANES].lane[at % TLRI_LANES]);
    tlr_cell cell = tlri_cell_at(world->surface, place, view->request->at.level);
    int32_t *top = lane_at(terrain->tops, at);
    for (uint32_t node = tlri_first_span(world->spans, cell); node;
         node = tlri_next_span(world->spans, node)) {
        tlr_span span = tlri_span_of(world->spans, cell, node);
        int32_t height = span.z + span.height - eye;
        if (!(span.flags & TLR_SPAN_OPAQUE)) continue;
        if (tlri_span_fill(&span).least - eye <= *top) {
            *top = TLRI_MAX(*top, height);
        } else {
            add_irregular(view, terrain, at, height);
        }
    }
}

/*
 * Adds what stands in a cell that lies `drop` below the floor of the view's storey. `floor` is that
 * floor's height from the eye. Solid things raise the top, and the others are irregular.
 */
static void add_rising_things(const tlri_wedge_view *view, tlri_wedge_terrain *terrain, uint32_t at,
                              tlr_cell cell, int32_t drop, int32_t floor) {
    const tlr_world *world = view->rule.world;
    int32_t ground = tlri_elevation(world, cell) - drop;
    int32_t solid = tlri_lacks_floor(world, cell) ? 0 : ground, other = 0;
    for (const tlri_feature_node *node = tlri_first_feature(world, cell); node;
         node = tlri_next_feature(world, node)) {
        int32_t *top = node->feature.solid ? &solid : &other;
        if (node->feature.solid || node->feature.obscurance)
            *top = TLRI_MAX(*top, ground + node->feature.height);
    }
    for (uint32_t node = tlri_first_span(world->spans, cell); node;
         node = tlri_next_span(world->spans, node)) {
        tlr_span span = tlri_span_of(world->spans, cell, node);
        if (span.flags & TLR_SPAN_OPAQUE) other = TLRI_MAX(other, span.z + span.height - drop);
    }
    if (solid > 0)
        *lane_at(terrain->tops, at) = TLRI_MAX(*lane_at(terrain->tops, at), floor + solid);
    if (other > 0) add_irregular(view, terrain, at, floor + other);
}

/* A bit for each place of 8 cells that is on the map, and at which a gathered layer is not 0. */
TLRI_VECTOR_CODE TLRI_INLINE uint64_t places_in_use(const tlri_wedge_view *view,
                                                    const tlri_lanes32 *layer, uint32_t first) {
    uint64_t places = 0;
    for (uint32_t cell = first; cell < TLRI_MIN(first + 8, view->count); cell++) {
        tlri_vec on_map = tlri_lanes_without(tlri_vec_load(view->flags + cell),
                                             tlri_vec_broadcast32(TLRI_CELL_OFF_MAP));
        tlri_vec is_empty = tlri_vec_equal32(tlri_vec_load(layer + cell), tlri_vec_zero());
        places |= (uint64_t)tlri_vec_mask32(tlri_vec_and_not(on_map, is_empty))
                  << (cell - first) * TLRI_LANES;
    }
    return places;
}

TLRI_VECTOR_CODE static void add_objects(const tlri_wedge_view *view, tlri_wedge_terrain *terrain,
                                         int32_t eye) {
    const tlr_world *world = view->rule.world;
    tlri_lanes32 *layer = terrain->spare;
    memset(terrain->soft_tops, 0, view->count * sizeof(tlri_lanes32));
    memset(terrain->points, 0, view->count * sizeof(tlri_lanes32));
    if (tlri_feature_count(world)) {
        tlri_gather_layer(view, world->features->first, sizeof(uint32_t), layer);
        const tlri_feature_node *nodes = world->features->nodes.records;
        tlri_wedge_terrain copy = *terrain; /* which stays in registers */
        for (uint32_t first = 0; first < view->count; first += 8) {
            for (uint64_t left = places_in_use(view, layer, first); left; left &= left - 1) {
                uint32_t at = first * TLRI_LANES + (uint32_t)tlri_lowest_bit(left);
                add_features(view, nodes, &copy, at, (uint32_t)*lane_at(layer, at));
            }
        }
        *terrain = copy;
    }
    if (!tlri_span_count(world)) return;
    tlri_gather_layer(view, world->spans->column_of, sizeof(uint16_t), layer);
    for (uint32_t first = 0; first < view->count; first += 8) {
        for (uint64_t left = places_in_use(view, layer, first); left; left &= left - 1)
            add_spans(view, terrain, first * TLRI_LANES + (uint32_t)tlri_lowest_bit(left), eye);
    }
}

/* `holes` is the layer that tlri_gather_holes() has filled. */
TLRI_VECTOR_CODE static void add_storeys_below(const tlri_wedge_view *view,
                                               tlri_wedge_terrain *terrain, tlri_lanes32 *holes,
                                               int32_t eye) {
    const tlr_world *world = view->rule.world;
    for (uint32_t first = 0; first < view->count; first += 8) {
        for (uint64_t left = places_in_use(view, holes, first); left; left &= left - 1) {
            uint32_t at = first * TLRI_LANES + (uint32_t)tlri_lowest_bit(left);
            tlr_cell cell = (tlr_cell)*lane_at(holes, at) - 1;
            for (int32_t drop = 0; tlri_lacks_floor(world, cell);) {
                cell = tlri_cell_below(world, cell), drop += world->storeys.height;
                add_rising_things(view, terrain, at, cell, drop, -eye);
            }
        }
    }
}

TLRI_VECTOR_CODE TLRI_INLINE int32_t greatest_lane(tlri_vec values) {
    values = tlri_vec_max32(values, tlri_vec_high_halves(values, values));
    values = tlri_vec_max32(values, tlri_vec_zip_high64(values, values));
    tlri_lanes32 stored;
    tlri_vec_store(&stored, tlri_vec_max32(values, tlri_vec_shift_right64(values, 32)));
    return stored.lane[0];
}

/* Turns the gathered elevations into heights from the eye, and returns their range. */
TLRI_VECTOR_CODE static tlri_min_max
measure_ground(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain, int32_t eye_height) {
    static const int32_t unused[TLRI_LANES + 2] = {[TLRI_LANES] = TLRI_CELL_OFF_MAP,
                                                   TLRI_CELL_OFF_MAP};
    const tlri_vec no_lane =
        tlri_vec_load(unused + TLRI_LANES - tlri_lane_count(view->wedge->lattice->degree));
    tlri_lanes32 *tops = terrain->tops, *heads = terrain->heads;
    const tlri_lanes32 *flags = view->flags;
    const tlri_vec target = tlri_vec_broadcast32(view->rule.heights.target);
    const tlri_vec feet = tlri_vec_broadcast32(tops->lane[0]);
    const tlri_vec eye = tlri_vec_broadcast32(eye_height);
    tlri_vec deepest = tlri_vec_zero(), highest = tlri_vec_broadcast32(INT32_MIN);
    for (uint32_t i = 0, count = view->count; i < count; i++) {
        /* Lanes with no cell get the viewer's own ground, which keeps the range. */
        tlri_vec on_map = tlri_lanes_without(tlri_vec_or(tlri_vec_load(flags + i), no_lane),
                                             tlri_vec_broadcast32(TLRI_CELL_OFF_MAP));
        tlri_vec ground =
            tlri_vec_sub32(tlri_vec_select(on_map, tlri_vec_load(tops + i), feet), eye);
        tlri_vec_store(tops + i, ground);
        tlri_vec_store(heads + i, tlri_vec_add32(ground, target));
        deepest = tlri_vec_max32(deepest, tlri_vec_sub32(tlri_vec_zero(), ground));
        highest = tlri_vec_max32(highest, ground);
    }
    return (tlri_min_max){-greatest_lane(deepest), greatest_lane(highest)};
}

TLRI_VECTOR_CODE static int32_t highest_top(const tlri_lanes32 *tops, uint32_t count) {
    tlri_vec highest = tlri_vec_load(tops);
    for (uint32_t i = 1; i < count; i++) highest = tlri_vec_max32(highest, tlri_vec_load(tops + i));
    return greatest_lane(highest);
}

void tlri_gather_terrain(const tlri_wedge_view *view, tlri_lanes32 *room,
                         tlri_wedge_terrain *terrain) {
    const tlri_flat_rule *rule = &view->rule;
    size_t size = view->wedge->count + 1;
    *terrain = (tlri_wedge_terrain){.heads = room,
                                    .tops = room + size,
                                    .soft_tops = room + 2 * size,
                                    .points = room + 3 * size,
                                    .spare = room + 4 * size};
    if (rule->elevation) {
        tlri_gather_layer(view, rule->elevation, sizeof(int32_t), terrain->tops);
    } else {
        memset(terrain->tops, 0, view->count * sizeof *terrain->tops);
    }
    int32_t depth = tlri_water_depth(rule->world, view->request->viewer);
    int32_t eye = terrain->tops->lane[0] - depth + rule->heights.eye;
    terrain->eye = eye;
    terrain->viewer = tlri_immersion_of(depth, rule->heights.eye);
    tlri_min_max range = measure_ground(view, terrain, eye);
    tlri_lanes32 *holes = terrain->spare + size;
    bool has_holes = tlri_gather_holes(view, holes);
    if (tlri_feature_count(rule->world) || tlri_span_count(rule->world) || has_holes) {
        add_objects(view, terrain, eye);
        if (has_holes) add_storeys_below(view, terrain, holes, eye);
        range.least -= terrain->deepest_water;
        int32_t soft_top =
            terrain->has_obscurance ? highest_top(terrain->soft_tops, view->count) : INT32_MIN;
        range.most = highest_top(terrain->tops, view->count);
        range.most = TLRI_MAX(range.most, soft_top);
    }
    terrain->greatest = TLRI_MAX(-range.least, range.most + rule->heights.target);
    terrain->is_level =
        !terrain->has_obscurance && range.most <= TLRI_MIN(range.least + rule->heights.target, 0);
}

/* Sets the tops of the edges of one place, whose cell of the map is `cell`. Returns the highest. */
static int32_t add_edge_tops(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain,
                             uint32_t at, tlr_cell cell) {
    const tlr_world *world = view->rule.world;
    const tlri_lattice *lattice = view->wedge->lattice;
    const uint32_t number = at / TLRI_LANES, lane = at % TLRI_LANES;
    const int kind = tlri_kind_at(lattice, tlri_wedge_place(view->wedge, number)) != lattice->kinds;
    const int shift = view->rule.heights.rule == TLR_HEIGHTS_TABLETOP ? 0 : TLRI_FRACTION_BITS;
    const bool has_storeys_below = view->rule.holes && view->request->at.level;
    int32_t highest = INT32_MIN;
    for (uint32_t side = 0; side < lattice->degree; side++) {
        uint32_t slot =
            (uint32_t)tlri_lowest_bit((uint32_t)view->images->edge_bits[kind][side].lane[lane]);
        if (!has_storeys_below && !tlri_stored_low_wall(world, cell, slot)) continue;
        int32_t top = tlri_opaque_low_wall_top(world, cell, slot);
        if (top == INT32_MIN) continue;
        top -= terrain->eye;
        highest = TLRI_MAX(highest, top);
        terrain->spare[number * lattice->degree + side].lane[lane] =
            (int32_t)((uint32_t)top << shift);
    }
    return highest;
}

TLRI_VECTOR_CODE bool tlri_gather_edge_tops(const tlri_wedge_view *view,
                                            tlri_wedge_terrain *terrain) {
    const uint32_t degree = view->wedge->lattice->degree;
    tlri_lanes32 *cells = terrain->points;
    if (!tlri_gather_low_walls(view, cells)) return false;
    if (view->wedge->reach > TLRI_CROSSING_REACH) return true;
    /* The viewer's own cell is never entered, and pads the table with a top that stops nothing. */
    for (uint32_t i = 0; i < view->count * degree; i++)
        tlri_vec_store(terrain->spare + i, tlri_vec_broadcast32(-(1 << 30)));
    cells[0] = (tlri_lanes32){{0}};
    for (uint32_t first = 0; first < view->count; first += 8) {
        for (uint64_t left = places_in_use(view, cells, first); left; left &= left - 1) {
            uint32_t at = first * TLRI_LANES + (uint32_t)tlri_lowest_bit(left);
            int32_t top = add_edge_tops(view, terrain, at, (tlr_cell)*lane_at(cells, at) - 1);
            terrain->greatest = TLRI_MAX(terrain->greatest, top);
        }
    }
    return true;
}

#else
typedef int tlri_no_wedge_terrain; /* C allows no empty file */
#endif
