/* Walking a field downhill. */
#include "move/field/field.h"

/* The best step found so far, which falls by `drop` for its `cost`. */
typedef struct descent {
    tlr_cell cell;
    tlr_cost drop, cost;
} descent;

static bool is_steeper(tlr_cost drop, tlr_cost cost, const descent *best) {
    /* On distances a step of a cheapest path falls by just its cost, and any other by less. */
    if (best->drop == best->cost) return drop > cost;
    if (best->drop < best->cost && drop >= cost) return true;
    return tlri_compare_products(drop, best->cost, best->drop, cost) > 0;
}

static descent steepest_descent(tlri_tide *flood, const tlr_field *field, tlr_cell cell) {
    descent best = {cell, 0, 1};
    tlri_list_moves(&flood->rules, cell, field->outward ? TLRI_IN : TLRI_OUT, &flood->moves);
    for (size_t i = 0; i < flood->moves.count; i++) {
        tlri_move move = flood->moves.items[i];
        if (field->values[move.cell] >= field->values[cell]) continue;
        tlr_cost drop = field->values[cell] - field->values[move.cell];
        if (is_steeper(drop, move.cost, &best)) best = (descent){move.cell, drop, move.cost};
    }
    return best;
}

static tlr_cell next_downhill(tlri_tide *flood, const tlr_field *field, tlr_cell cell) {
    if (field->values[cell] == TLR_COST_INFINITE || !tlri_can_stand(&flood->rules, cell)) {
        return TLR_NO_CELL;
    }
    if (field->settled && tlri_bit(field->bottoms, cell)) return cell;
    return steepest_descent(flood, field, cell).cell;
}

tlr_status tlr_field_step(tlr_query *query, const tlr_field *field, tlr_cell cell,
                          const tlr_path_options *rules, tlr_cell *next) {
    tlri_tide *flood = NULL;
    if (next) *next = TLR_NO_CELL;
    tlr_status status = tlri_tide_open(query, field, rules, cell, &flood);
    if (status < 0) return status;
    status = tlri_check_cell(query->world, cell, "the unit's cell", &query->error);
    if (status < 0) return status;
    if (!next)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the place for the step is NULL");
    tlr_cell found = next_downhill(flood, field, cell);
    if (flood->rules.status < 0) return flood->rules.status;
    *next = found;
    return found == TLR_NO_CELL ? TLR_UNREACHABLE : found == cell ? TLR_FOUND : TLR_PARTIAL;
}

tlr_status tlr_field_flow(tlr_query *query, const tlr_field *field, const tlr_path_options *rules,
                          tlr_cell *next) {
    tlri_tide *flood = NULL;
    tlr_status status = tlri_tide_open(query, field, rules, TLR_NO_CELL, &flood);
    if (status < 0) return status;
    if (!next)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the place for the flow is NULL");
    for (tlr_cell cell = 0; cell < query->world->cell_count; cell++) {
        next[cell] = next_downhill(flood, field, cell);
    }
    return flood->rules.status;
}
