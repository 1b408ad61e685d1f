/* A roguelike's sight: the hero walks to the stairs, sees what is near and remembers the rest. */
#include <tilelore/move.h>
#include <tilelore/sight_fov.h>

#include <stdio.h>

enum { WIDTH = 36, HEIGHT = 9, TORCH = 7 };

// clang-format off
static const char map[HEIGHT][WIDTH + 1] = {
    "####################################",
    "#.......#######............#########",
    "#.......#######...#....#...####....#",
    "#.................................g#",
    "#.......#######...#....#...####....#",
    "#.......#######............#########",
    "####.##########.......>....#########",
    "####......k..##............#########",
    "####################################",
};
// clang-format on

/* Monsters show only while they are in view, and remembered floor is drawn fainter. */
static void print_map(const tlr_world *world, tlr_cell hero, const tlr_cell_set *visible,
                      const tlr_cell_set *explored) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            tlr_cell cell = tlr_cell_at(world, x, y);
            int remembered = map[y][x] == '#' ? '#' : ',';
            int glyph = tlr_cell_set_has(explored, cell) ? remembered : ' ';
            if (tlr_cell_set_has(visible, cell)) glyph = (unsigned char)map[y][x];
            putchar(cell == hero ? '@' : glyph);
        }
        putchar('\n');
    }
}

int main(void) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = WIDTH, def.height = HEIGHT;
    tlr_world *world;
    tlr_query *routes, *eyes; /* two, since a result lasts only until its query's next question */
    tlr_cell_set *explored;
    if (tlr_world_create(&def, &world) < 0 || tlr_query_create(world, &routes) < 0 ||
        tlr_query_create(world, &eyes) < 0 || tlr_cell_set_create(world, &explored) < 0) {
        return 1;
    }
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            uint32_t blocks = map[y][x] == '#' ? TLR_BLOCKS_BOTH : 0;
            if (tlr_world_set_blocks(world, tlr_cell_at(world, x, y), blocks) < 0) return 1;
        }
    }

    const tlr_path *path;
    tlr_cell start = tlr_cell_at(world, 2, 2), stairs = tlr_cell_at(world, 22, 6);
    if (tlr_find_path(routes, start, stairs, NULL, &path) != TLR_FOUND) return 1;
    for (size_t turn = 0; turn < path->count; turn++) {
        const tlr_fov *seen;
        if (tlr_field_of_view(eyes, path->cells[turn], TORCH, NULL, &seen) < 0) return 1;
        tlr_cell_set_add_seen(explored, seen);
        if (turn > 0 && turn + 1 < path->count) continue;
        printf("Turn %zu: %zu cells in view\n", turn, seen->count);
        print_map(world, path->cells[turn], seen->set, explored);
    }

    tlr_cell_set_destroy(explored);
    tlr_query_destroy(eyes);
    tlr_query_destroy(routes);
    tlr_world_destroy(world);
    return 0;
}
