#include "support/sights.h"

#include "oracles/sight.h"
#include "sight/survey.h"

#include <string.h>

tlr_sight_options random_sight_rule(rng *random) {
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    rule.peek = rng_percent(random, 35);
    rule.both_rays = rng_percent(random, 35);
    rule.whole_squares = rng_percent(random, 35);
    return rule;
}

void scatter_blockers(tlr_world *world, rng *random) {
    scatter_walls(world, random, rng_below(random, 35));
    uint32_t cells = tlr_world_cell_count(world);
    for (uint32_t walls = rng_percent(random, 33) ? rng_below(random, cells / 3 + 1) : 0;
         walls--;) {
        tlr_cell cell = rng_below(random, cells);
        uint32_t slot = rng_below(random, tlr_surface_degree(tlr_world_surface(world), cell));
        assert_ok(tlr_world_set_edge(world, cell, slot, TLR_BLOCKS_SIGHT));
    }
}

void survey_view(tlr_query *query, tlr_cell from, int32_t reach, const tlr_sight_options *options,
                 uint8_t *seen) {
    tlri_survey survey;
    assert_ok(tlri_survey_from(query, from, (uint32_t)reach, options, &survey));
    assert_int_equal(survey.glimpses[0].cell, from);
    memset(seen, ORACLE_DARK, query->world->cell_count);
    for (size_t i = 0; i < survey.count; i++) {
        tlri_glimpse glimpse = survey.glimpses[i];
        assert_int_equal(seen[glimpse.cell], ORACLE_DARK);
        seen[glimpse.cell] = glimpse.has_sight ? ORACLE_IN_SIGHT : ORACLE_LIT;
    }
}
