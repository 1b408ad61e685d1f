/*
 * Follows one ray over the ground and its features. It adds up obscurance, notes partial cover, and
 * stops at the first solid or when a sum of obscurance reaches its threshold.
 */
#include "sight/heights/ray_effects.h"

#include "base/invariant.h"
#include "sight/ray/fractions.h"
#include "world/buildings.h"

/*
 * When two sides are compared, a separate sum counts as this many points for each threshold's
 * worth. That gives MegaMek's modifiers: 1 for each hex of industry, and 1 for every two planted
 * fields.
 */
enum { POINTS_PER_THRESHOLD = 3 };

/* Whether a cell counts for this ray but not for the other ray of its pair. */
static bool other_ray_misses(const tlri_cover_walk *walk, const tlri_ray_effects *result,
                             tlr_cell cell, bool is_touched) {
    if (result->pair->count == 1) return false;
    if (is_touched && walk->line.heights.rule == TLR_HEIGHTS_TABLETOP) return false;
    const tlri_ray *other = &result->pair->rays[1 - result->side];
    for (size_t i = 0; i < other->count; i++) {
        tlri_ray_cell here = other->cells[i];
        if (here.cell == cell && tlri_ray_hits_cell(walk->options, here.flags)) return false;
    }
    return true;
}

/* Adds a feature's points to their sum, and says whether that now blocks. */
static bool add_obscurance(tlri_cover_walk *walk, tlri_ray_effects *result,
                           const tlr_intervening *entry) {
    const tlr_feature *feature = &entry->feature;
    if (feature->threshold == 0) {
        uint32_t threshold = walk->line.heights.threshold;
        result->obscurance += feature->obscurance;
        return threshold && result->obscurance >= threshold;
    }
    tlri_cover_scratch *scratch = walk->scratch;
    bool is_unshared =
        walk->line.wants_cover &&
        other_ray_misses(walk, result, entry->cell, entry->extent.enter == entry->extent.leave);
    uint64_t unshared = is_unshared ? feature->obscurance : 0;
    for (size_t i = 0; i < scratch->sums.count; i++) {
        tlri_separate_sum *sum = &scratch->sums.items[i];
        if (sum->kind != feature->kind || sum->threshold != feature->threshold) continue;
        sum->unshared_points += unshared;
        return (sum->points += feature->obscurance) >= sum->threshold;
    }
    tlri_separate_sum first = {feature->kind, feature->threshold, feature->obscurance, unshared};
    if (!TLRI_PUSH(walk->allocator, &scratch->sums, first)) walk->failed = true;
    return first.points >= first.threshold;
}

static tlr_obstacle obstacle_of_kind(uint32_t kind) {
    if (kind == TLR_FEATURE_GROUND) return TLR_OBSTACLE_GROUND;
    return kind == TLR_FEATURE_SPAN ? TLR_OBSTACLE_SPAN : TLR_OBSTACLE_FEATURE;
}

static bool stop_ray(tlri_ray_effects *result, tlr_obstacle obstacle, tlr_cell cell,
                     tlr_cell beside) {
    result->sight = (tlr_sight){.obstacle = obstacle, .blocker = cell, .beside = beside};
    return false;
}

/* Applies those effects of a cell that are in the mask `allowed`. False if the ray ends here. */
static bool apply_effects(tlri_cover_walk *walk, tlri_ray_effects *result,
                          const tlri_cell_effects *effects, uint32_t allowed) {
    for (size_t i = 0; i < effects->count; i++) {
        tlr_intervening entry = effects->entries[i];
        entry.effects &= allowed;
        if (!entry.effects) continue;
        if (!entry.feature.solid && add_obscurance(walk, result, &entry)) {
            entry.effects |= TLR_EFFECT_BLOCKS;
        }
        result->effects |= entry.effects;
        if (walk->line.wants_cover && !TLRI_PUSH(walk->allocator, &walk->scratch->entries, entry)) {
            walk->failed = true;
        }
        if (entry.effects & TLR_EFFECT_BLOCKS) {
            return stop_ray(result, obstacle_of_kind(entry.feature.kind), entry.cell, TLR_NO_CELL);
        }
    }
    return true;
}

/* Moves to the cell on the storey below, if what stands there may rise into the ray. */
static bool step_down(const tlr_world *world, tlri_cell_crossing *crossing, tlr_cell *cell) {
    if (!crossing->looks_down || !tlri_opens_downward(world, *cell)) return false;
    *cell = tlri_cell_below(world, *cell), crossing->depth++;
    return true;
}

/* Lists a cell's own entries. The two totals also take in what rises from the storeys below. */
static void find_column_effects(const tlri_cover_line *line, tlri_cell_crossing crossing,
                                tlr_cell cell, tlri_cell_effects *effects) {
    tlri_find_cell_effects(line, &crossing, cell, effects);
    while (step_down(line->world, &crossing, &cell)) {
        tlri_cell_effects below;
        tlri_find_cell_effects(line, &crossing, cell, &below);
        effects->effects |= below.effects, effects->points += below.points;
    }
}

/* Applies a cell's listed entries, and then those of the storeys below, which overwrite them. */
static bool apply_column(tlri_cover_walk *walk, tlri_ray_effects *result,
                         tlri_cell_crossing crossing, tlr_cell cell, tlri_cell_effects *effects,
                         uint32_t allowed) {
    while (apply_effects(walk, result, effects, allowed)) {
        if (!step_down(walk->line.world, &crossing, &cell)) return true;
        tlri_find_cell_effects(&walk->line, &crossing, cell, effects);
    }
    return false;
}

/* A diagonal step passes the side cell with less obscurance, and has cover only if both give it. */
static bool pass_corner(tlri_cover_walk *walk, tlri_ray_effects *result, tlri_ray_cell cut,
                        const tlri_cell_crossing *crossing) {
    const tlr_world *world = walk->line.world;
    tlri_cell_effects sides[2];
    find_column_effects(&walk->line, *crossing, cut.cell, &sides[0]);
    bool is_wall = walk->tests_walls && tlri_blocked(world, TLRI_SIGHT, cut.cell);
    if (!is_wall && !sides[0].effects) return true;

    tlr_cell beside;
    bool goes_beside = false;
    uint32_t allowed = UINT32_MAX;
    if (!tlri_corner_is_shut(world, cut, &beside)) {
        find_column_effects(&walk->line, *crossing, beside, &sides[1]);
        bool solid_here = is_wall || (sides[0].effects & TLR_EFFECT_BLOCKS);
        if (!(sides[1].effects & TLR_EFFECT_BLOCKS)) {
            goes_beside = solid_here || sides[1].points < sides[0].points;
            if (!solid_here) allowed = sides[0].effects & sides[1].effects;
        } else {
            goes_beside = is_wall;
        }
    }
    if (apply_column(walk, result, *crossing, goes_beside ? beside : cut.cell, &sides[goes_beside],
                     allowed))
        return true;
    result->sight.beside = goes_beside ? cut.cell : beside;
    return false;
}

static bool turns_in_square(const tlr_surface *surface, tlri_ray_cell here) {
    return surface->info.pattern == TLR_SQUARE && (here.entry + here.exit) % 2;
}

/*
 * A cell is next to a unit if it is the first from that end, or the second after a diagonal step.
 * Where a ray changes level, each of its cells in that column takes its whole way over the column.
 */
static tlri_cell_crossing crossing_of(const tlr_surface *surface, const tlri_ray *ray,
                                      size_t index) {
    size_t left = ray->count - 1 - index, first = index, last = index;
    while (first && ray->cells[first - 1].flags & TLRI_RAY_CHANGES_LEVEL) first--;
    while (ray->cells[last].flags & TLRI_RAY_CHANGES_LEVEL) last++;
    return (tlri_cell_crossing){
        .enter = ray->fractions[first],
        .leave = ray->fractions[last + 1],
        .next_to = {index == 1 || (index == 2 && turns_in_square(surface, ray->cells[1])),
                    left == 1 || (left == 2 && turns_in_square(surface, ray->cells[index + 1]))},
        .looks_down =
            ray->cells[index].cell == TLRI_MIN(ray->cells[first].cell, ray->cells[last].cell)};
}

static bool pass_cell(tlri_cover_walk *walk, tlri_ray_effects *result, const tlri_ray *ray,
                      size_t index) {
    tlri_ray_cell here = ray->cells[index];
    tlri_cell_crossing crossing = crossing_of(walk->line.world->surface, ray, index);
    if (!tlri_ray_hits_cell(walk->options, here.flags)) {
        return walk->options->peek || pass_corner(walk, result, here, &crossing);
    }
    if (walk->line.medium == TLRI_THROUGH_WATER && !tlri_water_depth(walk->line.world, here.cell)) {
        bool is_touched = tlri_compare_fractions(crossing.enter, crossing.leave) == 0;
        crossing.is_on_one_side = other_ray_misses(walk, result, here.cell, is_touched);
    }
    tlri_cell_effects effects;
    tlri_find_cell_effects(&walk->line, &crossing, here.cell, &effects);
    return apply_column(walk, result, crossing, here.cell, &effects, UINT32_MAX);
}

/* Crosses the edge into the cell `index`, where a low wall may stand. */
static bool pass_edge(tlri_cover_walk *walk, tlri_ray_effects *result, const tlri_ray *ray,
                      size_t index) {
    tlri_ray_cell last = ray->cells[index - 1];
    if (!walk->line.world->low_walls.count || last.flags & TLRI_RAY_CHANGES_LEVEL) return true;
    tlri_cell_crossing crossing = {.enter = ray->fractions[index],
                                   .leave = ray->fractions[index],
                                   .next_to = {index == 1, index + 1 == ray->count}};
    tlri_cell_effects effects;
    tlri_find_low_wall_effects(&walk->line, &crossing, last.cell, last.exit, &effects);
    if (apply_effects(walk, result, &effects, UINT32_MAX)) return true;
    tlr_cell cell = result->sight.blocker; /* which may lie on a lower storey */
    stop_ray(result, TLR_OBSTACLE_EDGE, cell,
             tlri_step(walk->line.world->surface, cell, last.exit).cell);
    result->sight.slot = last.exit;
    return false;
}

static bool pass_own_cell(tlri_cover_walk *walk, tlri_ray_effects *result, const tlri_ray *ray,
                          int unit) {
    size_t index = unit == TLRI_VIEWER ? 0 : ray->count - 1;
    tlri_cell_crossing crossing = {.enter = ray->fractions[index],
                                   .leave = ray->fractions[index + 1]};
    tlri_cell_effects effects;
    tlri_find_own_cell_effects(&walk->line, &crossing, ray->cells[index].cell, unit, &effects);
    return apply_effects(walk, result, &effects, UINT32_MAX);
}

/*
 * Under the tabletop rule, cells that the other ray touches at a corner count too. This applies
 * those up to the fraction `until`.
 */
static bool pass_touched(tlri_cover_walk *walk, tlri_ray_effects *result, size_t *next,
                         tlri_fraction until) {
    const tlri_ray *other = &result->pair->rays[1 - result->side];
    for (; *next + 1 < other->count; ++*next) {
        unsigned flags = other->cells[*next].flags;
        if (!(flags & TLRI_RAY_TOUCHED) || !tlri_ray_hits_cell(walk->options, flags)) continue;
        if (tlri_compare_fractions(other->fractions[*next], until) > 0) break;
        if (!pass_cell(walk, result, other, *next)) return false;
    }
    return true;
}

tlri_ray_effects tlri_test_ray_with_heights(tlri_cover_walk *walk, const tlri_ray_pair *pair,
                                            size_t side) {
    const tlri_ray *ray = &pair->rays[side];
    TLRI_ASSERT(side < pair->count && ray->fractions);
    tlri_ray_effects result = {
        .pair = pair, .side = side, .sight = {.visible = true}, .stop = ray->count};
    if (walk->tests_walls) {
        result.stop = tlri_test_ray(walk->line.world, ray, walk->options, &result.sight);
    }
    walk->scratch->entries.count = walk->scratch->sums.count = 0;
    if (!result.sight.visible && !walk->line.wants_cover) return result;

    bool adds_touched = walk->line.heights.rule == TLR_HEIGHTS_TABLETOP && pair->count == 2;
    if (ray->count > 1 && !pass_own_cell(walk, &result, ray, TLRI_VIEWER)) result.stop = 0;
    for (size_t i = 1, touched = 1; i < result.stop; i++) {
        bool passes = (!adds_touched || pass_touched(walk, &result, &touched, ray->fractions[i])) &&
                      pass_edge(walk, &result, ray, i) &&
                      (i + 1 == ray->count ? pass_own_cell(walk, &result, ray, TLRI_TARGET)
                                           : pass_cell(walk, &result, ray, i));
        if (!passes) result.stop = i;
    }
    for (size_t i = 0; i < walk->scratch->sums.count; i++) {
        const tlri_separate_sum *sum = &walk->scratch->sums.items[i];
        result.separate_penalty += POINTS_PER_THRESHOLD * sum->unshared_points / sum->threshold;
    }
    return result;
}
