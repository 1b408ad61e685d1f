/* Flags whose values are sets of cells. */
#include "movement.h"

static void add_between(cli_call *call, tlr_cell_set *set, tlr_cell a, tlr_cell b) {
    const tlr_surface *surface = tlr_world_surface(call->world);
    tlr_coords p = tlr_surface_coords(surface, a), q = tlr_surface_coords(surface, b);
    if (!tlr_surface_describe(surface)->flat) {
        for (tlr_cell cell = a < b ? a : b; cell <= (a < b ? b : a); cell++)
            (void)tlr_cell_set_add(set, &cell, 1);
        return;
    }
    tlr_coords first = {p.x < q.x ? p.x : q.x, p.y < q.y ? p.y : q.y,
                        p.level < q.level ? p.level : q.level};
    for (int32_t level = first.level; level <= p.level + q.level - first.level; level++) {
        for (int32_t y = first.y; y <= p.y + q.y - first.y; y++) {
            for (int32_t x = first.x; x <= p.x + q.x - first.x; x++) {
                tlr_cell cell = tlr_surface_cell_at(surface, x, y, level);
                (void)tlr_cell_set_add(set, &cell, 1);
            }
        }
    }
}

void cli_add_area(cli_call *call, tlr_cell_set *set, const char *text) {
    const char *last;
    tlr_cell first = cli_parse_cell(call, cli_split(call, text, "..", &last));
    add_between(call, set, first, last ? cli_parse_cell(call, last) : first);
}

const tlr_cell_set *cli_area(cli_call *call, const char *flag) {
    tlr_cell_set *set = cli_has(call, flag) ? cli_cache_new_set(call, flag) : NULL;
    if (!set) return NULL;
    const char *text;
    for (size_t i = 0; (text = cli_nth_text(call, flag, i)); i++) cli_add_area(call, set, text);
    return set;
}
