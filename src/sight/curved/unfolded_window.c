#include "sight/curved/unfolded_window.h"

#include "surface/spacing.h"
#include "world/walls.h"

void tlri_close_unfolded_window(tlri_unfolded_window *window, const tlr_allocator *allocator) {
    tlr_query_destroy(window->query);
    tlr_world_destroy(window->world);
    TLRI_FREE_ALL(allocator, window->places, window->place_at, window->ends, window->copies,
                  window->walls);
    *window = (tlri_unfolded_window){0};
}

static int32_t squared_distance_of(const tlr_surface *surface, tlri_place place) {
    tlri_plane apart = tlri_plane_between(surface, (tlri_place){0, 0}, place);
    tlri_offset weight = surface->lattice.weight;
    return (int32_t)((weight.x * apart.x * apart.x + weight.y * apart.y * apart.y) / 12);
}

/* A counting sort by distance, which puts each place after its parents. */
static void sort_window_places(tlri_unfolded_window *window, int32_t most) {
    const tlr_surface *surface = window->world->surface;
    for (int pass = 0; pass < 2; pass++) {
        for (tlri_place at = {0, -window->half}; at.y <= window->half; at.y++) {
            for (at.x = -window->half; at.x <= window->half; at.x++) {
                int32_t distance = squared_distance_of(surface, at);
                if (distance > most) continue;
                uint32_t index = window->ends[distance + 1 - pass]++;
                if (pass == 0) continue;
                uint32_t cell = tlri_window_cell(window, at.x, at.y);
                window->place_at[cell] = (uint16_t)index;
                window->places[index] = (tlri_unfolded_place){
                    .cell = cell,
                    .distance = (uint16_t)distance,
                    .steps = (uint16_t)tlri_lattice_spacing(surface, (tlri_place){0, 0}, at).edges,
                    .x = (int16_t)at.x,
                    .y = (int16_t)at.y};
            }
        }
        for (int32_t i = 0; pass == 0 && i < most; i++) window->ends[i + 1] += window->ends[i];
    }
}

/* The two nearest of a place's nearer neighbours. On a diagonal of squares the first is in its
 * column. */
static void choose_window_parents(tlri_unfolded_window *window, tlri_unfolded_place *place) {
    const tlr_surface *surface = window->world->surface;
    const tlri_place at = {place->x, place->y};
    int32_t least[2] = {2 * place->distance, 2 * place->distance};
    for (uint32_t entry = 0; entry < surface->lattice.degree; entry++) {
        tlri_place from = tlri_lattice_move(&surface->lattice, at, entry);
        int32_t rank = 2 * squared_distance_of(surface, from) + (from.x != at.x);
        if (rank >= least[1]) continue;
        tlri_unfolding way = {window->place_at[tlri_window_cell(window, from.x, from.y)],
                              tlri_kind_at(&surface->lattice, at)->back[entry], (uint8_t)entry};
        if (rank < least[0]) {
            place->ways[1] = least[0] < 2 * place->distance ? place->ways[0] : way;
            place->ways[0] = way;
            least[1] = least[0], least[0] = rank;
        } else {
            place->ways[1] = way, least[1] = rank;
        }
    }
}

bool tlri_open_unfolded_window(tlri_unfolded_window *window, const tlr_allocator *allocator,
                               tlr_pattern pattern, int32_t radius) {
    if (window->half) return true;
    tlri_close_unfolded_window(window, allocator);
    /* Columns of hexes and triangles lie closer than a step apart. */
    int32_t half = (pattern == TLR_SQUARE ? radius + 1 : radius * 7 / 6 + 2) / 2 * 2;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 2 * half + 1;
    def.pattern = pattern, def.layout = pattern == TLR_HEX ? TLR_ODD_Q : TLR_LAYOUT_DEFAULT;
    def.allocator = allocator;
    size_t cells = (size_t)def.width * (size_t)def.height;
    window->places = tlri_alloc(allocator, cells, sizeof *window->places);
    window->place_at = tlri_alloc(allocator, cells, sizeof *window->place_at);
    window->ends =
        tlri_alloc_zero(allocator, (size_t)radius * (size_t)radius + 2, sizeof(uint32_t));
    window->copies = tlri_alloc(allocator, cells, sizeof *window->copies);
    window->walls = tlri_alloc(allocator, tlri_words_for(cells), sizeof *window->walls);
    if (!window->places || !window->place_at || !window->ends || !window->copies ||
        !window->walls || tlr_world_create(&def, &window->world) < 0 ||
        tlr_query_create(window->world, &window->query) < 0 ||
        !tlri_walls_reserve(window->world, TLRI_SIGHT)) {
        return false;
    }
    window->half = half;
    sort_window_places(window, radius * radius);
    for (uint32_t i = 1; i < window->ends[radius * radius]; i++)
        choose_window_parents(window, &window->places[i]);
    return true;
}
