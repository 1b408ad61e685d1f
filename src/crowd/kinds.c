/* The rules of movement of a crowd's units, kept once for all the units that share them. */
#include "crowd/occupancy.h"

static tlr_status read_unit_rules(tlr_path_options *options, const tlr_path_options *rules,
                                  tlr_error *error) {
    *options = (tlr_path_options)TLR_PATH_OPTIONS;
    tlr_status status = tlri_read_options(options, rules, error);
    options->nearest = tlri_walks_to_nearest(options);
    options->turning_points = false;
    options->pause_after = 0;
    return status;
}

bool tlri_kind_has_rules(const tlri_unit_kind *kind, const tlr_path_options *rules) {
    const tlr_path_options *a = &kind->options;
    tlr_path_options b;
    return read_unit_rules(&b, rules, NULL) == TLR_OK && a->mover == b.mover &&
           a->diagonals == b.diagonals && a->straight == b.straight && a->diagonal == b.diagonal &&
           a->explored == b.explored && a->unknown == b.unknown && a->occupied == b.occupied &&
           a->step_cost == b.step_cost && a->context == b.context &&
           a->least_share == b.least_share && a->turn_cost == b.turn_cost && a->look == b.look &&
           a->rotation_cost == b.rotation_cost && a->start_facing == b.start_facing &&
           a->end_facing == b.end_facing && a->diagonals_taken == b.diagonals_taken &&
           tlri_same_goal_rules(a, &b);
}

tlr_status tlri_resolve_kind(tlr_crowd *crowd, tlri_unit_kind *kind) {
    kind->rules.ignores_moving_objects = true;
    tlr_status status = tlri_rules_init(&kind->rules, crowd->world, crowd->allocator,
                                        &kind->options, TLR_NO_CELL, &crowd->error);
    if (status == TLR_OK) status = tlri_refuse_trip_state(&kind->rules, "a crowd");
    if (status == TLR_OK) status = tlri_refuse_attack_and_budget(&kind->rules, "a crowd");
    if (status != TLR_OK) return status;
    /* A unit's steps round other units are ranked by the average, and timed by their true length.
     */
    tlri_average_diagonals(&kind->rules);
    const tlri_profile *profile = &kind->rules.profile;
    kind->size = profile->size;
    tlri_prepare_grid_steps(kind);
    kind->straight = profile->straight * TLRI_FACTOR_ONE >> TLRI_LOCAL_COST_SHIFT;
    kind->diagonal = profile->diagonals == TLR_DIAGONALS_NONE
                         ? 2 * kind->straight
                         : profile->diagonal * TLRI_FACTOR_ONE >> TLRI_LOCAL_COST_SHIFT;
    if (kind->rules.surface->info.flat) return TLR_OK;
    return tlri_heuristic_init(&kind->heuristic, crowd->queries[0], &kind->rules, 0);
}

tlr_status tlri_find_kind(tlr_crowd *crowd, const tlr_path_options *rules, uint32_t *index) {
    size_t count = crowd->kinds.count, unused = count;
    for (size_t i = count; i-- > 0;) {
        tlri_unit_kind *kind = &crowd->kinds.items[i];
        if (!kind->users) {
            unused = i;
        } else if (tlri_kind_has_rules(kind, rules)) {
            *index = (uint32_t)i;
            return tlri_resolve_kind(crowd, kind);
        }
    }
    if (unused == count && !TLRI_PUSH(crowd->allocator, &crowd->kinds, (tlri_unit_kind){0}))
        return TLRI_OUT_OF_MEMORY(&crowd->error);
    *index = (uint32_t)unused;
    tlri_unit_kind *kind = &crowd->kinds.items[unused];
    tlr_status status = read_unit_rules(&kind->options, rules, &crowd->error);
    if (status == TLR_OK) status = tlri_resolve_kind(crowd, kind);
    if (status == TLR_OK && !tlri_reserve_footprint(crowd, kind->size))
        return TLRI_OUT_OF_MEMORY(&crowd->error);
    return status;
}
