#include "io/wall_grid.h"

#include <inttypes.h>
#include <stdlib.h>

#include "io/choices.h"

tlr_status tlri_check_rectangle(const tlri_source *source, size_t line, uint64_t width,
                                uint64_t height) {
    if (width <= TLR_MAX_CELLS && height <= TLR_MAX_CELLS && width * height <= TLR_MAX_CELLS)
        return TLR_OK;
    return TLRI_REFUSE_AT(source, line, TLR_ERROR_LIMIT,
                          "%" PRIu64 " by %" PRIu64 " is too large: the limit is 2^30 cells", width,
                          height);
}

tlr_status tlri_create_walled_rectangle(tlri_loading *loading, uint64_t width, uint64_t height,
                                        const uint8_t *walls) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = loading->grid.shape;
    def.pattern = loading->grid.pattern;
    def.layout = loading->grid.layout;
    def.width = (int32_t)width;
    def.height = (int32_t)height;
    tlr_status status = tlri_loading_create(loading, def);
    if (status < 0) return status;
    tlr_world *world = loading->world;
    status = tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, walls, 0, 0);
    if (status >= 0)
        status = tlr_world_set_layer(world, TLR_LAYER_BLOCKS_SIGHT, TLR_U8, walls, 0, 0);
    return tlri_loading_check_edit(loading, 0, status);
}

tlr_status tlri_symbols_start(tlri_symbol_grid *grid, tlri_loading *loading, size_t width,
                              size_t height) {
    *grid = (tlri_symbol_grid){.width = width, .height = height, .cells = calloc(width, height)};
    for (int symbol = 0; symbol < TLRI_FIRST_WIDE; symbol++) grid->texts[symbol][0] = (char)symbol;
    grid->blocks[TLRI_OUTSIDE] = TLR_BLOCKS_BOTH;
    return grid->cells ? TLR_OK : TLRI_NO_MEMORY(loading->source.error);
}

/* Four histograms, so that a run of one symbol does not wait for its own counter. */
void tlri_count_symbols(tlri_symbol_grid *grid) {
    uint32_t counts[4][TLRI_SYMBOLS] = {{0}};
    const uint8_t *at = grid->cells, *end = at + grid->width * grid->height;
    for (; end - at >= 4; at += 4)
        counts[0][at[0]]++, counts[1][at[1]]++, counts[2][at[2]]++, counts[3][at[3]]++;
    while (at < end) counts[0][*at++]++;
    for (unsigned index = 0; index < 4 * TLRI_SYMBOLS; index++)
        grid->counts[index / 4] += counts[index % 4][index / 4];
}

/* `blocks` has what each cell blocks. */
static tlr_status add_water(tlr_world *world, const uint8_t *blocks) {
    enum { LAND, WATER };
    tlr_status status = tlr_world_define_terrain(world, LAND, "land", 0);
    if (status >= 0) status = tlr_world_define_terrain(world, WATER, "water", TLR_TERRAIN_WATER);
    for (tlr_cell cell = tlr_world_cell_count(world); status >= 0 && cell--;) {
        if (blocks[cell] != TLR_BLOCKS_MOVE) continue;
        status = tlr_world_set_terrain(world, cell, WATER);
        if (status >= 0) status = tlr_world_set_blocks(world, cell, TLR_BLOCKS_MOVE);
    }
    return status;
}

tlr_status tlri_create_from_symbols(tlri_loading *loading, tlri_symbol_grid *grid) {
    bool has_water = false;
    for (unsigned symbol = TLRI_OUTSIDE + 1; symbol < TLRI_SYMBOLS; symbol++) {
        if (!grid->counts[symbol]) continue;
        const char *text = grid->texts[symbol];
        uint32_t blocks =
            tlri_solid_blocks(&loading->solid, TLR_CHOICE_CHARACTER, text, grid->blocks[symbol]);
        tlri_add_choice(loading->details, TLR_CHOICE_CHARACTER, text, grid->counts[symbol], blocks);
        grid->blocks[symbol] = (uint8_t)blocks;
        has_water |= blocks == TLR_BLOCKS_MOVE;
    }
    uint8_t *cells = grid->cells;
    for (size_t cell = grid->width * grid->height; cell--;) cells[cell] = grid->blocks[cells[cell]];
    loading->expects_walls = true;
    tlr_status status = tlri_create_walled_rectangle(loading, grid->width, grid->height, cells);
    if (status < 0 || !has_water) return status;
    return tlri_loading_check_edit(loading, 0, add_water(loading->world, cells));
}

tlr_status tlri_write_wall_grid(const tlr_world *world, char wall, FILE *file, tlr_error *error) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    if (!info->flat || info->pattern != TLR_SQUARE || info->layout != TLR_LAYOUT_DEFAULT ||
        info->levels != 1)
        return TLRI_REFUSE(error, TLR_ERROR_UNSUPPORTED,
                           "the format holds only flat squares on one level; .tlw holds any world");
    tlr_cell cell = 0;
    for (int32_t y = 0; y < info->height; y++) {
        for (int32_t x = 0; x < info->width; x++)
            (void)putc(tlr_world_ground_blocks(world, cell++) & TLR_BLOCKS_MOVE ? wall : '.', file);
        (void)putc('\n', file);
    }
    return TLR_OK;
}
