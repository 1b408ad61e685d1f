#include "files/colours.h"

#include <string.h>

#include "files/ascii.h"

enum { SEA = 0x5B9BD0 };

tlri_colour tlri_mix(tlri_colour under, tlri_colour over, double share) {
    uint32_t weight = share > 0 ? share < 1 ? (uint32_t)(share * 256) : 256 : 0;
    tlri_colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((under >> shift & 255) * (256 - weight) + (over >> shift & 255) * weight) / 256
                 << shift;
    return mixed;
}

tlri_colour tlri_blocks_colour(uint32_t blocks) {
    static const tlri_colour colours[] = {TLRI_GROUND, TLRI_GLASS, TLRI_SCRUB, TLRI_WALL};
    return colours[blocks & TLR_BLOCKS_BOTH];
}

/* The first of these words that a terrain's name contains decides its colour and symbol. */
static const struct {
    const char *word;
    tlri_colour colour;
    tlri_symbol symbol;
} terrain_words[] = {{"deep", 0x35679F, 0},
                     {"ocean", 0x4F8FC7, 0},
                     {"lake", 0x6FB0DC, 0},
                     {"coast", 0x74B0DA, 0},
                     {"shallow", 0x74B0DA, 0},
                     {"water", SEA, 0},
                     {"glacier", 0xF3F7FA, 0},
                     {"arctic", 0xF3F7FA, 0},
                     {"snow", 0xF3F7FA, 0},
                     {"ice", 0xDDECF4, 0},
                     {"tundra", 0xB9C0AE, 0},
                     {"desert", 0xEAD699, 0},
                     {"sand", 0xEAD699, 0},
                     {"jungle", 0x2E7A4A, TLRI_TREES},
                     {"heavy wood", 0x3B7043, TLRI_TREES},
                     {"forest", 0x45824A, TLRI_TREES},
                     {"wood", 0x6BA062, TLRI_TREES},
                     {"grass", 0x8DBF62, 0},
                     {"plain", 0xC5C675, 0},
                     {"hill", 0xA59C62, TLRI_MOUNDS},
                     {"mountain", 0x948A82, TLRI_PEAK},
                     {"swamp", 0x5F8C7B, TLRI_PUDDLES},
                     {"marsh", 0x5F8C7B, TLRI_PUDDLES},
                     {"rough", 0xB9A584, 0},
                     {"rubble", 0xA39A90, 0},
                     {"road", 0xC9BCA4, 0},
                     {"pave", 0xC4C4C4, 0},
                     {"building", 0x8D8795, 0},
                     {"clear", 0xDDE0B4, 0}};

tlri_colour tlri_terrain_colour(const tlr_world *world, uint32_t terrain, tlri_symbol *symbol) {
    const char *name = tlr_world_terrain_name(world, terrain);
    char lower[TLR_MAX_NAME_BYTES + 1] = "";
    for (size_t at = 0; name && name[at]; at++) lower[at] = tlri_to_lower(name[at]);
    for (size_t index = 0; index < sizeof terrain_words / sizeof terrain_words[0]; index++) {
        if (!strstr(lower, terrain_words[index].word)) continue;
        *symbol = terrain_words[index].symbol;
        return terrain_words[index].colour;
    }
    if (tlr_world_terrain_flags(world, terrain) & TLR_TERRAIN_WATER) return SEA;
    return terrain ? tlri_mix(terrain * 0x9E3779B1u >> 8, TLRI_GROUND, 0.5) : TLRI_GROUND;
}
