/* Measures the bearings of a view on a sphere, and its occluders' intervals. See globe_view.c. */
#include "base/simd/simd.h"
#include "sight/curved/globe/globe.h"

#if TLRI_HAS_VECTORS

static void globe_set_axes(tlri_globe_view *view) {
    const tlr_surface *surface = view->surface;
    tlri_position corner = surface->geometry.corners[surface->first_edge[view->request->viewer]];
    tlri_vector right = tlri_ray_normal(&view->chart, tlri_widen(corner));
    tlri_vector ahead = tlri_cross(right, view->chart.axis);
    const int64_t parts[2][3] = {{ahead.x, ahead.y, ahead.z}, {right.x, right.y, right.z}};
    for (int i = 0; i < 3; i++) {
        view->ahead[i] = (float)parts[0][i] / TLRI_SPHERE_SCALE;
        view->right[i] = (float)parts[1][i];
    }
}

/* Sets eight points from `first` on, by transposing their positions. */
TLRI_VECTOR_CODE TLRI_INLINE void globe_set_points(tlri_globe_points points, size_t first,
                                                   const tlri_position *const at[TLRI_GLOBE_LANES],
                                                   tlri_position eye) {
    tlri_vec rows[4];
    for (int i = 0; i < 4; i++) rows[i] = tlri_vec_load_halves(at[i], at[i + 4]);
    tlri_vec low[2] = {tlri_vec_zip_low32(rows[0], rows[1]), tlri_vec_zip_low32(rows[2], rows[3])};
    tlri_vec z = tlri_vec_zip_low64(tlri_vec_zip_high32(rows[0], rows[1]),
                                    tlri_vec_zip_high32(rows[2], rows[3]));
    tlri_vec_store(points.x + first,
                   tlri_vec_sub32(tlri_vec_zip_low64(low[0], low[1]), tlri_vec_broadcast32(eye.x)));
    tlri_vec_store(points.y + first, tlri_vec_sub32(tlri_vec_zip_high64(low[0], low[1]),
                                                    tlri_vec_broadcast32(eye.y)));
    tlri_vec_store(points.z + first, tlri_vec_sub32(z, tlri_vec_broadcast32(eye.z)));
}

/* A bearing is a pseudo-angle: it rises clockwise, but not evenly. Compilers vectorize the loop. */
TLRI_VECTOR_CODE static void globe_measure(const tlri_globe_view *view, size_t count) {
    tlri_globe_points points = view->points;
    const float ax = view->ahead[0], ay = view->ahead[1], az = view->ahead[2];
    const float rx = view->right[0], ry = view->right[1], rz = view->right[2];
    for (size_t i = 0; i < count; i++) {
        float x = (float)points.x[i], y = (float)points.y[i], z = (float)points.z[i];
        int32_t ahead = tlri_globe_bits_of(ax * x + ay * y + az * z);
        float right = rx * x + ry * y + rz * z;
        float sum = tlri_globe_float_of(ahead & INT32_MAX) +
                    tlri_globe_float_of(tlri_globe_bits_of(right) & INT32_MAX);
        uint32_t bearing = (uint32_t)(int32_t)(right / (sum + 1) * 0x1p30F);
        points.bearings[i] = ahead < 0 ? TLRI_HALF_TURN - bearing : bearing;
        points.depths[i] = tlri_globe_bits_of(x * x + y * y + z * z);
    }
}

static bool globe_add_edge_walls(const tlri_globe_view *view, tlr_cell cell) {
    uint32_t edge = view->surface->first_edge[cell], sides = tlri_degree(view->surface, cell);
    for (uint32_t slot = 0; slot < sides; slot++) {
        if (!tlri_bit(view->rule.world->edges[TLRI_SIGHT].bits, edge + slot)) continue;
        if (tlri_globe_turn(view, edge + slot, edge + (slot + 1) % sides) <= 0) continue;
        tlri_globe_occluder wall = {
            .top = INT32_MAX, .highest = INT32_MAX, .cell = cell, .slot = slot};
        if (!TLRI_PUSH(&view->query->allocator, &view->scratch->occluders, wall)) return false;
    }
    return true;
}

/* Fills `heads`, and returns the lowest head in range. */
TLRI_VECTOR_CODE static int32_t globe_find_heads(const tlri_globe_view *view) {
    const tlri_globe_cell *cells = view->scratch->cells.items;
    const int32_t *elevation = view->rule.elevation, target = view->rule.heights.target;
    int32_t *heads = view->scratch->heads.items, lowest = view->head;
    const size_t count = view->scratch->cells.count + TLRI_GLOBE_BATCH;
    for (size_t i = 0; i < count; i++)
        heads[i] = target + (elevation ? elevation[cells[i].cell] : 0);
    for (size_t i = 1; i < view->in_range; i++) lowest = TLRI_MIN(lowest, heads[i]);
    return lowest;
}

/* Fills `found`, and returns its length. The layers that are NULL are constants in some calls. */
TLRI_INLINE size_t globe_list_occluding(const tlri_globe_view *view, const uint64_t *walls,
                                        const int32_t *heads, int32_t clear_head,
                                        const tlr_world *with_objects) {
    const tlri_globe_cell *cells = view->scratch->cells.items;
    uint32_t *list = view->scratch->found.items;
    size_t found = 0;
    for (size_t i = 1, count = view->scratch->cells.count; i < count; i++) {
        tlr_cell cell = cells[i].cell;
        list[found] = (uint32_t)i;
        size_t occludes = walls ? tlri_bit(walls, cell) : 0;
        if (heads) occludes |= heads[i] > clear_head;
        if (with_objects) occludes |= tlri_has_cover(with_objects, cell);
        found += occludes;
    }
    return found;
}

/* Lists the occluders, without their intervals. */
TLRI_VECTOR_CODE static bool globe_find_occluders(const tlri_globe_view *view) {
    const tlr_allocator *allocator = &view->query->allocator;
    tlri_globe_scratch *scratch = view->scratch;
    const tlri_flat_rule rule = view->rule;
    const size_t count = scratch->cells.count, padded = count + TLRI_GLOBE_BATCH;
    if (!TLRI_RESERVE(allocator, &scratch->cells, padded) ||
        !TLRI_RESERVE(allocator, &scratch->heads, padded) ||
        !TLRI_RESERVE(allocator, &scratch->found, count) ||
        !TLRI_RESERVE(allocator, &scratch->occluders, count)) {
        return false;
    }
    tlri_globe_cell *cells = scratch->cells.items;
    for (size_t i = count; i < padded; i++) cells[i] = cells[count - 1];
    const int32_t *heads = scratch->heads.items;
    size_t found = 0;
    if (rule.elevation || rule.has_objects) {
        int32_t clear_head = globe_find_heads(view) + rule.heights.target;
        found = rule.has_objects || !rule.walls
                    ? globe_list_occluding(view, rule.walls, heads, clear_head,
                                           rule.has_objects ? rule.world : NULL)
                    : globe_list_occluding(view, rule.walls, heads, clear_head, NULL);
    } else if (rule.walls) {
        found = globe_list_occluding(view, rule.walls, NULL, 0, NULL);
    }
    const uint32_t *list = scratch->found.items;
    for (size_t i = 0; i < found; i++) {
        tlr_cell cell = cells[list[i]].cell;
        int32_t top = rule.elevation ? rule.elevation[cell] : 0;
        int32_t wall = rule.walls ? -(int32_t)tlri_bit(rule.walls, cell) : 0;
        top = (top & ~wall) | (INT32_MAX & wall);
        int32_t highest = rule.has_objects && tlri_has_cover(rule.world, cell) ? INT32_MAX : top;
        scratch->occluders.items[i] = (tlri_globe_occluder){
            .top = top, .highest = highest, .cell = cell, .slot = TLRI_GLOBE_WHOLE_CELL};
    }
    scratch->occluders.count = scratch->found.count = found;
    for (size_t i = 0; rule.edges && i < count; i++) {
        if (!globe_add_edge_walls(view, cells[i].cell)) return false;
    }
    return true;
}

/*
 * Eight occluders have a block of points: their centres, and then eight lanes for each of
 * `corners`. Some corners come twice, and so does the last occluder if there are fewer than eight.
 */
TLRI_VECTOR_CODE TLRI_INLINE void globe_place_occluders(const tlri_globe_view *view,
                                                        const tlri_globe_occluder *occluders,
                                                        size_t count, size_t first,
                                                        uint32_t corners) {
    const tlr_surface *surface = view->surface;
    const tlri_position *at[1 + TLRI_MOST_SIDES][TLRI_GLOBE_LANES];
    for (size_t lane = 0; lane < TLRI_GLOBE_LANES; lane++) {
        const tlri_globe_occluder *occluder = &occluders[TLRI_MIN(lane, count - 1)];
        uint32_t edge = surface->first_edge[occluder->cell];
        uint32_t sides = surface->first_edge[occluder->cell + 1] - edge;
        const tlri_position *own = surface->geometry.corners + edge;
        at[0][lane] = surface->geometry.centres + occluder->cell;
        for (uint32_t i = 0; i < corners; i++)
            at[1 + i][lane] = own + (i + 1 < corners ? i : sides - 1);
        if (occluder->slot == TLRI_GLOBE_WHOLE_CELL) continue;
        for (uint32_t i = 0; i < corners; i++)
            at[1 + i][lane] = own + (occluder->slot + i % 2) % sides;
    }
    const tlri_globe_points points = view->points;
    for (size_t i = 0; i <= corners; i++)
        globe_set_points(points, first + i * TLRI_GLOBE_LANES, at[i], view->eye);
}

TLRI_INLINE tlri_globe_interval globe_interval(uint32_t left, uint32_t width) {
    return (tlri_globe_interval){(int32_t)(left ^ TLRI_HALF_TURN),
                                 (int32_t)(width ^ TLRI_HALF_TURN)};
}

/* Reads such a block once it has been measured. */
TLRI_VECTOR_CODE TLRI_INLINE void globe_set_intervals(const tlri_globe_points *points,
                                                      tlri_globe_occluder *occluders, size_t count,
                                                      size_t first, uint32_t corners) {
    const uint32_t *bearings = points->bearings + first + TLRI_GLOBE_LANES;
    tlri_vec start = tlri_vec_load(bearings), least = tlri_vec_zero(), most = least;
    for (size_t i = 1; i < corners; i++) {
        tlri_vec turn = tlri_vec_sub32(tlri_vec_load(bearings + i * TLRI_GLOBE_LANES), start);
        least = tlri_vec_min32(least, turn), most = tlri_vec_max32(most, turn);
    }
    uint32_t lefts[TLRI_GLOBE_LANES], widths[TLRI_GLOBE_LANES];
    tlri_vec_store(lefts, tlri_vec_add32(start, least));
    tlri_vec_store(widths, tlri_vec_sub32(most, least));
    const uint32_t both_sides = 2 * TLRI_GLOBE_TOLERANCE;
    for (size_t i = 0; i < count; i++) {
        uint32_t left = occluders[i].left = lefts[i], width = occluders[i].width = widths[i];
        occluders[i].outer = globe_interval(left - TLRI_GLOBE_TOLERANCE, width + both_sides);
        occluders[i].inner =
            globe_interval(left + TLRI_GLOBE_TOLERANCE, TLRI_MAX(width, both_sides) - both_sides);
        occluders[i].depth = points->depths[first + i];
    }
}

/* Flips each occluder's bit where its sectors start and end, and then sums the flips. */
TLRI_VECTOR_CODE static void globe_fill_sectors(tlri_globe_sectors *sectors,
                                                const tlri_globe_occluder *occluders,
                                                size_t count) {
    uint64_t bits = 0;
    *sectors = (tlri_globe_sectors){0};
    for (size_t i = 0; i < count; i++) {
        uint32_t left = occluders[i].left - TLRI_GLOBE_TOLERANCE;
        uint32_t right = left + occluders[i].width + 2 * TLRI_GLOBE_TOLERANCE;
        sectors->occluders[left >> TLRI_GLOBE_SECTOR_SHIFT] ^= UINT64_C(1) << i;
        sectors->occluders[(right >> TLRI_GLOBE_SECTOR_SHIFT) + 1] ^= UINT64_C(1) << i;
        bits |= (uint64_t)(right < left) << i;
        sectors->walls |= (uint64_t)(occluders[i].top == INT32_MAX) << i;
    }
    for (size_t i = 0; i < TLRI_GLOBE_SECTORS; i++)
        sectors->occluders[i] = bits ^= sectors->occluders[i];
}

/* Measures the cells in range, and the occluders, which have up to so many corners. */
TLRI_VECTOR_CODE TLRI_INLINE bool globe_measure_points(tlri_globe_view *view, uint32_t corners) {
    enum { LANES = TLRI_GLOBE_LANES, BATCH = TLRI_GLOBE_BATCH };
    tlri_globe_scratch *scratch = view->scratch;
    const size_t count = scratch->occluders.count,
                 first = (view->in_range + BATCH - 1) / BATCH * BATCH;
    const size_t total = first + (count + LANES - 1) / LANES * LANES * (1 + corners);
    if (!TLRI_RESERVE(&view->query->allocator, &scratch->columns, 5 * total + TLRI_CACHE_LINE))
        return false;
    int32_t *column = tlri_align_to_cache_line(scratch->columns.items);
    const tlri_globe_points points = {column, column + total, column + 2 * total,
                                      (uint32_t *)column + 3 * total, column + 4 * total};
    const tlri_position *centres = view->surface->geometry.centres, eye = view->eye;
    const tlri_globe_cell *cells = scratch->cells.items;
    tlri_globe_occluder *occluders = scratch->occluders.items;
    view->points = points;
    for (size_t i = 0; i < first; i += LANES) {
        const tlri_position *at[LANES];
        TLRI_UNROLL(8)
        for (size_t lane = 0; lane < LANES; lane++) at[lane] = centres + cells[i + lane].cell;
        globe_set_points(points, i, at, eye);
    }
    for (size_t i = 0; i < count; i += LANES)
        globe_place_occluders(view, occluders + i, count - i, first + i * (1 + corners), corners);
    globe_measure(view, total);
    for (size_t i = 0; i < count; i += LANES) {
        globe_set_intervals(&points, occluders + i, TLRI_MIN(count - i, LANES),
                            first + i * (1 + corners), corners);
    }
    return true;
}

/* Measures all points, and sorts the occluders into sectors. */
TLRI_VECTOR_CODE static bool globe_measure_all(tlri_globe_view *view) {
    tlri_globe_scratch *scratch = view->scratch;
    size_t count = scratch->occluders.count;
    if (!TLRI_RESERVE(&view->query->allocator, &scratch->sectors, tlri_words_for(count)) ||
        !TLRI_RESERVE(&view->query->allocator, &scratch->hidden, tlri_words_for(view->in_range)) ||
        !(view->surface->info.pattern == TLR_HEX ? globe_measure_points(view, 6)
                                                 : globe_measure_points(view, 3))) {
        return false;
    }
    tlri_globe_occluder *occluders = scratch->occluders.items;
    scratch->sectors.count = (count + 63) / 64;
    for (size_t i = 0; i < count; i += 64)
        globe_fill_sectors(&scratch->sectors.items[i / 64], occluders + i, TLRI_MIN(count - i, 64));
    for (int32_t least = INT32_MAX; count--;)
        occluders[count].least_depth = least = TLRI_MIN(least, occluders[count].depth);
    return true;
}

bool tlri_globe_find_intervals(tlri_globe_view *view) {
    globe_set_axes(view);
    return globe_find_occluders(view) && globe_measure_all(view);
}

#endif
