#include "world/wall_bits.h"

bool tlri_wall_bits_create(tlri_walls *walls, const tlr_world *world) {
    const tlr_allocator *allocator = &world->allocator;
    const tlr_surface_info *info = &world->surface->info;
    walls->cells = tlri_new_cell_bits(world);
    bool made = walls->cells != NULL;
    if (made && tlri_is_square_grid(world->surface)) {
        made =
            tlri_bitgrid_create(&walls->rows, allocator, info->width, info->height, info->levels) &&
            tlri_bitgrid_create(&walls->columns, allocator, info->height, info->width,
                                info->levels);
    }
    if (!made) tlri_wall_bits_destroy(walls, world);
    return made;
}

void tlri_wall_bits_destroy(tlri_walls *walls, const tlr_world *world) {
    tlri_free(&world->allocator, walls->cells);
    walls->cells = NULL;
    tlri_bitgrid_destroy(&walls->rows, &world->allocator);
    tlri_bitgrid_destroy(&walls->columns, &world->allocator);
}

void tlri_wall_bits_replaced(tlri_walls *walls, const tlr_world *world) {
    walls->count = (uint32_t)tlri_count_words(walls->cells, tlri_words_for(world->cell_count));
    if (!walls->rows.memory) return;
    tlri_bitgrid_fill(&walls->rows, walls->cells);
    tlri_bitgrid_transpose(&walls->columns, &walls->rows);
}
