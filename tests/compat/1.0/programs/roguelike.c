/* A roguelike's turn: a key press, a door, a look, a throw, the monsters, travel, and a save. */
#include "must.h"

static const char *const plan[] = {"####################", /**/
                                   "#......#...........#", /**/
                                   "#..@...#....#......#", /**/
                                   "#......+.......o...#", /**/
                                   "#......#....#......#", /**/
                                   "###.################", /**/
                                   "#.........k........#", /**/
                                   "####################"};

typedef struct level {
    tlr_world *world;
    tlr_query *query;
    tlr_cell_set *explored;
    tlr_path_options rules;
    tlr_cell hero, door, orc, kobold;
} level;

static level build_level(void) {
    level made = {.rules = TLR_PATH_OPTIONS};
    made.rules.straight = made.rules.diagonal = 1;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 20, def.height = COUNT(plan);
    MUST(tlr_world_create(&def, &made.world));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(made.world); cell++) {
        tlr_coords at = tlr_cell_coords(made.world, cell);
        char sign = plan[at.y][at.x];
        if (sign == '#' || sign == '+')
            MUST(tlr_world_set_blocks(made.world, cell, TLR_BLOCKS_BOTH));
        if (sign == '@') made.hero = cell;
        if (sign == '+') made.door = cell;
        if (sign == 'o') made.orc = cell;
        if (sign == 'k') made.kobold = cell;
    }
    MUST(tlr_query_create(made.world, &made.query));
    MUST(tlr_cell_set_create(made.world, &made.explored));
    return made;
}

static void look(level *in) {
    const tlr_fov *seen;
    MUST(tlr_field_of_view(in->query, in->hero, 10, NULL, &seen));
    MUST(tlr_cell_set_add_seen(in->explored, seen));
    printf("sees %zu cells, knows %u, orc %s\n", seen->count, tlr_cell_set_count(in->explored),
           tlr_cell_set_has(seen->in_sight, in->orc) ? "in sight" : "hidden");
}

static void press_key(level *in, int32_t dx, int32_t dy) {
    tlr_coords at = tlr_cell_coords(in->world, in->hero);
    tlr_cell next = tlr_cell_at(in->world, at.x + dx, at.y + dy);
    if (MUST(tlr_check_step(in->query, in->hero, next, &in->rules, NULL)) == TLR_FOUND) {
        in->hero = next;
    } else if (next == in->door) {
        MUST(tlr_world_set_blocks(in->world, next, 0));
        printf("the door opens: ");
    } else {
        printf("bump: ");
    }
    look(in);
}

static void throw_dagger(level *in, tlr_cell target) {
    const tlr_sight *why;
    MUST(tlr_line_of_sight(in->query, in->hero, target, NULL, &why));
    if (why->visible) {
        printf("the dagger hits after %zu cells\n", why->count - 1);
    } else {
        tlr_coords wall = tlr_cell_coords(in->world, why->blocker);
        printf("the dagger strikes the wall at %d,%d\n", wall.x, wall.y);
    }
}

static void move_monsters(level *in) {
    tlr_field *field;
    MUST(tlr_field_create(in->world, &field));
    MUST(tlr_find_field(in->query, &in->hero, 1, NULL, &in->rules, field));
    MUST(tlr_field_step(in->query, field, in->orc, &in->rules, &in->orc));
    printf("the orc is %g steps away\n", tlr_cost_to_steps(tlr_field_value(field, in->orc)));
    MUST(tlr_field_flee(in->query, field, 1.2, &in->rules));
    MUST(tlr_field_step(in->query, field, in->kobold, &in->rules, &in->kobold));
    printf("the kobold flees to column %d\n", tlr_cell_coords(in->world, in->kobold).x);
    tlr_field_destroy(field);
}

static void travel(level *in, tlr_unknown unknown) {
    tlr_path_options rules = in->rules;
    rules.explored = in->explored, rules.unknown = unknown;
    const tlr_path *path;
    tlr_status status = MUST(tlr_find_path(in->query, in->hero, in->kobold, &rules, &path));
    printf("travel: status %d, %g steps\n", status, path->length);
}

static void close_level(level *in) {
    tlr_cell_set_destroy(in->explored);
    tlr_query_destroy(in->query);
    tlr_world_destroy(in->world);
}

static level save_and_load(const level *in) {
    size_t size;
    MUST(tlr_world_save(in->world, NULL, 0, &size));
    void *bytes = malloc(size);
    MUST(tlr_world_save(in->world, bytes, size, &size));
    level loaded = *in;
    MUST(tlr_world_load(bytes, size, NULL, &loaded.world));
    free(bytes);
    MUST(tlr_query_create(loaded.world, &loaded.query));
    MUST(tlr_cell_set_create(loaded.world, &loaded.explored));
    MUST(tlr_cell_set_load_words(loaded.explored, tlr_cell_set_words(in->explored),
                                 tlr_cell_set_word_count(in->explored)));
    return loaded;
}

int main(void) {
    level first = build_level();
    const int32_t keys[][2] = {{1, 1}, {1, 0}, {1, 0}, {1, -1}, {1, 0}, {1, 0}};
    for (size_t i = 0; i < COUNT(keys); i++) press_key(&first, keys[i][0], keys[i][1]);
    throw_dagger(&first, first.orc);
    throw_dagger(&first, tlr_cell_at(first.world, 17, 1));
    move_monsters(&first);
    travel(&first, TLR_UNKNOWN_CLOSED);
    travel(&first, TLR_UNKNOWN_OPEN);
    level second = save_and_load(&first);
    close_level(&first);
    look(&second);
    close_level(&second);
}
