/*
 * Each stated limit, met and then passed, in a process whose memory and time are capped. At a limit
 * a call works or, if that would be too large, says that it lacks memory. Past it, it is refused.
 */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <tilelore/draw.h>
#include <tilelore/io_tiled.h>
#include <tilelore/tilelore.h>
#include <unistd.h>
#include <zlib.h>

#include "support/loading.h"
#include "support/scenes.h"

enum { MOST_SECONDS = 120 };
#define MOST_BYTES ((rlim_t)1 << 30)

/* Each try gets a new world of 40 by 40 squares, and asks for `n` of something. */
typedef tlr_status try_fn(tlr_world *world, double n);

/* ---- Surfaces and layers ---- */

static tlr_status try_def(tlr_world_def def) {
    tlr_world *made;
    tlr_status status = tlr_world_create(&def, &made);
    tlr_world_destroy(made);
    return status;
}

static tlr_world_def one_row(double cells) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = (int32_t)cells, def.height = 1;
    return def;
}

static tlr_status flat_cells(tlr_world *world, double n) {
    (void)world;
    tlr_world_def def = one_row(1 << 15);
    def.height = (int32_t)((n - 1) / def.width) + 1;
    return try_def(def);
}

static tlr_status stored_cells(tlr_world *world, double n) {
    (void)world;
    tlr_world_def def = one_row(1 << 13);
    def.shape = TLR_KLEIN, def.height = (int32_t)((n - 1) / def.width) + 1;
    return try_def(def);
}

static tlr_status degree(tlr_world *world, double n) {
    (void)world;
    tlr_cell gaps[TLR_MAX_DEGREE + 1];
    memset(gaps, 0xFF, sizeof gaps);
    tlr_graph_def def = TLR_GRAPH_DEF;
    def.cell_count = 1, def.first_slot = (uint32_t[]){0, (uint32_t)n}, def.neighbours = gaps;
    tlr_surface *surface;
    tlr_status status = tlr_surface_create_graph(&def, &surface);
    tlr_surface_destroy(surface);
    return status;
}

static tlr_status cell_pixels(tlr_world *world, double n) {
    tlr_screen screen = TLR_SCREEN;
    screen.cell_width = (int32_t)n;
    return tlr_cell_to_pixel(tlr_world_surface(world), &screen, 0, &(tlr_point){0, 0});
}

static tlr_status multiplier(tlr_world *world, double n) {
    return tlr_world_set_cost(world, 0, n);
}

static tlr_status toll(tlr_world *world, double n) {
    return tlr_world_set_edge_toll(world, 0, 1, n);
}

static tlr_status door_kind(tlr_world *world, double n) {
    return tlr_world_set_door(world, 0, TLR_WHOLE_CELL, (uint32_t)n);
}

static tlr_status elevation(tlr_world *world, double n) {
    return tlr_world_set_elevation(world, 0, (int32_t)n);
}

static tlr_status terrains(tlr_world *world, double n) {
    return tlr_world_set_terrain(world, 0, (uint32_t)n - 1);
}

static tlr_status name_bytes(tlr_world *world, double n) {
    char name[TLR_MAX_NAME_BYTES + 2] = "";
    return tlr_world_define_terrain(world, 0, memset(name, 'a', (size_t)n), 0);
}

static tlr_status named_layers(tlr_world *world, double n) {
    tlr_status status = TLR_OK;
    for (int i = 0; i < n && status == TLR_OK; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        status = tlr_world_add_layer(world, name, &(tlr_layer){0});
    }
    return status;
}

static tlr_status features(tlr_world *world, double n) {
    const tlr_feature all[TLR_MAX_FEATURES_IN_CELL + 1] = {{0}};
    return tlr_world_set_features(world, 0, all, (size_t)n);
}

static tlr_status obscurance(tlr_world *world, double n) {
    return tlr_world_set_features(world, 0, &(tlr_feature){.obscurance = (uint32_t)n}, 1);
}

static tlr_status spans(tlr_world *world, double n) {
    tlr_status status = TLR_OK;
    for (int32_t z = 0; z < n && status == TLR_OK; z++) {
        status = tlr_world_add_spans(world, &(tlr_span){.z = z, .height = 1}, 1);
    }
    return status;
}

static tlr_status item(tlr_world *world, double n) {
    return tlr_world_add_spans(world, &(tlr_span){.height = 1, .item = (tlr_item)n}, 1);
}

/* ---- Movement ---- */

static tlr_status try_mover(tlr_world *world, tlr_mover_def def, bool prepare) {
    tlr_mover *mover;
    tlr_status status = tlr_mover_create(world, &def, &mover);
    if (status == TLR_OK && prepare) status = tlr_mover_prepare_index(mover, NULL);
    tlr_mover_destroy(mover);
    return status;
}

static tlr_status step_length(tlr_world *world, double n) {
    tlr_mover_def def = TLR_MOVER_DEF;
    def.straight = def.diagonal = (uint32_t)n;
    return try_mover(world, def, false);
}

static tlr_status unit_size(tlr_world *world, double n) {
    tlr_mover_def def = TLR_MOVER_DEF;
    def.size = (uint32_t)n;
    return try_mover(world, def, false);
}

static tlr_status crowd_units(tlr_world *world, double n) {
    tlr_world_def def = one_row(n);
    assert_ok(tlr_world_create(&def, &world));
    tlr_crowd *crowd;
    tlr_unit unit;
    tlr_status status = tlr_crowd_create(world, NULL, &crowd);
    for (tlr_cell cell = 0; cell < n && status == TLR_OK; cell++)
        status = tlr_crowd_add(crowd, cell, NULL, &unit);
    tlr_crowd_destroy(crowd);
    tlr_world_destroy(world);
    return status;
}

static tlr_status low_wall(tlr_world *world, double n) {
    return tlr_world_set_low_wall(world, 0, 0, (tlr_low_wall){(int32_t)n, false});
}

static tlr_status viewers(tlr_world *world, double n) {
    tlr_fog *fog;
    assert_ok(tlr_fog_create(world, &fog));
    tlr_status status = tlr_fog_set_viewer(fog, (uint32_t)n - 1, &(tlr_viewer){0, 1, NULL});
    tlr_fog_destroy(fog);
    return status;
}

static tlr_status attachments(tlr_world *world, double n) {
    tlr_status status = TLR_OK;
    for (int i = 0; i < n && status == TLR_OK; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        status = tlr_world_attach(world, name, "x", 1);
    }
    return status;
}

static tlr_cost share_of(void *steps, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)from, (void)to, (void)usual;
    return (tlr_cost)(*(double *)steps / 2);
}

static tlr_status path_cost(tlr_world *world, double n) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.step_cost = share_of, rules.context = &n;
    tlr_query *query = make_query(world);
    const tlr_path *path;
    tlr_status status = tlr_find_path(query, 0, 2, &rules, &path);
    tlr_query_destroy(query);
    return status;
}

static tlr_status index_nodes(tlr_world *world, double n) {
    tlr_world_def def = one_row(n);
    def.pattern = TLR_HEX;
    world = make_world(&def);
    tlr_status status = try_mover(world, (tlr_mover_def)TLR_MOVER_DEF, true);
    tlr_world_destroy(world);
    return status;
}

static tlr_status workers(tlr_world *world, double n) {
    tlr_jobs jobs = TLR_JOBS;
    jobs.workers = (uint32_t)n;
    tlr_batch *batch;
    tlr_status status = tlr_batch_create(world, &jobs, &batch, NULL);
    tlr_batch_destroy(batch);
    return status;
}

/* ---- Scenes ---- */

static tlr_status try_crowd(tlr_world *world, double count, double side,
                            const tlr_scene_camera *camera) {
    tlr_scene *scene = make_scene(world);
    tlr_body body = make_body(side, side, 0, 1, 0);
    tlr_object_def def = TLR_OBJECT_DEF;
    def.body = &body;
    tlr_status status = TLR_OK;
    for (int i = 0; i < count && status == TLR_OK; i++) status = tlr_scene_add(scene, &def, NULL);
    const tlr_objects *shown;
    if (status == TLR_OK && camera) status = tlr_scene_order(scene, camera, &shown);
    tlr_scene_destroy(scene);
    return status;
}

static tlr_status footprint(tlr_world *world, double n) {
    return try_crowd(world, 1, n, NULL);
}

static tlr_status overlaps(tlr_world *world, double n) {
    tlr_scene_camera camera = TLR_SCENE_CAMERA;
    camera.order = TLR_ORDER_BEHIND;
    double count = 2;
    while ((count + 1) * count / 2 <= n) count++;
    return try_crowd(world, count, 1, &camera);
}

static tlr_status copies(tlr_world *world, double n) {
    tlr_world_def def = one_row(10);
    def.shape = TLR_CYLINDER;
    world = make_world(&def);
    tlr_scene_camera camera = TLR_SCENE_CAMERA;
    camera.least.x = 100, camera.most.x = 320 * n - 100;
    tlr_status status = try_crowd(world, 1, 1, &camera);
    tlr_world_destroy(world);
    return status;
}

static tlr_status try_walk(tlr_world *world, double speed, double seconds) {
    tlr_scene *scene = make_scene(world);
    tlr_object walker = add_object(scene, (tlr_point){0.5, 0.5}, 0, make_body(1, 1, 0, 1, 0));
    tlr_walk_options options = TLR_WALK_OPTIONS;
    options.speed = speed;
    tlr_status status = tlr_scene_walk_to(scene, walker, (tlr_point){30, 30}, 0, &options);
    if (status >= 0) status = tlr_scene_update(scene, seconds, NULL);
    tlr_scene_destroy(scene);
    return status;
}

static tlr_status speed(tlr_world *world, double n) {
    return try_walk(world, n, 1);
}

static tlr_status seconds(tlr_world *world, double n) {
    return try_walk(world, TLR_MAX_SPEED, n);
}

/* ---- Views and generation ---- */

static tlr_status try_view(const tlr_world *world, double width, double height, double pixels) {
    tlr_projector *projector;
    assert_ok(tlr_projector_create(tlr_world_surface(world), NULL, &projector));
    tlr_view_options options = TLR_VIEW_OPTIONS;
    options.width = width, options.height = height, options.pixels_per_step = (uint32_t)pixels;
    options.isometric = height > 1;
    const tlr_view *view;
    tlr_status status = tlr_view_create(projector, 0, &options, &view);
    tlr_view_destroy(view);
    tlr_projector_destroy(projector);
    return status;
}

static tlr_status window_steps(tlr_world *world, double n) {
    return try_view(world, n, 1, 0);
}

static tlr_status pixels_per_step(tlr_world *world, double n) {
    return try_view(world, 1, 1, n);
}

static tlr_status window_pixels(tlr_world *world, double n) {
    return try_view(world, n / 64, 1, 64);
}

/* An isometric window holds 2.31 hexes to a square step, and those round its rim count too. */
static tlr_status tiles(tlr_world *world, double n) {
    tlr_world_def def = one_row(10);
    def.shape = TLR_BICYLINDER, def.pattern = TLR_HEX, def.height = 10;
    world = make_world(&def);
    tlr_status status = try_view(world, 1024, n / 1024 / 2.36, 0);
    tlr_world_destroy(world);
    return status;
}

static tlr_status try_land(double cells, double players) {
    tlr_world_def def = one_row(512);
    def.height = (int32_t)((cells - 1) / def.width) + 1;
    tlr_world *world = make_world(&def);
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.players = (uint32_t)players;
    tlr_status status = tlr_generate_world(world, &options);
    tlr_world_destroy(world);
    return status;
}

static tlr_status generated_cells(tlr_world *world, double n) {
    (void)world;
    return try_land(n, 0);
}

static tlr_status players(tlr_world *world, double n) {
    (void)world;
    return try_land(1 << 17, n);
}

/* ---- Files and pictures ---- */

static tlr_status try_load(const char *path, const tlr_tiled_options *tiled) {
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.tiled = tiled;
    tlr_world *loaded;
    tlr_status status = tlr_load(path, &options, &loaded);
    tlr_world_destroy(loaded);
    return status;
}

static tlr_status file_bytes(tlr_world *world, double n) {
    (void)world;
    const char *path = scratch_write_text("sparse.tlw", "");
    assert_int_equal(truncate(path, (off_t)n), 0);
    return try_load(path, NULL);
}

/* The files below end too soon. To be told so is to have got past the limit's check. */
static tlr_status try_stub(const char *path) {
    tlr_status status = try_load(path, NULL);
    return status == TLR_ERROR_FORMAT ? TLR_OK : status;
}

static tlr_status try_png(double width, double height) {
    uint8_t file[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDRwidehigh\1\0\0\0\0sum.\0\0\1\0IDAT";
    memcpy(file + 16, (uint32_t[]){htonl((uint32_t)width), htonl((uint32_t)height)}, 8);
    memcpy(file + 29, &(uint32_t){htonl((uint32_t)crc32(0, file + 12, 17))}, 4);
    return try_stub(scratch_write("stub.png", file, sizeof file));
}

static tlr_status image_side(tlr_world *world, double n) {
    (void)world;
    return try_png(n, 1);
}

static tlr_status image_pixels(tlr_world *world, double n) {
    (void)world;
    return try_png(n / 1024, 1024);
}

/* A file with more choices still loads, so the limit is met where the list falls short. */
static tlr_status listed_choices(tlr_world *world, double n) {
    char text[4096] = "0";
    for (int value = 1; value < n; value++) (void)sprintf(text + strlen(text), "\n%d", value);
    const tlr_file_details *details;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.details = &details;
    assert_ok(tlr_load(scratch_write_text("values.csv", text), &options, &world));
    bool lists_all = (double)details->choice_count == n;
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
    return lists_all ? TLR_OK : TLR_ERROR_LIMIT;
}

static tlr_status inflated_bytes(tlr_world *world, double n) {
    (void)world;
    static char comment[1 << 16];
    memset(comment, ';', sizeof comment);
    gzFile file = gzopen(scratch_path("stub.sav.gz"), "wb1");
    for (size_t i = 0; i < (size_t)n / sizeof comment; i++) gzwrite(file, comment, sizeof comment);
    assert_int_equal(gzclose(file), Z_OK);
    return try_stub(scratch_path("stub.sav.gz"));
}

static tlr_status try_tiled(double height, double subdivision, double rule_count) {
    char map[200];
    (void)snprintf(map, sizeof map,
                   "<map orientation='orthogonal' width='1' height='%.0f' tilewidth='64' "
                   "tileheight='64'/>",
                   height);
    tlr_tiled_rule rules[TLR_MAX_TILED_RULES + 1];
    for (size_t i = 0; i < COUNT_OF(rules); i++) rules[i] = (tlr_tiled_rule){.what = "usual"};
    tlr_tiled_options options = TLR_TILED_OPTIONS;
    options.subdivide = (int32_t)subdivision;
    options.rules = rules, options.rule_count = (size_t)rule_count;
    return try_load(scratch_write_text("empty.tmx", map), &options);
}

static tlr_status tiled_cells(tlr_world *world, double n) {
    (void)world;
    return try_tiled(n / 4096, 64, 0);
}

static tlr_status subdivision(tlr_world *world, double n) {
    (void)world;
    return try_tiled(1, n, 0);
}

static tlr_status try_ldtk(double level_count, double value) {
    const char *path = scratch_path("levels.ldtk");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs("{\"defs\":{},\"levels\":[", file);
    for (int level = 1; level < level_count; level++)
        (void)fputs("{\"pxWid\":1,\"pxHei\":1},", file);
    (void)fprintf(file,
                  "{\"pxWid\":1,\"pxHei\":1,\"layerInstances\":[{\"__type\":\"IntGrid\","
                  "\"__cWid\":1,\"__cHei\":1,\"intGridCsv\":[%.0f]}]}]}",
                  value);
    assert_int_equal(fclose(file), 0);
    return try_load(path, NULL);
}

static tlr_status ldtk_levels(tlr_world *world, double n) {
    (void)world;
    return try_ldtk(n, 1);
}

static tlr_status int_grid_value(tlr_world *world, double n) {
    (void)world;
    return try_ldtk(1, n);
}

static tlr_status tiled_rules(tlr_world *world, double n) {
    (void)world;
    return try_tiled(1, 1, n);
}

static tlr_status picture_size(tlr_world *world, double n) {
    tlr_picture *picture;
    assert_ok(tlr_picture_create(world, &picture));
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.size = (int32_t)n;
    tlr_status status = tlr_picture_save(picture, scratch_path("large.svg"), &options);
    tlr_picture_destroy(picture);
    return status;
}

/* ---- The limits ---- */

typedef struct limit {
    const char *name;
    double bound, beyond; /* `bound + beyond` is past it */
    try_fn *try;
    bool huge; /* it need not fit in the capped memory */
} limit;

#define SMALL(bound, beyond, try)                                                                  \
    { #bound, (double)(bound), beyond, try, false }
#define LARGE(bound, beyond, try)                                                                  \
    { #bound, (double)(bound), beyond, try, true }

static const limit limits[] = {LARGE(TLR_MAX_CELLS, 1, flat_cells),
                               LARGE(TLR_MAX_STORED_CELLS, 1, stored_cells),
                               SMALL(TLR_MAX_DEGREE, 1, degree),
                               SMALL(TLR_MAX_CELL_PIXELS, 1, cell_pixels),
                               SMALL(TLR_MIN_MULTIPLIER, -0.0001, multiplier),
                               SMALL(TLR_MAX_MULTIPLIER, 0.001, multiplier),
                               SMALL(TLR_MAX_TOLL, 0.001, toll),
                               SMALL(TLR_MAX_DOOR_KIND, 1, door_kind),
                               SMALL(TLR_MAX_ELEVATION, 1, elevation),
                               SMALL(-TLR_MAX_ELEVATION, -1, elevation),
                               SMALL(TLR_MAX_TERRAINS, 1, terrains),
                               SMALL(TLR_MAX_NAME_BYTES, 1, name_bytes),
                               SMALL(TLR_MAX_NAMED_LAYERS, 1, named_layers),
                               SMALL(TLR_MAX_FEATURES_IN_CELL, 1, features),
                               SMALL(TLR_MAX_OBSCURANCE, 1, obscurance),
                               SMALL(TLR_MAX_SPANS_IN_CELL, 1, spans),
                               SMALL(TLR_MAX_ITEM, 1, item),
                               SMALL(TLR_MAX_STEP_LENGTH, 1, step_length),
                               SMALL(TLR_MAX_UNIT_SIZE, 1, unit_size),
                               SMALL(TLR_MAX_UNITS, 1, crowd_units),
                               SMALL(TLR_MAX_COST, 1024, path_cost),
                               LARGE(TLR_MAX_INDEX_NODES, 1, index_nodes),
                               SMALL(TLR_MAX_LOW_WALL_HEIGHT, 1, low_wall),
                               SMALL(TLR_MAX_VIEWERS, 1, viewers),
                               SMALL(TLR_MAX_ATTACHMENTS, 1, attachments),
                               SMALL(TLR_MAX_WORKERS, 1, workers),
                               SMALL(TLR_MAX_FOOTPRINT, 0.01, footprint),
                               LARGE(TLR_MAX_CAMERA_OVERLAPS, 6000, overlaps),
                               SMALL(TLR_MAX_CAMERA_COPIES, 2, copies),
                               SMALL(TLR_MIN_SPEED, -0.0001, speed),
                               SMALL(TLR_MAX_SPEED, 1, speed),
                               SMALL(TLR_MAX_UPDATE_SECONDS, 1, seconds),
                               SMALL(TLR_MAX_WINDOW_STEPS, 1, window_steps),
                               SMALL(TLR_MAX_PIXELS_PER_STEP, 1, pixels_per_step),
                               SMALL(TLR_MAX_WINDOW_PIXELS, 1, window_pixels),
                               LARGE(TLR_MAX_TILES, 60000, tiles),
                               LARGE(TLR_MAX_GEN_CELLS, 1, generated_cells),
                               SMALL(TLR_MAX_PLAYERS, 1, players),
                               LARGE(TLR_MAX_FILE_BYTES, 1, file_bytes),
                               SMALL(TLR_MAX_IMAGE_SIDE, 1, image_side),
                               LARGE(TLR_MAX_IMAGE_PIXELS, 1024, image_pixels),
                               SMALL(TLR_MAX_CHOICES_OF_KIND, 1, listed_choices),
                               LARGE(TLR_MAX_FREECIV_BYTES, 1 << 16, inflated_bytes),
                               LARGE(TLR_MAX_TILED_CELLS, 4096, tiled_cells),
                               SMALL(TLR_MAX_TILED_SUBDIVISION, 1, subdivision),
                               SMALL(TLR_MAX_TILED_RULES, 1, tiled_rules),
                               SMALL(TLR_MAX_TILED_PARTS, 1, ldtk_levels),
                               SMALL(TLR_MAX_INT_GRID_VALUE, 1, int_grid_value),
                               SMALL(TLR_MIN_PICTURE_SIZE, -1, picture_size),
                               SMALL(TLR_MAX_PICTURE_SIZE, 1, picture_size)};

static tlr_status try_on_new_world(const limit *each, double n) {
    tlr_world *world = make_rectangle(40, 40);
    tlr_status status = each->try(world, n);
    tlr_world_destroy(world);
    return status;
}

static void is_met_and_not_passed(void **state) {
    const limit *each = *state;
#ifdef TLRI_SANITIZED
    if (each->huge) skip(); /* a sanitizer's own address space cannot be capped */
#endif
    tlr_status at = try_on_new_world(each, each->bound);
    if (at < 0 && !(each->huge && at == TLR_ERROR_MEMORY)) fail_msg("at: %s", tlr_status_text(at));
    tlr_status past = try_on_new_world(each, each->bound + each->beyond);
    if (past != TLR_ERROR_LIMIT) fail_msg("past: %s", tlr_status_text(past));
}

static void objects_outgrow_the_memory_before_their_limit(void **state) {
    (void)state;
#ifdef TLRI_SANITIZED
    skip();
#endif
    tlr_world *world = make_rectangle(40, 40);
    assert_int_equal(try_crowd(world, TLR_MAX_OBJECTS, 1, NULL), TLR_ERROR_MEMORY);
    tlr_world_destroy(world);
}

int main(void) {
#ifndef TLRI_SANITIZED
    if (setrlimit(RLIMIT_AS, &(struct rlimit){MOST_BYTES, MOST_BYTES}) != 0) return 1;
#endif
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS}) != 0) return 1;
    struct CMUnitTest tests[1 + COUNT_OF(limits)] = {
        cmocka_unit_test(objects_outgrow_the_memory_before_their_limit)};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        tests[1 + i] = (struct CMUnitTest){limits[i].name, is_met_and_not_passed, NULL, NULL,
                                           (void *)&limits[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
