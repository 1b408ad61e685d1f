#include "support/shapes.h"

#include <stdio.h>

enum { FLAT_COUNT = 4 * 3, PLAIN_SHAPES = TLR_KLEIN + 1 };

static int32_t at_least(int32_t value, int32_t least) {
    return value < least ? least : value;
}

static void close_strip(tlr_world_def *def) {
    int32_t columns = def->pattern == TLR_TRIANGLE ? 2 : 1;
    int32_t room = (def->hole_size + 2) * columns;
    def->width = at_least(def->width, 3 * columns);
    def->height = at_least(def->height, def->hole_size ? def->hole_size + 2 : 3);
    if (def->hole_size) {
        def->width = at_least(def->width, def->holes == TLR_HOLES_TUNNEL ? 2 * room + 2 : room);
    }
    if (def->pattern == TLR_TRIANGLE && def->shape == TLR_KLEIN) def->height += def->height % 2;
    if (def->shape == TLR_KLEIN) return;
    if (def->pattern == TLR_TRIANGLE) def->width += (def->width + def->height) % 2;
    if (def->pattern == TLR_HEX && def->height % 2 == 0) def->width |= 1;
}

static tlr_world_def sized_def(size_t index, int32_t across, int32_t down, int32_t hole_size) {
    tlr_world_def def = TLR_WORLD_DEF;
    size_t form = index / 3;
    def.pattern = (tlr_pattern)(index % 3);
    def.shape = (tlr_shape)(form < PLAIN_SHAPES ? form : TLR_MOBIUS + (form - PLAIN_SHAPES) % 2);
    if (form >= PLAIN_SHAPES) {
        def.holes = (tlr_holes)((form - PLAIN_SHAPES) / 2);
        def.hole_size = hole_size;
        def.hole_spacing = hole_size + 2 + (across + down) % 3;
    }
    if (def.shape == TLR_SPHERE) {
        def.radius = at_least(across / 4, 1);
    } else if (def.shape == TLR_DONUT) {
        def.tube = at_least(down / 6, 1);
        def.radius = def.tube + at_least(across / 6, 1);
    } else if (def.shape == TLR_BLOCK) {
        def.width = across / 2, def.height = down / 2, def.depth = (across + down) / 6;
    } else if (def.shape >= TLR_MOBIUS) {
        def.width = across, def.height = down;
        close_strip(&def);
    } else {
        def.width = at_least(across & ~1, 4), def.height = at_least(down & ~1, 4);
    }
    return def;
}

tlr_world_def small_shape_def(size_t index) {
    return sized_def(index, 16, 9, 2);
}

tlr_world_def resized_shape_def(size_t index, rng *random, int32_t longest_side) {
    int32_t across = rng_between(random, 3, at_least(longest_side, 3));
    int32_t down = rng_between(random, 3, at_least(longest_side, 3));
    return sized_def(index, across, down, rng_between(random, 1, at_least(longest_side / 5, 1)));
}

tlr_world_def random_shape_def(rng *random, int32_t longest_side) {
    return resized_shape_def(rng_below(random, SMALL_SHAPE_COUNT), random, longest_side);
}

tlr_world_def random_curved_def(rng *random, int32_t longest_side) {
    size_t index = FLAT_COUNT + rng_below(random, SMALL_SHAPE_COUNT - FLAT_COUNT);
    return resized_shape_def(index, random, longest_side);
}

tlr_surface *make_surface(const tlr_surface_def *def) {
    tlr_error error = {0};
    tlr_surface_def reporting = *def;
    reporting.error = &error;
    tlr_surface *surface = NULL;
    if (tlr_surface_create(&reporting, &surface) < 0) {
        fail_msg("%s: %s", shape_text(def), error.message);
    }
    return surface;
}

const char *shape_text(const tlr_surface_def *def) {
    static const char *const shapes[] = {"rectangle",  "cylinder", "cylinder-y",
                                         "bicylinder", "block",    "sphere",
                                         "donut",      "mobius",   "klein"};
    static const char *const patterns[] = {"square", "hex", "triangle"};
    static const char *const layouts[] = {"", ",layout=odd-q", ",layout=even-q", ",layout=odd-r",
                                          ",layout=even-r"};
    const struct {
        const char *key;
        int32_t value;
    } numbers[] = {{"width", def->width},         {"height", def->height},
                   {"depth", def->depth},         {"levels", def->levels > 1 ? def->levels : 0},
                   {"radius", def->radius},       {"tube", def->tube},
                   {"hole_size", def->hole_size}, {"hole_spacing", def->hole_spacing}};
    static char text[320];
    int used =
        snprintf(text, sizeof text, "%s:pattern=%s%s%s", shapes[def->shape], patterns[def->pattern],
                 layouts[def->layout], def->holes == TLR_HOLES_TUNNEL ? ",holes=tunnel" : "");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!numbers[i].value) continue;
        used += snprintf(text + used, sizeof text - (size_t)used, ",%s=%d", numbers[i].key,
                         numbers[i].value);
    }
    return text;
}
