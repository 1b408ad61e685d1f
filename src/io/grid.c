#include "io/grid.h"

#include <math.h>
#include <stdlib.h>

#include "io/wall_rows.h"

static const char *fault_in(const tlr_grid_options *grid) {
    if ((uint32_t)grid->shape > TLR_BICYLINDER) return "the shape must be a flat one";
    if ((uint32_t)grid->meaning > TLR_GRID_HEIGHTS) return "the meaning is not a TLR_GRID_*";
    if (!isfinite(grid->walls_at) || !isfinite(grid->scale) || !isfinite(grid->sea_level))
        return "a threshold, scale or sea level is not a finite number";
    if (tlri_is_set(grid->scale) && grid->scale <= 0) return "the scale must be above 0";
    if (tlri_is_set(grid->scale) && grid->meaning == TLR_GRID_WALLS)
        return "a scale is for a file that is read as costs or heights";
    if (tlri_is_set(grid->sea_level) && grid->meaning != TLR_GRID_HEIGHTS)
        return "a sea level is for a file that is read as heights";
    return grid->cell_pixels ? NULL : "a cell needs at least one pixel";
}

static const char *misfit(const tlr_grid_options *grid, tlri_reader *reader) {
    if (reader == tlri_read_image) return NULL;
    if (grid->cell_pixels != 1) return "only an image has pixels to a cell";
    if (reader == tlri_read_table)
        return grid->invert && grid->meaning == TLR_GRID_COSTS
                   ? "a table's costs cannot be inverted"
                   : NULL;
    if (grid->meaning != TLR_GRID_WALLS || grid->invert || tlri_is_set(grid->walls_at))
        return "only an image or a table has numbers to read as walls, costs or heights";
    if (reader == tlri_read_text_map || reader == tlri_read_movingai) return NULL;
    if (grid->shape != TLR_RECTANGLE || grid->pattern != TLR_SQUARE || grid->layout)
        return "it has a pattern, layout and wrap of its own";
    return NULL;
}

tlr_status tlri_take_grid_options(tlri_loading *loading, tlri_reader *reader) {
    loading->grid = (tlr_grid_options)TLR_GRID_OPTIONS;
    const char *fault = tlri_overlay_options(&loading->grid, loading->options->grid)
                            ? fault_in(&loading->grid)
                            : "the grid options' struct_size is unset, or newer than this library";
    if (!fault) fault = misfit(&loading->grid, reader);
    return fault ? TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_ARGUMENT, "%s", fault) : TLR_OK;
}

tlr_status tlri_grid_start(tlri_grid *grid, tlri_loading *loading, size_t width, size_t height) {
    *grid = (tlri_grid){.loading = loading, .width = width, .height = height};
    tlr_status status = tlri_check_rectangle(&loading->source, 0, width, height);
    if (status < 0) return status;
    tlr_grid_meaning meaning = loading->grid.meaning;
    grid->walls = calloc(width * height, 1);
    if (meaning == TLR_GRID_COSTS) grid->costs = calloc(width * height, sizeof *grid->costs);
    if (meaning == TLR_GRID_HEIGHTS) grid->heights = calloc(width * height, sizeof *grid->heights);
    if (grid->walls && (meaning == TLR_GRID_WALLS || grid->costs || grid->heights)) return TLR_OK;
    return TLRI_NO_MEMORY(loading->source.error);
}

bool tlri_grid_put(tlri_grid *grid, size_t cell, bool blocks, double value) {
    grid->walls[cell] = blocks;
    if (grid->costs) {
        grid->costs[cell] = blocks ? 1 : value;
        return blocks || (value >= TLR_MIN_MULTIPLIER && value <= TLR_MAX_MULTIPLIER);
    }
    if (!grid->heights) return true;
    if (!(fabs(value) <= TLR_MAX_ELEVATION)) return blocks;
    grid->heights[cell] = (int32_t)lround(value);
    return true;
}

enum { LAND, WATER };

static tlr_status pour_sea(tlri_grid *grid) {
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

static tlr_status make_world(tlri_grid *grid) {
    tlri_loading *loading = grid->loading;
    tlr_status status =
        tlri_create_walled_rectangle(loading, grid->width, grid->height, grid->walls);
    if (status < 0) return status;
    tlr_world *world = loading->world;
    if (grid->costs)
        status = tlr_world_set_layer(world, TLR_LAYER_COST, TLR_F64, grid->costs, 0, 0);
    if (grid->heights) {
        status = tlr_world_set_layer(world, TLR_LAYER_ELEVATION, TLR_I32, grid->heights, 0, 0);
        if (status >= 0 && tlri_is_set(loading->grid.sea_level)) status = pour_sea(grid);
    }
    return tlri_loading_edited(loading, 0, status);
}

tlr_status tlri_grid_finish(tlri_grid *grid, tlr_status status) {
    if (status >= 0) status = make_world(grid);
    free(grid->walls);
    free(grid->costs);
    free(grid->heights);
    return status;
}
