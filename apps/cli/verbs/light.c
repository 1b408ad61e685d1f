/* light: the light of coloured lamps, which a batch keeps and a world file carries. */
#include <string.h>

#include "fov_flags.h"
#include "saved_sight.h"

static const cli_flag lamp_flags[] = {
    {"colour", "RRGGBB", "each light's colour in turn, in hex; the last goes on (default ffffff)"},
    {"falloff", "linear|quadratic|none", "how the light fades (default linear)"},
    {"height-of-a-step", "N",
     "the elevation that is as far as one step, between storeys (default 1)"},
    {"add", NULL, "keep the lights that are there already"},
    {0}};

static const cli_flag light_flags[] = {
    {"viewer", "CELL", "show only what is seen from this cell, and the faces of walls towards it"},
    {0}};

static void read_colour(cli_call *call, const char *text, tlr_light *light) {
    text += *text == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6) {
        cli_usage_error(call, "--colour must be six hex digits, such as ff8800, not '%s'", text);
        return;
    }
    unsigned long colour = strtoul(text, NULL, 16);
    light->red = (uint16_t)(colour >> 16), light->green = colour >> 8 & 255;
    light->blue = colour & 255;
}

/* A number above the ids of all the lights. */
static uint32_t end_of_lights(const tlr_light_map *map) {
    uint32_t end = TLR_MAX_VIEWERS;
    while (end && tlr_light_map_light_cell(map, end - 1) == TLR_NO_CELL) end--;
    return end;
}

/* Reads all the lights first, so that a bad one changes nothing. */
static void place_lights(cli_call *call, tlr_light_map *map, const cli_fov *view) {
    uint32_t count = (uint32_t)call->argument_count, end = end_of_lights(map);
    uint32_t first = cli_has(call, "add") ? end : 0;
    tlr_light light = TLR_LIGHT, *lights = cli_allocate(call, count, sizeof light);
    light.radius = view->radius, light.options = &view->options;
    light.falloff = (tlr_falloff)cli_choice(call, "falloff", TLR_FALLOFF_LINEAR);
    light.height_of_a_step =
        (int32_t)cli_integer(call, "height-of-a-step", 1, 1, TLR_MAX_ELEVATION);
    if (cli_nth_text(call, "colour", count))
        cli_usage_error(call, "there are more colours than lights");
    if (first + count > TLR_MAX_VIEWERS)
        cli_fail(call, "there are at most %d lights", TLR_MAX_VIEWERS);
    for (uint32_t i = 0; i < count && !cli_failed(call); i++) {
        const char *colour = cli_nth_text(call, "colour", i);
        if (colour) read_colour(call, colour, &light);
        light.cell = cli_cell(call, i);
        lights[i] = light;
    }
    /* A light whose options the world refuses would make every later update fail. */
    const tlr_fov *seen;
    if (!cli_failed(call))
        cli_check_query(call, tlr_field_of_view(call->query, light.cell, 0, light.options, &seen));
    for (uint32_t id = first; (id < first + count || id < end) && !cli_failed(call); id++)
        cli_check(call, tlr_light_map_set(map, id, id < first + count ? &lights[id - first] : NULL),
                  tlr_light_map_error(map));
}

/* The viewer looks all round, under the lights' rule of sight. NULL if there is no viewer. */
static const tlr_cell_set *cells_in_view(cli_call *call, const cli_fov *view) {
    tlr_cell viewer = cli_flag_cell(call, "viewer");
    tlr_fov_options options = TLR_FOV_OPTIONS;
    options.sight = &view->sight;
    const tlr_fov *seen;
    if (viewer == TLR_NO_CELL ||
        !cli_check_query(call,
                         tlr_field_of_view(call->query, viewer, TLR_ANY_RADIUS, &options, &seen)))
        return NULL;
    tlr_picture_marker(call->picture, viewer, '@', TLR_INK_GREEN);
    return seen->set;
}

static uint32_t clamped(uint32_t channel) {
    return channel < 255 ? channel : 255;
}

static void report_light(cli_call *call, const tlr_light_map *map, const tlr_cell_set *visible) {
    json_t *list = call->json ? json_array() : NULL;
    size_t count = 0, all = tlr_world_cell_count(call->world);
    tlr_cell *cells = cli_allocate(call, all, sizeof *cells);
    uint32_t *colours = cli_allocate(call, all, sizeof *colours);
    for (tlr_cell cell = 0; cells && colours && cell < all; cell++) {
        tlr_brightness light = tlr_light_map_at(map, cell, visible);
        if (!(light.red | light.green | light.blue)) continue;
        cells[count] = cell;
        colours[count++] =
            clamped(light.red) << 16 | clamped(light.green) << 8 | clamped(light.blue);
        if (list)
            json_array_append_new(list, json_pack("[III]", (json_int_t)light.red,
                                                  (json_int_t)light.green, (json_int_t)light.blue));
    }
    cli_put_cells(call, "cells", cells, count);
    if (call->json) cli_put(call, "light", list);
    cli_headline(call, "%zu cell%s lit", count, count == 1 ? " is" : "s are");
    tlr_picture_coloured_light(call->picture, cells, colours, count);
}

static void draw_lamps(cli_call *call, const tlr_light_map *map) {
    for (uint32_t id = 0, end = end_of_lights(map); id < end; id++) {
        tlr_cell cell = tlr_light_map_light_cell(map, id);
        if (cell != TLR_NO_CELL) tlr_picture_marker(call->picture, cell, '*', TLR_INK_ORANGE);
    }
}

static void run_light(cli_call *call) {
    cli_fov view;
    cli_read_fov(call, &view, ((tlr_light)TLR_LIGHT).radius);
    if (!call->argument_count) {
        cli_forbid(call, lamp_flags, "needs the cells of the lights");
        cli_forbid(call, cli_fov_flags, "needs the cells of the lights");
    }
    (void)cli_flag_cell(call, "viewer");
    tlr_light_map *map = cli_failed(call) ? NULL : cli_lights(call);
    if (map && call->argument_count) place_lights(call, map, &view);
    if (cli_failed(call) || !cli_check_query(call, tlr_light_map_update(call->query, map, NULL)))
        return;
    if (call->picture) draw_lamps(call, map);
    const tlr_cell_set *visible = cells_in_view(call, &view);
    if (!cli_failed(call)) report_light(call, map, visible);
}

const cli_verb verb_light = {
    .name = "light",
    .arguments = "WORLD [A...]",
    .summary = "cast coloured lights",
    .details =
        "Puts a light on each given cell, with a radius of 8 unless --radius says otherwise, "
        "and lists the sum of their light on every cell that they reach. These lights replace the "
        "world's own, unless --add is given, and -o FILE.tlw saves them with the world. With no "
        "cells, it shows the lights that are there.",
    .example = "examples/maps/keep.txt 33,17 43,19 --colour ff9933 --colour 3366ff -o light.png",
    .flags = {lamp_flags, light_flags, cli_fov_flags, cli_sight_flags, cli_heights_flags},
    .run = run_light,
};
