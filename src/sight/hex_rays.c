/*
 * A line leaves each hex by the edge that faces its end most squarely, the front, or by one of the
 * two beside it. Which one depends on the sides of the line on which the front's corners lie.
 * A line through one of those corners goes ahead and touches the hex on that side, unless it points
 * straight at the corner: then it runs along an edge between every two hexes that it crosses.
 */
#include "sight/grid_rays.h"

enum { HEX_LEFT, HEX_AHEAD, HEX_RIGHT };

/*
 * A position packs a row above a column, and counts halves along the axis that is shifted. So a
 * move is one sum, whatever the parity.
 */
typedef struct hex_ray {
    int64_t position, end;
    int64_t moves[3];
    int64_t drift;     /* how far to the right of the line the front's left corner lies */
    int64_t drifts[3]; /* what each move adds to that */
    int64_t front;     /* how much further to the right the other corner lies */
    unsigned halves_x, halves_y;
    uint32_t width;
    tlr_cell first_of_level;
} hex_ray;

#define HEX_ROW (INT64_C(1) << 32)

TLRI_INLINE int64_t hex_pack(const hex_ray *ray, int64_t plane_x, int64_t plane_y) {
    return ray->halves_x ? plane_y / 3 * HEX_ROW + plane_x : plane_y * HEX_ROW + plane_x / 3;
}

TLRI_INLINE hex_ray hex_ray_of(const tlr_surface *surface, const tlri_grid_ends *ends) {
    const tlri_lattice *lattice = &surface->lattice;
    const tlri_offset *corner = lattice->kinds[0].corner;
    tlri_plane start = tlri_lattice_centre(lattice, (tlri_place){ends->start.x, ends->start.y});
    tlri_plane end = tlri_lattice_centre(lattice, (tlri_place){ends->end.x, ends->end.y});
    hex_ray ray;
    ray.halves_x = (unsigned)lattice->parity.y;
    ray.halves_y = (unsigned)lattice->parity.x;
    ray.width = (uint32_t)surface->info.width;
    ray.first_of_level = (tlr_cell)(ends->start.level * surface->info.height) * ray.width;
    ray.position = hex_pack(&ray, start.x - 1, start.y - 1);
    ray.end = hex_pack(&ray, end.x - 1, end.y - 1);

    /* The front is the slot whose first corner is not to the right of the line, and second is. */
    int64_t dx = end.x - start.x, dy = end.y - start.y;
    unsigned right = 0;
    for (unsigned i = 0; i < 6; i++) right |= (unsigned)(dx * corner[i].y > dy * corner[i].x) << i;
    unsigned front = (unsigned)tlri_lowest_bit((right >> 1 | right << 5) & ~right);
    tlri_offset a = corner[front], b = corner[front == 5 ? 0 : front + 1];
    int64_t side_a = dx * a.y - dy * a.x, side_b = dx * b.y - dy * b.x;
    ray.drift = side_a;
    ray.front = side_b - side_a;
    ray.moves[HEX_LEFT] = hex_pack(&ray, 2 * a.x - b.x, 2 * a.y - b.y);
    ray.moves[HEX_RIGHT] = hex_pack(&ray, 2 * b.x - a.x, 2 * b.y - a.y);
    ray.moves[HEX_AHEAD] = ray.moves[HEX_LEFT] + ray.moves[HEX_RIGHT];
    ray.drifts[HEX_LEFT] = 2 * side_a - side_b;
    ray.drifts[HEX_RIGHT] = 2 * side_b - side_a;
    ray.drifts[HEX_AHEAD] = side_a + side_b;
    return ray;
}

/* A hex that the line crosses is always on the map. */
TLRI_INLINE tlr_cell hex_cell(const hex_ray *ray) {
    uint32_t row = (uint32_t)(ray->position >> (32 + ray->halves_y));
    return ray->first_of_level + row * ray->width + ((uint32_t)ray->position >> ray->halves_x);
}

/* A neighbour may be off it, or across a seam. */
TLRI_INLINE tlr_cell hex_neighbour(const hex_ray *ray, const tlr_surface *surface, int32_t level,
                                   int64_t move) {
    int64_t position = ray->position + move;
    int64_t row = (position + 2) >> 32, column = position - row * HEX_ROW;
    tlri_place place = {(int32_t)(column >> ray->halves_x), (int32_t)(row >> ray->halves_y)};
    return tlri_cell_at(surface, place, level);
}

TLRI_INLINE bool hex_meets_corner(const hex_ray *ray) {
    return (ray->drift == 0) | (ray->drift == -ray->front);
}

TLRI_INLINE int64_t hex_move_to_touched(const hex_ray *ray) {
    return ray->drift == 0 ? ray->moves[HEX_LEFT] : ray->moves[HEX_RIGHT];
}

/* The move ahead is the sum of the other two, so each of those is made unless the line turns away.
 */
TLRI_INLINE void hex_advance(hex_ray *ray) {
    int64_t turns_left = -ray->drift >> 63, turns_right = (ray->drift + ray->front) >> 63;
    ray->position += (ray->moves[HEX_LEFT] & ~turns_right) + (ray->moves[HEX_RIGHT] & ~turns_left);
    ray->drift += (ray->drifts[HEX_LEFT] & ~turns_right) + (ray->drifts[HEX_RIGHT] & ~turns_left);
}

static bool hex_line_along_edges(tlri_line_room *room, hex_ray ray, int32_t level) {
    const tlr_surface *surface = room->query->world->surface;
    while (tlri_line_add(room, &room->cells, hex_cell(&ray))) {
        if (ray.position == ray.end) return true;
        if (!tlri_line_add_tie(room, hex_neighbour(&ray, surface, level, ray.moves[HEX_LEFT]),
                               hex_neighbour(&ray, surface, level, ray.moves[HEX_AHEAD]))) {
            break;
        }
        ray.position += ray.moves[HEX_LEFT] + ray.moves[HEX_AHEAD];
    }
    return false;
}

bool tlri_exact_hex_line(tlri_line_room *room, const tlri_grid_ends *ends) {
    const tlr_surface *surface = room->query->world->surface;
    hex_ray ray = hex_ray_of(surface, ends);
    if (ray.drift == 0) return hex_line_along_edges(room, ray, ends->start.level);

    /* Each row and each column that the line enters brings at most two hexes. */
    size_t most = 2 * (size_t)(TLRI_ABS(ends->end.x - ends->start.x) +
                               TLRI_ABS(ends->end.y - ends->start.y)) +
                  2;
    const tlr_allocator *allocator = &room->query->allocator;
    if (!TLRI_RESERVE(allocator, &room->cells, most) ||
        !TLRI_RESERVE(allocator, &room->touched, most)) {
        return false;
    }
    tlr_cell *cells = room->cells.items;
    do {
        *cells++ = hex_cell(&ray);
        if (TLRI_UNLIKELY(hex_meets_corner(&ray))) {
            tlr_cell touched =
                hex_neighbour(&ray, surface, ends->start.level, hex_move_to_touched(&ray));
            if (touched != TLR_NO_CELL) room->touched.items[room->touched.count++] = touched;
        }
        hex_advance(&ray);
    } while (ray.position != ray.end);
    *cells++ = ends->to;
    room->cells.count = (size_t)(cells - room->cells.items);
    return true;
}

/* What has become of a nudged ray, from the cells that it alone passes. */
enum { HEX_STOPPED = 1, HEX_OFF_MAP = 2 };

TLRI_INLINE unsigned hex_fate(const tlr_world *world, const hex_ray *ray, int32_t level,
                              int64_t move) {
    tlr_cell cell = hex_neighbour(ray, world->surface, level, move);
    return cell == TLR_NO_CELL ? HEX_OFF_MAP : tlri_bit(world->walls[TLRI_SIGHT].cells, cell);
}

bool tlri_hex_sight(const tlr_world *world, const tlri_grid_ends *ends,
                    const tlr_sight_options *options) {
    hex_ray ray = hex_ray_of(world->surface, ends);
    const uint64_t *walls = world->walls[TLRI_SIGHT].cells;
    int32_t level = ends->start.level;
    bool along_edges = ray.drift == 0;
    unsigned left = 0, right = 0;
    for (;;) {
        if (TLRI_UNLIKELY(hex_meets_corner(&ray))) {
            unsigned fate = hex_fate(world, &ray, level, hex_move_to_touched(&ray));
            left |= ray.drift == 0 ? fate : 0;
            right |= ray.drift == 0 ? 0 : fate;
        }
        if (TLRI_UNLIKELY(along_edges)) {
            right |= hex_fate(world, &ray, level, ray.moves[HEX_AHEAD]);
            ray.position += ray.moves[HEX_LEFT] + ray.moves[HEX_AHEAD];
        } else {
            hex_advance(&ray);
        }
        if (ray.position == ray.end) break;
        if (tlri_bit(walls, hex_cell(&ray))) return false;
    }
    if (options->both_rays && (left == HEX_STOPPED || right == HEX_STOPPED)) return false;
    return !left || !right;
}
