/* field: builds a Dijkstra map (distance field) and its flow field. */
#include <tilelore/move_field.h>

#include "doors.h"
#include "goal_flags.h"
#include "outlines.h"

static const cli_flag field_flags[] = {
    {"limit", "N", "leave out the cells whose distance is greater"},
    {"outward", NULL, "measure the cost from a source instead of to a source"},
    {"owners", NULL, "tell which source owns each cell, and draw the borders between them"},
    {"walls", NULL, "measure the distance to the nearest wall, and take no sources"},
    {"scale", "N", "multiply the distances"},
    {"add", "B=N", "add N times the distance to B, which repels if N is below 0; repeatable"},
    {"settle", NULL, "then rescan the map, so that walking downhill follows shortest paths"},
    {"flee", "N",
     "then make a flee map; a higher N takes more risks to escape, and 1.2 is typical"},
    {"walk", "B", "answer with the walk downhill from B, and not with every cell"},
    {0}};

static void find_wall_distances(cli_call *call, const tlr_path_options *rules, tlr_field *field) {
    static const cli_flag of_sources[] = {
        {.name = "limit"}, {.name = "outward"}, {.name = "owners"}, {0}};
    cli_forbid(call, of_sources, "is for sources, and not for --walls");
    if (call->argument_count) cli_usage_error(call, "--walls takes no sources");
    if (!cli_failed(call))
        cli_check_query(call, tlr_find_wall_distances(call->query, rules, field));
}

static void find_distances(cli_call *call, const tlr_path_options *rules, tlr_field *field) {
    size_t count = call->argument_count;
    if (!count) cli_usage_error(call, "give at least one source, or --walls");
    tlr_cell *sources = cli_allocate(call, count, sizeof *sources);
    tlr_cost *head_starts = cli_allocate(call, count, sizeof *head_starts);
    if (!sources || !head_starts) return;
    for (size_t i = 0; i < count; i++) {
        sources[i] = cli_parse_valued_cell(call, call->arguments[i], &head_starts[i]);
        tlr_picture_marker(call->picture, sources[i], 'A', TLR_INK_GREEN);
    }
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.head_starts = head_starts;
    options.outward = cli_has(call, "outward");
    options.flags = cli_has(call, "owners") ? TLR_FIELD_OWNERS : 0;
    if (cli_has(call, "limit")) options.limit = cli_cost(call, "limit");
    if (!cli_failed(call))
        cli_check_query(call, tlr_find_field(call->query, sources, count, &options, rules, field));
}

static void add_distances(cli_call *call, const tlr_path_options *rules, tlr_field *field,
                          const char *text) {
    tlr_cost weight;
    tlr_cell source = cli_parse_valued_cell(call, text, &weight);
    if (!weight)
        cli_usage_error(call, "--add takes a cell and a weight other than 0, such as 4,7=-0.5");
    tlr_field *other;
    if (cli_failed(call) || !cli_check(call, tlr_field_create(call->world, &other), NULL)) return;
    if (cli_check_query(call, tlr_find_field(call->query, &source, 1, NULL, rules, other))) {
        cli_check(call, tlr_field_add(field, other, tlr_cost_to_steps(weight)),
                  tlr_field_error(field));
    }
    tlr_picture_marker(call->picture, source, weight < 0 ? '-' : '+', TLR_INK_RED);
    tlr_field_destroy(other);
}

static void shape_field(cli_call *call, const tlr_path_options *rules, tlr_field *field) {
    double scale = cli_decimal(call, "scale", 1, -TLR_MAX_MULTIPLIER, TLR_MAX_MULTIPLIER);
    (cli_has(call, "walls") ? find_wall_distances : find_distances)(call, rules, field);
    if (cli_has(call, "scale") && !cli_failed(call))
        cli_check(call, tlr_field_scale(field, scale), tlr_field_error(field));
    const char *text;
    for (size_t i = 0; (text = cli_nth_text(call, "add", i)); i++)
        add_distances(call, rules, field, text);
    if (cli_has(call, "settle") && !cli_failed(call))
        cli_check_query(call, tlr_field_settle(call->query, field, rules));
}

static tlr_cell *list_cells_with_values(cli_call *call, const tlr_field *field, size_t *count) {
    *count = tlr_field_cells(field, NULL, 0);
    tlr_cell *cells = cli_allocate(call, *count, sizeof *cells);
    (void)tlr_field_cells(field, cells, *count);
    return cells;
}

static void put_every_cell(cli_call *call, const tlr_path_options *rules, const tlr_field *field,
                           const tlr_cell *cells, const double *values, size_t count) {
    tlr_cell *next = cli_allocate(call, count, sizeof *next);
    for (size_t i = 0; next && i < count; i++) {
        tlr_status status = tlr_field_step(call->query, field, cells[i], rules, &next[i]);
        if (!cli_check_query(call, status)) return;
        if (status == TLR_BLOCKED) next[i] = TLR_NO_CELL;
    }
    if (!next) return;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, json_real(values[i]));
    cli_put_cells(call, "cells", cells, count);
    cli_put(call, "values", list);
    cli_put_cells(call, "next", next, count);
}

static void report_owners(cli_call *call, const tlr_owners *owners, const tlr_cell *cells,
                          size_t count) {
    static const tlr_ink inks[] = {TLR_INK_BLUE,   TLR_INK_RED, TLR_INK_GREEN, TLR_INK_PURPLE,
                                   TLR_INK_ORANGE, TLR_INK_SKY, TLR_INK_YELLOW};
    json_t *outlines = call->json ? json_array() : NULL, *list = call->json ? json_array() : NULL;
    for (size_t i = 0; i < owners->source_count; i++) {
        const tlr_cell *owned = owners->cells + owners->first_of_source[i];
        size_t size = owners->first_of_source[i + 1] - owners->first_of_source[i];
        tlr_ink ink = inks[i % (sizeof inks / sizeof *inks)];
        cli_say(call, "%s owns %zu cell%s", call->arguments[i], size, size == 1 ? "" : "s");
        tlr_picture_tint(call->picture, owned, size, ink);
        tlr_picture_outline(call->picture, owned, size, ink);
        if (outlines) json_array_append_new(outlines, cli_json_outline(call, owned, size));
    }
    for (size_t i = 0; list && i < count; i++) {
        uint32_t owner = owners->of_cell[cells[i]];
        json_array_append_new(list, owner == TLR_NO_OWNER ? json_null() : json_integer(owner));
    }
    cli_put(call, "owners", list);
    cli_put(call, "outlines", outlines);
}

static void report_field(cli_call *call, const tlr_path_options *rules, const tlr_field *field,
                         const tlr_cell *cells, size_t count) {
    double *values = cli_allocate(call, count, sizeof *values);
    if (!values) return;
    tlr_cost least = TLR_MAX_COST, most = -TLR_MAX_COST;
    for (size_t i = 0; i < count; i++) {
        tlr_cost value = tlr_field_value(field, cells[i]);
        least = value < least ? value : least, most = value > most ? value : most;
        values[i] = tlr_cost_to_steps(value);
    }
    cli_put_integer(call, "count", (int64_t)count);
    if (count) {
        cli_headline(call, "a field of %zu cell%s, with values from %.10g to %.10g", count,
                     count == 1 ? "" : "s", cli_rounded_steps(least), cli_rounded_steps(most));
    } else {
        cli_headline(call, "the field is empty: no cell has a value");
    }
    if (tlr_field_owners(field)) {
        report_owners(call, tlr_field_owners(field), cells, count);
    } else {
        tlr_picture_shade(call->picture, cells, values, count, TLR_INK_SKY);
    }
    if (call->json && !cli_has(call, "walk"))
        put_every_cell(call, rules, field, cells, values, count);
}

/* Each step leads down, so the walk meets no cell twice. */
static void report_walk(cli_call *call, const tlr_path_options *rules, const tlr_field *field,
                        tlr_cell from) {
    tlr_cell *cells = cli_allocate(call, tlr_field_cells(field, NULL, 0) + 1, sizeof *cells);
    if (!cells) return;
    size_t count = 0;
    tlr_status status = TLR_PARTIAL;
    for (tlr_cell cell = from, next; status == TLR_PARTIAL; cell = next) {
        status = tlr_field_step(call->query, field, cell, rules, &next);
        if (next != TLR_NO_CELL) cells[count++] = cell;
    }
    if (!cli_check_query(call, status)) return;
    tlr_cost value = tlr_field_value(field, from);
    cli_put(call, "value",
            value == TLR_COST_INFINITE ? json_null() : json_real(tlr_cost_to_steps(value)));
    cli_put_cells(call, "walk", cells, count);
    cli_put_boolean(call, "arrived", status == TLR_FOUND);
    if (count) {
        cli_say_cells(call, "walk", cells, count);
        if (status == TLR_BLOCKED) cli_say(call, "the unit has not arrived: its way is blocked");
    } else {
        cli_say(call, "%s has no value", cli_format_cell(call, from).text);
    }
    if (!cli_has(call, "outward")) cli_report_doors(call, call->json, cells, count, rules);
    tlr_picture_route(call->picture, cells, count, TLR_INK_BLUE);
    tlr_picture_marker(call->picture, from, 'B', TLR_INK_PURPLE);
}

static void run_field(cli_call *call) {
    tlr_path_options rules = cli_path_options(call);
    tlr_cell walker = cli_flag_cell(call, "walk");
    double daring = cli_decimal(call, "flee", 1, TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    if (cli_has(call, "owners") && (cli_has(call, "settle") || cli_has(call, "flee")))
        cli_usage_error(call,
                        "--settle and --flee search from every cell, so there are no --owners");
    tlr_field *field;
    if (cli_failed(call) || !cli_check(call, tlr_field_create(call->world, &field), NULL)) return;
    shape_field(call, &rules, field);
    /* Fleeing gives one value to all the cells beyond a limit, and the answer leaves those out. */
    bool is_limited = cli_has(call, "limit") || cli_has(call, "max-cost");
    size_t count = 0;
    tlr_cell *cells = is_limited ? list_cells_with_values(call, field, &count) : NULL;
    if (cli_has(call, "flee") && !cli_failed(call))
        cli_check_query(call, tlr_field_flee(call->query, field, daring, &rules));
    if (!is_limited) cells = list_cells_with_values(call, field, &count);
    if (!cli_failed(call)) report_field(call, &rules, field, cells, count);
    if (!cli_failed(call) && walker != TLR_NO_CELL) report_walk(call, &rules, field, walker);
    tlr_field_destroy(field);
}

const cli_verb verb_field = {
    .name = "field",
    .arguments = "WORLD [A...]",
    .summary = "build a Dijkstra map and its flow field",
    .details = "Builds a Dijkstra map, which gives each cell its cost to the nearest source, and a "
               "flow field, which gives the next cell to step to. Write a source as A=N to give it "
               "a starting value; a lower value attracts more strongly.",
    .example = "examples/maps/keep.txt 2,2 38,18 --flee 1.2 --walk 10,5 -o field.png",
    .flags = {field_flags, cli_goal_flags, cli_mover_flags, cli_question_flags, cli_sight_flags},
    .run = run_field,
};
