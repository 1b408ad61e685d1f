/* Decides whether alternating diagonal steps may be priced by their average, as diagonals.h says.
 */
#include "move/rules/diagonals.h"

#include "move/mover/mover.h"
#include "world/cost_bounds.h"

/* The rules that forbid steps or add whole steps, given the tests below. */
#define WHOLE_STEP_RULES                                                                           \
    ((uint32_t)(TLRI_RULE_EDGE_WALLS | TLRI_RULE_LINKS | TLRI_RULE_CLIMBING | TLRI_RULE_PORTS |    \
                TLRI_RULE_DOORS | TLRI_RULE_FOG | TLRI_RULE_OCCUPIED | TLRI_RULE_OWN_OBJECTS))

/* Whether each explored cell from `first` to `last` costs 1. The world has costs. */
static bool explored_costs_are_plain(const tlri_rules *rules, tlr_cell first, tlr_cell last) {
    if (tlri_costs_are_plain(rules->world, first, last)) return true;
    if (last - first >= TLRI_COST_LEAF) {
        tlr_cell middle = first + (last - first) / 2;
        return explored_costs_are_plain(rules, first, middle) &&
               explored_costs_are_plain(rules, middle + 1, last);
    }
    for (tlr_cell cell = first; cell <= last; cell++) {
        if (tlri_is_explored(rules, cell) && tlri_factor(rules->world, cell) != TLRI_FACTOR_ONE)
            return false;
    }
    return true;
}

/* Under fog only explored cells may decide, or the choice of kernel would leak hidden terrain. */
static bool has_one_multiplier(const tlri_rules *rules) {
    if (!rules->options.explored) return rules->factors.least == rules->factors.most;
    const tlr_world *world = rules->world;
    const tlr_mover *mover = rules->options.mover;
    if (rules->profile.terrain &&
        (mover->table_range.least != TLRI_FACTOR_ONE || mover->table_range.most != TLRI_FACTOR_ONE))
        return false;
    return !world->cost.count || explored_costs_are_plain(rules, 0, world->cell_count - 1);
}

static bool links_cost_whole_steps(const tlri_rules *rules, tlr_cost step) {
    for (size_t i = 1; tlri_link_count(rules->world) && i < rules->world->links->pool.count; i++) {
        const tlri_link *link = &rules->world->links->pool.items[i];
        if (link->factor && tlri_is_explored(rules, link->ends[0]) &&
            tlri_link_cost(rules, link, rules->factors.least) % step)
            return false;
    }
    return true;
}

static bool doors_cost_whole_steps(const tlri_rules *rules, tlr_cost step) {
    const tlr_cost *prices = rules->profile.doors;
    for (size_t kind = 1; prices && kind <= TLR_MAX_DOOR_KIND; kind++) {
        if (prices[kind] && prices[kind] != TLR_COST_INFINITE && prices[kind] % step) return false;
    }
    return true;
}

/* Fog hides roads and tolls from rules->active. */
static bool knows_of_edge_costs(const tlri_rules *rules) {
    const tlr_world *world = rules->world;
    if (!rules->options.explored || !rules->reads_edges) return false;
    for (size_t word = 0; word < tlri_words_for(world->cell_count); word++) {
        if (world->edge_costs.marked[word] & rules->options.explored->words[word]) return true;
    }
    return false;
}

bool tlri_can_average_diagonals(const tlri_rules *rules) {
    if (tlri_states_of(rules) != TLRI_PARITY_STATE || rules->active & ~WHOLE_STEP_RULES)
        return false;
    tlr_cost step = 2 * tlri_half_step(rules);
    bool climbs = rules->active & (TLRI_RULE_CLIMBING | TLRI_RULE_FOG);
    return !(climbs && rules->profile.climb_cost % step) && has_one_multiplier(rules) &&
           links_cost_whole_steps(rules, step) && doors_cost_whole_steps(rules, step) &&
           !knows_of_edge_costs(rules);
}
