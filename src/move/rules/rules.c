/* From a question's options to its rules. */
#include "move/mover/mover.h"
#include "move/rules/diagonals.h"
#include "world/cost_bounds.h"
#include "world/edge_costs.h"

void tlri_rules_release(tlri_rules *rules) {
    tlri_unique_cells_release(&rules->footprint);
    tlri_unique_cells_release(&rules->next_footprint);
    tlri_unique_cells_release(&rules->cached_anchors);
    if (rules->allocator) tlri_free(rules->allocator, rules->cache.items);
    tlri_unique_cells_release(&rules->own);
    if (rules->allocator)
        TLRI_FREE_ALL(rules->allocator, rules->merged.words, rules->uncovered.items);
    tlri_map_destroy(&rules->own_cells, rules->allocator);
    tlri_map_destroy(&rules->own_objects, rules->allocator);
}

tlr_status tlri_profile_init(tlri_profile *profile, const tlr_surface *surface,
                             tlr_diagonals diagonals, uint32_t straight, uint32_t diagonal,
                             tlr_error *error) {
    if ((unsigned)diagonals > TLR_DIAGONALS_ALWAYS) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is no rule for diagonals", (int)diagonals);
    }
    if (straight > TLR_MAX_STEP_LENGTH) {
        return TLRI_FAIL(error, TLR_ERROR_LIMIT,
                         "a straight step of %u is longer than the limit of %d", (unsigned)straight,
                         TLR_MAX_STEP_LENGTH);
    }
    bool alternates = diagonal == TLR_ALTERNATE_DIAGONALS;
    if (!alternates && (diagonal < straight || diagonal > 2 * straight)) {
        return TLRI_FAIL(
            error, TLR_ERROR_ARGUMENT,
            "a diagonal step must be one to two straight ones long, but the pair is %u and %u",
            (unsigned)straight, (unsigned)diagonal);
    }
    tlr_pattern pattern = surface->info.pattern;
    *profile = (tlri_profile){
        .diagonals = pattern == TLR_HEX || pattern == TLR_TRIANGLE ? TLR_DIAGONALS_NONE : diagonals,
        .straight = straight ? (int64_t)straight * TLRI_STRAIGHT : TLRI_STRAIGHT,
        .diagonal = straight ? (int64_t)diagonal * TLRI_STRAIGHT : TLRI_DIAGONAL,
        .size = 1,
        .max_climb = TLR_ANY_HEIGHT,
        .max_drop = TLR_ANY_HEIGHT};
    if (alternates) profile->diagonal = profile->straight + profile->straight / 2;
    profile->alternates = alternates && profile->diagonals != TLR_DIAGONALS_NONE;
    return TLR_OK;
}

static void start_rules(tlri_rules *rules, const tlr_world *world, const tlr_allocator *allocator,
                        tlr_cell start, tlr_error *error) {
    rules->world = world;
    rules->surface = world->surface;
    rules->allocator = allocator;
    rules->error = error;
    rules->status = TLR_OK;
    rules->options = (tlr_path_options)TLR_PATH_OPTIONS;
    rules->start = start;
    rules->pricing = TLRI_DIAGONALS_FIXED;
    rules->attacks = false;
    rules->given_occupied = NULL;
    rules->uncovered.count = 0;
    rules->least_share = TLRI_FACTOR_ONE;
    rules->step_cap = TLR_COST_INFINITE;
}

/* ---- Which rules are in force. rule_table.h names these functions. ---- */

static bool edge_walls_rule_is_active(const tlri_rules *rules) {
    return rules->world->edges[TLRI_MOVE].count;
}

static bool links_rule_is_active(const tlri_rules *rules) {
    return tlri_link_count(rules->world);
}

static bool climbing_rule_is_active(const tlri_rules *rules) {
    return rules->world->elevation.count && tlri_reads_elevation(&rules->profile);
}

static bool ports_rule_is_active(const tlri_rules *rules) {
    return rules->profile.has_ports && rules->options.mover->meets_ports;
}

/* Under fog, a unit may plan across a known edge into ground that it could not really enter. */
static bool may_meet_edge_costs(const tlri_rules *rules) {
    const tlr_mover *mover = rules->options.mover;
    return !mover || !mover->keeps_off_edges || rules->options.explored;
}

static bool may_use_roads(const tlri_rules *rules) {
    return rules->world->edge_costs.roads.count && !rules->profile.ignores_roads &&
           may_meet_edge_costs(rules);
}

static bool edge_costs_rule_is_active(const tlri_rules *rules) {
    const tlri_edge_costs *edges = &rules->world->edge_costs;
    return edges->one_ways || may_use_roads(rules) ||
           (edges->tolls.count && !rules->profile.ignores_tolls && may_meet_edge_costs(rules));
}

static bool one_way_rule_is_active(const tlri_rules *rules) {
    return rules->world->edge_costs.one_ways;
}

static bool doors_rule_is_active(const tlri_rules *rules) {
    return rules->profile.doors &&
           (rules->world->doors.cell_count || rules->world->doors.edge_count);
}

static bool fog_rule_is_active(const tlri_rules *rules) {
    return rules->options.explored;
}

static bool occupied_rule_is_active(const tlri_rules *rules) {
    return rules->options.occupied;
}

static bool callback_rule_is_active(const tlri_rules *rules) {
    return rules->options.step_cost;
}

/* This rule depends on the start, so tlri_rules_add_own_objects() turns it on later. */
static bool own_objects_rule_is_active(const tlri_rules *rules) {
    (void)rules;
    return false;
}

static bool stale_mover_rule_is_active(const tlri_rules *rules) {
    return rules->options.mover && rules->options.mover->stale;
}

uint32_t tlri_rules_in_force(const tlri_rules *rules) {
#define RULE_IF_ACTIVE(unused, NAME, name, traits, edits)                                          \
    | (name##_rule_is_active(rules) ? TLRI_RULE_##NAME : 0U)
    return 0 TLRI_RULE_TABLE(RULE_IF_ACTIVE, 0);
#undef RULE_IF_ACTIVE
}

/* Fog hides the world's own rules, or the choice of kernel would leak unexplored ground. */
static uint32_t active_rules(const tlri_rules *rules) {
    uint32_t active = tlri_rules_in_force(rules);
    return active & TLRI_RULE_FOG ? active & TLRI_QUESTION_RULES : active;
}

/* ---- Resolving ---- */

/* Sets what follows from the movement profile and the whole world. */
static void read_world(tlri_rules *rules) {
    const tlr_world *world = rules->world;
    const tlr_mover *mover = rules->options.mover;
    rules->active = active_rules(rules);
    rules->walls = mover && mover->own_walls ? &mover->walls : &world->walls[TLRI_MOVE];
    bool ledges = tlri_limits_climbing(&rules->profile) && world->elevation.count;
    bool disc_edges = !tlri_is_square_grid(rules->surface) && world->edges[TLRI_MOVE].count;
    rules->sweeps_edges = rules->profile.size > 1 && (ledges || disc_edges);
    rules->refuses_steps =
        ledges || rules->sweeps_edges || rules->profile.has_ports || rules->options.step_cost;
    rules->reads_edges = edge_costs_rule_is_active(rules);
    rules->reads_doors = doors_rule_is_active(rules);
    rules->least_road = may_use_roads(rules) ? world->edge_costs.roads.least : INT32_MAX;
    for (size_t layer = 0; layer < TLRI_FOOTPRINT_LAYERS; layer++)
        rules->footprint_layers[layer] =
            mover && !mover->stale ? mover->footprint_layers[layer] : NULL;
    rules->factors = world->cost_range;
    if (mover && mover->profile.terrain) {
        rules->factors.least =
            tlri_factor_product(rules->factors.least, mover->terrain_range.least);
        rules->factors.most = tlri_factor_product(rules->factors.most, mover->terrain_range.most);
    }
}

/* Only the leaves of the cost tree that could lower the result are read. */
static int32_t least_explored_factor(const tlr_world *world, const uint64_t *explored) {
    int32_t least = TLRI_FACTOR_ONE;
    for (tlr_cell first = 0; (first = tlri_next_cheap_leaf(world, first, least)) != TLR_NO_CELL;
         first += TLRI_COST_LEAF) {
        for (uint32_t cells = (uint32_t)tlri_bits_from(explored, first); cells; cells &= cells - 1)
            least = TLRI_MIN(least, world->cost.cells[first + (tlr_cell)tlri_lowest_bit(cells)]);
    }
    return least;
}

/* Ends as soon as it has found a road as cheap as the world's cheapest, which is `bound`. */
static int32_t least_explored_road(const tlr_world *world, const uint64_t *explored,
                                   int32_t bound) {
    int32_t least = INT32_MAX;
    tlr_cell end = world->cell_count;
    for (tlr_cell cell = 0;
         least > bound && (cell = tlri_next_cell_with_edges(world, cell, end)) < end;) {
        uint64_t known = (world->edge_costs.marked[cell / 64] & explored[cell / 64]) >> cell % 64;
        if (!known) {
            cell = (cell | 63) + 1;
            continue;
        }
        cell += (tlr_cell)tlri_lowest_bit(known);
        TLRI_FOR_EDGES(edge, world, cell) {
            if (edge->road) least = TLRI_MIN(least, edge->road);
        }
        cell++;
    }
    return least;
}

/* Under fog the heuristic reads explored cells only, or tie-breaking would leak hidden terrain. */
static void bound_factors_under_fog(tlri_rules *rules) {
    rules->factors.least = least_explored_factor(rules->world, rules->options.explored->words);
    rules->factors.most = TLRI_FACTOR_ONE * 10000;
    rules->least_road =
        least_explored_road(rules->world, rules->options.explored->words, rules->least_road);
    if (rules->profile.terrain && rules->options.mover->table_range.least < TLRI_FACTOR_ONE) {
        rules->factors.least =
            tlri_factor_product(rules->factors.least, rules->options.mover->table_range.least);
    }
}

static tlr_status check_facing(int32_t facing, uint32_t degree, const char *name,
                               tlr_error *error) {
    if (facing >= TLR_ANY_FACING && facing < 2 * (int32_t)degree) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                     "the %s facing is %d, but a cell of %u edges has the directions 0 to %u", name,
                     (int)facing, (unsigned)degree, (unsigned)(2 * degree - 1));
}

static tlr_status check_turning_options(const tlr_path_options *options, const tlr_world *world,
                                        tlr_error *error) {
    if (options->turn_cost < 0 || options->turn_cost > TLR_MAX_COST) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                         "the cost of a turn must lie between 0 and TLR_MAX_COST");
    }
    if (options->rotation_cost < 0 || options->rotation_cost > TLR_MAX_COST) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                         "the cost of rotating must lie between 0 and TLR_MAX_COST");
    }
    uint32_t degree = world->surface->info.max_degree;
    tlr_status status = check_facing(options->start_facing, degree, "start", error);
    return status == TLR_OK ? check_facing(options->end_facing, degree, "end", error) : status;
}

tlr_status tlri_refuse_trip_state(const tlri_rules *rules, const char *subject) {
    const tlr_path_options *options = &rules->options;
    const char *name = options->start_facing != TLR_ANY_FACING ? "start_facing"
                       : options->end_facing != TLR_ANY_FACING ? "end_facing"
                       : options->diagonals_taken              ? "diagonals_taken"
                                                               : NULL;
    if (!name) return TLR_OK;
    return TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT,
                     "%s is not one trip of one unit, so it cannot obey %s", subject, name);
}

tlr_status tlri_refuse_grid_rules(const tlri_rules *rules, const char *subject) {
    const tlr_path_options *options = &rules->options;
    bool faces = options->start_facing != TLR_ANY_FACING || options->end_facing != TLR_ANY_FACING;
    const char *name = rules->profile.alternates ? "diagonal steps that alternate"
                       : options->rotation_cost  ? "rotation_cost"
                       : faces                   ? "a facing"
                                                 : NULL;
    if (!name) return TLR_OK;
    return TLRI_FAIL(rules->error, TLR_ERROR_UNSUPPORTED,
                     "%s does not keep to the directions of the grid, so it cannot obey %s",
                     subject, name);
}

tlr_status tlri_refuse_attack_and_budget(const tlri_rules *rules, const char *subject) {
    const char *cause =
        rules->options.attack
            ? "never enters another unit's cell, so it cannot obey attack: use within"
        : rules->options.max_expanded ? "paces its own searches, so it cannot obey max_expanded"
                                      : NULL;
    return cause ? TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT, "%s %s", subject, cause) : TLR_OK;
}

static tlr_status check_goal_options(const tlr_path_options *options, const tlr_world *world,
                                     tlr_error *error) {
    const char *fault = NULL;
    if (options->max_cost < 0) fault = "max_cost cannot be negative";
    if (options->attack && options->within)
        fault = "an attack ends on the goal, so it cannot also end within a range of it";
    if (fault) return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%s", fault);
    tlr_status status = TLR_OK;
    if (options->allies) status = tlri_check_cell_set(world, options->allies, "the allies", error);
    if (options->footprints && status == TLR_OK)
        status = tlri_check_cell_set(world, options->footprints, "the footprints", error);
    return status;
}

static tlr_status check_path_options(const tlr_path_options *options, const tlr_world *world,
                                     tlr_error *error) {
    if (options->mover && options->mover->world != world) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the mover belongs to another world");
    }
    if ((unsigned)options->unknown > TLR_UNKNOWN_OPEN) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is no rule for unknown ground",
                         (int)options->unknown);
    }
    if ((unsigned)options->look > TLR_LOOK_ANY) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is no look for a path", (int)options->look);
    }
    if (!(options->least_share >= 0 && options->least_share <= 1)) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "least_share must lie between 0 and 1");
    }
    if (!(options->clearance >= 0 && options->clearance <= 0.5)) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the clearance must lie between 0 and 0.5");
    }
    tlr_status status = check_turning_options(options, world, error);
    if (status == TLR_OK) status = check_goal_options(options, world, error);
    if (options->explored && status == TLR_OK)
        status = tlri_check_cell_set(world, options->explored, "the explored set", error);
    if (options->occupied && status == TLR_OK) {
        status = tlri_check_cell_set(world, options->occupied, "the occupied set", error);
    }
    return status;
}

tlri_anchor_facts *tlri_facts_of_anchor(tlri_rules *rules, tlr_cell anchor) {
    tlri_unique_cells *anchors = &rules->cached_anchors;
    size_t position = tlri_unique_cells_position(anchors, anchor);
    if (position != TLR_NO_CELL) return &rules->cache.items[position];
    position = anchors->cells.count;
    if (!TLRI_RESERVE(rules->allocator, &rules->cache, position + 1) ||
        !tlri_unique_cells_add(anchors, anchor)) {
        tlri_rules_out_of_memory(rules);
        return NULL;
    }
    rules->cache.items[position] = (tlri_anchor_facts){0};
    return &rules->cache.items[position];
}

void tlri_rules_move_start(tlri_rules *rules, tlr_cell start) {
    const tlr_path_options *options = &rules->options;
    rules->start = start;
    rules->attacks = false;
    if (rules->profile.size > 1 && (options->explored || options->occupied || options->allies) &&
        !(tlri_unique_cells_begin(&rules->cached_anchors, rules->allocator, rules->surface) &&
          tlri_footprint_find(&rules->own, rules->allocator, rules->surface, rules->profile.size,
                              start))) {
        tlri_rules_out_of_memory(rules);
        return;
    }
    tlri_rules_clear_own_objects(rules);
    tlri_rules_add_own_objects(rules, start);
}

static tlr_status add_question(tlri_rules *rules) {
    const tlr_path_options *options = &rules->options;
    if (rules->profile.alternates) {
        tlri_count_diagonals(rules);
    } else if (options->diagonals_taken && rules->profile.diagonals != TLR_DIAGONALS_NONE) {
        return TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT,
                         "diagonals_taken needs diagonal steps that alternate");
    }
    if (options->explored) bound_factors_under_fog(rules);
    if (options->step_cost) {
        /* One part short, to forgive the callback's own rounding. */
        int32_t share = (int32_t)(options->least_share * TLRI_FACTOR_ONE);
        rules->least_share = share - (share > 0 && share < TLRI_FACTOR_ONE);
    }
    tlri_rules_move_start(rules, rules->start);
    return rules->status;
}

/* A question may repeat its mover's corner rule and step lengths, or leave them at the defaults. */
static tlr_status adopt_movers_profile(tlri_rules *rules) {
    const tlr_path_options *options = &rules->options;
    const tlri_profile *movers = &options->mover->profile, *given = &rules->profile;
    const char *clash = NULL;
    if (options->diagonals != TLR_DIAGONALS_STRICT && given->diagonals != movers->diagonals)
        clash = "rule for diagonals differs";
    if (options->diagonal &&
        (given->straight != movers->straight || given->diagonal != movers->diagonal ||
         (movers->diagonals != TLR_DIAGONALS_NONE && given->alternates != movers->alternates)))
        clash = "step lengths differ";
    rules->profile = *movers;
    if (!clash) return TLR_OK;
    return TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT,
                     "the options' %s from the mover's: give that rule to the mover", clash);
}

tlr_status tlri_rules_init(tlri_rules *rules, const tlr_world *world,
                           const tlr_allocator *allocator, const tlr_path_options *options,
                           tlr_cell start, tlr_error *error) {
    tlr_path_options given; /* `options` may be the rules' own */
    if (options == &rules->options) {
        given = *options, options = &given;
        given.occupied = rules->given_occupied;
    }
    start_rules(rules, world, allocator, start, error);
    tlr_status status = tlri_read_options(&rules->options, options, error);
    if (status == TLR_OK) status = check_path_options(&rules->options, world, error);
    if (status == TLR_OK && start != TLR_NO_CELL)
        status = tlri_check_cell(world, start, "the start", error);
    if (status != TLR_OK) return status;

    options = &rules->options;
    if (options->max_cost >= TLR_MAX_COST) rules->options.max_cost = TLR_COST_INFINITE;
    status = tlri_profile_init(&rules->profile, world->surface, options->diagonals,
                               options->straight, options->diagonal, error);
    if (status == TLR_OK && options->mover) status = adopt_movers_profile(rules);
    if (status == TLR_OK) status = tlri_rules_add_moving_objects(rules);
    if (status != TLR_OK) return status;
    read_world(rules);
    return add_question(rules);
}

void tlri_rules_of_mover(tlri_rules *rules, const tlr_mover *mover, const tlr_allocator *allocator,
                         tlr_error *error) {
    start_rules(rules, mover->world, allocator, TLR_NO_CELL, error);
    rules->options.mover = mover;
    rules->profile = mover->profile;
    if (rules->profile.alternates) rules->pricing = TLRI_DIAGONALS_BOUNDED;
    read_world(rules);
}
