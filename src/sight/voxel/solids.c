/* Finds the first solid voxel in a column: a wall, a span, a solid feature, the ground or a floor.
 */
#include "sight/voxel/voxel.h"
#include "world/features.h"

/* A search up or down one column. Each hit shortens `left`, the range that remains. */
typedef struct column_search {
    const tlri_line_3d *line;
    tlr_cell column; /* the line's own cell */
    tlr_cell cell;   /* the one whose contents are tested, on some storey */
    int32_t floor;   /* the z of that storey's floor */
    tlri_min_max left;
    bool is_rising, found;
    tlri_voxel_hit *solid;
} column_search;

/*
 * Moves z past the voxels that never block: the eye's or, for the stepped method, all of the
 * party's.
 */
static int32_t skip_own_voxels(const column_search *search, const tlri_eye *eye, int32_t z) {
    if (eye->cell != search->column) return z;
    tlri_min_max own = {eye->z, eye->z};
    if (search->line->method == TLR_3D_STEPPED) {
        own = (tlri_min_max){eye->party->z, eye->party->z + eye->party->height};
    }
    if (z < own.least || z > own.most) return z;
    return search->is_rising ? own.most + 1 : own.least - 1;
}

static void test_solid(column_search *search, tlri_min_max fill, tlr_obstacle obstacle,
                       tlr_span span) {
    tlri_min_max both = {TLRI_MAX(fill.least, search->left.least),
                         TLRI_MIN(fill.most, search->left.most)};
    if (both.least > both.most) return;
    int32_t z = search->is_rising ? both.least : both.most;
    /* If both parties share the cell, either may come first. */
    z = skip_own_voxels(search, &search->line->from, z);
    z = skip_own_voxels(search, &search->line->to, z);
    z = skip_own_voxels(search, &search->line->from, z);
    if (z < both.least || z > both.most) return;

    *search->solid = (tlri_voxel_hit){obstacle, search->cell, TLR_NO_CELL, 0, z, span};
    search->found = true;
    if (search->is_rising) {
        search->left.most = z - 1;
    } else {
        search->left.least = z + 1;
    }
}

static void test_features(column_search *search, int32_t ground) {
    const tlr_world *world = search->line->world;
    for (const tlri_feature_node *node = tlri_first_feature(world, search->cell); node;
         node = tlri_next_feature(world, node)) {
        if (!node->feature.solid) continue;
        tlr_span span = {search->cell, ground, node->feature.height, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
        tlri_min_max fill = {search->floor + ground, search->floor + ground + span.height - 1};
        test_solid(search, fill, TLR_OBSTACLE_FEATURE, span);
    }
}

static void test_spans(column_search *search) {
    const tlri_line_3d *line = search->line;
    const tlri_spans *spans = line->world->spans;
    for (uint32_t node = tlri_first_span(spans, search->cell); node;
         node = tlri_next_span(spans, node)) {
        tlr_span span = tlri_span_of(spans, search->cell, node);
        if (search->floor + span.z > search->left.most + 1) break;
        bool is_own =
            span.item && (span.item == line->from.party->item || span.item == line->to.party->item);
        if (is_own || !(span.flags & TLR_SPAN_OPAQUE)) continue;
        tlri_min_max fill = tlri_span_fill(&span);
        fill.least += search->floor, fill.most += search->floor;
        test_solid(search, fill, TLR_OBSTACLE_SPAN, span);
    }
}

static const tlr_span no_span = {TLR_NO_CELL, 0, 0, 0, TLR_NO_ITEM};

static void test_contents(column_search *search) {
    const tlri_line_3d *line = search->line;
    int32_t ground = tlri_elevation(line->world, search->cell);
    test_spans(search);
    if (!(line->ignore & TLR_IGNORE_FEATURES)) test_features(search, ground);
    if (!(line->ignore & TLR_IGNORE_GROUND) && !tlri_opens_downward(line->world, search->cell))
        test_solid(search, (tlri_min_max){INT32_MIN, search->floor + ground - 1},
                   TLR_OBSTACLE_GROUND, no_span);
}

/* Things rise into a storey through the holes below it, and spans may hang through those above. */
static void test_other_storeys(column_search *search) {
    const tlr_world *world = search->line->world;
    const tlr_cell own = search->cell, of_level = tlri_cells_of_a_level(world);
    const int32_t own_floor = search->floor;
    while (tlri_opens_downward(world, search->cell)) {
        search->cell -= of_level, search->floor -= world->storeys.height;
        test_contents(search);
    }
    search->cell = own, search->floor = own_floor;
    while ((search->cell += of_level) < world->cell_count &&
           tlri_opens_downward(world, search->cell)) {
        search->floor += world->storeys.height;
        test_spans(search);
    }
}

static bool holds_eye(const tlri_line_3d *line, const tlri_eye *eye, tlr_cell column,
                      int32_t storey) {
    return eye->cell == column && tlri_storey_of_voxel(line, eye->z) == storey;
}

/* Searches the part of a passage that lies on one storey. */
TLRI_INLINE bool find_solid_on_storey(const tlri_line_3d *line, tlr_cell column, int32_t storey,
                                      tlr_ray_passage passage, bool is_rising,
                                      tlri_voxel_hit *solid) {
    const tlr_world *world = line->world;
    tlri_min_max all = {TLRI_MIN(passage.enter, passage.leave),
                        TLRI_MAX(passage.enter, passage.leave)};
    column_search search = {line,
                            column,
                            tlri_cell_on_storey(line, column, storey),
                            storey * world->storeys.height,
                            all,
                            is_rising,
                            false,
                            solid};
    if (!(line->ignore & TLR_IGNORE_WALLS) && tlri_blocked(world, TLRI_SIGHT, search.cell) &&
        !holds_eye(line, &line->from, column, storey) &&
        !holds_eye(line, &line->to, column, storey)) {
        test_solid(&search, all, TLR_OBSTACLE_CELL, no_span);
    }
    test_contents(&search);
    if (world->storeys.hole_count) test_other_storeys(&search);
    return search.found;
}

bool tlri_find_floor(const tlri_line_3d *line, tlr_cell cell, tlr_ray_passage step,
                     tlri_voxel_hit *solid) {
    if (!line->world->storeys.height || line->sees_through || (line->ignore & TLR_IGNORE_GROUND))
        return false;
    int32_t from = tlri_storey_of_voxel(line, step.enter),
            to = tlri_storey_of_voxel(line, step.leave);
    tlr_cell upper = tlri_cell_on_storey(line, cell, TLRI_MAX(from, to));
    if (from == to || tlri_lacks_floor(line->world, upper)) return false;
    *solid = (tlri_voxel_hit){TLR_OBSTACLE_FLOOR, upper,  tlri_cell_below(line->world, upper), 0,
                              step.leave,         no_span};
    return true;
}

bool tlri_find_solid(const tlri_line_3d *line, tlr_cell cell, tlr_ray_passage passage,
                     tlri_voxel_hit *solid) {
    if (line->sees_through) return false;
    const bool is_rising = passage.enter <= passage.leave;
    const int32_t way = is_rising ? 1 : -1, last = tlri_storey_of_voxel(line, passage.leave);
    for (int32_t storey = tlri_storey_of_voxel(line, passage.enter);; storey += way) {
        int32_t end = storey == last
                          ? passage.leave
                          : (storey + is_rising) * line->world->storeys.height - is_rising;
        if (find_solid_on_storey(line, cell, storey, (tlr_ray_passage){passage.enter, end},
                                 is_rising, solid))
            return true;
        if (storey == last) return false;
        passage.enter = end + way;
        if (tlri_find_floor(line, cell, (tlr_ray_passage){end, passage.enter}, solid)) return true;
    }
}

bool tlri_find_edge_wall(const tlri_line_3d *line, tlr_cell cell, uint32_t slot, int32_t z,
                         int32_t highest, tlri_voxel_hit *solid) {
    const tlr_world *world = line->world;
    if (line->sees_through || (line->ignore & TLR_IGNORE_WALLS)) return false;
    int32_t storey = tlri_storey_of_voxel(line, z);
    cell = tlri_cell_on_storey(line, cell, storey);
    bool is_full = tlri_edge_blocked(world, TLRI_SIGHT, cell, slot);
    if (!is_full && (!world->low_walls.count || highest - storey * world->storeys.height >=
                                                    tlri_opaque_low_wall_top(world, cell, slot)))
        return false;
    tlr_cell beyond = tlri_step(world->surface, cell, slot).cell;
    *solid =
        (tlri_voxel_hit){TLR_OBSTACLE_EDGE, cell, beyond, slot, is_full ? z : highest, no_span};
    return true;
}

void tlri_trace_3d_clear(tlri_trace_3d *trace) {
    if (!trace) return;
    trace->cells.count = trace->passages.count = trace->extents.count = trace->reached = 0;
}

bool tlri_trace_3d_add(tlri_trace_3d *trace, const tlr_allocator *allocator, tlr_cell cell,
                       tlr_ray_passage passage, tlr_ray_extent extent, bool is_reached) {
    if (!trace) return true;
    trace->reached += is_reached;
    return TLRI_PUSH(allocator, &trace->cells, cell) &&
           TLRI_PUSH(allocator, &trace->passages, passage) &&
           TLRI_PUSH(allocator, &trace->extents, extent);
}
