/*
 * General shadowcasting, for every surface, pattern and rule. The other kernels are faster special
 * cases that must give the same cells. It works in up to five passes:
 *
 *   1. Unless the surface is flat, a breadth-first search finds the cells in reach.
 *   2. On an unfolded lattice a cell can appear in several directions. Beam tracing that ignores
 *      blockers finds the length of its shortest straight ray, which alone counts.
 *   3. Beam tracing (ray/beam_tracing.c) with blockers finds the cells in sight and the lit walls.
 *   4. Cells with no straight ray are judged along chains (ray/cell_chains.c). Dynamic programming
 *      over the search finds those whose shortest chains are all clear or all blocked, so that only
 *      the cells near a shadow's border need their chain traced.
 *   5. With heights, each cell that shows so far is tested by its own ray.
 */
#include "sight/fov/shadowcast_general.h"

#include "sight/heights/heights.h"
#include "sight/ray/beam_tracing.h"
#include "sight/ray/cell_chains.h"
#include "sight/ray/ray_buffer.h"

#include <string.h>

/* What is known about the rays to a cell in reach, on a surface that is not flat. */
typedef struct ray_info {
    uint64_t distance; /* of its shortest straight ray or, with none, the longest allowed */
    bool has_straight_ray;
    uint8_t chains; /* CHAINS_* */
} ray_info;

typedef struct general_caster {
    tlri_beam_trace trace; /* first, so that callbacks can cast back to this struct */
    const tlr_sight_options *options;
    bool with_bearings;   /* which a flat world never has */
    tlri_lattice lattice; /* of the chart */
    tlri_bearing_axes axes;
    tlri_vector direction;       /* of the cell that is being added */
    bool verify_hits;            /* the beams use a laxer rule, so each hit needs its rays tested */
    const tlri_step_search *bfs; /* the cells in reach, unless the surface is flat */
    TLRI_ARRAY(ray_info) infos;  /* by index in the search */
    TLRI_ARRAY(tlri_visible_cell) found;
    uint64_t *listed, *in_sight; /* a bit for each cell; only cells in `found` are set */
} general_caster;

/* Whether any shortest chain from the viewer to a cell may be clear, and may be blocked. */
enum { CHAINS_SOME_CLEAR = 1, CHAINS_SOME_BLOCKED = 2 };

static void general_release(void *scratch, const tlr_allocator *allocator) {
    general_caster *self = scratch;
    tlri_free(allocator, self->infos.items);
    tlri_free(allocator, self->found.items);
    tlri_free(allocator, self->listed);
}

static bool general_add(general_caster *self, tlr_cell cell, bool has_sight) {
    if (!tlri_bit(self->listed, cell)) {
        tlri_visible_cell entry = {
            cell, false,
            self->bfs && self->with_bearings ? tlri_bearing_of(&self->axes, self->direction) : 0};
        if (!TLRI_PUSH(&self->trace.query->allocator, &self->found, entry)) return false;
        tlri_set_bit(self->listed, cell);
    }
    if (has_sight) tlri_set_bit(self->in_sight, cell);
    return true;
}

static bool general_add_if_clear(general_caster *self, tlr_cell cell, const tlri_rays *rays) {
    return !tlri_test_rays(self->trace.query->world, rays, self->options).sight.visible ||
           general_add(self, cell, true);
}

static bool general_on_hit(tlri_beam_trace *trace, const tlri_ray_target *target, uint64_t distance,
                           tlri_beam_hit hit) {
    general_caster *self = (general_caster *)trace;
    if (tlri_bit(self->in_sight, target->cell)) return true;
    if (self->bfs) {
        uint32_t index = tlri_search_index(self->bfs, target->cell);
        if (index == TLRI_NOT_REACHED || distance > self->infos.items[index].distance) return true;
    }
    self->direction = target->direction;
    if (hit == TLRI_BLOCKER_LIT) return self->verify_hits || general_add(self, target->cell, false);
    if (hit == TLRI_CENTRE_INSIDE && !self->verify_hits)
        return general_add(self, target->cell, true);
    tlri_rays rays;
    return tlri_rays_to_target(trace->query, trace->chart, target, &rays) &&
           general_add_if_clear(self, target->cell, &rays);
}

static bool general_on_empty_hit(tlri_beam_trace *trace, const tlri_ray_target *target,
                                 uint64_t distance, tlri_beam_hit hit) {
    general_caster *self = (general_caster *)trace;
    uint32_t index = tlri_search_index(self->bfs, target->cell);
    if (index == TLRI_NOT_REACHED) return true;
    ray_info *info = &self->infos.items[index];
    if (distance > info->distance || (distance == info->distance && info->has_straight_ray))
        return true;
    tlri_rays rays = {NULL, 1};
    if (hit == TLRI_CENTRE_ON_BORDER &&
        !tlri_rays_to_target(trace->query, trace->chart, target, &rays)) {
        return false;
    }
    if (rays.count) *info = (ray_info){distance, true, 0};
    return true;
}

/* Finds the length of the shortest straight ray to each cell, and how far beams must go. */
static bool general_find_ray_lengths(general_caster *self) {
    const tlri_chart *chart = self->trace.chart;
    self->axes = tlri_chart_bearing_axes(chart);
    self->trace.farthest = 0;
    for (size_t i = 0; i < self->bfs->cells.count; i++) {
        tlri_visited_cell reached = self->bfs->cells.items[i];
        tlri_tile tile = {.cell = reached.cell};
        uint64_t distance = chart->lattice
                                ? tlri_lattice_distance(reached.steps)
                                : tlri_chart_distance(chart, tlri_tile_centre(chart, tile));
        bool is_straight = !chart->lattice && !tlri_is_antipode(chart, tile);
        self->infos.items[i] = (ray_info){distance, is_straight, 0};
        self->trace.farthest = TLRI_MAX(self->trace.farthest, distance);
    }
    self->trace.on_hit = general_on_empty_hit;
    return !chart->lattice || tlri_trace_beams(&self->trace);
}

static bool general_trace_beams(general_caster *self, tlr_cell viewer, uint32_t reach) {
    const tlr_surface *surface = self->trace.query->world->surface;
    tlri_chart chart;
    tlri_chart_cell(&chart, surface, viewer, &self->lattice);
    self->trace = (tlri_beam_trace){
        self->trace.query, &chart, NULL, tlri_lattice_distance(reach), NULL, NULL};
    if (self->bfs && !general_find_ray_lengths(self)) return false;
    self->trace.on_hit = general_on_hit;
    self->trace.rule = self->options;
    self->verify_hits = false;
    if (!tlri_trace_beams(&self->trace)) return false;
    if (!self->options->peek || !self->options->whole_squares) return true;
    if (surface->info.pattern != TLR_SQUARE) return true;

    /*
     * A ray between two whole squares that meet at a corner has no width, so it is in no beam. It
     * does pass between their diamonds, so a second trace with diamonds finds the candidates.
     */
    tlr_sight_options diamonds = *self->options;
    diamonds.whole_squares = false;
    self->trace.rule = &diamonds;
    self->verify_hits = true;
    return tlri_trace_beams(&self->trace);
}

/* Whether a chain that is clear so far may turn in a blocking square and peek out through `exit`.
 */
static bool general_may_peek(const general_caster *self, tlr_cell square, uint32_t exit) {
    const tlr_surface *surface = self->trace.query->world->surface;
    if (!self->options->peek || surface->info.pattern != TLR_SQUARE ||
        tlri_degree(surface, square) != 4) {
        return false;
    }
    uint32_t steps = tlri_steps_to(self->bfs, square);
    for (uint32_t turn = 1; turn < 4; turn += 2) {
        tlr_cell before = tlri_step(surface, square, (exit + turn) % 4).cell;
        if (tlri_steps_to(self->bfs, before) != steps - 1) continue;
        if (steps > 1 && tlri_blocked(self->trace.query->world, TLRI_SIGHT, before)) continue;
        if (self->infos.items[tlri_search_index(self->bfs, before)].chains & CHAINS_SOME_CLEAR)
            return true;
    }
    return false;
}

/*
 * Returns a cell's CHAINS_* flags from those of its neighbours that are nearer to the viewer. Sets
 * `lit` if one of those neighbours is open and has sight.
 */
static uint8_t general_chains_into(const general_caster *self, tlri_visited_cell here, bool *lit) {
    const tlr_world *world = self->trace.query->world;
    uint8_t chains = 0;
    for (uint32_t slot = 0; slot < tlri_degree(world->surface, here.cell); slot++) {
        tlr_step back = tlri_step(world->surface, here.cell, slot);
        if (tlri_steps_to(self->bfs, back.cell) != here.steps - 1) continue;
        if (tlri_edge_blocked(world, TLRI_SIGHT, here.cell, slot)) {
            chains |= CHAINS_SOME_BLOCKED;
        } else if (here.steps > 1 && tlri_blocked(world, TLRI_SIGHT, back.cell)) {
            chains |= CHAINS_SOME_BLOCKED;
            if (general_may_peek(self, back.cell, back.back)) chains |= CHAINS_SOME_CLEAR;
        } else {
            chains |= self->infos.items[tlri_search_index(self->bfs, back.cell)].chains;
            *lit |= tlri_bit(self->in_sight, back.cell);
        }
    }
    return chains;
}

static bool general_needs_chains(const general_caster *self) {
    for (size_t i = 1; self->bfs && i < self->bfs->cells.count; i++) {
        if (!self->infos.items[i].has_straight_ray) return true;
    }
    return false;
}

/* Adds the cells that have no straight ray. */
static bool general_trace_chains(general_caster *self) {
    tlr_query *query = self->trace.query;
    const tlri_chain_direction *directions =
        self->with_bearings ? tlri_chain_directions(query, self->bfs) : NULL;
    if (self->with_bearings && !directions) return false;
    self->axes = (tlri_bearing_axes){{1, 0, 0}, {0, 1, 0}};
    self->infos.items[0].chains = CHAINS_SOME_CLEAR;
    for (size_t i = 1; i < self->bfs->cells.count; i++) {
        tlri_visited_cell here = self->bfs->cells.items[i];
        bool lit = false;
        uint8_t chains = self->infos.items[i].chains = general_chains_into(self, here, &lit);
        if (self->infos.items[i].has_straight_ray) continue;
        if (directions)
            self->direction = (tlri_vector){directions[i].ahead, directions[i].right, 0};
        lit = lit && tlri_blocked(query->world, TLRI_SIGHT, here.cell);
        bool all_clear = chains == CHAINS_SOME_CLEAR;
        if ((lit || all_clear) && !general_add(self, here.cell, all_clear)) return false;
        if (chains != (CHAINS_SOME_CLEAR | CHAINS_SOME_BLOCKED)) continue;
        tlri_rays rays;
        if (!tlri_rays_along_chains(query, self->bfs, here.cell, false, &rays)) return false;
        if (!general_add_if_clear(self, here.cell, &rays)) return false;
    }
    return true;
}

static bool general_start(general_caster *self, tlr_query *query, tlr_cell viewer, uint32_t reach) {
    if (!self->listed) {
        size_t words = tlri_words_for(query->world->cell_count);
        self->listed = tlri_alloc_zero(&query->allocator, 2 * words, sizeof(uint64_t));
        if (!self->listed) return false;
        self->in_sight = self->listed + words;
    }
    for (size_t i = 0; i < self->found.count; i++) {
        size_t word = self->found.items[i].cell / 64;
        self->listed[word] = self->in_sight[word] = 0;
    }
    self->found.count = 0;
    self->trace.query = query;
    self->direction = (tlri_vector){0, 0, 0};
    if (!general_add(self, viewer, true)) return false;
    if (query->world->surface->info.flat) return true;
    self->bfs = tlri_search_steps(query, viewer, reach, TLR_NO_CELL);
    if (!self->bfs || !TLRI_RESERVE(&query->allocator, &self->infos, self->bfs->cells.count))
        return false;
    memset(self->infos.items, 0, self->bfs->cells.count * sizeof(ray_info));
    return true;
}

/* Heights can only hide cells. After a failure, `found` still lists every bit that is set. */
static tlr_status general_apply_heights(general_caster *self, tlr_query *query, tlr_cell viewer) {
    tlr_status status = TLR_OK;
    size_t kept = 1;
    for (size_t i = 1; i < self->found.count; i++) {
        tlri_visible_cell entry = self->found.items[i];
        if (status >= 0) status = tlri_filter_by_heights(query, viewer, self->options, &entry);
        if (status == TLR_VISIBLE) {
            self->found.items[kept++] = entry;
        } else {
            tlri_clear_bit(self->listed, entry.cell);
            tlri_clear_bit(self->in_sight, entry.cell);
        }
    }
    self->found.count = kept;
    return status;
}

tlr_status tlri_shadowcast_general(tlr_query *query, tlr_cell viewer, uint32_t reach,
                                   const tlr_sight_options *options, bool with_bearings,
                                   tlri_visible_cells *visible) {
    static const tlri_scratch_kind kind = {sizeof(general_caster), general_release};
    general_caster *self = tlri_query_scratch(query, &kind);
    if (!self || !general_start(self, query, viewer, reach))
        return TLRI_OUT_OF_MEMORY(&query->error);
    self->options = options, self->with_bearings = with_bearings;
    if ((tlri_has_chart(query->world->surface) && !general_trace_beams(self, viewer, reach)) ||
        (general_needs_chains(self) && !general_trace_chains(self))) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    for (size_t i = 0; i < self->found.count; i++) {
        tlri_visible_cell *entry = &self->found.items[i];
        entry->has_sight = tlri_bit(self->in_sight, entry->cell);
    }
    if (tlri_uses_heights(options) && general_apply_heights(self, query, viewer) < 0) {
        return TLR_ERROR_MEMORY;
    }
    *visible = (tlri_visible_cells){self->found.items, self->found.count};
    return TLR_OK;
}
