/* Each question, on a new query, with each of its allocations failing in turn. */
#include "support/layers.h"
#include "support/shapes.h"
#include "support/sweep.h"
#include "support/trial.h"

#include <tilelore/tilelore.h>

typedef struct question {
    tlr_cell from, to;
    tlr_point from_point, to_point; /* on a flat world */
    int32_t from_level, to_level;
    tlr_path_options rules;
    tlr_sight_options sight;
    tlr_fov_options fov;
    int32_t radius;
} question;

typedef void story_fn(trial *run, const void *plot);

static const tlr_surface_info *surface_info(const trial *run) {
    return tlr_surface_describe(tlr_world_surface(run->world));
}

static question question_between(const trial *run, tlr_cell from, tlr_cell to) {
    question asked = {.from = from,
                      .to = to,
                      .from_level = tlr_cell_coords(run->world, from).level,
                      .to_level = tlr_cell_coords(run->world, to).level,
                      .rules = TLR_PATH_OPTIONS,
                      .sight = TLR_SIGHT_OPTIONS,
                      .fov = TLR_FOV_OPTIONS};
    if (!surface_info(run)->flat) return asked;
    assert_ok(tlr_surface_centre(tlr_world_surface(run->world), from, &asked.from_point));
    assert_ok(tlr_surface_centre(tlr_world_surface(run->world), to, &asked.to_point));
    asked.from_point.x += 0.2, asked.to_point.y -= 0.1;
    return asked;
}

static uint64_t set_digest(const void *set) {
    return bytes_digest(tlr_cell_set_words(set), tlr_cell_set_word_count(set) * sizeof(uint64_t));
}

/* ---- Movement ---- */

static void note_path(trial *run, const tlr_path *path) {
    note_cells(run, path->cells, path->count);
    note(run, (uint64_t)path->cost);
}

static void ask_path(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_path *path;
    TRY_QUESTION(run, tlr_find_path(run->query, q->from, q->to, &q->rules, &path));
    note_path(run, path);
}

static tlr_status find_with_pauses(tlr_query *query, const question *q, const tlr_path **path) {
    tlr_path_options rules = q->rules;
    rules.pause_after = 3;
    tlr_status status = tlr_find_path(query, q->from, q->to, &rules, path);
    while (status == TLR_PAUSED) status = tlr_resume_path(query, 9, path);
    return status;
}

static void ask_path_with_pauses(trial *run, const void *plot) {
    const tlr_path *path;
    TRY_QUESTION(run, find_with_pauses(run->query, plot, &path));
    note_path(run, path);
}

static void ask_step_and_reach(trial *run, const void *plot) {
    const question *q = plot;
    tlr_cell next;
    tlr_cost cost;
    if (tlr_surface_neighbours(tlr_world_surface(run->world), q->from, &next, 1)) {
        TRY_QUESTION(run, tlr_check_step(run->query, q->from, next, &q->rules, &cost));
        note(run, (uint64_t)cost);
    }
    TRY_QUESTION(run, tlr_check_reach(run->query, q->from, q->to, &q->rules));
}

static void ask_nearest(trial *run, const void *plot) {
    const question *q = plot;
    tlr_cell cell;
    TRY_QUESTION(run, tlr_find_nearest_open(run->query, q->to, &q->rules, &cell));
    note(run, cell);
    if (!surface_info(run)->flat) return;
    tlr_point outside = {-3, -3};
    TRY_QUESTION(run, tlr_find_nearest_open_to_point(run->query, outside, 0, &q->rules, &cell));
    note(run, cell);
}

static void note_waypoints(trial *run, const tlr_waypoints *way) {
    for (size_t i = 0; i < way->count; i++) note(run, way->items[i].cell);
    note(run, (uint64_t)way->cost);
}

static void ask_waypoints(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_waypoints *way;
    if (!surface_info(run)->flat) return;
    TRY_QUESTION(run, tlr_find_waypoints_between(run->query, q->from_point, q->from_level,
                                                 q->to_point, q->to_level, &q->rules, &way));
    note_waypoints(run, way);
    TRY_QUESTION(run, tlr_find_waypoints(run->query, q->to, q->from, &q->rules, &way));
    note_waypoints(run, way);
}

static tlr_cost score_by_number(void *context, tlr_cell cell) {
    (void)context;
    return cell % 16 * TLR_COST_ONE;
}

static void ask_choice(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_path *path;
    tlr_cell goals[] = {q->to, 0};
    TRY_QUESTION(run, tlr_find_path_to_any(run->query, q->from, goals, 2, &q->rules, &path));
    note_path(run, path);
    TRY_QUESTION(run, tlr_find_best(run->query, q->from, score_by_number, NULL, 15 * TLR_COST_ONE,
                                    &q->rules, &path));
    note_path(run, path);
}

static uint64_t range_digest(const void *range) {
    uint64_t digest = 0;
    for (size_t i = 0; i < tlr_range_count(range); i++) {
        tlr_cell cell = tlr_range_cells(range)[i];
        digest = digest * 31 + cell + (uint64_t)tlr_range_cost(range, cell);
    }
    return digest;
}

static void ask_range(trial *run, const void *plot) {
    const question *q = plot;
    tlr_cell_set *zones;
    tlr_range *range;
    TRY(run, tlr_cell_set_create(run->world, &zones));
    TRY(run, tlr_range_create(run->world, &range));
    run->kept = set_digest, run->handles = zones;
    TRY_QUESTION(run, tlr_find_zones(run->query, (tlr_cell[]){q->to, 0}, 2, &q->rules, zones));
    note(run, set_digest(zones));
    run->kept = range_digest, run->handles = range;
    tlr_turn_options turn = TLR_TURN_OPTIONS;
    turn.zones = zones;
    for (tlr_cost points = TLR_COST_ONE; points < 40 * TLR_COST_ONE; points *= 25) {
        TRY_QUESTION(run, tlr_find_range(run->query, q->from, points, &turn, &q->rules, range));
        note(run, range_digest(range));
    }
    tlr_range_destroy(range);
    tlr_cell_set_destroy(zones);
}

static void note_turns(trial *run, const tlr_turns *turns) {
    note_cells(run, turns->cells, turns->count);
    note_cells(run, turns->turn_of, turns->count);
    note(run, (uint64_t)turns->points_left);
}

static void ask_turns(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_cost points = 20 * TLR_COST_ONE;
    const tlr_turns *turns;
    TRY_QUESTION(run, tlr_split_path(run->query, (tlr_cell[]){q->from, q->to}, 2, points, NULL,
                                     &q->rules, &turns));
    note_turns(run, turns);
    TRY_QUESTION(run, tlr_find_turns(run->query, q->from, q->to, points, NULL, &q->rules, &turns));
    note_turns(run, turns);
}

typedef struct sized_field {
    tlr_field *field;
    size_t cells;
} sized_field;

static uint64_t field_digest(const void *handles) {
    const sized_field *kept = handles;
    return bytes_digest(tlr_field_values(kept->field), kept->cells * sizeof(tlr_cost));
}

static void ask_field(trial *run, const void *plot) {
    const question *q = plot;
    static tlr_cell flow[1 << 12];
    sized_field kept = {NULL, tlr_world_cell_count(run->world)};
    assert_true(kept.cells <= COUNT_OF(flow));
    TRY(run, tlr_field_create(run->world, &kept.field));
    run->kept = field_digest, run->handles = &kept;
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.outward = q->from % 2, options.head_starts = (tlr_cost[]){0, 3 * TLR_COST_ONE};
    TRY_QUESTION(run, tlr_find_field(run->query, (tlr_cell[]){q->from, q->to}, 2, &options,
                                     &q->rules, kept.field));
    note(run, field_digest(&kept));
    TRY_QUESTION(run, tlr_field_flee(run->query, kept.field, 1.2, &q->rules));
    TRY_QUESTION(run, tlr_field_step(run->query, kept.field, q->from, &q->rules, flow));
    note(run, flow[0]);
    TRY_QUESTION(run, tlr_field_flow(run->query, kept.field, &q->rules, flow));
    note_cells(run, flow, kept.cells);
    TRY(run, tlr_field_scale(kept.field, 3));
    TRY_QUESTION(run, tlr_field_settle(run->query, kept.field, &q->rules));
    note(run, field_digest(&kept));
    tlr_field_destroy(kept.field);
}

static uint64_t route_digest(const void *route) {
    const tlr_path *outline = tlr_route_outline(route);
    return bytes_digest(outline->cells, outline->count * sizeof(tlr_cell));
}

static void ask_route(trial *run, const void *plot) {
    const question *q = plot;
    tlr_route *route;
    const tlr_path *leg;
    TRY(run, tlr_route_create(run->world, &route));
    run->kept = route_digest, run->handles = route;
    TRY_QUESTION(run, tlr_find_route(run->query, q->from, q->to, &q->rules, route));
    note(run, route_digest(route));
    const tlr_cell stands[] = {q->from, tlr_world_cell_count(run->world) / 2};
    for (size_t i = 0; i < COUNT_OF(stands); i++) {
        TRY_QUESTION(run, tlr_refine_route(run->query, route, stands[i], &q->rules, &leg));
        note_path(run, leg);
    }
    tlr_route_destroy(route);
}

static void ask_batch(trial *run, const void *plot) {
    const question *q = plot;
    tlr_jobs jobs = TLR_JOBS;
    jobs.workers = 2;
    tlr_batch *batch;
    tlr_error error = {0};
    TRY_WITH_CAUSE(run, tlr_batch_create(run->world, &jobs, &batch, &error), error.message);
    const tlr_path_request requests[] = {{q->from, q->to, &q->rules}, {q->to, q->from, &q->rules}};
    const tlr_path_answers *answers;
    TRY_WITH_CAUSE(run, tlr_find_paths(batch, requests, 2, &answers), tlr_batch_error(batch));
    for (size_t i = 0; i < answers->count; i++) note_path(run, answers->paths[i]);
    tlr_batch_destroy(batch);
}

static void starve_movement(trial *run, const question *asked) {
    static story_fn *const stories[] = {ask_path,           ask_path_with_pauses,
                                        ask_step_and_reach, ask_nearest,
                                        ask_waypoints,      ask_choice,
                                        ask_range,          ask_turns,
                                        ask_field,          ask_route,
                                        ask_batch};
    for (size_t i = 0; i < COUNT_OF(stories); i++) fail_each_allocation(run, stories[i], asked);
}

static void movement_under_any_rules(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(24); seed++) {
        rng random = {seed};
        tlr_world_def def = seed % 3 ? random_flat_def(&random, 8) : random_curved_def(&random, 4);
        if (seed % 3 == 1) def.pattern = TLR_SQUARE, def.layout = TLR_LAYOUT_DEFAULT;
        trial run;
        trial_begin(&run);
        trial_open(&run, def);
        rule_mix mix;
        rule_mix_create(&mix, run.world, &random, MIX_ALL);
        if (seed % 2) assert_ok(tlr_mover_keep_regions(mix.mover));
        if (seed % 4 == 1) assert_ok(tlr_mover_prepare_index(mix.mover, NULL));
        tlr_cell from = rule_mix_cell(&mix, &random), to = rule_mix_cell(&mix, &random);
        question asked = question_between(&run, from, to);
        asked.rules = mix.rules.options;
        asked.rules.nearest = rng_percent(&random, 70);
        asked.rules.turning_points = rng_percent(&random, 30);
        starve_movement(&run, &asked);
        rule_mix_destroy(&mix);
        run.world = NULL;
        trial_end(&run);
    }
}

/* Arrays grow in the middle of a search only if it is long. */
static void long_ways_on_bare_squares(void **state) {
    (void)state;
    for (uint32_t aids = 0; aids < 4; aids++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = 70, def.height = 12;
        trial run;
        trial_begin(&run);
        trial_open(&run, def);
        scatter_walls(run.world, &(rng){aids}, 14);
        question asked = question_between(&run, 71, 768);
        assert_ok(tlr_world_set_blocks(run.world, asked.from, 0));
        assert_ok(tlr_world_set_blocks(run.world, asked.to, aids == 1 ? TLR_BLOCKS_BOTH : 0));
        tlr_mover *mover;
        assert_ok(tlr_mover_create(run.world, NULL, &mover));
        asked.rules.mover = mover, asked.rules.nearest = true;
        asked.rules.look = aids % 2 ? TLR_LOOK_FEW_TURNS : TLR_LOOK_STRAIGHT;
        tlr_prepare_options tables = TLR_PREPARE_OPTIONS;
        if (aids == 2) tables.table_bytes = 0;
        if (aids > 0) assert_ok(tlr_mover_keep_regions(mover));
        if (aids > 1) assert_ok(tlr_mover_prepare_index(mover, &tables));
        if (aids == 0) starve_movement(&run, &asked);
        if (aids > 0) fail_each_allocation(&run, ask_path, &asked);
        if (aids == 1) fail_each_allocation(&run, ask_route, &asked);
        tlr_mover_destroy(mover);
        trial_end(&run);
    }
}

/* ---- Rings and sight ---- */

static void ask_rings(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_rings *rings;
    int32_t steps;
    TRY_QUESTION(run, tlr_find_distance(run->query, q->from, q->to, &steps));
    note(run, (uint64_t)steps);
    TRY_QUESTION(run, tlr_find_ring(run->query, q->from, 3, &rings));
    note_cells(run, rings->cells, rings->count);
    TRY_QUESTION(run, tlr_find_disc(run->query, q->to, 10, &rings));
    note_cells(run, rings->cells, rings->count);
    const tlr_area *area;
    TRY_QUESTION(run, tlr_find_area(run->query, q->from, 4, TLR_SPREAD_ROUND_CORNERS, NULL, &area));
    note_cells(run, area->cells, area->count);
    const tlr_outline *outline;
    TRY_QUESTION(run, tlr_find_outline(run->query, area->cells, area->count, &outline));
    note(run, outline->edge_count);
}

static void note_sight(trial *run, const tlr_sight *why) {
    note_cells(run, why->cells, why->count);
    note(run, why->blocker);
    if (why->cover) note(run, why->cover->count), note(run, why->cover->obscurance);
}

static void ask_sight(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_sight *why;
    TRY_QUESTION(run, tlr_line_of_sight(run->query, q->from, q->to, &q->sight, &why));
    note_sight(run, why);
}

static void ask_sights(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_cell_pair pairs[] = {{q->from, q->to}, {0, q->from}, {q->to, 1}};
    bool visible[COUNT_OF(pairs)];
    TRY_QUESTION(run, tlr_lines_of_sight(run->query, pairs, COUNT_OF(pairs), &q->sight, visible));
    note(run, bytes_digest(visible, sizeof visible));
}

static void note_line(trial *run, const tlr_line *line) {
    note_cells(run, line->cells, line->count);
    note_cells(run, line->touched, line->touched_count);
    note(run, bytes_digest(line->ties, line->tie_count * sizeof *line->ties));
}

static void ask_between_points(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_sight *why;
    const tlr_line *line;
    if (!surface_info(run)->flat) return;
    TRY_QUESTION(
        run, tlr_line_of_sight_between(run->query, q->from_point, q->to_point, 0, &q->sight, &why));
    note_sight(run, why);
    TRY_QUESTION(run,
                 tlr_find_line_between(run->query, q->from_point, q->to_point, 0, NULL, &line));
    note_line(run, line);
}

static void ask_lines(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_line *line;
    tlr_line_options options = TLR_LINE_OPTIONS;
    for (; options.method <= TLR_LINE_EXACT; options.method++) {
        TRY_QUESTION(run, tlr_find_line(run->query, q->from, q->to, &options, &line));
        note_line(run, line);
    }
}

static void ask_sixths(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_line *line;
    const tlr_sixths *sixths;
    if (!surface_info(run)->flat || surface_info(run)->pattern != TLR_HEX) return;
    tlr_sixth from = {q->from, 1}, to = {q->to, 4};
    TRY_QUESTION(run, tlr_find_sixths(run->query, from, to, &sixths));
    note(run, bytes_digest(sixths->sixths, sixths->count * sizeof *sixths->sixths));
    tlr_line_options options = TLR_LINE_OPTIONS;
    options.method = TLR_LINE_TRIANGLES;
    TRY_QUESTION(run, tlr_find_line(run->query, q->from, q->to, &options, &line));
    note_line(run, line);
}

static void ask_in_3d(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_surface_info *info = surface_info(run);
    bool grid = info->flat && info->pattern == TLR_SQUARE && info->layout == TLR_LAYOUT_DEFAULT;
    tlr_sight_3d_options options = TLR_SIGHT_3D_OPTIONS;
    options.method = grid && q->to % 2 ? TLR_3D_STEPPED : TLR_3D_EXACT, options.range = 30;
    tlr_party_pair pair = {tlr_party_at(q->from, 2), tlr_party_at(q->to, 5)};
    bool visible;
    const tlr_sight_3d *why;
    TRY_QUESTION(run, tlr_lines_of_sight_3d(run->query, &pair, 1, &options, &visible));
    note(run, visible);
    TRY_QUESTION(run, tlr_line_of_sight_3d(run->query, &pair.from, &pair.to, &options, &why));
    note_sight(run, why->sight);
    note(run, bytes_digest(why->passages, why->sight->count * sizeof *why->passages));
}

static void ask_view(trial *run, const void *plot) {
    const question *q = plot;
    const tlr_fov *seen;
    tlr_fov_options options = q->fov;
    options.sight = &q->sight;
    TRY_QUESTION(run, tlr_field_of_view(run->query, q->from, q->radius, &options, &seen));
    note_cells(run, seen->cells, seen->count);
    note(run, set_digest(seen->in_sight));
    tlr_cell_set *visible;
    TRY(run, tlr_cell_set_create(run->world, &visible));
    tlr_cell_set_fill(visible);
    run->kept = set_digest, run->handles = visible;
    const tlr_viewer side[] = {{q->from, 2, NULL}, {q->to, q->radius, &options}};
    TRY_QUESTION(run, tlr_merge_fields_of_view(run->query, side, 2, visible, NULL));
    note(run, set_digest(visible));
    tlr_cell_set_destroy(visible);
}

static void raise_cover(tlr_world *world, rng *random) {
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_feature smoke = {TLR_FEATURE_SMOKE, 4, false, 1, rng_below(random, 2) * 9};
        tlr_span beam = {cell, rng_between(random, 0, 8), 1, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
        if (rng_percent(random, 40)) assert_ok(tlr_world_set_features(world, cell, &smoke, 1));
        if (rng_percent(random, 10)) assert_ok(tlr_world_add_spans(world, &beam, 1));
        if (rng_percent(random, 10)) assert_ok(tlr_world_set_elevation(world, cell, 1));
    }
}

static void starve_sight(trial *run, rng *random) {
    static story_fn *const stories[] = {ask_rings, ask_sight,  ask_sights, ask_between_points,
                                        ask_lines, ask_sixths, ask_in_3d,  ask_view};
    uint32_t cells = tlr_world_cell_count(run->world);
    tlr_cell from = rng_below(random, cells), to = rng_below(random, cells);
    question asked = question_between(run, from, to);
    scatter_walls(run->world, random, 6);
    tlr_heights heights = TLR_HEIGHTS;
    heights.rule = (tlr_height_rule)rng_below(random, 3), heights.threshold = 9;
    if (rng_percent(random, 40)) raise_cover(run->world, random), asked.sight.heights = &heights;
    asked.sight.both_rays = rng_percent(random, 30);
    asked.radius = rng_between(random, 2, 5);
    if (rng_percent(random, 50)) asked.fov.arc = 200;
    if (rng_percent(random, 50)) asked.fov.metric = TLR_METRIC_KING;
    for (size_t i = 0; i < COUNT_OF(stories); i++) fail_each_allocation(run, stories[i], &asked);
}

/* A surface keeps its tables, so they are made before any story, with failures first. */
static void make_tables_of_sight(trial *run) {
    if (surface_info(run)->flat) return;
    const tlr_sight *why;
    tlr_status status = TLR_ERROR_MEMORY;
    for (size_t allowed = 0; status == TLR_ERROR_MEMORY; allowed++) {
        run->memory.fail_from = run->memory.calls + 1 + allowed;
        status = tlr_line_of_sight(run->query, 0, 1, NULL, &why);
        if (status >= 0) status = tlr_line_of_sight(run->query, 0, 1, NULL, NULL);
        run->memory.fail_from = 0;
        tlr_query_destroy(run->query);
        run->query = make_query(run->world);
    }
    assert_true(status >= 0);
}

static void sight_on_every_shape(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(SMALL_SHAPE_COUNT); seed++) {
        rng random = {seed};
        trial run;
        trial_begin(&run);
        trial_open(&run, resized_shape_def(seed % SMALL_SHAPE_COUNT, &random, 12));
        make_tables_of_sight(&run);
        starve_sight(&run, &random);
        trial_end(&run);
    }
}

/* The radius and the number of walls pick the kernel. */
static void wide_fields_of_view(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 8; kind++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = 80, def.height = 12, def.pattern = kind % 2 ? TLR_HEX : TLR_SQUARE;
        def.shape = kind % 4 == 2 ? TLR_CYLINDER : TLR_RECTANGLE;
        trial run;
        trial_begin(&run);
        trial_open(&run, def);
        scatter_walls(run.world, &(rng){kind}, kind & 2 ? 25 : 4);
        question asked = question_between(&run, 500, 310);
        asked.radius = kind < 4 ? TLR_ANY_RADIUS : 17;
        fail_each_allocation(&run, ask_view, &asked);
        trial_end(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(movement_under_any_rules),
        cmocka_unit_test(long_ways_on_bare_squares),
        cmocka_unit_test(sight_on_every_shape),
        cmocka_unit_test(wide_fields_of_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
