#include "facing.h"

#include <string.h>
#include <strings.h>

enum { COMPASS_POINTS = 8 };

/* The direction of each point of the compass, or NULL where cells differ in how they lie. */
static const int32_t *compass_of(const tlr_surface_info *info) {
    static const int32_t squares[] = {0, 1, 2, 3, 4, 5, 6, 7},
                         diamonds[] = {7, 0, 1, 2, 3, 4, 5, 6},
                         flat_tops[] = {0, 2, 3, 4, 6, 8, 9, 10},
                         pointed_tops[] = {11, 0, 2, 4, 5, 6, 8, 10};
    if (!info->flat || info->pattern == TLR_TRIANGLE) return NULL;
    if (info->pattern == TLR_SQUARE) return info->layout == TLR_LAYOUT_DEFAULT ? squares : diamonds;
    return info->layout == TLR_ODD_R || info->layout == TLR_EVEN_R ? pointed_tops : flat_tops;
}

static int32_t read_facing(cli_call *call, const char *flag) {
    static const char *const points[COMPASS_POINTS] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    const char *text = cli_text(call, flag);
    if (!text) return TLR_ANY_FACING;
    if (!cli_has(call, "rotation-cost") && !cli_has(call, "turn-cost"))
        cli_usage_error(call, "--%s needs --rotation-cost or --turn-cost, or turning is free",
                        flag);
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(call->world));
    const int32_t *compass = compass_of(info);
    for (size_t i = 0; compass && i < COMPASS_POINTS; i++) {
        if (strcasecmp(text, points[i]) == 0) return compass[i];
    }
    int64_t last = 2 * (int64_t)info->max_degree - 1;
    if (text[strspn(text, "-0123456789")]) {
        cli_usage_error(call, "on this world --%s takes %sa number from 0 to %d, not '%s'", flag,
                        compass ? "N, NE, E, SE, S, SW, W, NW or " : "", (int)last, text);
    }
    return (int32_t)cli_integer(call, flag, 0, 0, last);
}

void cli_read_turning(cli_call *call, tlr_path_options *options) {
    options->turn_cost = cli_cost(call, "turn-cost");
    options->rotation_cost = cli_cost(call, "rotation-cost");
    options->start_facing = read_facing(call, "facing");
    options->end_facing = read_facing(call, "end-facing");
    options->diagonals_taken = (uint32_t)cli_integer(call, "diagonals-taken", 0, 0, UINT32_MAX);
    if (cli_has(call, "diagonals-taken") && options->diagonal != TLR_ALTERNATE_DIAGONALS)
        cli_usage_error(call, "--diagonals-taken needs --steps alternate");
}
