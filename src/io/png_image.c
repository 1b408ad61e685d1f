/* PNG images: each pixel's brightness as a wall, a cost or a height. */
#include <stdlib.h>
#include <string.h>

#include "io/lines.h"
#include "io/number_grid.h"

/* Holds raw samples with no gamma correction, because a height map's samples are plain numbers. */
typedef struct image {
    const tlri_source *source;
    uint32_t width, height;
    uint32_t channels, sample_bytes;
    uint32_t white; /* 255 or 65535 */
    tlr_reply decoded;
    const uint8_t *pixels;
} image;

static uint32_t big_endian(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Checks the size in the header, so that no decoder is given an image that is too large. */
static tlr_status read_size(const tlri_source *source, image *picture) {
    static const char start[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR";
    if (source->size < 24 || memcmp(source->bytes, start, sizeof start - 1) != 0)
        return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT, "not a valid PNG image: %s",
                              source->size < 24 ? "the file is cut short" : "it has no header");
    picture->width = big_endian(source->bytes + 16);
    picture->height = big_endian(source->bytes + 20);
    if (!picture->width || !picture->height)
        return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT, "not a valid PNG image: it is empty");
    if ((uint64_t)picture->width * picture->height > TLR_MAX_IMAGE_PIXELS ||
        picture->width > TLR_MAX_IMAGE_SIDE || picture->height > TLR_MAX_IMAGE_SIDE)
        return TLRI_REFUSE_AT(source, 0, TLR_ERROR_LIMIT,
                              "%u by %u is too large: the limit is 2^28 pixels, and 2^20 a side",
                              picture->width, picture->height);
    return TLR_OK;
}

static tlr_status decode(const tlri_source *source, image *picture) {
    *picture = (image){.source = source};
    tlr_status status = read_size(source, picture);
    if (status < 0) return status;
    size_t count = (size_t)picture->width * picture->height;
    tlr_reply *reply = &picture->decoded;
    reply->limit = 2 + 8 * count;
    if (tlri_decode(source->host, TLR_ENCODING_PNG, source->bytes, source->size, reply) < 0)
        return tlri_refuse_reply(source, 0, reply, "not a valid PNG image");
    const uint8_t *bytes = (const uint8_t *)reply->bytes;
    if (reply->size < 3 || bytes[0] > 4 || bytes[1] > 2 ||
        reply->size != 2 + count * bytes[0] * bytes[1])
        return TLRI_REFUSE_AT(source, 0, TLR_ERROR_ARGUMENT,
                              "the decoder's reply does not fit the image's size");
    picture->channels = bytes[0];
    picture->sample_bytes = bytes[1];
    picture->white = picture->sample_bytes == 1 ? UINT8_MAX : UINT16_MAX;
    picture->pixels = bytes + 2;
    return TLR_OK;
}

/* A colour is its red, green and blue in 16 bits each, or this. */
#define TRANSPARENT_COLOUR UINT64_MAX

static inline uint64_t sample(const uint8_t *pixel, uint32_t channel, bool is_wide) {
    return is_wide ? (uint64_t)pixel[2 * (size_t)channel] << 8 | pixel[2 * channel + 1]
                   : pixel[channel];
}

static inline uint64_t colour_of(const image *picture, size_t pixel) {
    uint32_t channels = picture->channels;
    bool is_wide = picture->sample_bytes == 2;
    const uint8_t *at = picture->pixels + (pixel * channels << is_wide);
    if (channels % 2 == 0 && sample(at, channels - 1, is_wide) <= picture->white / 2)
        return TRANSPARENT_COLOUR;
    uint64_t red = sample(at, 0, is_wide);
    if (channels < 3) return red << 32 | red << 16 | red;
    return red << 32 | sample(at, 1, is_wide) << 16 | sample(at, 2, is_wide);
}

/* Rec. 601 luma. */
static inline uint32_t brightness(uint64_t colour) {
    uint32_t red = (uint32_t)(colour >> 32), green = (uint16_t)(colour >> 16),
             blue = (uint16_t)colour;
    return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/* Whether the image has black and other colours, and all of them are in the darker half. */
static bool is_dark_on_black(const image *picture) {
    bool has_black = false, has_other = false;
    for (size_t pixel = (size_t)picture->width * picture->height; pixel--;) {
        uint64_t colour = colour_of(picture, pixel);
        if (colour == TRANSPARENT_COLOUR || brightness(colour) > picture->white / 2) return false;
        *(brightness(colour) ? &has_other : &has_black) = true;
    }
    return has_black && has_other;
}

/* The options, with an image's defaults for those that are unset. */
static tlr_grid_options with_image_defaults(const tlri_grid *grid, const image *picture) {
    tlr_grid_options rule = grid->loading->grid;
    const double default_walls[] = {picture->white >> 1, 0, picture->white + 1};
    if (tlri_grid_guesses_walls(grid) && is_dark_on_black(picture)) rule.walls_at = 0;
    if (!tlri_is_set(rule.walls_at)) rule.walls_at = default_walls[rule.meaning];
    if (!tlri_is_set(rule.scale)) rule.scale = rule.meaning == TLR_GRID_COSTS ? 10 : 1;
    return rule;
}

/* Writes "#rrggbb", with four digits for each part in an image of 16 bits. */
static void name_colour(const image *picture, uint64_t colour, char *text) {
    if (colour == TRANSPARENT_COLOUR) {
        memcpy(text, "transparent", sizeof "transparent");
        return;
    }
    *text++ = '#';
    for (int part = 2; part >= 0; part--)
        for (int digit = 2 * (int)picture->sample_bytes; digit--;)
            *text++ = "0123456789abcdef"[colour >> (16 * part + 4 * digit) & 15];
    *text = '\0';
}

/* Decides what a colour blocks, and its cost or height. */
static void judge_colour(tlri_grid *grid, tlri_tally_entry *entry, const image *picture,
                         const tlr_grid_options *rule) {
    bool heights = rule->meaning == TLR_GRID_HEIGHTS;
    if (entry != &grid->tally->unlisted || grid->loading->solid.count)
        name_colour(picture, entry->key, entry->text);
    if (entry->key == TRANSPARENT_COLOUR) {
        entry->value = !heights;
        tlri_grid_choose(grid, entry, heights);
        return;
    }
    double white = picture->white, light = brightness(entry->key);
    if (rule->invert) light = white - light;
    if (heights) entry->value = light * rule->scale;
    if (grid->costs) entry->value = 1 + (rule->scale - 1) * (white - light) / white;
    tlri_grid_choose(grid, entry, heights ? light >= rule->walls_at : light <= rule->walls_at);
}

static bool put_pixel(tlri_grid *grid, size_t cell, const image *picture, size_t pixel,
                      const tlr_grid_options *rule) {
    tlri_tally_entry *entry = tlri_tally_add(grid->tally, colour_of(picture, pixel));
    if (entry->count == 1) judge_colour(grid, entry, picture, rule);
    return tlri_grid_put(grid, cell, entry->blocks, entry->value);
}

/* Brightness is a fair guide for black and white, or for any two colours. */
static const char *doubt_about_colours(const tlri_grid *grid, uint32_t white) {
    const tlri_tally *tally = grid->tally;
    uint64_t coloured = 0, grey = 0, listed = 0;
    for (const tlri_tally_entry *at = tally->entries; at < tally->entries + tally->count; at++) {
        if (at->key == TRANSPARENT_COLOUR) continue;
        int64_t red = (int64_t)(at->key >> 32), green = (int64_t)(at->key >> 16 & 0xFFFF),
                blue = (int64_t)(at->key & 0xFFFF);
        listed += at->count;
        if (llabs(red - green) + llabs(green - blue) + llabs(blue - red) > white / 2)
            coloured += at->count;
        else if (llabs(2 * green - white) < white / 2)
            grey += at->count;
    }
    if (tally->count <= 2) return NULL;
    if (coloured) return "the image is in colour, and its walls are guessed from brightness";
    return grey > listed / 4 ? "much of the image is grey, so it may hold costs or heights" : NULL;
}

static void note_rule(tlri_details *details, const image *picture, const tlr_grid_options *rule) {
    bool heights = rule->meaning == TLR_GRID_HEIGHTS;
    const char *measure = rule->invert ? "darkness" : "brightness";
    if (heights)
        tlri_note(details, "elevation is %s, from 0 to %u, times %.10g", measure, picture->white,
                  rule->scale);
    if (rule->meaning == TLR_GRID_COSTS)
        tlri_note(details, "%s costs 1, and costs rise evenly to %.10g at %s",
                  rule->invert ? "black" : "white", rule->scale, rule->invert ? "white" : "black");
    if (heights ? rule->walls_at > picture->white : rule->walls_at < 0)
        tlri_note(details, "no %s blocks", measure);
    else
        tlri_note(details, "pixels with a %s of %.10g or %s, out of %u, block movement and sight",
                  measure, rule->walls_at, heights ? "more" : "less", picture->white);
    if (picture->channels % 2 == 0)
        tlri_note(details, "transparent pixels %s", heights ? "block" : "are open ground");
}

/* Gives the centre pixel of a cell. The last in a row or column may be narrower than `side`. */
static size_t centre_of(size_t cell, size_t side, size_t pixels) {
    size_t first = cell * side, left = pixels - first;
    return first + (left < side ? left : side) / 2;
}

static tlr_status fill_grid(tlri_grid *grid, const image *picture) {
    tlr_grid_options rule = with_image_defaults(grid, picture);
    if (!grid->loading->solid.replaces_usual || rule.meaning != TLR_GRID_WALLS)
        note_rule(grid->loading->details, picture, &rule);
    for (size_t y = 0, cell = 0; y < grid->height; y++) {
        size_t row = centre_of(y, rule.cell_pixels, picture->height) * picture->width;
        for (size_t x = 0; x < grid->width; x++, cell++)
            if (!put_pixel(grid, cell, picture,
                           row + centre_of(x, rule.cell_pixels, picture->width), &rule))
                return TLRI_REFUSE_AT(picture->source, 0, TLR_ERROR_LIMIT,
                                      "at a scale of %.10g, cell %zu,%zu is outside the limits: %s",
                                      rule.scale, x, y, tlri_grid_limits(grid));
    }
    if (tlri_grid_guesses_walls(grid))
        grid->loading->doubt = doubt_about_colours(grid, picture->white);
    return TLR_OK;
}

tlr_status tlri_read_image(tlri_loading *loading) {
    image picture;
    tlri_grid grid = {0};
    size_t side = loading->grid.cell_pixels;
    tlr_status status = decode(&loading->source, &picture);
    if (status >= 0)
        status = tlri_grid_start(&grid, loading, TLR_CHOICE_COLOUR, (picture.width - 1) / side + 1,
                                 (picture.height - 1) / side + 1);
    if (status >= 0) status = fill_grid(&grid, &picture);
    tlri_note_unread(loading->details, "the colours of its pixels");
    free(picture.decoded.bytes);
    return tlri_grid_finish(&grid, status);
}
