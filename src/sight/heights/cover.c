/*
 * Line of sight with heights and cover. It follows each nudged ray (ray_effects.c), chooses the ray
 * that counts, and explains the answer. The tabletop rule is that of BattleTech, as MegaMek
 * implements it in LosEffects.java. A line that runs along an edge is "divided", and takes one side
 * throughout:
 *
 *          ___
 *      ___/ L \___      The viewer takes the better side. Under the tabletop rule or with
 *     / A \___/ B \     `both_rays`, the defender takes the worse.
 *     \___/ R \___/
 *         \___/
 *
 * MegaMek compares the two sides alone. Here a side that blocks together with the shared cells is
 * always the worse, so that sight stays symmetric.
 */
#include "sight/heights/ray_effects.h"
#include "sight/ray/fractions.h"

static void release_cover(void *memory, const tlr_allocator *allocator) {
    tlri_cover_scratch *scratch = memory;
    tlri_free(allocator, scratch->entries.items);
    tlri_free(allocator, scratch->sums.items);
    tlri_free(allocator, scratch->extents.items);
}

static const tlri_scratch_kind cover_kind = {sizeof(tlri_cover_scratch), release_cover};

/* Ranks a ray, where lower is better for the viewer. Partial cover counts as one point. */
static uint64_t difficulty(const tlri_ray_effects *result) {
    if (!result->sight.visible) return UINT64_MAX - result->stop;
    uint64_t covered = (result->effects & TLR_EFFECT_COVERS_TARGET) != 0;
    uint64_t viewer_covered = (result->effects & TLR_EFFECT_COVERS_VIEWER) != 0;
    return (result->obscurance + covered) * 4 + (1 - covered) * 2 + viewer_covered;
}

/* MegaMek's to-hit modifier, as far as it differs between the two sides of a divided line. */
static uint64_t modifier(const tlri_ray_effects *result) {
    return result->obscurance + result->separate_penalty +
           ((result->effects & TLR_EFFECT_COVERS_TARGET) != 0);
}

/*
 * Returns which of two rays is on the viewer's left. Slots run clockwise, so where the rays part,
 * the left one leaves by the earlier slot.
 */
static size_t left_side(const tlr_surface *surface, const tlri_ray *rays) {
    for (size_t i = 0; i < TLRI_MIN(rays[0].count, rays[1].count); i++) {
        tlri_ray_cell first = rays[0].cells[i], second = rays[1].cells[i];
        if (first.exit == second.exit) continue;
        return (first.exit + 1U) % tlri_degree(surface, first.cell) != second.exit;
    }
    return 0;
}

/*
 * Chooses between the two sides of a divided line. Where the modifiers are equal on a tabletop of
 * hexes, MegaMek takes the left side if that covers the viewer, and otherwise the right.
 */
static size_t choose_side(const tlri_cover_walk *walk, const tlri_ray_effects sides[2],
                          bool defender_chooses) {
    const tlr_surface *surface = walk->line.world->surface;
    if (sides[0].sight.visible && sides[1].sight.visible) {
        uint64_t first = modifier(&sides[0]), second = modifier(&sides[1]);
        if (first != second) return (second > first) == defender_chooses;
        if (walk->line.heights.rule == TLR_HEIGHTS_TABLETOP && surface->info.pattern == TLR_HEX) {
            size_t left = left_side(surface, sides[0].pair->rays);
            return sides[left].effects & TLR_EFFECT_COVERS_VIEWER ? left : 1 - left;
        }
    }
    uint64_t first = difficulty(&sides[0]), second = difficulty(&sides[1]);
    return defender_chooses ? second > first : second < first;
}

static tlri_ray_effects test_ray_pair(tlri_cover_walk *walk, const tlri_ray_pair *pair) {
    bool defender_chooses =
        walk->options->both_rays || walk->line.heights.rule == TLR_HEIGHTS_TABLETOP;
    tlri_ray_effects first = tlri_test_ray_with_heights(walk, pair, 0);
    bool is_settled = !walk->line.wants_cover && first.sight.visible != defender_chooses;
    if (pair->count == 1 || is_settled) return first;
    tlri_ray_effects sides[2] = {first, tlri_test_ray_with_heights(walk, pair, 1)};
    return sides[choose_side(walk, sides, defender_chooses)];
}

/* Water up to a unit's head is partial cover. As in MegaMek, it has no say in the choice of side.
 */
static void add_cover_of_water(tlri_cover_walk *walk, tlri_ray_effects *result, int unit) {
    const tlri_ray *ray = &result->pair->rays[result->side];
    if (walk->line.immersion[unit] != TLRI_AT_SURFACE || ray->count == 1) return;
    size_t index = unit == TLRI_VIEWER ? 0 : ray->count - 1;
    uint32_t effect = unit == TLRI_VIEWER ? TLR_EFFECT_COVERS_VIEWER : TLR_EFFECT_COVERS_TARGET;
    tlri_cell_crossing own = {.enter = ray->fractions[index], .leave = ray->fractions[index + 1]};
    tlr_intervening water =
        tlri_water_around(&walk->line, &own, ray->cells[index].cell, unit, effect);
    result->effects |= effect;
    walk->failed |= !TLRI_PUSH(walk->allocator, &walk->scratch->entries, water);
    if (walk->failed || unit == TLRI_TARGET) return;
    tlr_intervening *entries = walk->scratch->entries.items;
    memmove(entries + 1, entries, (walk->scratch->entries.count - 1) * sizeof water);
    entries[0] = water;
}

static tlr_status explain_cover(tlr_query *query, tlri_cover_walk *walk,
                                const tlri_ray_effects *chosen) {
    tlri_cover_scratch *scratch = walk->scratch;
    tlri_ray_effects result = tlri_test_ray_with_heights(walk, chosen->pair, chosen->side);
    const tlri_ray *ray = &result.pair->rays[result.side];
    for (int unit = 0; unit < TLRI_UNITS; unit++) add_cover_of_water(walk, &result, unit);
    if (walk->failed || !TLRI_RESERVE(&query->allocator, &scratch->extents, ray->count)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    bool visible = result.sight.visible;
    size_t kept = 0;
    for (size_t i = 0; i < scratch->entries.count; i++) {
        tlr_intervening entry = scratch->entries.items[i];
        if (!visible) entry.effects &= TLR_EFFECT_BLOCKS | TLR_EFFECT_OBSCURES;
        if (entry.effects) scratch->entries.items[kept++] = entry;
    }
    scratch->cover = (tlr_cover){walk->line.head[TLRI_VIEWER],
                                 walk->line.head[TLRI_TARGET],
                                 (uint32_t)TLRI_MIN(result.obscurance, UINT32_MAX),
                                 visible && (result.effects & TLR_EFFECT_COVERS_TARGET),
                                 visible && (result.effects & TLR_EFFECT_COVERS_VIEWER),
                                 scratch->entries.items,
                                 kept,
                                 scratch->extents.items,
                                 walk->line.heights.rule};
    scratch->sight = result.sight;
    scratch->sight.cover = &scratch->cover;
    tlr_status status = tlri_list_ray(query, ray, result.stop, walk->options, &scratch->sight);
    for (size_t i = 0, listed = 0; status >= 0 && i < ray->count && listed < scratch->sight.count;
         i++) {
        if (ray->cells[i].cell != scratch->sight.cells[listed]) continue;
        scratch->extents.items[listed++] =
            tlri_extent_between(ray->fractions[i], ray->fractions[i + 1]);
    }
    return status;
}

static tlr_status test_ray_pairs(tlr_query *query, const tlri_rays *rays,
                                 const tlr_sight_options *options, bool tests_walls,
                                 const tlr_sight **why) {
    tlri_cover_walk walk = {.line = tlri_start_cover_line(query->world, options, why != NULL),
                            .options = options,
                            .tests_walls = tests_walls,
                            .allocator = &query->allocator,
                            .scratch = tlri_query_scratch(query, &cover_kind)};
    if (!walk.scratch) return TLRI_OUT_OF_MEMORY(&query->error);

    tlri_ray_effects best = {
        .sight = {.obstacle = TLR_OBSTACLE_NO_RAY, .blocker = TLR_NO_CELL, .beside = TLR_NO_CELL}};
    for (size_t i = 0; i < rays->count && (why || !best.sight.visible); i++) {
        const tlri_ray *ray = &rays->pairs[i].rays[0];
        tlri_place_units(&walk.line, ray->cells[0].cell, ray->cells[ray->count - 1].cell);
        tlri_ray_effects result = test_ray_pair(&walk, &rays->pairs[i]);
        if (i == 0 || difficulty(&result) < difficulty(&best)) best = result;
    }
    if (walk.failed) return TLRI_OUT_OF_MEMORY(&query->error);
    walk.scratch->sight = best.sight;
    tlr_status status = why && best.pair ? explain_cover(query, &walk, &best) : TLR_OK;
    if (status < 0) return status;
    if (why) *why = &walk.scratch->sight;
    return best.sight.visible ? TLR_VISIBLE : TLR_HIDDEN;
}

tlr_status tlri_sight_with_heights(tlr_query *query, const tlri_rays *rays,
                                   const tlr_sight_options *options, const tlr_sight **why) {
    return test_ray_pairs(query, rays, options, true, why);
}

tlr_status tlri_filter_rays_by_heights(tlr_query *query, const tlri_rays *rays,
                                       const tlr_sight_options *options, tlri_visible_cell *cell) {
    bool is_wall = tlri_blocked(query->world, TLRI_SIGHT, cell->cell);
    tlr_status status =
        cell->has_sight ? test_ray_pairs(query, rays, options, true, NULL) : TLR_HIDDEN;
    if (status != TLR_HIDDEN || !is_wall) return status;
    cell->has_sight = false;
    return rays->count ? test_ray_pairs(query, rays, options, false, NULL) : TLR_VISIBLE;
}

tlr_status tlri_filter_by_heights(tlr_query *query, tlr_cell viewer,
                                  const tlr_sight_options *options, tlri_visible_cell *cell) {
    tlri_rays rays;
    tlr_status status = tlri_find_rays(query, viewer, cell->cell, true, &rays);
    return status < 0 ? status : tlri_filter_rays_by_heights(query, &rays, options, cell);
}
