/* Where the eight direction keys lead from a tile. */
#include "base/bits.h"
#include "view/draft.h"

enum { KEYS = 8 };
#define SLANT 0.70710678118654752

static const tlr_point key_ways[KEYS] = {{0, -1}, {SLANT, -SLANT}, {1, 0},  {SLANT, SLANT},
                                         {0, 1},  {-SLANT, SLANT}, {-1, 0}, {-SLANT, -SLANT}};

static uint32_t nearest_key(tlr_point way, uint32_t first, uint32_t stride) {
    uint32_t best = first;
    for (uint32_t key = first + stride; key < KEYS; key += stride) {
        if (tlri_along(way, key_ways[key]) > tlri_along(way, key_ways[best]) + 1e-9) best = key;
    }
    return best;
}

static uint32_t tile_across_corner(const tlri_draft *draft, uint32_t tile, uint32_t slot) {
    tlri_diagonal diagonal = {.onward = {(slot + 1) % 4, slot}};
    if (!draft->is_exact &&
        !tlri_find_diagonal(draft->surface, draft->tiles.items[tile].cell, slot, &diagonal)) {
        return TLR_NO_TILE;
    }
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t beside = tlri_links_of(draft, tile)[(slot + side) % 4].tile;
        uint32_t across = beside == TLR_NO_TILE
                              ? beside
                              : tlri_links_of(draft, beside)[diagonal.onward[side]].tile;
        if (across != TLR_NO_TILE) return across;
    }
    return TLR_NO_TILE;
}

/* Edges and corners take the keys in turn, however the square is turned. */
static void square_moves(const tlri_draft *draft, uint32_t tile, uint32_t *moves) {
    const tlri_placing *pose = &draft->tiles.items[tile].pose;
    uint32_t key = nearest_key(tlri_turned(TLRI_UP, pose->turn), draft->first_key, 2);
    uint32_t onward = pose->mirrored ? KEYS - 1 : 1;
    for (uint32_t slot = 0; slot < 4; slot++, key += 2 * onward) {
        moves[key % KEYS] = tlri_links_of(draft, tile)[slot].tile;
        moves[(key + onward) % KEYS] = tile_across_corner(draft, tile, slot);
    }
}

/* The best match of up to eight ways to keys, over the sets of keys that the first few take. */
static void share_keys(const tlr_point *ways, const uint32_t *tiles, uint32_t count,
                       uint32_t *moves) {
    double merit[1 << KEYS] = {0};
    uint8_t last_key[1 << KEYS] = {0};
    uint32_t best = (1U << count) - 1;
    for (uint32_t taken = 1; taken < 1 << KEYS; taken++) {
        uint32_t way = (uint32_t)tlri_count_bits(taken) - 1;
        if (way >= count) continue;
        for (uint32_t keys = taken; keys; keys &= keys - 1) {
            int key = tlri_lowest_bit(keys);
            double sum = merit[taken ^ 1U << key] + 2 + tlri_along(ways[way], key_ways[key]);
            if (sum > merit[taken]) merit[taken] = sum, last_key[taken] = (uint8_t)key;
        }
        if (way + 1 == count && merit[taken] > merit[best]) best = taken;
    }
    for (uint32_t key = 0; key < KEYS; key++) moves[key] = TLR_NO_TILE;
    for (; count; best ^= 1U << last_key[best]) moves[last_key[best]] = tiles[--count];
}

void tlri_assign_moves(const tlri_draft *draft, uint32_t tile, uint32_t *moves) {
    uint32_t degree = draft->tiles.items[tile].degree;
    if (degree == 4 && draft->surface->info.pattern != TLR_HEX &&
        draft->surface->info.pattern != TLR_TRIANGLE) {
        square_moves(draft, tile, moves);
        return;
    }
    for (uint32_t key = 0; key < KEYS; key++) moves[key] = TLR_NO_TILE;
    const tlri_draft_link *links = tlri_links_of(draft, tile);
    tlr_point ways[TLR_MAX_DEGREE];
    uint32_t tiles[TLR_MAX_DEGREE], count = 0;
    bool clash = false;
    for (uint32_t slot = 0; slot < degree; slot++) {
        if (links[slot].tile == TLR_NO_TILE) continue;
        tiles[count] = links[slot].tile;
        ways[count] = tlri_draft_way(draft, tile, tiles[count]);
        uint32_t key = nearest_key(ways[count], 0, 1);
        clash |= moves[key] != TLR_NO_TILE;
        moves[key] = tiles[count++];
    }
    if (!clash || count > KEYS) return;
    for (uint32_t i = 0; i < count; i++) ways[i] = tlri_unit(ways[i]);
    share_keys(ways, tiles, count, moves);
}
