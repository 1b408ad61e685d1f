#include "support/obstacles.h"

static void draw_obstacle(tlr_world *world, rng *random, int32_t longest) {
    const tlr_surface *surface = tlr_world_surface(world);
    tlr_coords at = tlr_cell_coords(world, rng_below(random, tlr_world_cell_count(world)));
    int32_t length = rng_between(random, 1, longest), breadth = rng_between(random, 1, 3);
    int32_t slope = rng_percent(random, 50) ? 0 : rng_between(random, -4, 4);
    bool upright = rng_percent(random, 50);
    uint32_t blocks = rng_percent(random, 85) ? TLR_BLOCKS_MOVE : 0;
    for (int32_t along = 0; along < length; along++) {
        for (int32_t i = 0; i < breadth && i < length; i++) {
            int32_t aside = along * slope / 4 + i;
            tlr_cell cell = tlr_surface_cell_at(surface, at.x + (upright ? aside : along),
                                                at.y + (upright ? along : aside), at.level);
            if (cell != TLR_NO_CELL) assert_ok(tlr_world_set_blocks(world, cell, blocks));
        }
    }
}

void scatter_obstacles(tlr_world *world, rng *random) {
    int32_t longest = 1 << rng_below(random, 6);
    uint32_t count = tlr_world_cell_count(world) / (uint32_t)(8 * longest) >> rng_below(random, 9);
    for (uint32_t i = 0; i <= count; i++) draw_obstacle(world, random, longest);
}
