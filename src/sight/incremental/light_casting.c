/*
 * Casting one light. It reaches the open cells that have line of sight to it, and fades with their
 * distance: the straight distance on a flat world, with the height between storeys, and the steps
 * on any other.
 *
 * A wall is lit on a face when the light reaches the open cell in front of that face, and lies
 * nearer to that cell than to the wall. Below, the light is at L. The wall's west face gets the
 * light of a. Its south face stays dark, although c is lit.
 *
 *     . . . . .
 *     L . a # b
 *     . . . c .
 */
#include "sight/incremental/light_map.h"
#include "surface/spacing.h"
#include "world/buildings.h"
#include "world/cell_set.h"

/* Distances are counted in 256ths of a step. */
enum { DISTANCE_BITS = 8 };

typedef struct light_cast {
    tlr_light_map *map;
    const tlr_world *world;
    const tlri_tracked_viewer *source;
    const tlri_tracked_light *light;
    const tlr_fov *seen;
    tlri_place place; /* of the light, on a flat world */
} light_cast;

/* A cell and, on a flat world, its place. */
typedef struct lit_cell {
    tlr_cell cell;
    tlri_place place;
} lit_cell;

/* Grows with the distance, and is exact: on a flat world it is 12 times the squared distance. */
TLRI_INLINE uint64_t remoteness(const light_cast *cast, lit_cell at) {
    const tlr_surface *surface = cast->world->surface;
    if (!surface->info.flat)
        return tlri_bit(cast->map->disc.members, at.cell) ? cast->map->steps[at.cell] : UINT32_MAX;
    tlri_plane gap = tlri_plane_between(surface, cast->place,
                                        tlri_nearest_image(surface, cast->place, at.place));
    uint64_t x = (uint64_t)gap.x, y = (uint64_t)gap.y;
    return (uint64_t)surface->lattice.weight.x * x * x +
           (uint64_t)surface->lattice.weight.y * y * y;
}

static uint64_t flat_distance(uint64_t remote) {
    if (remote >> 46) return (uint64_t)tlri_sqrt(remote / 12) << DISTANCE_BITS;
    return tlri_sqrt((remote << 2 * DISTANCE_BITS) / 12);
}

/* 12 times the square of the steps from the light's storey up or down to that of a cell. */
TLRI_INLINE uint64_t vertical_remoteness(const light_cast *cast, tlr_cell cell) {
    if (!cast->world->storeys.height) return 0;
    int64_t rise =
        tlri_storey_base(cast->world, cell) - tlri_storey_base(cast->world, cast->source->cell);
    int64_t step = cast->light->height_of_a_step;
    if (rise == 0) return 0;
    return (uint64_t)((12 * rise * rise + step * step / 2) / (step * step));
}

/* With no falloff, a light still ends where the others have faded. */
static uint32_t compute_weight(const light_cast *cast, uint64_t remote) {
    tlr_falloff falloff = cast->light->falloff;
    uint64_t distance =
        cast->world->surface->info.flat ? flat_distance(remote) : remote << DISTANCE_BITS;
    uint64_t end = ((uint64_t)cast->source->radius + 1) << DISTANCE_BITS;
    if (distance >= end) return 0;
    if (falloff == TLR_FALLOFF_NONE) return TLRI_FULL_LIGHT;
    uint64_t left = (end - distance) * TLRI_FULL_LIGHT / end;
    return (uint32_t)(falloff == TLR_FALLOFF_LINEAR ? left : left * left / TLRI_FULL_LIGHT);
}

/* `remote` is the cell's remoteness as seen from above. */
TLRI_INLINE uint32_t weight_at(const light_cast *cast, tlr_cell cell, uint64_t remote) {
    uint64_t vertical = vertical_remoteness(cast, cell);
    if (cast->light->falloff == TLR_FALLOFF_NONE && !vertical) return TLRI_FULL_LIGHT;
    remote += vertical;
    uint32_t kind = (uint32_t)cast->source->radius * 4 + cast->light->falloff + 1;
    if (remote > UINT32_MAX || cast->source->radius >> 30) return compute_weight(cast, remote);
    /* Squared distances on a lattice are multiples of 12, which this spreads over all entries. */
    tlri_cached_weight *entry =
        &cast->map->weights[(remote + remote / 4 + 499 * (uint64_t)kind) % TLRI_CACHED_WEIGHTS];
    if (TLRI_UNLIKELY(entry->remote != remote || entry->kind != kind))
        *entry = (tlri_cached_weight){(uint32_t)remote, kind, compute_weight(cast, remote)};
    return entry->weight;
}

/* Gives a cell `count` dark sums, and returns the first, or 0 when memory runs out. */
static uint32_t make_sums(tlr_light_map *map, tlr_cell cell, uint32_t count) {
    size_t first = map->sums.count, end = first + count;
    if (end > UINT32_MAX || !TLRI_RESERVE(&map->table.world->allocator, &map->sums, end)) return 0;
    while (map->sums.count < end)
        map->sums.items[map->sums.count++] = (tlri_light_sum){.cell = cell};
    return (uint32_t)first;
}

uint32_t tlri_light_sum_for(tlr_light_map *map, tlr_cell cell, uint32_t part) {
    bool is_own = part == TLRI_OWN_LIGHT;
    uint32_t *first = is_own ? &map->sum_of_cell[cell] : &map->first_face_of_cell[cell];
    if (!*first)
        *first = make_sums(map, cell, is_own ? 1 : tlri_degree(map->table.world->surface, cell));
    return *first && !is_own ? *first + part - TLRI_FIRST_FACE : *first;
}

TLRI_INLINE bool add_share(tlr_light_map *map, tlr_cell cell, uint32_t part, uint32_t weight) {
    if (!weight) return true;
    tlri_light_share share = {part == TLRI_OWN_LIGHT ? map->sum_of_cell[cell] : 0, weight};
    if (!share.sum) share.sum = tlri_light_sum_for(map, cell, part);
    return share.sum && TLRI_PUSH(&map->table.world->allocator, &map->new_shares, share);
}

TLRI_INLINE bool is_lit_floor(const light_cast *cast, tlr_cell cell) {
    return tlri_bit(cast->seen->in_sight->words, cell) &&
           (cell == cast->source->cell || !tlri_blocked(cast->world, TLRI_SIGHT, cell));
}

/* A neighbour's place may lie beyond a seam. */
TLRI_INLINE lit_cell cell_in_front(const tlr_surface *surface, lit_cell wall, int32_t level,
                                   uint32_t slot) {
    if (!surface->info.flat) return (lit_cell){tlri_step(surface, wall.cell, slot).cell, {0, 0}};
    tlri_place place = tlri_lattice_move(&surface->lattice, wall.place, slot);
    return (lit_cell){tlri_cell_at(surface, place, level), place};
}

static bool light_faces(const light_cast *cast, lit_cell wall, int32_t level) {
    const tlr_surface *surface = cast->world->surface;
    uint64_t wall_remoteness = remoteness(cast, wall);
    for (uint32_t slot = 0, degree = tlri_degree(surface, wall.cell); slot < degree; slot++) {
        lit_cell front = cell_in_front(surface, wall, level, slot);
        if (front.cell == TLR_NO_CELL) continue;
        uint64_t remote = remoteness(cast, front);
        if (remote < wall_remoteness && is_lit_floor(cast, front.cell) &&
            !tlri_edge_blocked(cast->world, TLRI_SIGHT, wall.cell, slot) &&
            !add_share(cast->map, wall.cell, TLRI_FIRST_FACE + slot,
                       weight_at(cast, front.cell, remote))) {
            return false;
        }
    }
    return true;
}

static bool measure_steps(const light_cast *cast) {
    tlr_light_map *map = cast->map;
    tlri_disc *disc = &map->disc;
    disc->corners = cast->source->options.fov.metric == TLR_METRIC_KING;
    if (!tlri_disc_gather(disc, &cast->world->allocator, cast->world->surface, cast->source->cell,
                          (uint32_t)cast->source->radius)) {
        return false;
    }
    for (uint32_t ring = 0; ring + 1 < disc->first_of_ring.count; ring++) {
        const uint32_t *first = &disc->first_of_ring.items[ring];
        for (uint32_t i = first[0]; i < first[1]; i++) map->steps[disc->cells.items[i]] = ring;
    }
    return true;
}

tlr_status tlri_cast_light(tlr_light_map *map, tlr_query *query, uint32_t id) {
    light_cast cast = {
        map, map->table.world, &map->table.viewers.items[id], &map->lights.items[id], NULL, {0, 0}};
    tlr_status status = tlri_viewer_table_view(&map->table, query, id, "light", true, &cast.seen);
    if (status < 0) return status;
    const tlr_surface *surface = cast.world->surface;
    if (surface->info.flat) cast.place = tlri_place_of(surface, cast.source->cell);
    bool has_memory = surface->info.flat || measure_steps(&cast);
    for (size_t i = 0; has_memory && i < cast.seen->count; i++) {
        tlr_cell cell = cast.seen->cells[i];
        tlr_coords at = surface->info.flat ? tlri_coords(surface, cell) : (tlr_coords){0};
        lit_cell lit = {cell, {at.x, at.y}};
        if (is_lit_floor(&cast, cell)) {
            has_memory = add_share(map, cell, TLRI_OWN_LIGHT,
                                   weight_at(&cast, cell, remoteness(&cast, lit)));
        } else if (tlri_blocked(cast.world, TLRI_SIGHT, cell)) {
            has_memory = light_faces(&cast, lit, at.level);
        }
    }
    return has_memory ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
}
