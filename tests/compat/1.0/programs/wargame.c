/* A hex wargame's turn: pick a unit, show its range among zones of control, fire, and shell. */
#include "must.h"

enum { CLEAR, ROUGH, LAKE };

static const char *const board[] = {"............", /**/
                                    "..r..w......", /**/
                                    "..rr.w...2..", /**/
                                    "......~~....", /**/
                                    "...1..~~....", /**/
                                    ".........w..", /**/
                                    "....r....w..", /**/
                                    "............"};

static tlr_world *lay_board(void) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.layout = TLR_ODD_Q, def.width = 12, def.height = COUNT(board);
    tlr_world *world;
    MUST(tlr_world_create(&def, &world));
    const tlr_feature woods = {.kind = TLR_FEATURE_WOODS, .height = 2, .obscurance = 2};
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_coords at = tlr_cell_coords(world, cell);
        char sign = board[at.y][at.x];
        if (sign == 'r' || sign == 'w') MUST(tlr_world_set_terrain(world, cell, ROUGH));
        if (sign == '~') MUST(tlr_world_set_terrain(world, cell, LAKE));
        if (sign == 'w') MUST(tlr_world_set_features(world, cell, &woods, 1));
        if (sign == '1' || sign == '2') MUST(tlr_world_set_elevation(world, cell, sign - '0'));
    }
    return world;
}

static tlr_mover *make_tanks(tlr_world *world) {
    const double costs[] = {[CLEAR] = 1, [ROUGH] = 2, [LAKE] = TLR_IMPASSABLE};
    tlr_mover_def def = TLR_MOVER_DEF;
    def.terrain_costs = costs, def.terrain_count = COUNT(costs);
    def.max_climb = 1, def.climb_cost = TLR_COST_ONE;
    tlr_mover *tanks;
    MUST(tlr_mover_create(world, &def, &tanks));
    return tanks;
}

static tlr_cell click(const tlr_world *world, double x, double y) {
    tlr_screen screen = TLR_SCREEN;
    screen.cell_width = 84, screen.cell_height = 72;
    tlr_cell cell;
    MUST(tlr_pixel_to_cell(tlr_world_surface(world), &screen, (tlr_point){x, y}, 0, false, &cell));
    tlr_coords at = tlr_cell_coords(world, cell);
    printf("clicked %d,%d\n", at.x, at.y);
    return cell;
}

static void show_range(const tlr_world *world, tlr_query *query, const tlr_mover *tanks,
                       tlr_cell unit, tlr_cell enemy) {
    tlr_cell_set *zones, *occupied;
    MUST(tlr_cell_set_create(world, &zones));
    MUST(tlr_cell_set_create(world, &occupied));
    MUST(tlr_cell_set_add(occupied, &enemy, 1));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = tanks;
    MUST(tlr_find_zones(query, &enemy, 1, &rules, zones));
    rules.occupied = occupied;
    tlr_turn_options turn = TLR_TURN_OPTIONS;
    turn.zones = zones;
    tlr_range *range;
    MUST(tlr_range_create(world, &range));
    MUST(tlr_find_range(query, unit, tlr_cost_from_steps(6), &turn, &rules, range));
    printf("%zu hexes in range\n", tlr_range_count(range));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_cost cost = tlr_range_cost(range, cell);
        putchar(cost == TLR_COST_INFINITE ? '.' : '0' + (int)tlr_cost_to_steps(cost));
        if (tlr_cell_coords(world, cell).x == 11) putchar('\n');
    }
    tlr_range_destroy(range);
    tlr_cell_set_destroy(occupied);
    tlr_cell_set_destroy(zones);
}

static void fire(tlr_query *query, tlr_cell unit, tlr_cell target) {
    tlr_heights heights = TLR_HEIGHTS;
    heights.rule = TLR_HEIGHTS_TABLETOP;
    tlr_sight_options options = TLR_SIGHT_OPTIONS;
    options.heights = &heights;
    int32_t distance;
    MUST(tlr_find_distance(query, unit, target, &distance));
    const tlr_sight *why;
    MUST(tlr_line_of_sight(query, unit, target, &options, &why));
    printf("at %d hexes: %s, obscurance %u, %s\n", distance, why->visible ? "in sight" : "hidden",
           why->cover->obscurance, why->cover->target_covered ? "in cover" : "no cover");
}

int main(void) {
    tlr_world *world = lay_board();
    tlr_mover *tanks = make_tanks(world);
    tlr_query *query;
    MUST(tlr_query_create(world, &query));
    tlr_cell unit = click(world, 170, 320), enemy = click(world, 360, 430);
    show_range(world, query, tanks, unit, enemy);
    fire(query, unit, enemy);
    fire(query, unit, tlr_cell_at(world, 4, 5));
    fire(query, tlr_cell_at(world, 5, 0), tlr_cell_at(world, 5, 4));
    fire(query, tlr_cell_at(world, 3, 1), tlr_cell_at(world, 7, 1));
    const tlr_rings *blast;
    MUST(tlr_find_disc(query, enemy, 2, &blast));
    printf("the shell covers %zu hexes in %u rings\n", blast->count, blast->ring_count);
    tlr_query_destroy(query);
    tlr_mover_destroy(tanks);
    tlr_world_destroy(world);
}
