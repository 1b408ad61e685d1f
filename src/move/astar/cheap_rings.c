/*
 * A heuristic that a few cheap cells do not weaken. It prices the distance as plain ground, and
 * discounts each ring around the goal that a step into a cheap cell, or along a road, can cross
 * (heuristic.h). The work is in proportion to the trip: with too many cheap cells near it, the
 * usual heuristic is used.
 */
#include "move/astar/cheap_roads.h"
#include "move/astar/heuristic.h"
#include "move/mover/mover.h"
#include "world/cost_bounds.h"

enum {
    RINGS_LEAST_STEPS = 12,   /* a shorter trip would not repay the rings */
    RINGS_SPARE_CELLS = 32,   /* a trip may read this many cheap cells, and two for each step */
    RINGS_ROADS_PER_STEP = 8, /* it may read this many cells with edges for each step */
    RINGS_MOST_AREA = 256     /* the terrain that it may read, over the square of its steps */
};

static const tlri_scratch_kind cheap_rings_kind = {sizeof(tlri_cheap_rings), NULL};

typedef struct ring_marking {
    tlri_cheap_rings *rings;
    const tlri_heuristic *heuristic; /* with no rings yet */
    const tlri_rules *rules;
    int32_t plain; /* the factor at which the distance is priced */
    int64_t steps, cells_left;
    tlri_min_max columns, rows; /* that the rings can reach; the rows run through all levels */
    tlr_cell row_length;
} ring_marking;

/* The factor of the commonest terrain, if few cells are cheaper. Fog hides those counts. */
static int32_t plain_terrain_factor(const tlri_rules *rules) {
    const int32_t *factors = rules->profile.terrain;
    if (!factors || rules->options.explored) return TLRI_FACTOR_ONE;
    tlri_min_max range = rules->options.mover->terrain_range;
    const tlri_terrain_kind *kinds = rules->world->terrain_kinds;
    if (range.least == range.most) return range.least;
    uint32_t most = 0, cheaper = 0;
    int32_t plain = range.least;
    for (size_t i = 0; i < TLR_MAX_TERRAINS; i++) {
        if (factors[i] && kinds[i].count > most) most = kinds[i].count, plain = factors[i];
    }
    for (size_t i = 0; i < TLR_MAX_TERRAINS; i++)
        cheaper += factors[i] && factors[i] < plain ? kinds[i].count : 0;
    return cheaper <= most / 256 ? plain : range.least;
}

static tlri_min_max range_around(int32_t middle, int64_t reach, int32_t side) {
    return (tlri_min_max){(int32_t)TLRI_MAX(middle - reach, 0),
                          (int32_t)TLRI_MIN(middle + reach, side - 1)};
}

/* A step crosses at most two rows or columns. */
static void find_ring_area(ring_marking *marking, int64_t steps) {
    const tlri_heuristic *heuristic = marking->heuristic;
    const tlr_surface_info *info = &heuristic->surface->info;
    marking->row_length = info->flat ? (tlr_cell)info->width : info->cell_count;
    marking->columns = (tlri_min_max){0, (int32_t)marking->row_length - 1};
    marking->rows = (tlri_min_max){0, (int32_t)(info->cell_count / marking->row_length) - 1};
    if (!info->flat || heuristic->shortcut_count) return;
    if (!info->wraps_x)
        marking->columns = range_around(heuristic->goal_place.x, 2 * steps, info->width);
    if (!info->wraps_y && info->levels == 1)
        marking->rows = range_around(heuristic->goal_place.y, 2 * steps, info->height);
}

/*
 * Raises the discount of each ring of a step into the cell, which starts at most one step farther
 * from the goal. For now, a ring's discount lies in discounts_before[ring + 1].
 */
static bool discount_rings_of_step(void *context, tlr_cell cell, int32_t factor) {
    const ring_marking *marking = context;
    const tlri_heuristic *heuristic = marking->heuristic;
    tlri_cheap_rings *rings = marking->rings;
    uint32_t discount = (uint32_t)tlri_discount_of(factor, marking->plain);
    tlr_cost near = tlri_heuristic_at(heuristic, cell);
    tlr_cost far = near + heuristic->per_edge * (1 + heuristic->corners) + heuristic->per_step;
    tlr_cost last = TLRI_MIN(far >> rings->width_bits, (tlr_cost)rings->count);
    for (tlr_cost ring = near >> rings->width_bits; ring <= last; ring++)
        rings->discounts_before[ring + 1] = TLRI_MAX(rings->discounts_before[ring + 1], discount);
    return true;
}

/* Here and below, false means that the cheap cells are too many. */
static bool mark_cheap_cell(ring_marking *marking, tlr_cell cell) {
    if (!tlri_is_explored(marking->rules, cell)) return true;
    discount_rings_of_step(marking, cell, marking->rules->factors.least);
    return marking->cells_left-- > 0;
}

static bool mark_cheap_costs(ring_marking *marking) {
    const tlr_world *world = marking->rules->world;
    tlr_cell cell = (tlr_cell)marking->rows.least * marking->row_length;
    tlr_cell end = (tlr_cell)(marking->rows.most + 1) * marking->row_length;
    while ((cell = tlri_next_cheap_leaf(world, cell, TLRI_FACTOR_ONE)) < end) {
        for (tlr_cell next = TLRI_MIN(cell + TLRI_COST_LEAF, world->cell_count); cell < next;
             cell++) {
            if (world->cost.cells[cell] < TLRI_FACTOR_ONE && !mark_cheap_cell(marking, cell))
                return false;
        }
    }
    return true;
}

static bool mark_terrain(ring_marking *marking, int terrain) {
    const uint8_t *layer = marking->rules->world->terrain;
    for (int32_t row = marking->rows.least; row <= marking->rows.most; row++) {
        const uint8_t *first = layer + (tlr_cell)row * marking->row_length;
        const uint8_t *at = first + marking->columns.least,
                      *end = first + marking->columns.most + 1;
        for (; (at = memchr(at, terrain, (size_t)(end - at))) != NULL; at++) {
            if (!mark_cheap_cell(marking, (tlr_cell)(at - layer))) return false;
        }
    }
    return true;
}

static bool mark_cheap_terrains(ring_marking *marking, int32_t plain) {
    const tlri_rules *rules = marking->rules;
    const tlr_mover *mover = rules->options.mover;
    if (!rules->profile.terrain ||
        (rules->options.explored ? mover->table_range : mover->terrain_range).least >= plain)
        return true;
    int64_t area = (int64_t)(marking->columns.most - marking->columns.least + 1) *
                   (marking->rows.most - marking->rows.least + 1);
    if (area / marking->steps > RINGS_MOST_AREA * marking->steps) return false;
    /* Fog hides whether the world has a layer of terrain. Without one, it is all of terrain 0. */
    if (rules->options.explored && rules->profile.terrain[0] && rules->profile.terrain[0] < plain)
        return false;
    for (int terrain = 0; rules->world->terrain && terrain < TLR_MAX_TERRAINS; terrain++) {
        int32_t factor = rules->profile.terrain[terrain];
        if (factor && factor < plain && rules->world->terrain_kinds[terrain].count &&
            !mark_terrain(marking, terrain))
            return false;
    }
    return true;
}

static bool mark_cheap_roads(ring_marking *marking, int64_t steps) {
    const tlri_heuristic *heuristic = marking->heuristic;
    tlri_road_scan scan = {marking->rules, marking->plain,
                           RINGS_SPARE_CELLS + RINGS_ROADS_PER_STEP * marking->steps,
                           discount_rings_of_step, marking};
    return tlri_scan_roads(&scan, heuristic->goal,
                           heuristic->shortcut_count ? TLRI_ALL_STEPS : steps);
}

/* The rings reach twice as far from the goal as the start is. */
static bool add_cheap_rings(tlri_heuristic *heuristic, tlri_cheap_rings *rings,
                            const tlri_rules *rules, int32_t plain) {
    tlr_cost step = heuristic->per_edge + heuristic->per_step;
    tlr_cost trip = tlri_heuristic_at(heuristic, rules->start), radius = 2 * trip;
    ring_marking marking = {.rings = rings,
                            .heuristic = heuristic,
                            .rules = rules,
                            .plain = plain,
                            .steps = trip / step};
    if (marking.steps < RINGS_LEAST_STEPS) return false;
    marking.cells_left = RINGS_SPARE_CELLS + 2 * marking.steps;
    find_ring_area(&marking, radius / step + 1);

    rings->width_bits = (unsigned)tlri_highest_bit(
        (uint64_t)TLRI_MAX(step / 2, 2 * (radius / TLRI_MOST_RINGS) + 2));
    rings->count = (uint32_t)(radius >> rings->width_bits);
    TLRI_ASSERT(rings->count <= TLRI_MOST_RINGS && rings->width_bits >= TLRI_DISCOUNT_BITS);
    uint32_t *discounts = rings->discounts_before;
    memset(discounts, 0, (rings->count + 1) * sizeof *discounts);
    discounts[rings->count + 1] =
        (uint32_t)tlri_discount_of(TLRI_MIN(rules->factors.least, rules->least_road), plain);
    if (rules->factors.least < plain &&
        (!mark_cheap_costs(&marking) || !mark_cheap_terrains(&marking, plain)))
        return false;
    if (rules->least_road < plain && !mark_cheap_roads(&marking, radius / step + 1)) return false;

    tlr_cost plain_rings = 0;
    for (uint32_t ring = 0; ring <= rings->count; ring++) {
        discounts[ring + 1] += discounts[ring];
        plain_rings += !discounts[ring + 1];
    }
    heuristic->rings = rings;
    tlr_cost first_cheap = TLRI_MIN(plain_rings << rings->width_bits, TLR_MAX_COST - 1);
    heuristic->plain_up_to = TLRI_MIN(heuristic->plain_up_to, first_cheap);
    return true;
}

/* If the cheap cells are too many for rings, the roads that are cheaper still may be few enough. */
tlr_status tlri_search_heuristic_init(tlri_heuristic *heuristic, tlr_query *query,
                                      const tlri_rules *rules, tlr_cell goal) {
    int32_t ground = rules->factors.least, least = TLRI_MIN(ground, rules->least_road);
    int32_t plain = plain_terrain_factor(rules);
    bool may_discount =
        rules->least_share == TLRI_FACTOR_ONE && rules->step_cap == TLR_COST_INFINITE;
    for (plain = TLRI_MAX(plain, ground); may_discount && least < plain; plain = ground) {
        tlri_cheap_rings *rings = tlri_query_scratch(query, &cheap_rings_kind);
        if (!rings) return TLRI_OUT_OF_MEMORY(rules->error);
        tlr_status status = tlri_heuristic_init_with_factor(heuristic, query, rules, goal, plain);
        if (status != TLR_OK || add_cheap_rings(heuristic, rings, rules, plain)) return status;
        may_discount = plain != ground;
    }
    return tlri_heuristic_init(heuristic, query, rules, goal);
}
