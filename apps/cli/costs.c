/* Converts costs to and from the unit that users see, which is one straight step. */
#include <math.h>

#include "movement.h"

double cli_rounded_steps(tlr_cost cost) {
    return round(tlr_cost_to_steps(cost) * 1000) / 1000;
}

tlr_cost cli_cost(cli_call *call, const char *flag) {
    return tlr_cost_from_steps(
        cli_decimal(call, flag, 0, 0, floor(tlr_cost_to_steps(TLR_MAX_COST))));
}

tlr_cost cli_parse_cost(cli_call *call, const char *what, const char *text) {
    return tlr_cost_from_steps(
        cli_parse_decimal(call, what, text, 0, floor(tlr_cost_to_steps(TLR_MAX_COST))));
}

tlr_cell cli_parse_valued_cell(cli_call *call, const char *text, tlr_cost *value) {
    const double most = floor(tlr_cost_to_steps(TLR_MAX_COST));
    const char *steps, *cell = cli_split(call, text, "=", &steps);
    *value =
        steps ? tlr_cost_from_steps(cli_parse_decimal(call, "a cell's value", steps, -most, most))
              : 0;
    return cli_parse_cell(call, cell);
}
