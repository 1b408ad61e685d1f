/* Shares of the segment are quotients of small integers, so equal ones are equal doubles. */
#include "oracles/heights.h"

#include "oracles/tiling.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TILES = 160, MOST_HEIGHTS = 700, MOST_SPANS = 64 };

typedef struct met_tile {
    oracle_tile tile;
    tlr_cell cell;
    double enter, leave;
} met_tile;

/* The tiles that a segment meets, if only at a point. */
typedef struct clipped_line {
    const tlr_world *world;
    oracle_point from, to;
    met_tile tiles[MOST_TILES];
    int count, first, last;
} clipped_line;

static const tlr_surface_info *info_of(const tlr_world *world) {
    return tlr_surface_describe(tlr_world_surface(world));
}

static oracle_point centre_of(const tlr_world *world, tlr_cell cell) {
    tlr_coords at = tlr_cell_coords(world, cell);
    return oracle_tile_at(info_of(world), at.x, at.y).centre;
}

static bool clip_to_tile(const clipped_line *line, met_tile *met) {
    met->enter = 0, met->leave = 1;
    for (int i = 0; i < met->tile.sides; i++) {
        int64_t near = oracle_side(met->tile.corner[i], met->tile.corner[i + 1], line->from);
        int64_t far = oracle_side(met->tile.corner[i], met->tile.corner[i + 1], line->to);
        if (near < 0 && far < 0) return false;
        if (near < 0) met->enter = fmax(met->enter, (double)near / (double)(near - far));
        if (far < 0) met->leave = fmin(met->leave, (double)near / (double)(near - far));
    }
    return met->enter <= met->leave;
}

static void clip_line(clipped_line *line, const tlr_world *world, tlr_cell from, oracle_point to) {
    const tlr_surface_info *info = info_of(world);
    tlr_coords at = tlr_cell_coords(world, from);
    oracle_tile end = oracle_tile_holding(info, to);
    line->world = world, line->from = centre_of(world, from), line->to = to;
    line->count = line->first = line->last = 0;
    for (int32_t y = (int32_t)fmin(at.y, end.y) - 1; y <= fmax(at.y, end.y) + 1; y++) {
        for (int32_t x = (int32_t)fmin(at.x, end.x) - 2; x <= fmax(at.x, end.x) + 2; x++) {
            tlr_cell cell = tlr_surface_cell_at(tlr_world_surface(world), x, y, at.level);
            met_tile met = {oracle_tile_at(info, x, y), cell, 0, 0};
            if (!clip_to_tile(line, &met)) continue;
            if (x == at.x && y == at.y) line->first = line->count;
            if (x == end.x && y == end.y) line->last = line->count;
            assert_true(line->count < MOST_TILES && cell != TLR_NO_CELL);
            line->tiles[line->count++] = met;
        }
    }
}

static int find_ways(const tlr_world *world, tlr_cell from, tlr_cell to, oracle_point *ends) {
    if (tlr_cell_coords(world, from).level != tlr_cell_coords(world, to).level) return 0;
    return oracle_nearest_copies(info_of(world), centre_of(world, from), centre_of(world, to),
                                 ends);
}

/* ---- Three dimensions ---- */

typedef struct question_3d {
    const tlr_world *world;
    const tlr_sight_3d_options *options;
    tlr_party parties[2];
    int32_t eyes[2];
} question_3d;

static bool voxel_is_solid(const question_3d *asked, tlr_cell cell, int32_t z) {
    uint32_t ignore = asked->options->ignore;
    bool heeds_wall = !(ignore & TLR_IGNORE_WALLS);
    for (int i = 0; i < 2; i++) {
        const tlr_party *party = &asked->parties[i];
        if (cell != party->cell) continue;
        bool within = z >= party->z && z <= party->z + party->height;
        if (asked->options->method == TLR_3D_STEPPED ? within : z == asked->eyes[i]) return false;
        heeds_wall = false;
    }
    if (heeds_wall && (tlr_world_blocks(asked->world, cell) & TLR_BLOCKS_SIGHT)) return true;
    int32_t ground = tlr_world_elevation(asked->world, cell);
    if (z < ground && !(ignore & TLR_IGNORE_GROUND)) return true;

    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    for (size_t i = tlr_world_features(asked->world, cell, features, COUNT_OF(features)); i--;) {
        bool within = z >= ground && z < ground + features[i].height;
        if (within && features[i].solid && !(ignore & TLR_IGNORE_FEATURES)) return true;
    }
    tlr_span spans[MOST_SPANS];
    for (size_t i = tlr_world_spans(asked->world, cell, spans, MOST_SPANS); i--;) {
        tlr_span span = spans[i];
        bool own = span.item == asked->parties[0].item || span.item == asked->parties[1].item;
        if (!(span.flags & TLR_SPAN_OPAQUE) || (span.item && own)) continue;
        if (span.height ? z >= span.z && z < span.z + span.height : z == span.z - 1) return true;
    }
    return false;
}

static bool edge_is_shut(const question_3d *asked, tlr_cell cell, int slot) {
    return !(asked->options->ignore & TLR_IGNORE_WALLS) &&
           (tlr_world_edge_blocks(asked->world, cell, (uint32_t)slot) & TLR_BLOCKS_SIGHT);
}

typedef struct voxel_flood {
    question_3d asked;
    clipped_line line;
    bool seen[MOST_TILES][MOST_HEIGHTS];
} voxel_flood;

/* Floods the free voxels that the segment touches, through faces that it does not run along. */
static bool flood_voxels(voxel_flood *flood, int index, int32_t rise) {
    const question_3d *asked = &flood->asked;
    const clipped_line *line = &flood->line;
    const met_tile *met = &line->tiles[index];
    int32_t whole = abs(asked->eyes[1] - asked->eyes[0]);
    if (rise < 0 || rise > whole || flood->seen[index][rise]) return false;
    flood->seen[index][rise] = true;
    if (whole && ((rise + 0.5) / whole < met->enter || (rise - 0.5) / whole > met->leave)) {
        return false;
    }
    int32_t z = asked->eyes[0] + (asked->eyes[1] < asked->eyes[0] ? -rise : rise);
    if (voxel_is_solid(asked, met->cell, z)) return false;
    if (index == line->last && rise == whole) return true;

    for (int slot = 0; slot < met->tile.sides; slot++) {
        bool runs_along = !oracle_side(line->from, line->to, met->tile.corner[slot]) &&
                          !oracle_side(line->from, line->to, met->tile.corner[slot + 1]);
        if (runs_along || edge_is_shut(asked, met->cell, slot)) continue;
        oracle_tile next = oracle_tile_across(info_of(asked->world), &met->tile, slot);
        for (int i = 0; i < line->count; i++) {
            const oracle_tile *tile = &line->tiles[i].tile;
            if (line->tiles[i].enter > met->leave || line->tiles[i].leave < met->enter) continue;
            if (tile->x == next.x && tile->y == next.y && flood_voxels(flood, i, rise)) return true;
        }
    }
    return flood_voxels(flood, index, rise + 1) || flood_voxels(flood, index, rise - 1);
}

static bool exact_is_clear(const question_3d *asked, oracle_point end) {
    static voxel_flood flood;
    flood.asked = *asked;
    clip_line(&flood.line, asked->world, asked->parties[0].cell, end);
    int32_t whole = abs(asked->eyes[1] - asked->eyes[0]);
    assert_true(whole < MOST_HEIGHTS);
    for (int i = 0; i < flood.line.count; i++) {
        for (int32_t rise = 0; rise <= whole; rise++) flood.seen[i][rise] = false;
    }
    return flood_voxels(&flood, flood.line.first, 0);
}

static bool step_is_shut(const question_3d *asked, tlr_cell cell, int32_t dx, int32_t dy) {
    const tlr_surface *surface = tlr_world_surface(asked->world);
    int slots[2] = {dx > 0 ? 1 : 3, dy > 0 ? 2 : 0};
    if (!dx || !dy) return (dx || dy) && edge_is_shut(asked, cell, slots[!dx]);
    for (int first = 0; first < 2; first++) {
        tlr_cell side = tlr_surface_step(surface, cell, (uint32_t)slots[first]).cell;
        if (!edge_is_shut(asked, cell, slots[first]) && !edge_is_shut(asked, side, slots[!first])) {
            return false;
        }
    }
    return true;
}

static bool stepped_is_clear(const question_3d *asked, oracle_point end) {
    const tlr_surface *surface = tlr_world_surface(asked->world);
    tlr_coords from = tlr_cell_coords(asked->world, asked->parties[0].cell);
    oracle_tile to = oracle_tile_holding(info_of(asked->world), end);
    int32_t ends[2][3] = {{from.x, from.y, asked->eyes[0]}, {to.x, to.y, asked->eyes[1]}};
    const int32_t order[4][2] = {{from.y, to.y},
                                 {asked->parties[0].z, asked->parties[1].z},
                                 {asked->eyes[0], asked->eyes[1]},
                                 {from.x, to.x}};
    int deciding = 0;
    while (deciding < 3 && order[deciding][0] == order[deciding][1]) deciding++;
    int first = order[deciding][1] < order[deciding][0];
    int32_t *at = ends[first], delta[3], error[3] = {0}, steps = 0;
    for (int axis = 0; axis < 3; axis++) {
        delta[axis] = ends[!first][axis] - at[axis];
        if (abs(delta[axis]) > steps) steps = abs(delta[axis]);
    }
    for (int32_t step = 0; step < steps; step++) {
        tlr_cell left = tlr_surface_cell_at(surface, at[0], at[1], from.level);
        int32_t move[3] = {0};
        for (int axis = 0; axis < 3; axis++) {
            error[axis] += 2 * abs(delta[axis]);
            if (error[axis] < steps) continue;
            error[axis] -= 2 * steps;
            at[axis] += move[axis] = delta[axis] < 0 ? -1 : 1;
        }
        if (step_is_shut(asked, left, move[0], move[1]) ||
            voxel_is_solid(asked, tlr_surface_cell_at(surface, at[0], at[1], from.level), at[2])) {
            return false;
        }
    }
    return true;
}

bool oracle_sight_3d(const tlr_world *world, const tlr_party *from, const tlr_party *to,
                     const tlr_sight_3d_options *options) {
    question_3d asked = {world, options, {*from, *to}, {0}};
    bool stepped = options->method == TLR_3D_STEPPED;
    for (int i = 0; i < 2; i++) {
        tlr_party party = asked.parties[i];
        asked.eyes[i] = party.z + party.height / 2;
        if (party.height && (party.flags & TLR_SPAN_CHARACTER)) {
            asked.eyes[i] = party.z + party.height - !stepped;
        }
    }
    oracle_point ends[4];
    for (int way = find_ways(world, from->cell, to->cell, ends); way--;) {
        if ((stepped ? stepped_is_clear : exact_is_clear)(&asked, ends[way])) return true;
    }
    return false;
}

/* ---- Heights and cover ---- */

typedef struct tally {
    const clipped_line *line;
    const tlr_sight_options *options;
    int32_t eye, head, feet;
    bool blocked, covered;
    bool viewer_covered; /* under the tabletop rule */
    bool under_water;    /* either unit's head is below the surface */
    bool on_one_side;    /* the tile at hand is on this nudged ray alone */
    uint32_t points, apart[TLR_FEATURE_WATER + 1], one_sided[TLR_FEATURE_WATER + 1];
} tally;

/* Whether a ray nudged to one side, 1 or -1, meets a tile's outline or its diamond. */
static bool nudged_ray_meets(const tally *sum, const oracle_tile *tile, int side) {
    bool is_diamond = tile->sides == 4 && !sum->options->whole_squares, beyond = false,
         short_of = false;
    for (int i = 0; i < tile->sides; i++) {
        int64_t offset = oracle_side(sum->line->from, sum->line->to, tile->corner[i]);
        if (is_diamond) offset += oracle_side(sum->line->from, sum->line->to, tile->corner[i + 1]);
        *(offset * side > 0 ? &beyond : &short_of) = true;
    }
    return beyond && short_of;
}

static bool tiles_are_next(const oracle_tile *a, const oracle_tile *b) {
    int shared = 0;
    for (int i = 0; i < a->sides * b->sides; i++) {
        oracle_point one = a->corner[i / b->sides], other = b->corner[i % b->sides];
        shared += one.x == other.x && one.y == other.y;
    }
    return shared >= (a->sides == 4 ? 1 : 2);
}

static bool slope_passes(const met_tile *met, int32_t from, int32_t to, double bottom,
                         int32_t top) {
    double enter = from + (to - from) * met->enter, leave = from + (to - from) * met->leave;
    return fmin(enter, leave) < top - 1e-9 && fmax(enter, leave) > bottom - 1e-9;
}

enum { DRY = -1 };

static int32_t depth_at(const tlr_world *world, tlr_cell cell) {
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(world, cell, features, COUNT_OF(features));
    for (size_t i = 0; i < count; i++)
        if (features[i].kind == TLR_FEATURE_WATER) return features[i].height;
    return DRY;
}

static void add_points(tally *sum, tlr_feature thing) {
    uint32_t threshold = thing.threshold ? thing.threshold : sum->options->heights->threshold;
    uint32_t *points = thing.threshold ? &sum->apart[thing.kind] : &sum->points;
    *points += thing.obscurance;
    if (sum->on_one_side) sum->one_sided[thing.kind] += thing.obscurance;
    sum->blocked |= thing.solid || (threshold && *points >= threshold);
}

static void tally_thing(tally *sum, const met_tile *met, double bottom, int32_t top,
                        tlr_feature thing) {
    const clipped_line *line = sum->line;
    bool intervenes, covers;
    if (sum->options->heights->rule == TLR_HEIGHTS_GEOMETRIC) {
        intervenes = slope_passes(met, sum->eye, sum->head, bottom, top);
        covers = slope_passes(met, sum->eye, sum->feet, bottom, top);
    } else {
        bool by_target = tiles_are_next(&met->tile, &line->tiles[line->last].tile);
        double level = by_target ? sum->head : fmax(sum->eye, sum->head);
        bool by_viewer = tiles_are_next(&met->tile, &line->tiles[line->first].tile);
        if (by_viewer) level = fmin(level, sum->eye);
        sum->viewer_covered |= thing.solid && by_viewer && top >= sum->eye && bottom < sum->eye &&
                               sum->head <= sum->eye && sum->options->heights->eye > 0;
        intervenes = top > level && bottom <= level;
        covers = by_target && top >= sum->head && bottom < sum->head && sum->eye <= sum->head;
    }
    if (sum->under_water && !thing.solid) return;
    if (sum->under_water && depth_at(line->world, met->cell) == DRY)
        intervenes |= top > fmin(sum->eye, sum->head) && isinf(bottom);
    sum->covered |= thing.solid && covers && sum->head > sum->feet;
    if (intervenes) add_points(sum, thing);
}

static int32_t bed_at(const tlr_world *world, tlr_cell cell) {
    return tlr_world_elevation(world, cell) - (int32_t)fmax(depth_at(world, cell), 0);
}

/* Positive above the surface or on land, 0 at the surface, and negative below it. */
static int32_t head_above_water(const tlr_world *world, tlr_cell cell, int32_t height) {
    return depth_at(world, cell) > 0 ? height - depth_at(world, cell) : 1;
}

static void tally_tile(tally *sum, const met_tile *met) {
    const tlr_world *world = sum->line->world;
    const tlr_feature solid = {.solid = true};
    int32_t ground =
        sum->under_water ? bed_at(world, met->cell) : tlr_world_elevation(world, met->cell);
    sum->blocked |= sum->under_water && depth_at(world, met->cell) < 1 && !sum->on_one_side;
    tally_thing(sum, met, -INFINITY, ground, solid);
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    for (size_t i = tlr_world_features(world, met->cell, features, COUNT_OF(features)); i--;) {
        tally_thing(sum, met, -INFINITY, ground + features[i].height, features[i]);
    }
    tlr_span spans[MOST_SPANS];
    for (size_t i = tlr_world_spans(world, met->cell, spans, MOST_SPANS); i--;) {
        if (!(spans[i].flags & TLR_SPAN_OPAQUE)) continue;
        tally_thing(sum, met, spans[i].z - !spans[i].height, spans[i].z + spans[i].height, solid);
    }
}

static void tally_geysers(tally *sum, const met_tile *met, int32_t head) {
    const tlr_world *world = sum->line->world;
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    for (size_t i = tlr_world_features(world, met->cell, features, COUNT_OF(features)); i--;) {
        int32_t top = tlr_world_elevation(world, met->cell) + features[i].height;
        if (features[i].kind == TLR_FEATURE_GEYSER && top > head) add_points(sum, features[i]);
    }
}

static tally tally_ray(const clipped_line *line, const tlr_sight_options *options, int side) {
    tally sum = {.line = line, .options = options};
    tlr_cell from = line->tiles[line->first].cell, to = line->tiles[line->last].cell;
    int32_t near = head_above_water(line->world, from, options->heights->eye);
    int32_t far = head_above_water(line->world, to, options->heights->target);
    sum.under_water = near < 0 || far < 0;
    sum.blocked = near * far < 0 && from != to;
    sum.eye = bed_at(line->world, from) + options->heights->eye;
    sum.feet = bed_at(line->world, to);
    sum.head = sum.feet + options->heights->target;
    for (int i = 0; i < line->count; i++) {
        const met_tile *met = &line->tiles[i];
        bool counts_touch =
            options->heights->rule == TLR_HEIGHTS_TABLETOP && met->enter == met->leave;
        bool here = nudged_ray_meets(&sum, &met->tile, side);
        bool there = nudged_ray_meets(&sum, &met->tile, -side);
        sum.on_one_side = here != there && !counts_touch;
        bool meets = here || (counts_touch && there);
        if (meets && i != line->first && i != line->last) tally_tile(&sum, met);
    }
    if (line->first == line->last || sum.under_water) return sum;
    tally_geysers(&sum, &line->tiles[line->first], sum.eye);
    tally_geysers(&sum, &line->tiles[line->last], sum.head);
    return sum;
}

static uint32_t penalty_of(const tally *sum) {
    return sum->blocked ? UINT32_MAX : sum->points + sum->covered;
}

/* As in MegaMek, each hex of industry adds 1, and so does every second planted field. */
static uint32_t modifier_of(const tally *sum) {
    if (sum->blocked) return UINT32_MAX;
    return penalty_of(sum) + sum->one_sided[TLR_FEATURE_INDUSTRY] +
           sum->one_sided[TLR_FEATURE_FIELDS] / 2;
}

oracle_cover oracle_heights(const tlr_world *world, tlr_cell from, tlr_cell to,
                            const tlr_sight_options *options) {
    static clipped_line line;
    bool tabletop = options->heights->rule == TLR_HEIGHTS_TABLETOP;
    bool defender = options->both_rays || tabletop;
    bool as_megamek = tabletop && info_of(world)->pattern == TLR_HEX;
    oracle_cover best = {.penalty = UINT32_MAX};
    oracle_point ends[4];
    int ways = find_ways(world, from, to, ends);
    for (int way = 0; way < ways; way++) {
        clip_line(&line, world, from, ends[way]);
        tally left = tally_ray(&line, options, -1), right = tally_ray(&line, options, 1);
        bool takes_left = (modifier_of(&left) > modifier_of(&right)) == defender;
        if (modifier_of(&left) == modifier_of(&right)) {
            takes_left = as_megamek ? left.viewer_covered
                                    : (penalty_of(&left) > penalty_of(&right)) == defender;
        }
        const tally *chosen = takes_left ? &left : &right;
        if (penalty_of(chosen) >= best.penalty) continue;
        best = (oracle_cover){true,
                              penalty_of(chosen),
                              as_megamek && ways == 1,
                              chosen->covered,
                              chosen->viewer_covered,
                              false,
                              false};
    }
    best.target_wades = from != to && head_above_water(world, to, options->heights->target) == 0;
    best.viewer_wades = from != to && head_above_water(world, from, options->heights->eye) == 0;
    return best;
}
