/* Reads --opens, and says which doors a path opens. */
#include "doors.h"

uint32_t cli_read_door_costs(cli_call *call, tlr_door_cost costs[TLR_MAX_DOOR_KIND]) {
    bool opens[TLR_MAX_DOOR_KIND + 1] = {false};
    tlr_cost cost_of[TLR_MAX_DOOR_KIND + 1];
    const char *text, *cost;
    for (size_t i = 0; (text = cli_nth_text(call, "opens", i)); i++) {
        const char *name = cli_split(call, text, "=", &cost);
        if (!cost) {
            cli_usage_error(call, "--opens takes KIND=COST, such as 1=2, not '%s'", text);
            return 0;
        }
        int64_t kind = cli_parse_integer(call, "a kind of door", name, 1, TLR_MAX_DOOR_KIND);
        cost_of[kind] = cli_parse_cost(call, "the cost of opening a door", cost);
        opens[kind] = true;
    }
    uint32_t count = 0;
    for (uint32_t kind = 1; kind <= TLR_MAX_DOOR_KIND; kind++) {
        if (opens[kind]) costs[count++] = (tlr_door_cost){kind, cost_of[kind]};
    }
    return count;
}

static json_t *describe_door(cli_call *call, const tlr_opened_door *door) {
    tlr_cell across = TLR_NO_CELL;
    cli_cell_name from = cli_format_cell(call, door->from),
                  cell = cli_format_cell(call, door->cell);
    if (door->slot == TLR_WHOLE_CELL) {
        cli_say(call, "from %s it opens the door of kind %u in %s", from.text, door->kind,
                cell.text);
        tlr_picture_tint(call->picture, &door->cell, 1, TLR_INK_YELLOW);
    } else {
        across = tlr_surface_step(tlr_world_surface(call->world), door->cell, door->slot).cell;
        cli_say(call, "from %s it opens the door of kind %u between %s and %s", from.text,
                door->kind, cell.text, cli_format_cell(call, across).text);
        tlr_picture_edge(call->picture, door->cell, door->slot, TLR_INK_YELLOW);
    }
    if (!call->json) return NULL;
    return json_pack("{so so si so so}", "from", cli_json_cell(call, door->from), "to",
                     cli_json_cell(call, door->to), "kind", (int)door->kind, "cell",
                     cli_json_cell(call, door->cell), "across", cli_json_cell(call, across));
}

void cli_report_doors(cli_call *call, json_t *object, const tlr_cell *cells, size_t count,
                      const tlr_path_options *rules) {
    tlr_path_options options = *rules;
    options.turning_points &= !cli_has(call, "any-angle");
    const tlr_opened_doors *doors;
    if (!cli_has(call, "opens") ||
        !cli_check_query(call, tlr_find_opened_doors(call->query, cells, count, &options, &doors)))
        return;
    json_t *list = object ? json_array() : NULL;
    for (size_t i = 0; i < doors->count; i++)
        (void)json_array_append_new(list, describe_door(call, &doors->items[i]));
    (void)json_object_set_new(object, "doors", list);
}
