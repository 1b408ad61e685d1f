/* gen: generates continents or a dungeon. */
#include "chunks.h"
#include "verbs/info.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/gen.h>
#include <tilelore/gen_rooms.h>
#include <tilelore/world_edges.h>

static const cli_flag seed_flags[] = {
    {"seed", "N", "the same seed gives the same world everywhere (default 0)"},
    {"style", "world|caves|rooms", "continents (the default), or a connected dungeon"},
    {"generator", "VERSION",
     "the version of the generator, which fixes what a seed gives (default 2)"},
    {"endless", "SCALE",
     "make a chunk of an endless map, with continents or caves this many cells across"},
    {"origin", "X,Y", "the coordinates of the top left cell, which say which chunk that is"},
    {0}};

static const cli_flag world_flags[] = {
    {"land", "PERCENT", "the exact share of land (default 30)"},
    {"players", "N", "how many fair start positions to place (default 0)"},
    {"continents", "N", "roughly how many; more gives smaller ones (default 5)"},
    {"polar-land", NULL, "make the outermost ring at each pole land"},
    {"polar-sea", NULL, "make the third ring at each pole sea"},
    {"rivers", "PERCENT", "the largest share of land that has a river (default 7)"},
    {"river-toll", "N", "the straight steps that crossing a river adds (default 1)"},
    {"special-spacing", "N", "the fewest steps between special resources (default 5)"},
    {"min-continent", "N", "the fewest cells of a continent with a start (default 25)"},
    {"start-spacing", "N", "the fewest steps between starts (default 3)"},
    {"open-water", NULL, "leave water open instead of blocking movement"},
    {"stages", "LIST",
     "run only these comma-separated stages: height, continents, climate, terrain, rivers, "
     "specials, starts"},
    {0}};

static const cli_flag dungeon_flags[] = {
    {"open", "PERCENT", "the share of a dungeon to open, before its tunnels (default 40)"},
    {"min-room", "N", "cells across the smallest room (default 3)"},
    {"max-room", "N", "cells across the largest room (default 9)"},
    {"loops", "PERCENT", "the share of extra tunnels to dig, which form loops (default 15)"},
    {"template", "FILE[=N]",
     "place N rooms of the design in this text file (default 1); repeatable"},
    {"turn-templates", NULL, "let those rooms be rotated and mirrored"},
    {"doors", "KIND", "put a shut door of this kind in each doorway"},
    {0}};

static uint32_t read_stages(cli_call *call) {
    static const char names[] = "height|continents|climate|terrain|rivers|specials|starts";
    const char *list = cli_text(call, "stages"), *last = list;
    uint32_t stages = list ? 0 : TLR_GEN_ALL;
    while (last) {
        list = cli_split(call, list, ",", &last);
        stages |= 1U << cli_parse_choice(call, "each of --stages", last ? last : list, names);
    }
    return stages;
}

static void read_count(cli_call *call, const char *flag, uint32_t *count, int64_t least,
                       int64_t most) {
    *count = (uint32_t)cli_integer(call, flag, *count, least, most);
}

static void generate_world(cli_call *call, uint64_t seed) {
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.seed = seed;
    read_count(call, "generator", &options.version, 1, TLR_GEN_VERSION);
    options.endless_scale = cli_decimal(call, "endless", 0, 4, 4096);
    options.stages = read_stages(call);
    options.land_percent = cli_decimal(call, "land", options.land_percent, 0, 100);
    options.river_percent = cli_decimal(call, "rivers", options.river_percent, 0, 100);
    options.river_toll = cli_decimal(call, "river-toll", options.river_toll, 0, TLR_MAX_TOLL);
    options.polar_land = cli_has(call, "polar-land");
    options.polar_sea = cli_has(call, "polar-sea");
    options.water_blocks = !cli_has(call, "open-water");
    read_count(call, "players", &options.players, 0, INT32_MAX);
    read_count(call, "continents", &options.continents, 1, 100000);
    read_count(call, "special-spacing", &options.special_spacing, 1, 100);
    read_count(call, "min-continent", &options.min_continent, 0, INT32_MAX);
    read_count(call, "start-spacing", &options.start_spacing, 1, 100000);
    cli_forbid(call, dungeon_flags, "is for --style caves or rooms");
    if (!cli_failed(call)) cli_check_world(call, tlr_generate_world(call->world, &options));
}

/* Returns the text of a file, in memory that lasts for the call. */
static const char *read_template_text(cli_call *call, const char *path) {
    tlr_error error;
    void *bytes;
    size_t size;
    if (cli_failed(call) ||
        !cli_check(call, tlr_load_bytes(path, &bytes, &size, &error), error.message))
        return NULL;
    char *text = cli_allocate(call, size + 1, 1);
    if (text && strlen(memcpy(text, bytes, size)) < size) cli_fail(call, "%s is not text", path);
    free(bytes);
    return text;
}

static void read_templates(cli_call *call, tlr_dungeon_options *options) {
    while (cli_nth_text(call, "template", options->template_count)) options->template_count++;
    if (cli_has(call, "turn-templates")) cli_require(call, "template");
    tlr_room_template *templates =
        cli_allocate(call, options->template_count + 1, sizeof *templates);
    for (size_t i = 0; templates && i < options->template_count; i++) {
        const char *count, *path = cli_split(call, cli_nth_text(call, "template", i), "=", &count);
        templates[i].count =
            count ? (uint32_t)cli_parse_integer(call, "a template's count", count, 0, INT32_MAX)
                  : 1;
        templates[i].turns = cli_has(call, "turn-templates");
        templates[i].rows = read_template_text(call, path);
    }
    options->templates = templates;
}

static void hang_doors(cli_call *call, uint32_t kind) {
    const tlr_floor_plan *plan;
    if (!cli_check_query(call, tlr_find_floor_plan(call->query, &plan))) return;
    for (const tlr_passage *way = plan->passages; way < plan->passages + plan->passage_count;
         way++) {
        if (!way->by_link && !plan->regions[way->region].room)
            cli_check_world(call, tlr_world_set_door(call->world, way->to, TLR_WHOLE_CELL, kind));
    }
}

static void generate_dungeon(cli_call *call, uint64_t seed, tlr_dungeon_style style) {
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.seed = seed;
    options.style = style;
    read_count(call, "generator", &options.version, 1, TLR_GEN_VERSION);
    options.endless_scale = cli_decimal(call, "endless", 0, 4, 4096);
    read_templates(call, &options);
    uint32_t door = (uint32_t)cli_integer(call, "doors", 0, 1, TLR_MAX_DOOR_KIND);
    if (door && style == TLR_DUNGEON_CAVES) cli_require(call, "template");
    options.open_percent = cli_decimal(call, "open", options.open_percent, 0, 100);
    read_count(call, "min-room", &options.min_room, 1, 64);
    read_count(call, "max-room", &options.max_room, 1, 64);
    read_count(call, "loops", &options.loop_percent, 0, 100);
    cli_forbid(call, world_flags, "is for --style world");
    if (!cli_failed(call)) cli_check_world(call, tlr_generate_dungeon(call->world, &options));
    if (door && !cli_failed(call)) hang_doors(call, door);
}

static void run_gen(cli_call *call) {
    uint64_t seed = (uint64_t)cli_integer(call, "seed", 0, INT64_MIN, INT64_MAX);
    int style = cli_choice(call, "style", 0);
    tlr_coords origin = tlr_world_origin(call->world);
    cli_apply_origin(call, call->world);
    if (style == 0)
        generate_world(call, seed);
    else
        generate_dungeon(call, seed, style == 1 ? TLR_DUNGEON_CAVES : TLR_DUNGEON_ROOMS);
    if (cli_failed(call)) (void)tlr_world_set_origin(call->world, origin.x, origin.y);
    if (!cli_failed(call)) cli_describe_world(call);
}

const cli_verb verb_gen = {
    .name = "gen",
    .arguments = "WORLD",
    .summary = "generate continents or a dungeon",
    .details =
        "Generates a world on a shape, or on the cells of any file, and answers as info does. "
        "-o saves the world, or draws it if the name ends in .png or .svg.",
    .example = "sphere:radius=30,pattern=hex --seed 7 --players 6 -o planet.tlw",
    .flags = {seed_flags, world_flags, dungeon_flags},
    .traits = CLI_GENERATES,
    .run = run_gen,
};
