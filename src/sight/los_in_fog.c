/* The rule of ray/rays.h, with each unexplored cell taken for a wall or for open ground. */
#include "sight/los_in_fog.h"

typedef struct fogged_world {
    const tlr_world *world;
    tlri_known_cells known;
    bool has_guessed; /* an unexplored cell has been asked about */
} fogged_world;

static bool knows_cell(fogged_world *fog, tlr_cell cell) {
    bool known = tlri_bit(fog->known.explored, cell);
    fog->has_guessed |= !known;
    return known;
}

static bool cell_seems_to_block(fogged_world *fog, tlr_cell cell) {
    return knows_cell(fog, cell) ? tlri_blocked(fog->world, TLRI_SIGHT, cell)
                                 : fog->known.unknown_blocks;
}

static bool edge_seems_to_block(fogged_world *fog, tlr_cell cell, uint32_t slot, tlr_cell next) {
    return knows_cell(fog, cell) + knows_cell(fog, next) &&
           tlri_edge_blocked(fog->world, TLRI_SIGHT, cell, slot);
}

static bool corner_seems_shut(fogged_world *fog, tlri_ray_cell cut) {
    tlri_diagonal diagonal;
    if (!tlri_find_diagonal(fog->world->surface, cut.cell, tlri_ray_corner(cut), &diagonal))
        return true;
    tlr_cell beside = diagonal.across.cell;
    return cell_seems_to_block(fog, beside) ||
           edge_seems_to_block(fog, diagonal.side[0], diagonal.onward[0], beside) ||
           edge_seems_to_block(fog, diagonal.side[1], diagonal.onward[1], beside);
}

/* It reads the whole ray, so that `has_guessed` covers every cell whose height could matter. */
static bool ray_seems_clear(fogged_world *fog, const tlri_ray *ray,
                            const tlr_sight_options *options) {
    bool clear = true;
    for (size_t i = 1; i < ray->count; i++) {
        tlri_ray_cell last = ray->cells[i - 1], here = ray->cells[i];
        clear &= !edge_seems_to_block(fog, last.cell, last.exit, here.cell);
        if (i + 1 == ray->count || !cell_seems_to_block(fog, here.cell)) continue;
        clear &= !tlri_ray_hits_cell(options, here.flags) &&
                 (options->peek || !corner_seems_shut(fog, here));
    }
    return clear;
}

tlr_status tlri_sight_in_fog(tlr_query *query, tlr_cell_pair ends, const tlr_sight_options *options,
                             tlri_known_cells known) {
    tlri_rays rays;
    tlr_status status = tlri_find_rays(query, ends.a, ends.b, tlri_uses_heights(options), &rays);
    if (status < 0) return status;
    status = TLR_HIDDEN;
    for (size_t i = 0; i < rays.count && status == TLR_HIDDEN; i++) {
        const tlri_ray_pair *pair = &rays.pairs[i];
        fogged_world fog = {query->world, known, false};
        size_t clear = 0;
        for (size_t k = 0; k < pair->count; k++)
            clear += ray_seems_clear(&fog, &pair->rays[k], options);
        if (tlri_uses_heights(options) && !fog.has_guessed) {
            status = tlri_sight_with_heights(query, &(tlri_rays){pair, 1}, options, NULL);
        } else if (clear && (clear == pair->count || !options->both_rays) &&
                   !(tlri_uses_heights(options) && known.unknown_blocks)) {
            status = TLR_VISIBLE;
        }
    }
    return status;
}
