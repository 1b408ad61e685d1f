/*
 * Places the caller's room templates, by rejection sampling. A template is unrolled onto the
 * surface a step at a time from its first part, so it fits across seams and on a globe, and can be
 * turned or mirrored on any pattern. It is rejected where it would overlap or tear, as at a cone
 * point.
 */
#include "gen/dungeon.h"
#include "gen/graph_search.h"
#include "gen/room_template.h"

/* Where a part lies. Its slot s is the cell's slot `turn` + s or, if mirrored, `turn` - s. */
typedef struct placed_part {
    tlr_cell cell;
    uint8_t turn;
    bool mirrored;
} placed_part;

typedef struct template_placer {
    tlri_dungeon *dungeon;
    const tlr_surface *surface;
    uint32_t *order;
    uint8_t *is_taken; /* by the present try */
    tlri_template room;
    placed_part placed[TLRI_TEMPLATE_PLACES];
    uint32_t placed_count;
} template_placer;

/* A template keeps two cells from the boundary, so that a tunnel can leave by any of its doorways.
 */
static bool take_cell_for_part(template_placer *placer, placed_part part) {
    const tlri_dungeon *dungeon = placer->dungeon;
    if (placer->is_taken[part.cell] || dungeon->boundary_distance[part.cell] < 2 ||
        dungeon->room_distance[part.cell] <= TLRI_ROOM_MARGIN ||
        tlri_degree(placer->surface, part.cell) != placer->room.lattice.degree)
        return false;
    placer->is_taken[part.cell] = true;
    placer->placed[placer->placed_count++] = part;
    return true;
}

/* Places the part across a slot, or checks that it already lies there. */
static bool unroll_across(template_placer *placer, uint32_t index, uint32_t slot) {
    const tlri_template_part *part = &placer->room.parts[index];
    uint32_t degree = placer->room.lattice.degree, next = part->neighbours[slot];
    if (next == TLRI_NO_PART) return true;
    placed_part here = placer->placed[index];
    tlr_step step = tlri_step(placer->surface, here.cell,
                              (here.turn + (here.mirrored ? degree - slot : slot)) % degree);
    if (next < placer->placed_count) return step.cell == placer->placed[next].cell;
    bool mirrored = here.mirrored != step.mirrored;
    uint32_t turn =
        (step.back + (mirrored ? part->backs[slot] : degree - part->backs[slot])) % degree;
    return step.cell != TLR_NO_CELL &&
           take_cell_for_part(placer, (placed_part){step.cell, (uint8_t)turn, mirrored});
}

static bool unroll_template(template_placer *placer, placed_part first) {
    placer->placed_count = 0;
    bool fits = take_cell_for_part(placer, first);
    for (uint32_t index = 0; fits && index < placer->room.count; index++) {
        for (uint32_t slot = 0; fits && slot < placer->room.lattice.degree; slot++)
            fits = unroll_across(placer, index, slot);
    }
    for (uint32_t i = 0; i < placer->placed_count; i++)
        placer->is_taken[placer->placed[i].cell] = false;
    return fits;
}

/* On flat triangles, a template that must not turn needs a first cell that points the same way. */
static bool lies_upright(const template_placer *placer, tlr_cell cell) {
    const tlr_surface_info *info = &placer->surface->info;
    if (!info->flat || info->pattern != TLR_TRIANGLE) return true;
    tlr_coords at = tlri_coords(placer->surface, cell);
    return (at.x + at.y + placer->room.parts[0].x + placer->room.parts[0].y) % 2 == 0;
}

/* Tries each orientation in turn, from a random one. */
static bool try_template_at(template_placer *placer, tlr_cell cell, bool turns) {
    if (!turns)
        return lies_upright(placer, cell) && unroll_template(placer, (placed_part){cell, 0, false});
    uint32_t ways = 2 * placer->room.lattice.degree;
    uint32_t first =
        (uint32_t)(tlri_gen_random(&placer->dungeon->gen, TLRI_STREAM_TEMPLATES, 1, cell) % ways);
    for (uint32_t way = first; way < first + ways; way++) {
        if (unroll_template(placer, (placed_part){cell, (uint8_t)(way % ways / 2), way % 2}))
            return true;
    }
    return false;
}

static void stamp_template(template_placer *placer, uint32_t number) {
    tlri_dungeon *dungeon = placer->dungeon;
    dungeon->room_count++;
    for (uint32_t i = 0; i < placer->room.count; i++) {
        char letter = placer->room.parts[i].letter;
        tlr_cell cell = dungeon->gen.queue[i] = placer->placed[i].cell;
        bool is_floor = tlri_is_template_floor(letter);
        dungeon->blocks[cell] = is_floor ? TLRI_OPEN : TLRI_ROCK;
        dungeon->layers[TLRI_TEMPLATES][cell] = (int32_t)number + 1;
        if (letter == '#') dungeon->boundary_distance[cell] = 0;
        if (!is_floor) continue;
        dungeon->layers[TLRI_ROOMS][cell] = (int32_t)dungeon->room_count;
        dungeon->layers[TLRI_MARKERS][cell] = letter == '.' ? 0 : letter;
        dungeon->room_cells++;
    }
    tlri_gen_bfs(&dungeon->gen, placer->room.count, dungeon->room_distance);
}

static tlr_status place_template(template_placer *placer, uint32_t number) {
    tlri_dungeon *dungeon = placer->dungeon;
    tlr_error *error = &dungeon->gen.world->error;
    const tlr_room_template *given = &dungeon->options.templates[number];
    const char *fault = tlri_read_template(&placer->room, placer->surface, given->rows);
    if (fault) return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "room template %u: %s", number, fault);
    uint32_t placed = 0;
    for (uint32_t i = 0; placed < given->count && i < dungeon->gen.count; i++) {
        if (!try_template_at(placer, placer->order[i], given->turns)) continue;
        stamp_template(placer, number);
        placed++;
    }
    if (placed == given->count) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_LIMIT, "room template %u: there was space for %u, not for %u",
                     number, placed, given->count);
}

tlr_status tlri_place_templates(tlri_dungeon *dungeon) {
    tlri_gen_context *gen = &dungeon->gen;
    if (!dungeon->options.template_count) return TLR_OK;
    template_placer *placer = tlri_gen_alloc(gen, 0, sizeof *placer);
    uint32_t *order = tlri_gen_permutation(gen, TLRI_STREAM_TEMPLATES);
    uint8_t *is_taken = TLRI_PER_CELL(gen, uint8_t);
    if (gen->failed) return TLR_OK;
    placer->dungeon = dungeon, placer->surface = gen->world->surface;
    placer->order = order, placer->is_taken = is_taken;
    tlr_status status = TLR_OK;
    for (uint32_t number = 0; status == TLR_OK && number < dungeon->options.template_count;
         number++)
        status = place_template(placer, number);
    return status;
}
