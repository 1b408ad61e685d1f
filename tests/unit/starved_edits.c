/* Each call that makes or edits a world, a mover, a view or a scene, as its allocations fail. */
#include "support/layers.h"
#include "support/scenes.h"
#include "support/shapes.h"
#include "support/trial.h"

#include <stdlib.h>
#include <tilelore/tilelore.h>

enum { SIDE = 8, CELLS = SIDE * SIDE };

static tlr_world_def flat_def(tlr_shape shape, tlr_pattern pattern, int32_t width, int32_t height) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = shape, def.pattern = pattern, def.width = width, def.height = height;
    return def;
}

static void starve(void (*story)(trial *, const void *), const void *plot) {
    trial run;
    trial_begin(&run);
    fail_each_allocation(&run, story, plot);
    trial_end(&run);
}

/* ---- Layers ---- */

static void edit_single_cells(trial *run) {
    tlr_world *world = run->world;
    tlr_layer owner;
    TRY_EDIT(run, tlr_world_set_blocks(world, 9, TLR_BLOCKS_BOTH));
    TRY_EDIT(run, tlr_world_set_edge_blocks(world, 10, 1, TLR_BLOCKS_BOTH));
    TRY_EDIT(run, tlr_world_set_door(world, 15, 0, 1));
    TRY_EDIT(run, tlr_world_set_door(world, 16, TLR_WHOLE_CELL, 2));
    for (tlr_cell cell = 0, next[TLR_MAX_DEGREE]; cell < 12; cell++) {
        tlr_surface_neighbours(tlr_world_surface(world), cell, next, COUNT_OF(next));
        TRY_EDIT(run, tlr_world_set_edge_cost(world, cell, next[0], cell / 8.0));
        TRY_EDIT(run, tlr_world_set_edge_toll(world, cell, next[1], 2));
    }
    TRY_EDIT(run, tlr_world_set_cost(world, 11, 2.5));
    TRY_EDIT(run, tlr_world_set_elevation(world, 12, 3));
    TRY_EDIT(run, tlr_world_set_terrain(world, 13, 1));
    TRY_EDIT(run, tlr_world_define_terrain(world, 1, "marsh", TLR_TERRAIN_WATER));
    TRY_EDIT(run, tlr_world_add_layer(world, "owner", &owner));
    TRY_EDIT(run, tlr_world_set_value(world, owner, 14, 7));
    TRY_EDIT(run, tlr_world_set_height_rule(world, TLR_HEIGHTS_TABLETOP));
    for (tlr_cell cell = 0; cell < 10; cell++) {
        tlr_feature woods[] = {{TLR_FEATURE_WOODS, 2, false, cell, 0},
                               {TLR_FEATURE_BUILDING, 1, true, 0, 0}};
        TRY_EDIT(run, tlr_world_set_features(world, cell / 2, woods, 1 + cell % 2));
        TRY_EDIT(run, tlr_world_set_link(world, cell, 23 - cell, 2));
    }
    TRY_EDIT(run, tlr_world_remove_link(world, 0, 23));
}

static void edit_spans(trial *run) {
    tlr_world *world = run->world;
    tlr_span spans[12];
    for (uint32_t i = 0; i < COUNT_OF(spans); i++) {
        spans[i] = (tlr_span){i % 9, (int32_t)i * 30, 4, TLR_SPAN_OPAQUE, i % 3};
    }
    TRY_EDIT(run, tlr_world_add_spans(world, spans, COUNT_OF(spans)));
    TRY_EDIT(run, tlr_world_set_item(world, 2, spans, COUNT_OF(spans)));
    TRY_EDIT(run, tlr_world_remove_spans(world, spans, 2));
    if (!tlr_surface_describe(tlr_world_surface(world))->flat) return;
    const tlr_prefab_span hut[] = {{0, 0, 0, 9, TLR_SPAN_OPAQUE}, {1, 1, 9, 0, TLR_SPAN_OPAQUE}};
    TRY_EDIT(run, tlr_world_place_prefab(world, 5, hut, COUNT_OF(hut), 18, 0));
}

static void edit_whole_layers(trial *run) {
    uint8_t values[4 * CELLS];
    assert_true(tlr_world_cell_count(run->world) <= sizeof values);
    tlr_layer layers[] = {TLR_LAYER_BLOCKS_MOVE, TLR_LAYER_BLOCKS_SIGHT, TLR_LAYER_COST,
                          TLR_LAYER_ELEVATION,   TLR_LAYER_TERRAIN,      TLR_NO_LAYER};
    TRY_EDIT(run, tlr_world_add_layer(run->world, "city", &layers[5]));
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        for (size_t cell = 0; cell < sizeof values; cell++) {
            values[cell] = (uint8_t)((cell % 7 == i) + (layers[i] == TLR_LAYER_COST));
        }
        TRY_EDIT(run, tlr_world_set_layer(run->world, layers[i], TLR_U8, values, 0, 0));
    }
}

static void edit_layers(trial *run, const void *def) {
    trial_open(run, *(const tlr_world_def *)def);
    edit_single_cells(run);
    edit_spans(run);
    note(run, file_digest(run->world));
    trial_close(run);
    trial_open(run, *(const tlr_world_def *)def);
    edit_whole_layers(run);
    note(run, file_digest(run->world));
    trial_close(run);
}

static void note_and_destroy(trial *run, tlr_world *world) {
    note(run, file_digest(world));
    tlr_world_destroy(world);
}

static uint64_t world_file_digest(const void *world) {
    return file_digest(world);
}

static void copy_world(trial *run, const void *plot) {
    (void)plot;
    tlr_world *copy;
    TRY(run, tlr_world_clone(run->world, &copy));
    note_and_destroy(run, copy);

    size_t size;
    uint8_t *bytes = saved_bytes(run->world, &size);
    tlr_error error = {0};
    tlr_world_load_options options = TLR_WORLD_LOAD_OPTIONS;
    options.allocator = &run->memory.hook, options.error = &error;
    TRY(run, tlr_world_save(run->world, bytes, size, &size));
    TRY_WITH_CAUSE(run, tlr_world_load(bytes, size, &options, &copy), error.message);
    note_and_destroy(run, copy);
    free(bytes);

    tlr_cell cells[24];
    for (tlr_cell cell = 0; cell < COUNT_OF(cells); cell++) cells[cell] = cell;
    TRY(run, tlr_world_create_on(tlr_world_surface(run->world), &copy));
    run->kept = world_file_digest, run->handles = copy;
    TRY_WITH_CAUSE(run, tlr_world_copy_cells(copy, run->world, cells, COUNT_OF(cells)),
                   tlr_world_error(copy));
    note_and_destroy(run, copy);
}

static void layers_and_copies(void **state) {
    (void)state;
    tlr_world_def defs[] = {flat_def(TLR_RECTANGLE, TLR_SQUARE, SIDE, SIDE),
                            flat_def(TLR_MOBIUS, TLR_HEX, 9, 4)};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        starve(edit_layers, &defs[i]);
        trial run;
        trial_begin(&run);
        trial_open(&run, defs[i]);
        edit_whole_layers(&run), edit_single_cells(&run), edit_spans(&run);
        fail_each_allocation(&run, copy_world, NULL);
        trial_end(&run);
    }
}

static void make_world_and_query(trial *run, const void *plot) {
    tlr_error error = {0};
    tlr_world_def def = *(const tlr_world_def *)plot;
    def.allocator = &run->memory.hook, def.error = &error;
    tlr_world *world;
    tlr_query *query;
    TRY_WITH_CAUSE(run, tlr_world_create(&def, &world), error.message);
    TRY(run, tlr_query_create(world, &query));
    tlr_query_destroy(query);
    const tlr_surface *surface = tlr_world_surface(world);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell += 7) {
        double degrees;
        assert_ok(tlr_surface_latitude(surface, cell, &degrees));
        note(run, bytes_digest(&degrees, sizeof degrees));
        note(run, tlr_surface_step(surface, cell, 0).cell);
    }
    note_and_destroy(run, world);
}

static void worlds_of_every_shape(void **state) {
    (void)state;
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index++) {
        tlr_world_def def = resized_shape_def(index, &(rng){index}, 4);
        starve(make_world_and_query, &def);
    }
}

/* ---- Movers ---- */

typedef struct mover_plot {
    tlr_world_def world;
    uint32_t size;
    bool varied; /* has terrain and ledges */
    size_t table_bytes;
} mover_plot;

static tlr_mover *starved_mover(trial *run, const mover_plot *plot) {
    trial_open(run, plot->world);
    scatter_walls(run->world, &(rng){plot->size}, plot->size > 1 ? 2 : 15);
    tlr_mover_def def = TLR_MOVER_DEF;
    def.size = plot->size;
    if (plot->varied) {
        static const double costs[] = {1, 3, TLR_IMPASSABLE};
        def.terrain_costs = costs, def.terrain_count = COUNT_OF(costs);
        def.max_climb = 0;
        assert_ok(tlr_world_set_terrain(run->world, 20, 1));
        assert_ok(tlr_world_set_elevation(run->world, 21, 1));
    }
    tlr_mover *mover;
    TRY_EDIT(run, tlr_mover_create(run->world, &def, &mover));
    return mover;
}

/* A mover that has lost what it derived may take another way, but never one of another cost. */
static void note_costs(trial *run, const tlr_mover *mover) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    tlr_route *route;
    assert_ok(tlr_route_create(run->world, &route));
    uint32_t cells = tlr_world_cell_count(run->world);
    for (uint32_t i = 1; i < 4; i++) {
        tlr_cell from = i * 37 % cells, to = (cells - i * 29 % cells) % cells;
        const tlr_path *path;
        tlr_status status = tlr_find_path(run->query, from, to, &rules, &path);
        assert_true(status >= 0);
        note(run, (uint64_t)path->cost);
        assert_int_equal(tlr_check_reach(run->query, from, to, &rules), status);
        assert_int_equal(tlr_find_route(run->query, from, to, &rules, route), status);
    }
    tlr_route_destroy(route);
}

static void edit_under_a_mover(trial *run, const void *plot) {
    tlr_mover *mover = starved_mover(run, plot);
    tlr_world *world = run->world;
    TRY_EDIT(run, tlr_mover_keep_regions(mover));
    uint32_t cells = tlr_world_cell_count(world);
    for (tlr_cell cell = 9; cell < cells; cell += (uint32_t)((const mover_plot *)plot)->world.width)
        TRY_EDIT(run, tlr_world_set_blocks(world, cell, TLR_BLOCKS_MOVE));
    note_costs(run, mover);
    TRY_EDIT(run, tlr_world_set_link(world, 37, cells - 29, 1));
    TRY_EDIT(run, tlr_world_set_edge_blocks(world, 30, 1, TLR_BLOCKS_MOVE));
    TRY_EDIT(run, tlr_world_set_terrain(world, 31, 2));
    TRY_EDIT(run, tlr_world_set_blocks(world, 9, 0));
    note_costs(run, mover);
    const uint8_t open[4 * CELLS] = {0};
    TRY_EDIT(run, tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, open, 0, 0));
    note_costs(run, mover);
    tlr_mover_destroy(mover);
    trial_close(run);
}

static uint64_t index_digest(const void *mover) {
    static uint8_t bytes[1 << 18];
    size_t size;
    if (!tlr_mover_index_bytes(mover)) return 0;
    assert_ok(tlr_mover_save_index(mover, bytes, sizeof bytes, &size));
    return bytes_digest(bytes, size);
}

static void prepare_and_load(trial *run, const void *plot) {
    static uint8_t bytes[1 << 18];
    size_t size;
    tlr_mover *mover = starved_mover(run, plot);
    run->kept = index_digest, run->handles = mover;
    tlr_prepare_options options = TLR_PREPARE_OPTIONS;
    options.table_bytes = ((const mover_plot *)plot)->table_bytes;
    TRY_EDIT(run, tlr_mover_prepare_index(mover, &options));
    TRY(run, tlr_mover_save_index(mover, bytes, sizeof bytes, &size));
    TRY_EDIT(run, tlr_mover_load_index(mover, bytes, size));
    note(run, index_digest(mover));
    note_costs(run, mover);
    tlr_mover_destroy(mover);
    trial_close(run);
}

static void movers(void **state) {
    (void)state;
    const mover_plot plots[] = {
        {flat_def(TLR_RECTANGLE, TLR_SQUARE, 20, 6), 1, false, TLR_USUAL_TABLE_BYTES},
        {flat_def(TLR_CYLINDER, TLR_SQUARE, 18, 4), 2, true, 0},
        {flat_def(TLR_MOBIUS, TLR_HEX, 13, 5), 2, false, 2000},
    };
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        starve(edit_under_a_mover, &plots[i]);
        starve(prepare_and_load, &plots[i]);
    }
}

/* ---- Generators ---- */

static void grow_world(trial *run, const void *def) {
    trial_open(run, *(const tlr_world_def *)def);
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.players = 1, options.land_percent = 70, options.polar_sea = true;
    options.min_continent = 4;
    options.stages = TLR_GEN_HEIGHT | TLR_GEN_CONTINENTS | TLR_GEN_CLIMATE;
    TRY_EDIT(run, tlr_generate_world(run->world, &options));
    options.stages ^= TLR_GEN_ALL;
    TRY_EDIT(run, tlr_generate_world(run->world, &options));
    note(run, file_digest(run->world));
    trial_close(run);
}

static void dig_dungeon(trial *run, const void *def) {
    trial_open(run, *(const tlr_world_def *)def);
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.min_room = 2, options.max_room = 3, options.loop_percent = 100;
    for (; options.style <= TLR_DUNGEON_ROOMS; options.style++) {
        TRY_EDIT(run, tlr_generate_dungeon(run->world, &options));
        note(run, file_digest(run->world));
    }
    trial_close(run);
}

static void generators(void **state) {
    (void)state;
    tlr_world_def def = flat_def(TLR_RECTANGLE, TLR_SQUARE, 14, 14);
    starve(grow_world, &def);
    def.levels = 2;
    starve(dig_dungeon, &def);
}

/* ---- Views ---- */

typedef struct view_plot {
    tlr_surface *surface;
    tlr_view_projection projection;
} view_plot;

static void make_views(trial *run, const void *given) {
    const view_plot *plot = given;
    tlr_error error = {0};
    tlr_projector_def def = TLR_PROJECTOR_DEF;
    def.cache_bytes = 1 << 20, def.snap = 1, def.error = &error;
    tlr_projector *projector;
    TRY_WITH_CAUSE(run, tlr_projector_create(plot->surface, &def, &projector), error.message);
    tlr_view_options options = TLR_VIEW_OPTIONS;
    options.width = options.height = 3, options.pixels_per_step = 4;
    options.projection = plot->projection;
    const tlr_view *view;
    TRY_WITH_CAUSE(run, tlr_view_create(projector, 3, &options, &view),
                   tlr_projector_error(projector));
    for (const tlr_tile *tile = view->tiles; tile < view->tiles + view->tile_count; tile++) {
        const tlr_mask *mask = &view->masks[tile->mask];
        note(run, tile->cell + bytes_digest(tile->moves, sizeof tile->moves) +
                      bytes_digest(tile->polygon, tile->corner_count * sizeof *tile->polygon) +
                      bytes_digest(mask->rows, (size_t)mask->height * sizeof *mask->rows));
    }
    tlr_view_destroy(view);
    tlr_projector_destroy(projector);
}

static void views(void **state) {
    (void)state;
    static const struct {
        size_t shape;
        tlr_view_projection projection;
    } cases[] = {{1, TLR_VIEW_BEST},          {12, TLR_VIEW_RAYS},
                 {15, TLR_VIEW_BEST},         {16, TLR_VIEW_EQUIRECTANGULAR},
                 {16, TLR_VIEW_ORTHOGRAPHIC}, {19, TLR_VIEW_GRAPH},
                 {35, TLR_VIEW_BEST}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial run;
        trial_begin(&run);
        tlr_world_def def = resized_shape_def(cases[i].shape, &(rng){i}, 8);
        def.allocator = &run.memory.hook;
        view_plot plot = {make_surface(&def), cases[i].projection};
        fail_each_allocation(&run, make_views, &plot);
        tlr_surface_destroy(plot.surface);
        trial_end(&run);
    }
}

/* ---- Scenes ---- */

enum { OBJECTS = 10 };

typedef struct scene_objects {
    tlr_scene *scene;
    tlr_world *world;
    tlr_object objects[OBJECTS];
    size_t count;
} scene_objects;

#define TRY_SCENE(run, call) TRY_WITH_CAUSE(run, call, tlr_scene_error(play->scene))

/* What objects put into the world is not saved with it. */
static uint64_t objects_digest(const void *handles) {
    const scene_objects *play = handles;
    uint64_t digest = tlr_scene_count(play->scene) + 31 * tlr_world_span_count(play->world);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(play->world); cell++) {
        digest = digest * 31 + tlr_world_blocks(play->world, cell);
    }
    for (size_t i = 0; i < play->count; i++) {
        tlr_object_info info = object_info(play->scene, play->objects[i]);
        digest = digest * 31 + bytes_digest(&info.position, sizeof info.position) + info.walk;
        digest = digest * 31 + tlr_scene_way(play->scene, play->objects[i], NULL, 0);
    }
    return digest;
}

static void place_objects(trial *run, scene_objects *play) {
    tlr_body body = make_body(1, 1, 0, 40, TLR_BLOCKS_BOTH);
    body.span = true;
    tlr_object_kind kind = TLR_OBJECT_KIND;
    tlr_object_def def = TLR_OBJECT_DEF;
    def.body = &body, def.kind = &kind, def.nudge = true, def.position = (tlr_point){4, 4};
    for (; play->count < OBJECTS; play->count++) {
        TRY_SCENE(run, tlr_scene_add(play->scene, &def, &play->objects[play->count]));
    }
    body.width = body.depth = 3;
    TRY_SCENE(run, tlr_scene_set_body(play->scene, play->objects[1], &body));
    TRY_SCENE(run, tlr_scene_nudge(play->scene, play->objects[1], NULL));
    TRY_SCENE(run, tlr_scene_move(play->scene, play->objects[0], (tlr_point){0.7, 1.2}, 0));
}

static void show_objects(trial *run, const scene_objects *play) {
    tlr_screen screen = TLR_SCREEN;
    screen.projection = TLR_ISOMETRIC;
    tlr_scene_camera camera = TLR_SCENE_CAMERA;
    camera.screen = &screen, camera.least = (tlr_point){-200, 0}, camera.most.x = 200;
    const tlr_objects *shown;
    tlr_object picked;
    TRY_SCENE(run,
              tlr_scene_objects_in(play->scene, (tlr_point){0, 0}, (tlr_point){5, 5}, 0, &shown));
    note(run, shown->count);
    TRY_SCENE(run, tlr_scene_order(play->scene, NULL, &shown));
    note(run, shown->count);
    TRY_SCENE(run, tlr_scene_order(play->scene, &camera, &shown));
    note(run, bytes_digest(shown->pixels, shown->count * sizeof *shown->pixels));
    tlr_point pointer = shown->pixels[0];
    TRY_SCENE(run, tlr_scene_draw(play->scene, &camera, NULL));
    TRY_SCENE(run, tlr_scene_pick(play->scene, &camera, pointer, NULL, &picked));
    note(run, object_info(play->scene, picked).cell);
}

static void play_scene(trial *run, const void *def) {
    trial_open(run, *(const tlr_world_def *)def);
    scene_objects *play = &(scene_objects){.world = run->world};
    TRY_EDIT(run, tlr_scene_create(run->world, &play->scene));
    run->kept = objects_digest, run->handles = play;
    place_objects(run, play);
    show_objects(run, play);
    for (int frame = 0; frame < 4; frame++) {
        tlr_point goal = {5.5 + frame * 0.4, 7.3};
        TRY_SCENE(run, tlr_scene_walk_to(play->scene, play->objects[0], goal, 0, NULL));
        TRY_SCENE(run, tlr_scene_update(play->scene, 0.15, NULL));
        note(run, objects_digest(play));
    }
    tlr_scene_destroy(play->scene);
    assert_int_equal(tlr_world_span_count(run->world), 0);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(run->world); cell++)
        assert_false(tlr_world_blocks(run->world, cell) & TLR_BLOCKS_MOVE);
    trial_close(run);
}

static void scenes(void **state) {
    (void)state;
    tlr_world_def def = flat_def(TLR_CYLINDER, TLR_SQUARE, 12, 10);
    starve(play_scene, &def);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_and_copies),
        cmocka_unit_test(worlds_of_every_shape),
        cmocka_unit_test(movers),
        cmocka_unit_test(generators),
        cmocka_unit_test(views),
        cmocka_unit_test(scenes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
