#include "goal_flags.h"

#include <math.h>

const cli_flag cli_goal_flags[] = {
    {"within", "N",
     "end on the cheapest cell within N steps of the goal; a diagonal step counts 1"},
    {"in-sight", NULL, "with --within: that cell must also have line of sight to the goal"},
    {"footprint", "AREA",
     "a building: its cells that are joined to the goal count as the goal. A or A..B; repeatable"},
    {"attack", NULL, "step onto the goal even if it is occupied"},
    {0}};

bool cli_has_goal_flags(const cli_call *call) {
    return cli_has(call, "within") || cli_has(call, "footprint") || cli_has(call, "attack");
}

static void read_rule_of_sight(cli_call *call, tlr_path_options *options) {
    for (const cli_flag *flag = cli_sight_flags; flag->name; flag++) {
        if (cli_has(call, flag->name)) cli_require(call, "in-sight");
    }
    options->in_sight = cli_has(call, "in-sight");
    if (!options->in_sight) return;
    cli_require(call, "within");
    tlr_sight_options *sight = cli_allocate(call, 1, sizeof *sight);
    if (sight) *sight = cli_sight_options(call);
    options->sight = sight;
}

void cli_read_goal_rules(cli_call *call, tlr_path_options *options) {
    options->allies = cli_area(call, "allies");
    options->units_block_corners = cli_choice(call, "units-block-corners", 0) == 0;
    options->within = (uint32_t)cli_integer(call, "within", 0, 0, UINT32_MAX);
    options->footprints = cli_area(call, "footprint");
    options->attack = cli_has(call, "attack");
    if (options->attack && options->within)
        cli_usage_error(call, "--attack ends on the goal, so it cannot take --within");
    read_rule_of_sight(call, options);
    if (cli_decimal(call, "max-cost", INFINITY, 0, INFINITY) <
        floor(tlr_cost_to_steps(TLR_MAX_COST)))
        options->max_cost = cli_cost(call, "max-cost");
    options->max_expanded = (uint64_t)cli_integer(call, "max-expanded", 0, 1, INT64_MAX);
}
