/* Builds the table of crossings.c by following both nudges of each ray of a wedge. */
#include "sight/fov/wedge/crossing_table.h"

/* A ray crosses fewer than 1.5 cells for each unit of its length, and a few more at its ends. */
enum { MOST_CROSSINGS = 3 * TLRI_CROSSING_REACH / 2 + 4 };

typedef struct crossing_list {
    tlri_ray_crossing items[MOST_CROSSINGS];
    size_t count;
} crossing_list;

typedef struct crossing_builder {
    const tlri_wedge *wedge;
    const tlr_sight_options *options;
    tlri_crossing_table *table;
    tlri_lattice_ray ray;
    tlri_place target;
    bool lists_edges;
} crossing_builder;

TLRI_INLINE int32_t leaving_fraction(crossing_builder *self, tlri_ray_step step, uint32_t degree) {
    tlri_fraction exact = tlri_ray_fraction(&self->ray, step, true, degree);
    TLRI_ASSERT(exact.under <= tlri_greatest_under(self->wedge, self->wedge->reach));
    return (int32_t)(((uint32_t)exact.over << TLRI_FRACTION_BITS) / (uint32_t)exact.under);
}

/* Lists the cells that count for one nudge, and returns whether the other nudge may differ. */
TLRI_INLINE bool list_crossings(crossing_builder *self, int64_t nudge, crossing_list *list,
                                uint32_t degree) {
    const tlri_lattice_ray *ray = &self->ray;
    tlri_ray_step step = tlri_ray_enter(ray, (tlri_place){0, 0}, 0, nudge, degree);
    bool met_tie = false;
    list->count = 0;
    for (int32_t leave = leaving_fraction(self, step, degree);;) {
        met_tie |= step.is_tie;
        step = tlri_ray_next(ray, step, degree);
        if (step.place.x == self->target.x && step.place.y == self->target.y) return met_tie;
        tlri_plane centre = tlri_ray_centre(ray, step);
        uint16_t cell = tlri_wedge_number(self->wedge, step.place);
        tlri_ray_crossing crossing = {.enter = leave, .cell = cell, .beside = cell};
        crossing.leave = leave = leaving_fraction(self, step, degree);
        crossing.only_touches = crossing.enter == crossing.leave;
        if (tlri_is_next_to(ray->lattice, centre)) crossing.next_to = TLRI_NEXT_TO_VIEWER;
        if (tlri_is_next_to(ray->lattice, tlri_plane_minus(centre, ray->direction)))
            crossing.next_to |= TLRI_NEXT_TO_TARGET;
        int64_t gap = degree == 4 ? tlri_ray_diamond_gap(ray, step) : -2;
        met_tie |= gap == 1 || gap == -1;
        bool is_cut = gap > 0 && !self->options->whole_squares;
        if (gap > 0 && self->options->peek && (is_cut || crossing.only_touches)) continue;
        if (is_cut) {
            crossing.cut_last = step.side < 0;
            crossing.beside = self->wedge->cells[cell].beside[crossing.cut_last];
            crossing.only_touches = false;
        }
        uint32_t part = 3U * cell + (is_cut ? 1U + crossing.cut_last : 0);
        crossing.tops = tlri_corners_count(self->wedge, self->options)
                            ? part * (uint32_t)sizeof(tlri_corner_tops)
                            : cell * (uint32_t)sizeof(tlri_lanes32);
        TLRI_ASSERT(list->count < MOST_CROSSINGS && crossing.beside < self->wedge->count);
        list->items[list->count++] = crossing;
    }
}

/* The same for the edges that one nudge crosses. */
static bool list_edge_crossings(crossing_builder *self, int64_t nudge, crossing_list *list,
                                uint32_t degree) {
    tlri_ray_step step = tlri_ray_enter(&self->ray, (tlri_place){0, 0}, 0, nudge, degree);
    bool met_tie = false, has_arrived = false;
    for (list->count = 0; !has_arrived; list->count++) {
        int32_t fraction = leaving_fraction(self, step, degree);
        met_tie |= step.is_tie;
        step = tlri_ray_next(&self->ray, step, degree);
        has_arrived = step.place.x == self->target.x && step.place.y == self->target.y;
        uint16_t cell = tlri_wedge_number(self->wedge, step.place);
        TLRI_ASSERT(list->count < MOST_CROSSINGS && cell < self->wedge->count);
        list->items[list->count] = (tlri_ray_crossing){
            .enter = fraction,
            .leave = fraction,
            .tops = (cell * degree + step.entry) * (uint32_t)sizeof(tlri_lanes32),
            .cell = cell,
            .beside = cell,
            .next_to = (uint8_t)((list->count ? 0 : TLRI_NEXT_TO_VIEWER) |
                                 (has_arrived ? TLRI_NEXT_TO_TARGET : 0))};
    }
    return met_tie;
}

static bool same_crossing(const tlri_ray_crossing *a, const tlri_ray_crossing *b) {
    return a->cell == b->cell && a->beside == b->beside && a->enter == b->enter &&
           a->leave == b->leave && a->tops == b->tops;
}

/* Moves what both lists hold to `shared`, and returns how many. Cell numbers rise along a ray. */
static size_t take_shared_crossings(crossing_list lists[2], tlri_ray_crossing *shared) {
    size_t read[2] = {0, 0}, kept[2] = {0, 0}, count = 0;
    while (read[0] < lists[0].count || read[1] < lists[1].count) {
        const tlri_ray_crossing *left = lists[0].items + read[0], *right = lists[1].items + read[1];
        bool has_both = read[0] < lists[0].count && read[1] < lists[1].count;
        if (has_both && same_crossing(left, right)) {
            shared[count++] = *left;
            read[0]++, read[1]++;
            continue;
        }
        int side = has_both ? right->cell < left->cell : read[0] == lists[0].count;
        lists[side].items[kept[side]++] = lists[side].items[read[side]++];
    }
    lists[0].count = kept[0], lists[1].count = kept[1];
    return count;
}

/* Returns the number of crossings that it has added. */
TLRI_INLINE uint32_t add_target_crossings(crossing_builder *self, tlri_target_crossings *target,
                                          uint32_t degree) {
    tlri_ray_crossing *added = self->table->crossings + target->first;
    const tlri_ray_crossing padding = {.next_to = TLRI_NEXT_TO_VIEWER};
    crossing_list lists[2];
    self->target = tlri_wedge_place(self->wedge, target->cell);
    tlri_lattice_ray_init(&self->ray, self->wedge->lattice, (tlri_place){0, 0}, self->target,
                          degree);
    bool may_differ = false;
    for (int side = 0; side <= may_differ; side++) {
        may_differ |= self->lists_edges
                          ? list_edge_crossings(self, 1 - 2 * side, lists + side, degree)
                          : list_crossings(self, 1 - 2 * side, lists + side, degree);
    }
    if (!may_differ) lists[1] = lists[0];
    size_t count = take_shared_crossings(lists, added);
    while (count % TLRI_CROSSING_GROUP) added[count++] = padding;
    target->groups = (uint8_t)(count / TLRI_CROSSING_GROUP);
    target->pairs = (uint8_t)TLRI_MAX(lists[0].count, lists[1].count);
    for (size_t i = 0; i < target->pairs; i++) {
        for (int side = 0; side < 2; side++)
            added[count++] = i < lists[side].count ? lists[side].items[i] : padding;
    }
    return (uint32_t)count;
}

static void shorten_crossings(tlri_crossing_table *table, uint32_t count, bool has_corners) {
    enum { DROPPED_BITS = TLRI_FRACTION_BITS - 15 };
    for (uint32_t i = 0; i < count; i++) {
        const tlri_ray_crossing *whole = &table->crossings[i];
        table->short_crossings[i] = (tlri_short_crossing){
            (uint32_t)whole->enter >> DROPPED_BITS | (uint32_t)whole->leave >> DROPPED_BITS << 16,
            has_corners ? whole->tops / 2 : whole->tops};
    }
}

/* An upper bound. Only rays in a direction with small coordinates meet ties all along. */
static size_t most_table_crossings(const tlri_wedge *wedge) {
    size_t count = 0;
    for (size_t reach = 1; reach <= (size_t)wedge->reach; reach++)
        count += (wedge->ends[reach] - wedge->ends[reach - 1]) * (3 * reach / 2 + 16);
    return count;
}

tlri_crossing_table *tlri_build_crossing_table(tlri_wedge *wedge, const tlr_allocator *allocator,
                                               const tlr_sight_options *options, int index) {
    size_t most = most_table_crossings(wedge);
    tlri_crossing_table *table =
        tlri_alloc(allocator, 1,
                   sizeof *table + wedge->count * sizeof *table->targets +
                       most * (sizeof *table->crossings + sizeof *table->short_crossings));
    if (!table) return NULL;
    tlri_target_crossings *target = (tlri_target_crossings *)(table + 1);
    tlri_ray_crossing *crossings = (tlri_ray_crossing *)(target + wedge->count);
    *table = (tlri_crossing_table){target, crossings, (tlri_short_crossing *)(crossings + most)};
    crossing_builder builder = {.wedge = wedge,
                                .options = options,
                                .table = table,
                                .lists_edges = index == TLRI_EDGE_CROSSINGS};
    uint32_t count = 0;
    for (uint32_t cell = 1; cell < wedge->count; cell++) {
        if (!wedge->cells[cell].is_target) continue;
        *target = (tlri_target_crossings){.first = count, .cell = (uint16_t)cell};
        count += add_target_crossings(&builder, target++, wedge->lattice->degree);
        TLRI_ASSERT(count <= most);
    }
    *target = (tlri_target_crossings){.cell = (uint16_t)wedge->count};
    shorten_crossings(table, count, !builder.lists_edges && tlri_corners_count(wedge, options));
    return wedge->crossings[index] = table;
}
