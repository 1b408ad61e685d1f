#include "support/layers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/world_file.h>

tlr_status edit_any_layer(tlr_world *world, rng *random) {
    static const char *const names[] = {"owner", "city", "Öl \"field\""};
    tlr_cell cell = rng_below(random, tlr_world_cell_count(world));
    tlr_cell near = (cell + 1 + rng_below(random, 3)) % tlr_world_cell_count(world);
    uint32_t slot = rng_below(random, tlr_surface_degree(tlr_world_surface(world), cell));
    uint32_t small = rng_below(random, 4);
    tlr_layer layer = TLR_LAYER_FIRST_NAMED + small;
    switch (rng_below(random, 10)) {
    case 0: return tlr_world_set_edge_blocks(world, cell, slot, small);
    case 1: return tlr_world_set_cost(world, cell, (small + 1) / 3.0);
    case 2: return tlr_world_set_elevation(world, cell, ((int32_t)small - 1) * 70000);
    case 3: return tlr_world_set_terrain(world, cell, small * 85);
    case 4: return tlr_world_define_terrain(world, small * 85, names[slot % 3], slot % 2);
    case 5: return tlr_world_set_link(world, cell, near, small + 0.5);
    case 6: return tlr_world_remove_link(world, cell, near);
    case 7:
        if (!tlr_world_layer_name(world, layer)) {
            return tlr_world_add_layer(world, names[small % 3], NULL);
        }
        return tlr_world_set_value(world, layer, cell, slot % 2 ? INT32_MIN : INT32_MAX);
    default: return tlr_world_set_blocks(world, cell, small);
    }
}

static uint64_t fold(uint64_t digest, int64_t value) {
    digest = (digest ^ (uint64_t)value) * 0x2545f4914f6cdd1dU + 1;
    return digest ^ digest >> 29;
}

static uint64_t fold_text(uint64_t digest, const char *text) {
    for (; text && *text; text++) digest = fold(digest, (unsigned char)*text);
    return fold(digest, 0);
}

uint64_t cell_digest(const tlr_world *world, tlr_cell cell) {
    uint64_t digest = fold(0, tlr_world_blocks(world, cell));
    digest = fold(digest, (int64_t)(tlr_world_cost(world, cell) * 36000 + 0.25));
    digest = fold(digest, tlr_world_elevation(world, cell));
    digest = fold(digest, tlr_world_terrain(world, cell));
    for (uint32_t slot = 0; slot < tlr_surface_degree(tlr_world_surface(world), cell); slot++) {
        digest = fold(digest, tlr_world_edge_blocks(world, cell, slot));
    }
    tlr_link links[8];
    size_t count = tlr_world_links(world, cell, links, COUNT_OF(links));
    for (size_t i = 0; i < count && i < COUNT_OF(links); i++) {
        digest = fold(fold(digest, links[i].to), (int64_t)(links[i].length * 36000 + 0.25));
    }
    /* A sum, because two worlds may hold the same layers in different orders. */
    for (tlr_layer layer = TLR_LAYER_FIRST_NAMED; tlr_world_layer_name(world, layer); layer++) {
        int32_t value = tlr_world_value(world, layer, cell);
        if (value) digest += fold_text(fold(0, value), tlr_world_layer_name(world, layer));
    }
    return digest;
}

uint64_t world_digest(const tlr_world *world) {
    uint64_t digest = fold(fold(0, tlr_world_origin(world).x), tlr_world_origin(world).y);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        digest = fold(digest, (int64_t)cell_digest(world, cell));
    }
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        digest = fold_text(digest, tlr_world_terrain_name(world, terrain));
        digest = fold(digest, tlr_world_terrain_flags(world, terrain));
    }
    for (tlr_layer layer = TLR_LAYER_FIRST_NAMED; tlr_world_layer_name(world, layer); layer++) {
        digest = fold_text(digest, tlr_world_layer_name(world, layer));
    }
    return digest;
}

uint8_t *saved_bytes(const tlr_world *world, size_t *size) {
    assert_ok(tlr_world_save(world, NULL, 0, size));
    uint8_t *bytes = malloc(*size);
    assert_non_null(bytes);
    assert_ok(tlr_world_save(world, bytes, *size, size));
    return bytes;
}

uint64_t bytes_digest(const void *bytes, size_t size) {
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++) {
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return digest;
}

uint64_t file_digest(const tlr_world *world) {
    size_t size = 0;
    uint8_t *bytes = saved_bytes(world, &size);
    uint64_t digest = bytes_digest(bytes, size);
    free(bytes);
    return digest;
}

void assert_layer(const tlr_world *world, tlr_layer layer, const char *rows) {
    enum { MOST_CELLS = 256 };
    double values[MOST_CELLS];
    char shown[MOST_CELLS * 20] = "";
    uint32_t count = tlr_world_cell_count(world);
    assert_in_range(count, 1, MOST_CELLS);
    assert_ok(tlr_world_get_layer(world, layer, TLR_F64, values, 0, 0));
    for (tlr_cell cell = 0; cell < count; cell++) {
        const char *before = !cell ? "" : tlr_cell_coords(world, cell).x ? " " : "/";
        size_t used = strlen(shown);
        (void)snprintf(shown + used, sizeof shown - used, "%s%.8g", before, values[cell]);
    }
    assert_string_equal(shown, rows);
}
