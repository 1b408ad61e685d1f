/*
 * Makes the atlas of square_atlas.h, and finds shortest straight lines on it by window propagation,
 * as ray/geodesics.c does from cell to cell. Here a beam crosses a whole patch at once. A "portal"
 * is a stretch of a patch's border that is glued to one other patch by one isometry:
 *
 *        +-----------+
 *        |     ,-----|-------+      The beam through each portal is clipped to it, and the patch
 *        | eye <  portal  x  |      behind is laid in the plane. A copy x of the goal counts if
 *        |     '-----|-------+      it lies in the beam.
 *        +-----------+
 *
 * Without holes the surface is convex. So the nearest copy gives the shortest of all paths, which
 * meets no cone point and is no longer than the fewest steps.
 *
 * Coordinates count half cells: centres are even, and corners odd.
 */
#include "sight/curved/square_atlas.h"

#include "base/memory.h"
#include "sight/ray/chart.h"

#include <string.h>

enum {
    ATLAS_MOST_PATCHES = 16,
    ATLAS_MOST_PORTALS = 96,
    ATLAS_MOST_VISITS = 256, /* of patches, in one search; only a very thin shape needs more */
    ATLAS_FIRST_REACH = 32
};

/* Takes the point p to origin + p.x * east + p.y * south. */
typedef struct atlas_isometry {
    tlri_offset east, south, origin;
} atlas_isometry;

typedef struct atlas_portal {
    tlri_offset least, most; /* its two ends */
    tlri_offset outward;
    uint32_t patch;
    atlas_isometry from_beyond;
} atlas_portal;

typedef struct atlas_cell {
    tlri_offset at;
    uint8_t patch; /* counted from 1 */
    uint8_t turn, sense;
} atlas_cell;

/* One allocation holds this, the cells and then the cone points. */
struct tlri_square_atlas {
    const uint8_t *cone_points;
    bool has_patches;
    uint32_t first_portal[ATLAS_MOST_PATCHES + 2];
    atlas_portal portals[ATLAS_MOST_PORTALS];
    atlas_cell cells[];
};

TLRI_INLINE tlri_offset atlas_turn(const atlas_isometry *map, tlri_offset p) {
    return (tlri_offset){p.x * map->east.x + p.y * map->south.x,
                         p.x * map->east.y + p.y * map->south.y};
}

TLRI_INLINE tlri_offset atlas_apply(const atlas_isometry *map, tlri_offset p) {
    tlri_offset turned = atlas_turn(map, p);
    return (tlri_offset){map->origin.x + turned.x, map->origin.y + turned.y};
}

/* The isometry that takes a cell's patch to where the cell lies as `square`, with its centre `at`.
 */
TLRI_INLINE atlas_isometry atlas_placing(const atlas_cell *cell, tlri_square square,
                                         tlri_offset at) {
    uint32_t turn = (uint32_t)(cell->turn - square.turn) * square.sense;
    uint32_t sense = (uint32_t)cell->sense * square.sense;
    atlas_isometry map = {
        tlri_square_move((turn + sense) % 4), tlri_square_move((turn + 2 * sense) % 4), {0, 0}};
    tlri_offset turned = atlas_turn(&map, cell->at);
    map.origin = (tlri_offset){at.x - turned.x, at.y - turned.y};
    return map;
}

/* ---- Making the atlas ---- */

typedef struct atlas_patch {
    tlri_square corner; /* the north-west one */
    int32_t width, height;
} atlas_patch;

static bool atlas_claim(tlri_square_atlas *atlas, tlri_square square, uint8_t patch,
                        tlri_offset place) {
    if (square.cell == TLR_NO_CELL || atlas->cells[square.cell].patch) return false;
    atlas->cells[square.cell] =
        (atlas_cell){{2 * place.x, 2 * place.y}, patch, square.turn, square.sense};
    return true;
}

static bool atlas_same_square(tlri_square a, tlri_square b) {
    return a.cell == b.cell && a.turn == b.turn && a.sense == b.sense;
}

/* Claims the whole row across `side` of the row that starts at `first`, or else none of it. */
static bool atlas_claim_row(tlri_square_atlas *atlas, const tlr_surface *surface, tlri_square first,
                            uint32_t side, int32_t width) {
    atlas_cell start = atlas->cells[first.cell];
    tlri_offset place = {start.at.x / 2, start.at.y / 2 + tlri_square_move(side).y};
    tlri_square inner = first, outer = tlri_square_step(surface, first, side);
    int32_t claimed = 0;
    while (atlas_claim(atlas, outer, start.patch, (tlri_offset){place.x + claimed, place.y})) {
        if (++claimed == width) return true;
        inner = tlri_square_step(surface, inner, 1);
        outer = tlri_square_step(surface, outer, 1);
        if (!atlas_same_square(outer, tlri_square_step(surface, inner, side))) break;
    }
    for (inner = first; claimed--; inner = tlri_square_step(surface, inner, 1))
        atlas->cells[tlri_square_step(surface, inner, side).cell].patch = 0;
    return false;
}

/* Grows a patch from a cell: first along its row, and then by whole rows. */
static atlas_patch atlas_grow_patch(tlri_square_atlas *atlas, const tlr_surface *surface,
                                    tlr_cell seed, uint8_t number) {
    atlas_patch patch = {{seed, 0, 1}, 0, 1};
    for (tlri_square at = patch.corner;
         atlas_claim(atlas, at, number, (tlri_offset){patch.width, 0}); patch.width++) {
        at = tlri_square_step(surface, at, 1);
    }
    for (int32_t x = -1;; x--, patch.width++) {
        tlri_square west = tlri_square_step(surface, patch.corner, 3);
        if (!atlas_claim(atlas, west, number, (tlri_offset){x, 0})) break;
        patch.corner = west;
    }
    for (tlri_square at = patch.corner; atlas_claim_row(atlas, surface, at, 2, patch.width);
         patch.height++) {
        at = tlri_square_step(surface, at, 2);
    }
    for (; atlas_claim_row(atlas, surface, patch.corner, 0, patch.width); patch.height++)
        patch.corner = tlri_square_step(surface, patch.corner, 0);
    return patch;
}

/* Adds a side of a square to the last portal, or as a new one. False if there are too many. */
static bool atlas_add_portal(tlri_square_atlas *atlas, const tlr_surface *surface,
                             tlri_square square, uint32_t side, uint32_t *count) {
    tlri_square beyond = tlri_square_step(surface, square, side);
    if (beyond.cell == TLR_NO_CELL) return true;
    const atlas_cell *cell = &atlas->cells[square.cell], *other = &atlas->cells[beyond.cell];
    tlri_offset out = tlri_square_move(side), middle = {cell->at.x + out.x, cell->at.y + out.y};
    atlas_portal portal = {
        {middle.x - !out.x, middle.y - !out.y},
        {middle.x + !out.x, middle.y + !out.y},
        out,
        other->patch,
        atlas_placing(other, beyond, (tlri_offset){middle.x + out.x, middle.y + out.y})};
    atlas_portal *last =
        *count > atlas->first_portal[cell->patch] ? &atlas->portals[*count - 1] : NULL;
    if (last && last->outward.x == out.x && last->outward.y == out.y &&
        last->patch == portal.patch &&
        !memcmp(&last->from_beyond, &portal.from_beyond, sizeof portal.from_beyond)) {
        last->least = (tlri_offset){TLRI_MIN(last->least.x, portal.least.x),
                                    TLRI_MIN(last->least.y, portal.least.y)};
        last->most = (tlri_offset){TLRI_MAX(last->most.x, portal.most.x),
                                   TLRI_MAX(last->most.y, portal.most.y)};
        return true;
    }
    if (*count == ATLAS_MOST_PORTALS) return false;
    atlas->portals[(*count)++] = portal;
    return true;
}

/* Returns false if the surface needs too many patches or portals. */
static bool atlas_cut_patches(tlri_square_atlas *atlas, const tlr_surface *surface) {
    atlas_patch patches[ATLAS_MOST_PATCHES + 1];
    uint8_t count = 0;
    for (tlr_cell cell = 0; cell < surface->info.cell_count; cell++) {
        if (atlas->cells[cell].patch) continue;
        if (count++ == ATLAS_MOST_PATCHES) return false;
        patches[count] = atlas_grow_patch(atlas, surface, cell, count);
    }
    for (uint32_t number = 1, portals = 0; number <= count; number++) {
        tlri_square at = patches[number].corner;
        for (uint32_t side = 0; side < 4; side++) {
            int32_t length = side % 2 ? patches[number].height : patches[number].width;
            for (int32_t i = 0; i < length; i++) {
                if (i) at = tlri_square_step(surface, at, (side + 1) % 4);
                if (!atlas_add_portal(atlas, surface, at, side, &portals)) return false;
            }
        }
        atlas->first_portal[number + 1] = portals;
    }
    return true;
}

static tlri_square_atlas *atlas_create(const tlr_surface *surface) {
    size_t count = surface->info.cell_count;
    tlri_square_atlas *atlas =
        tlri_alloc_zero(&surface->allocator, sizeof *atlas + count * (sizeof(atlas_cell) + 1), 1);
    if (!atlas) return NULL;
    uint8_t *cone_points = (uint8_t *)(atlas->cells + count);
    tlri_chart chart;
    tlri_lattice lattice = {0};
    tlri_chart_cell(&chart, surface, 0, &lattice);
    for (tlr_cell cell = 0; cell < count; cell++) {
        for (uint32_t slot = 0; slot < 4; slot++) {
            if (!tlri_is_cone_point(&chart, (tlri_tile){.cell = cell}, slot, false)) continue;
            cone_points[cell] |= (uint8_t)(1U << slot);
            atlas->cone_points = cone_points;
        }
    }
    bool is_convex = surface->info.shape == TLR_BLOCK || !atlas->cone_points;
    atlas->has_patches = is_convex && atlas_cut_patches(atlas, surface);
    return atlas;
}

/* Threads that find the atlas missing at the same moment each make it, and the first one's stays.
 */
const tlri_square_atlas *tlri_square_atlas_of(const tlr_surface *surface) {
    void **slot = &((tlr_surface *)surface)->tables[TLRI_SQUARE_ATLAS];
    void *published = tlri_load_published(slot);
    if (published) return published;
    void *made = atlas_create(surface);
    published = made ? tlri_publish(slot, made) : NULL;
    if (published != made) tlri_free(&surface->allocator, made);
    return published;
}

const uint8_t *tlri_atlas_cone_points(const tlri_square_atlas *atlas) {
    return atlas->cone_points;
}

/* ---- Searching ---- */

typedef struct atlas_search {
    const tlri_square_atlas *atlas;
    const atlas_cell *goal;
    int64_t farthest; /* squared */
    uint32_t visits;
    tlri_nearest_copies *copies;
} atlas_search;

typedef struct atlas_beam {
    tlri_offset left, right; /* less than half a turn apart */
} atlas_beam;

/* Positive if `b` lies to the right of `a`. */
TLRI_INLINE int64_t atlas_cross(tlri_offset a, tlri_offset b) {
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

TLRI_INLINE int64_t atlas_squared(tlri_offset a) {
    return (int64_t)a.x * a.x + (int64_t)a.y * a.y;
}

/* Narrows `beam` to its part within `other`. Returns false if that has no width. */
TLRI_INLINE bool atlas_clip(atlas_beam *beam, const atlas_beam *other) {
    if (atlas_cross(beam->left, other->left) >= 0) {
        if (atlas_cross(other->left, beam->right) <= 0) return false;
        beam->left = other->left;
    } else if (atlas_cross(beam->left, other->right) <= 0) {
        return false;
    }
    if (atlas_cross(other->right, beam->right) > 0) beam->right = other->right;
    return true;
}

static void atlas_add_copy(atlas_search *search, tlri_offset at) {
    tlri_nearest_copies *copies = search->copies;
    int64_t distance = atlas_squared(at);
    if (distance > search->farthest) return;
    if (distance < search->farthest) copies->count = 0;
    search->farthest = distance;
    at = (tlri_offset){at.x / 2, at.y / 2};
    for (size_t i = 0; i < copies->count; i++) {
        if (copies->items[i].x == at.x && copies->items[i].y == at.y) return;
    }
    if (copies->count == TLRI_COUNT_OF(copies->items)) {
        search->visits = ATLAS_MOST_VISITS;
    } else {
        copies->items[copies->count++] = at;
    }
}

/* `map` lays the patch in the plane around the eye. `beam` is NULL in the eye's own patch. */
static void atlas_visit(atlas_search *search, uint32_t patch, const atlas_isometry *map,
                        const atlas_beam *beam) {
    const tlri_square_atlas *atlas = search->atlas;
    if (++search->visits >= ATLAS_MOST_VISITS) return;
    if (patch == search->goal->patch) {
        tlri_offset at = atlas_apply(map, search->goal->at);
        if (!beam || (atlas_cross(beam->left, at) >= 0 && atlas_cross(at, beam->right) >= 0))
            atlas_add_copy(search, at);
    }
    tlri_offset eye = {-map->origin.x * map->east.x - map->origin.y * map->east.y,
                       -map->origin.x * map->south.x - map->origin.y * map->south.y};
    for (uint32_t i = atlas->first_portal[patch]; i < atlas->first_portal[patch + 1]; i++) {
        const atlas_portal *portal = &atlas->portals[i];
        tlri_offset gap = {TLRI_MIN(TLRI_MAX(eye.x, portal->least.x), portal->most.x) - eye.x,
                           TLRI_MIN(TLRI_MAX(eye.y, portal->least.y), portal->most.y) - eye.y};
        bool leads_out = gap.x * portal->outward.x + gap.y * portal->outward.y > 0;
        if (!(leads_out & (atlas_squared(gap) < search->farthest))) continue;
        atlas_beam part = {atlas_apply(map, portal->least), atlas_apply(map, portal->most)};
        if (atlas_cross(part.left, part.right) < 0) part = (atlas_beam){part.right, part.left};
        if (beam && !atlas_clip(&part, beam)) continue;
        const atlas_isometry *step = &portal->from_beyond;
        atlas_isometry beyond = {atlas_turn(map, step->east), atlas_turn(map, step->south),
                                 atlas_apply(map, step->origin)};
        atlas_visit(search, portal->patch, &beyond, &part);
    }
}

bool tlri_atlas_find_copies(const tlri_square_atlas *atlas, tlr_cell from, tlr_cell to,
                            tlri_nearest_copies *copies) {
    if (!atlas->has_patches) return false;
    const atlas_cell *start = &atlas->cells[from];
    atlas_isometry map = atlas_placing(start, (tlri_square){from, 0, 1}, (tlri_offset){0, 0});
    atlas_search search = {.atlas = atlas, .goal = &atlas->cells[to], .copies = copies};
    copies->count = 0;
    for (int64_t reach = ATLAS_FIRST_REACH; !copies->count; reach *= 2) {
        search.farthest = reach * reach;
        atlas_visit(&search, start->patch, &map, NULL);
        if (search.visits >= ATLAS_MOST_VISITS || reach > TLR_MAX_STORED_CELLS) return false;
    }
    return true;
}
