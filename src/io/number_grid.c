#include "io/number_grid.h"

#include <stdlib.h>

#include "io/choices.h"
#include "io/wall_grid.h"

tlr_status tlri_grid_start(tlri_grid *grid, tlri_loading *loading, tlr_choice_kind kind,
                           size_t width, size_t height) {
    *grid = (tlri_grid){.loading = loading, .width = width, .height = height, .kind = kind};
    tlr_status status = tlri_check_rectangle(&loading->source, 0, width, height);
    if (status < 0) return status;
    tlr_grid_meaning meaning = loading->grid.meaning;
    grid->tally = calloc(1, sizeof *grid->tally);
    grid->walls = calloc(width * height, 1);
    if (meaning == TLR_GRID_COSTS) grid->costs = calloc(width * height, sizeof *grid->costs);
    if (meaning == TLR_GRID_HEIGHTS) grid->heights = calloc(width * height, sizeof *grid->heights);
    if (grid->tally && grid->walls && (meaning == TLR_GRID_WALLS || grid->costs || grid->heights))
        return TLR_OK;
    return TLRI_NO_MEMORY(loading->source.error);
}

bool tlri_grid_guesses_walls(const tlri_grid *grid) {
    const tlr_grid_options *options = &grid->loading->grid;
    return options->meaning == TLR_GRID_WALLS && !options->invert &&
           !tlri_is_set(options->walls_at);
}

enum { LAND, WATER };

static tlr_status mark_water(tlri_grid *grid) {
    tlr_world *world = grid->loading->world;
    double level = grid->loading->grid.sea_level;
    tlr_status status = tlr_world_define_terrain(world, LAND, "land", 0);
    if (status >= 0) status = tlr_world_define_terrain(world, WATER, "ocean", TLR_TERRAIN_WATER);
    for (tlr_cell cell = tlr_world_cell_count(world); status >= 0 && cell--;) {
        if (grid->walls[cell] || grid->heights[cell] >= level) continue;
        status = tlr_world_set_terrain(world, cell, WATER);
        if (status >= 0) status = tlr_world_set_blocks(world, cell, TLR_BLOCKS_MOVE);
    }
    tlri_note(grid->loading->details, "elevations below %.10g are water, which blocks movement",
              level);
    return status;
}

/* A level's border is seldom open while most of its inside blocks. */
static bool looks_inverted(const tlri_grid *grid) {
    size_t width = grid->width, height = grid->height, on_border = 0;
    if (width < 8 || height < 8) return false;
    for (size_t x = 0; x < width; x++)
        on_border += (size_t)grid->walls[x] + grid->walls[(height - 1) * width + x];
    for (size_t y = 0; y < height; y++)
        on_border += (size_t)grid->walls[y * width] + grid->walls[y * width + width - 1];
    uint32_t blocked = tlr_world_count_in_layer(grid->loading->world, TLR_LAYER_BLOCKS_MOVE);
    return on_border < (width + height) / 5 && blocked > width * height / 2;
}

static void list_choices(const tlri_grid *grid) {
    tlri_loading *loading = grid->loading;
    const tlri_tally_entry *entries = grid->tally->entries;
    for (const tlri_tally_entry *entry = entries; entry < entries + grid->tally->count; entry++)
        tlri_add_choice(loading->details, grid->kind, entry->text, entry->count,
                        entry->blocks ? TLR_BLOCKS_BOTH : 0);
    loading->expects_walls = loading->grid.meaning == TLR_GRID_WALLS;
    if (!loading->doubt && tlri_grid_guesses_walls(grid) && looks_inverted(grid))
        loading->doubt = "most cells block but the border is open, so the map may need inverting";
}

static tlr_status make_world(tlri_grid *grid) {
    tlri_loading *loading = grid->loading;
    tlr_status status =
        tlri_create_walled_rectangle(loading, grid->width, grid->height, grid->walls);
    if (status < 0) return status;
    list_choices(grid);
    tlr_world *world = loading->world;
    if (grid->costs)
        status = tlr_world_set_layer(world, TLR_LAYER_COST, TLR_F64, grid->costs, 0, 0);
    if (grid->heights) {
        status = tlr_world_set_layer(world, TLR_LAYER_ELEVATION, TLR_I32, grid->heights, 0, 0);
        if (status >= 0 && tlri_is_set(loading->grid.sea_level)) status = mark_water(grid);
    }
    return tlri_loading_check_edit(loading, 0, status);
}

tlr_status tlri_grid_finish(tlri_grid *grid, tlr_status status) {
    if (status >= 0) status = make_world(grid);
    free(grid->tally);
    free(grid->walls);
    free(grid->costs);
    free(grid->heights);
    return status;
}
