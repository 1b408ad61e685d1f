/*
 * The two height rules. Each gives a sight line over a cell, and whatever rises above it
 * intervenes.
 *
 *   geometric   A--..__              the straight line between the two heads
 *                      ''--..B
 *   tabletop    A-----------.        level with the higher head, except in a cell next to a unit,
 *                           '-B      where it is no higher than that unit's head
 *
 * A solid gives partial cover if it rises above a second line, which leads to a unit's feet.
 */
#include "sight/heights/cell_effects.h"

#include "sight/ray/fractions.h"
#include "world/buildings.h"
#include "world/columns.h"
#include "world/features.h"

/*
 * The heights of the lines over one cell, rounded down. That loses nothing, since tops and bottoms
 * are whole numbers.
 */
typedef struct sight_lines {
    tlri_min_max heads;
    tlri_min_max feet[TLRI_UNITS]; /* the line that decides each unit's cover */
    bool may_cover[TLRI_UNITS];
    int32_t least_top; /* a thing of a lower storey counts only if it rises into the ray's */
} sight_lines;

static tlri_min_max sloping_line(int32_t from, int32_t to, const tlri_cell_crossing *crossing) {
    if (from == to) return (tlri_min_max){from, from};
    int32_t enter = from + (int32_t)tlri_share_of(to - from, crossing->enter);
    int32_t leave = from + (int32_t)tlri_share_of(to - from, crossing->leave);
    return (tlri_min_max){TLRI_MIN(enter, leave), TLRI_MAX(enter, leave)};
}

static sight_lines lines_over(const tlri_cover_line *line, const tlri_cell_crossing *crossing) {
    const int32_t *head = line->head, *feet = line->feet;
    sight_lines lines = {.least_top = INT32_MIN};
    for (int unit = 0; unit < TLRI_UNITS; unit++) {
        lines.may_cover[unit] = line->wants_cover && head[unit] > feet[unit];
    }
    if (line->heights.rule == TLR_HEIGHTS_GEOMETRIC) {
        lines.heads = sloping_line(head[TLRI_VIEWER], head[TLRI_TARGET], crossing);
        if (!line->wants_cover) return lines;
        lines.feet[TLRI_VIEWER] = sloping_line(feet[TLRI_VIEWER], head[TLRI_TARGET], crossing);
        lines.feet[TLRI_TARGET] = sloping_line(head[TLRI_VIEWER], feet[TLRI_TARGET], crossing);
        return lines;
    }
    int32_t level = TLRI_MAX(head[TLRI_VIEWER], head[TLRI_TARGET]);
    for (int unit = 0; unit < TLRI_UNITS; unit++) {
        if (crossing->next_to[unit]) level = TLRI_MIN(level, head[unit]);
        lines.may_cover[unit] &= crossing->next_to[unit] && head[1 - unit] <= head[unit];
        lines.feet[unit] = (tlri_min_max){head[unit] - 1, head[unit] - 1};
    }
    lines.heads = (tlri_min_max){level, level};
    return lines;
}

static bool reaches_into(tlri_min_max line, int32_t bottom, int32_t top) {
    return top > line.least && bottom <= line.most;
}

static void add_effect(const sight_lines *lines, int32_t bottom, tlr_intervening entry,
                       tlri_cell_effects *effects) {
    static const uint32_t covers[TLRI_UNITS] = {TLR_EFFECT_COVERS_VIEWER, TLR_EFFECT_COVERS_TARGET};
    if (entry.top < lines->least_top) return;
    bool intervenes = reaches_into(lines->heads, bottom, entry.top);
    if (!entry.feature.solid) {
        if (!intervenes || entry.feature.obscurance == 0) return;
        entry.effects = TLR_EFFECT_OBSCURES;
        effects->points += entry.feature.obscurance;
    } else {
        if (intervenes) entry.effects = TLR_EFFECT_BLOCKS;
        for (int unit = 0; unit < TLRI_UNITS && !intervenes; unit++) {
            bool hides_feet = reaches_into(lines->feet[unit], bottom, entry.top);
            if (lines->may_cover[unit] && hides_feet) entry.effects |= covers[unit];
        }
        entry.effects &= ~effects->effects;
        if (!entry.effects) return;
    }
    effects->effects |= entry.effects;
    effects->entries[effects->count++] = entry;
}

/* Returns the height of the floor of a cell that lies `depth` storeys below the ray. */
static int32_t enter_storey(const tlri_cover_line *line, tlr_cell cell, int32_t depth,
                            sight_lines *lines) {
    int32_t drop = depth * line->world->storeys.height;
    int32_t floor = line->crosses_storeys ? tlri_storey_base(line->world, cell) : -drop;
    if (depth) lines->least_top = floor + drop + 1;
    return floor;
}

static void add_feature_effects(const tlr_world *world, const sight_lines *lines, tlr_cell cell,
                                int32_t ground, bool solid, tlri_cell_effects *effects) {
    for (const tlri_feature_node *node = tlri_first_feature(world, cell); node;
         node = tlri_next_feature(world, node)) {
        if (node->feature.solid != solid) continue;
        int32_t top = ground + node->feature.height;
        add_effect(lines, INT32_MIN,
                   (tlr_intervening){.cell = cell, .top = top, .feature = node->feature}, effects);
    }
}

/*
 * A line through water ends at a cell without deep water. MegaMek is more lenient with a cell on
 * one side of a divided line: shallow water counts as usual, and dry land if it is above a head.
 */
static void lower_line_at_shore(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                const tlr_feature *water, tlri_min_max *heads) {
    if (water && (water->height || crossing->is_on_one_side)) return;
    heads->least = crossing->is_on_one_side
                       ? TLRI_MIN(line->head[TLRI_VIEWER], line->head[TLRI_TARGET])
                       : INT32_MIN;
}

void tlri_find_cell_effects(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                            tlr_cell cell, tlri_cell_effects *effects) {
    const tlr_world *world = line->world;
    effects->count = effects->effects = effects->points = 0;
    if (line->medium == TLRI_THROUGH_SURFACE)
        return; /* so that the water is named as the blocker */
    sight_lines lines = lines_over(line, crossing);
    int32_t floor = enter_storey(line, cell, crossing->depth, &lines);
    int32_t top = floor + tlri_elevation(world, cell);
    sight_lines span_lines = lines;
    if (line->medium == TLRI_THROUGH_WATER) {
        top -= tlri_water_depth(world, cell);
        lower_line_at_shore(line, crossing, tlri_water_in(world, cell), &lines.heads);
    }
    add_feature_effects(world, &lines, cell, top, true, effects);
    for (uint32_t node = tlri_first_span(world->spans, cell); node;
         node = tlri_next_span(world->spans, node)) {
        tlr_span span = tlri_span_of(world->spans, cell, node);
        if (!(span.flags & TLR_SPAN_OPAQUE)) continue;
        tlr_intervening entry = {.cell = cell,
                                 .top = floor + span.z + span.height,
                                 .feature = {TLR_FEATURE_SPAN, span.height, true, 0, 0},
                                 .item = span.item};
        add_effect(&span_lines, floor + tlri_span_fill(&span).least, entry, effects);
    }
    tlr_intervening ground = {
        .cell = cell, .top = top, .feature = {.kind = TLR_FEATURE_GROUND, .solid = true}};
    if (!(line->crosses_storeys || crossing->depth) || !tlri_lacks_floor(world, cell))
        add_effect(&lines, INT32_MIN, ground, effects);
    if (line->medium == TLRI_THROUGH_AIR)
        add_feature_effects(world, &lines, cell, top, false, effects);
    for (size_t i = 0; i < effects->count; i++) {
        effects->entries[i].extent = tlri_extent_between(crossing->enter, crossing->leave);
    }
}

void tlri_find_low_wall_effects(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                tlr_cell cell, uint32_t slot, tlri_cell_effects *effects) {
    const tlr_world *world = line->world;
    effects->count = effects->effects = effects->points = 0;
    int32_t deepest = tlri_storeys_below_edge(world, cell, slot);
    for (int32_t depth = 0; depth <= deepest; depth++, cell = tlri_cell_below(world, cell)) {
        uint32_t stored = tlri_stored_low_wall(world, cell, slot);
        if (!stored) continue;
        sight_lines lines = lines_over(line, crossing);
        if (stored & TLRI_SEE_THROUGH) lines.heads = (tlri_min_max){INT32_MAX, INT32_MAX};
        int32_t floor = enter_storey(line, cell, depth, &lines);
        tlr_cell next = tlri_step(world->surface, cell, slot).cell;
        tlr_intervening wall = {.cell = cell,
                                .top = floor + tlri_low_wall_top(world, stored, cell, next),
                                .feature = {TLR_FEATURE_LOW_WALL,
                                            (int32_t)(stored & TLR_MAX_LOW_WALL_HEIGHT), true, 0,
                                            0},
                                .extent = tlri_extent_between(crossing->enter, crossing->leave)};
        add_effect(&lines, INT32_MIN, wall, effects);
    }
}

tlr_intervening tlri_water_around(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                  tlr_cell cell, int unit, uint32_t effects) {
    tlr_feature water = *tlri_water_in(line->world, cell);
    return (tlr_intervening){.cell = cell,
                             .effects = effects,
                             .top = line->feet[unit] + water.height,
                             .feature = water,
                             .extent = tlri_extent_between(crossing->enter, crossing->leave)};
}

void tlri_find_own_cell_effects(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                tlr_cell cell, int unit, tlri_cell_effects *effects) {
    effects->count = effects->effects = effects->points = 0;
    if (line->medium == TLRI_THROUGH_SURFACE && line->immersion[unit] == TLRI_SUBMERGED) {
        effects->entries[effects->count++] =
            tlri_water_around(line, crossing, cell, unit, TLR_EFFECT_BLOCKS);
        effects->effects = TLR_EFFECT_BLOCKS;
    }
    if (line->medium != TLRI_THROUGH_AIR) return;
    for (const tlri_feature_node *node = tlri_first_feature(line->world, cell); node;
         node = tlri_next_feature(line->world, node)) {
        if (node->feature.kind != TLR_FEATURE_GEYSER || node->feature.solid) continue;
        sight_lines lines = {.heads = {line->head[unit], line->head[unit]}, .least_top = INT32_MIN};
        int32_t ground = enter_storey(line, cell, 0, &lines) + tlri_elevation(line->world, cell);
        tlr_intervening geyser = {.cell = cell,
                                  .top = ground + node->feature.height,
                                  .feature = node->feature,
                                  .extent = tlri_extent_between(crossing->enter, crossing->leave)};
        add_effect(&lines, INT32_MIN, geyser, effects);
    }
}
