/* What is solid in a column. */
#include "sight/space/space.h"
#include "world/features.h"

/* A search up or down one column, which each find shortens. */
typedef struct column_search {
    const tlri_gaze *gaze;
    tlr_cell cell;
    tlri_range left;
    bool is_rising, found;
    tlri_solid *solid;
} column_search;

/* An eye's voxel never blocks, nor for `stepped` does any that its party spans. */
static int32_t pass_own_voxels(const column_search *search, const tlri_eye *eye, int32_t z) {
    if (eye->cell != search->cell) return z;
    tlri_range own = {eye->z, eye->z};
    if (search->gaze->method == TLR_3D_STEPPED) {
        own = (tlri_range){eye->party->z, eye->party->z + eye->party->height};
    }
    if (z < own.least || z > own.most) return z;
    return search->is_rising ? own.most + 1 : own.least - 1;
}

static void meet_solid(column_search *search, tlri_range fill, tlr_obstacle obstacle,
                       tlr_span span) {
    tlri_range both = {TLRI_MAX(fill.least, search->left.least),
                       TLRI_MIN(fill.most, search->left.most)};
    if (both.least > both.most) return;
    int32_t z = search->is_rising ? both.least : both.most;
    /* In one cell either party may come first. */
    z = pass_own_voxels(search, &search->gaze->from, z);
    z = pass_own_voxels(search, &search->gaze->to, z);
    z = pass_own_voxels(search, &search->gaze->from, z);
    if (z < both.least || z > both.most) return;

    *search->solid = (tlri_solid){obstacle, search->cell, TLR_NO_CELL, 0, z, span};
    search->found = true;
    if (search->is_rising) {
        search->left.most = z - 1;
    } else {
        search->left.least = z + 1;
    }
}

static void meet_features(column_search *search, int32_t ground) {
    const tlr_world *world = search->gaze->world;
    for (const tlri_feature_node *node = tlri_first_feature(world, search->cell); node;
         node = tlri_next_feature(world, node)) {
        if (!node->feature.solid) continue;
        tlr_span span = {search->cell, ground, node->feature.height, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
        tlri_range fill = {ground, ground + span.height - 1};
        meet_solid(search, fill, TLR_OBSTACLE_FEATURE, span);
    }
}

static void meet_spans(column_search *search) {
    const tlri_gaze *gaze = search->gaze;
    const tlri_spans *spans = gaze->world->spans;
    for (uint32_t node = tlri_first_span(spans, search->cell); node;
         node = tlri_next_span(spans, node)) {
        tlr_span span = tlri_span_of(spans, search->cell, node);
        if (span.z > search->left.most + 1) break;
        bool is_own =
            span.item && (span.item == gaze->from.party->item || span.item == gaze->to.party->item);
        if (is_own || !(span.flags & TLR_SPAN_OPAQUE)) continue;
        meet_solid(search, tlri_span_fill(&span), TLR_OBSTACLE_SPAN, span);
    }
}

bool tlri_find_solid(const tlri_gaze *gaze, tlr_cell cell, tlr_ray_passage passage,
                     tlri_solid *solid) {
    if (gaze->sees_through) return false;
    tlri_range all = {TLRI_MIN(passage.enter, passage.leave),
                      TLRI_MAX(passage.enter, passage.leave)};
    column_search search = {gaze, cell, all, passage.enter <= passage.leave, false, solid};
    const tlr_span none = {TLR_NO_CELL, 0, 0, 0, TLR_NO_ITEM};
    int32_t ground = tlri_elevation(gaze->world, cell);

    bool is_end = cell == gaze->from.cell || cell == gaze->to.cell;
    if (!(gaze->ignore & TLR_IGNORE_WALLS) && !is_end &&
        tlri_blocked(gaze->world, TLRI_SIGHT, cell)) {
        meet_solid(&search, all, TLR_OBSTACLE_CELL, none);
    }
    meet_spans(&search);
    if (!(gaze->ignore & TLR_IGNORE_FEATURES)) meet_features(&search, ground);
    if (!(gaze->ignore & TLR_IGNORE_GROUND)) {
        meet_solid(&search, (tlri_range){INT32_MIN, ground - 1}, TLR_OBSTACLE_GROUND, none);
    }
    return search.found;
}

bool tlri_find_edge_wall(const tlri_gaze *gaze, tlr_cell cell, uint32_t slot, int32_t z,
                         tlri_solid *solid) {
    if (gaze->sees_through || (gaze->ignore & TLR_IGNORE_WALLS) ||
        !tlri_edge_blocked(gaze->world, TLRI_SIGHT, cell, slot)) {
        return false;
    }
    tlr_cell beyond = tlri_step(gaze->world->surface, cell, slot).cell;
    *solid = (tlri_solid){TLR_OBSTACLE_EDGE, cell, beyond, slot, z, {.cell = TLR_NO_CELL}};
    return true;
}

void tlri_course_clear(tlri_course *course) {
    if (!course) return;
    course->cells.count = course->passages.count = course->extents.count = course->reached = 0;
}

bool tlri_course_add(tlri_course *course, const tlr_allocator *allocator, tlr_cell cell,
                     tlr_ray_passage passage, tlr_ray_extent extent, bool is_reached) {
    if (!course) return true;
    course->reached += is_reached;
    return TLRI_PUSH(allocator, &course->cells, cell) &&
           TLRI_PUSH(allocator, &course->passages, passage) &&
           TLRI_PUSH(allocator, &course->extents, extent);
}
