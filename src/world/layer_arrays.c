/*
 * Setting and getting whole layers through the game's own arrays, of any element type and strides.
 */
#include "world/objects.h"
#include "world/terrain.h"
#include "world/value_layers.h"
#include "world/walls.h"

#include <float.h>

/* Values pass through doubles, which hold every element exactly, a short run at a time. */
enum { RUN_LENGTH = 256 };

typedef struct game_array {
    char *base;
    tlr_element element;
    ptrdiff_t cell_stride, row_stride;
    uint32_t width, cell_count;
} game_array;

typedef struct value_run {
    tlr_cell first;
    uint32_t count;
    char *address;
    double values[RUN_LENGTH];
} value_run;

#define FOR_EACH_ELEMENT(DO)                                                                       \
    DO(TLR_U8, uint8_t, 0, UINT8_MAX)                                                              \
    DO(TLR_I8, int8_t, INT8_MIN, INT8_MAX)                                                         \
    DO(TLR_U16, uint16_t, 0, UINT16_MAX)                                                           \
    DO(TLR_I16, int16_t, INT16_MIN, INT16_MAX)                                                     \
    DO(TLR_U32, uint32_t, 0, UINT32_MAX)                                                           \
    DO(TLR_I32, int32_t, INT32_MIN, INT32_MAX)                                                     \
    DO(TLR_F32, float, -FLT_MAX, FLT_MAX)                                                          \
    DO(TLR_F64, double, -DBL_MAX, DBL_MAX)

static const struct element_limits {
    ptrdiff_t size;
    double least, most;
} element_limits[] = {
#define DESCRIBE(element, type, least, most) [element] = {sizeof(type), least, most},
    FOR_EACH_ELEMENT(DESCRIBE)};

/* Moves on to the next run, which stays within one row. False after the last. */
static bool next_run(const game_array *array, value_run *run) {
    run->first += run->count;
    if (run->first == array->cell_count) return false;
    uint32_t x = run->first % array->width, y = run->first / array->width;
    run->count = TLRI_MIN(array->width - x, (uint32_t)RUN_LENGTH);
    run->address =
        array->base + (ptrdiff_t)y * array->row_stride + (ptrdiff_t)x * array->cell_stride;
    return true;
}

static bool read_run(const game_array *array, value_run *run) {
    if (!next_run(array, run)) return false;
    switch (array->element) {
#define READ_AS(element, type, least, most)                                                        \
    case element:                                                                                  \
        for (uint32_t i = 0; i < run->count; i++) {                                                \
            type value;                                                                            \
            memcpy(&value, run->address + (ptrdiff_t)i * array->cell_stride, sizeof value);        \
            run->values[i] = value;                                                                \
        }                                                                                          \
        break;
        FOR_EACH_ELEMENT(READ_AS)
    }
    return true;
}

static void write_run(const game_array *array, const value_run *run) {
    switch (array->element) {
#define WRITE_AS(element, type, least, most)                                                       \
    case element:                                                                                  \
        for (uint32_t i = 0; i < run->count; i++) {                                                \
            type value = (type)run->values[i];                                                     \
            memcpy(run->address + (ptrdiff_t)i * array->cell_stride, &value, sizeof value);        \
        }                                                                                          \
        break;
        FOR_EACH_ELEMENT(WRITE_AS)
    }
}

/* Checks the arguments, and fills in the rest of `array`. */
static tlr_status open_array(const tlr_world *world, tlr_layer layer, game_array *array,
                             tlr_error *error) {
    if (layer > TLR_LAYER_TERRAIN && !tlri_values_of(world, layer)) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the world has no layer %u", layer);
    }
    if (!array->base || (unsigned)array->element > TLR_F64) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the array is NULL, or its element is unknown");
    }
    const tlr_surface_info *info = &world->surface->info;
    array->cell_count = world->cell_count;
    array->width = info->flat ? (uint32_t)info->width : world->cell_count;
    if (!array->cell_stride) array->cell_stride = element_limits[array->element].size;
    if (!array->row_stride) array->row_stride = array->cell_stride * (ptrdiff_t)array->width;
    return TLR_OK;
}

/* Sets a bit for each value that is not 0, and returns whether there was any. */
static bool pack_values(const game_array *array, uint64_t *cells) {
    uint64_t any = 0;
    for (value_run run = {0}; read_run(array, &run);) {
        for (uint32_t done = 0; done < run.count; done += 64) {
            uint64_t bits = 0;
            for (uint32_t i = TLRI_MIN(run.count - done, 64U); i--;) {
                bits = bits << 1 | (run.values[done + i] != 0);
            }
            tlr_cell first = run.first + done;
            cells[first / 64] |= bits << (first % 64);
            cells[first / 64 + 1] |= bits >> 1 >> (63 - first % 64);
            any |= bits;
        }
    }
    return any != 0;
}

/* Does so for eight bytes at once: a sum sets their top bits, and a product gathers those. */
static bool pack_bytes(const uint8_t *bytes, size_t count, uint64_t *cells) {
    const uint64_t low = UINT64_C(0x7F7F7F7F7F7F7F7F);
    uint64_t any = 0;
    size_t cell = 0;
    for (; cell + 8 <= count; cell += 8) {
        const uint8_t *at = bytes + cell;
        uint64_t eight = at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 |
                         (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 |
                         (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
        uint64_t tops = (((eight & low) + low) | eight) & ~low;
        cells[cell / 64] |= tops * UINT64_C(0x0002040810204081) >> 56 << cell % 64;
        any |= eight;
    }
    for (; cell < count; cell++) {
        cells[cell / 64] |= (uint64_t)(bytes[cell] != 0) << cell % 64;
        any |= bytes[cell];
    }
    return any != 0;
}

static tlr_status set_wall_layer(tlr_world *world, tlri_wall_kind kind, const game_array *array) {
    uint64_t *cells = tlri_new_cell_bits(world);
    if (!cells) return TLRI_OUT_OF_MEMORY(&world->error);
    bool is_packed = element_limits[array->element].size == 1 && array->cell_stride == 1 &&
                     array->row_stride == (ptrdiff_t)array->width;
    bool any = is_packed ? pack_bytes((const uint8_t *)array->base, array->cell_count, cells)
                         : pack_values(array, cells);
    bool needed = any || world->walls[kind].cells;
    if (needed && tlri_walls_reserve(world, kind)) {
        tlri_walls_replace(world, kind, cells);
        return TLR_OK;
    }
    tlri_free(&world->allocator, cells);
    return needed ? TLRI_OUT_OF_MEMORY(&world->error) : TLR_OK;
}

static double layer_scale(tlr_layer layer) {
    return layer == TLR_LAYER_COST ? TLRI_FACTOR_ONE : 1;
}

TLRI_INLINE int32_t stored_number(const tlr_world *world, tlr_layer layer, tlr_cell cell) {
    if (layer <= TLR_LAYER_BLOCKS_SIGHT) {
        if (!world->objects.blocked[layer]) return tlri_blocked(world, (tlri_wall_kind)layer, cell);
        return (int32_t)(tlri_ground_blocks(world, cell) >> layer & 1);
    }
    if (layer == TLR_LAYER_TERRAIN) return (int32_t)tlri_terrain(world, cell);
    return tlri_value(world, layer, cell);
}

/* Checks every value, and counts those that differ from what the world holds. */
static tlr_status count_changes(tlr_world *world, tlr_layer layer, const game_array *array,
                                uint32_t *changes) {
    tlri_min_max bounds = tlri_layer_bounds(layer);
    double scale = layer_scale(layer);
    for (value_run run = {0}; read_run(array, &run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            double scaled = run.values[i] * scale;
            tlr_cell cell = run.first + i;
            if (!(scaled > bounds.least - 0.5 && scaled < bounds.most + 0.5)) {
                return TLRI_FAIL(
                    &world->error, TLR_ERROR_ARGUMENT,
                    "the value in column %u of row %u is %g, and this layer's must lie "
                    "between %.10g and %.10g",
                    cell % array->width, cell / array->width, run.values[i], bounds.least / scale,
                    bounds.most / scale);
            }
            *changes += tlri_round(scaled) != stored_number(world, layer, cell);
        }
    }
    return TLR_OK;
}

static void set_terrain_layer(tlr_world *world, const game_array *array, bool one_by_one) {
    for (value_run run = {0}; read_run(array, &run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            uint8_t terrain = (uint8_t)tlri_round(run.values[i]);
            if (one_by_one) tlri_put_terrain(world, run.first + i, terrain);
            world->terrain[run.first + i] = terrain;
        }
    }
    if (!one_by_one) tlri_terrain_replaced(world);
}

static void set_value_layer(tlr_world *world, tlr_layer layer, const game_array *array,
                            bool one_by_one) {
    int32_t *cells = tlri_values_of(world, layer)->cells;
    for (value_run run = {0}; read_run(array, &run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            int32_t value = (int32_t)tlri_round(run.values[i] * layer_scale(layer));
            if (one_by_one) tlri_put_value(world, layer, run.first + i, value);
            cells[run.first + i] = value;
        }
    }
    if (!one_by_one) tlri_values_replaced(world, layer);
}

static tlr_status set_number_layer(tlr_world *world, tlr_layer layer, const game_array *array) {
    uint32_t changes = 0;
    tlr_status status = count_changes(world, layer, array, &changes);
    if (status < 0 || !changes) return status;
    if (layer == TLR_LAYER_TERRAIN) {
        if (!tlri_terrain_reserve(world)) return TLRI_OUT_OF_MEMORY(&world->error);
        set_terrain_layer(world, array, tlri_is_small_edit(world, changes));
    } else {
        if (!tlri_values_reserve(world, layer)) return TLRI_OUT_OF_MEMORY(&world->error);
        set_value_layer(world, layer, array, tlri_is_small_edit(world, changes));
    }
    return TLR_OK;
}

tlr_status tlr_world_set_layer(tlr_world *world, tlr_layer layer, tlr_element element,
                               const void *values, ptrdiff_t cell_stride, ptrdiff_t row_stride) {
    if (!world) return TLR_ERROR_ARGUMENT;
    game_array array = {(char *)values, element, cell_stride, row_stride, 0, 0};
    tlr_status status = open_array(world, layer, &array, &world->error);
    if (status < 0) return status;
    tlr_world_begin_edits(world);
    status = layer <= TLR_LAYER_BLOCKS_SIGHT ? set_wall_layer(world, (tlri_wall_kind)layer, &array)
                                             : set_number_layer(world, layer, &array);
    tlr_world_end_edits(world);
    return status;
}

static bool layer_fits(const tlr_world *world, tlr_layer layer, tlr_element element) {
    /* A cost is a fraction, so a float may round it. Whole numbers must come back exactly. */
    bool may_round = element == TLR_F32 && layer == TLR_LAYER_COST;
    if (element == TLR_F64 || may_round || layer <= TLR_LAYER_BLOCKS_SIGHT) return true;
    const struct element_limits *limits = &element_limits[element];
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        double value = stored_number(world, layer, cell) / layer_scale(layer);
        double held = element == TLR_F32 ? (double)(float)value : (double)tlri_round(value);
        if (value < limits->least || value > limits->most || value != held) return false;
    }
    return true;
}

tlr_status tlr_world_get_layer(const tlr_world *world, tlr_layer layer, tlr_element element,
                               void *values, ptrdiff_t cell_stride, ptrdiff_t row_stride) {
    if (!world) return TLR_ERROR_ARGUMENT;
    game_array array = {values, element, cell_stride, row_stride, 0, 0};
    tlr_status status = open_array(world, layer, &array, NULL);
    if (status < 0) return status;
    if (!layer_fits(world, layer, element)) return TLR_ERROR_LIMIT;
    for (value_run run = {0}; next_run(&array, &run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            run.values[i] = stored_number(world, layer, run.first + i) / layer_scale(layer);
        }
        write_run(&array, &run);
    }
    return TLR_OK;
}

uint32_t tlr_world_count_in_layer(const tlr_world *world, tlr_layer layer) {
    if (!world) return 0;
    if (layer <= TLR_LAYER_BLOCKS_SIGHT) return world->walls[layer].count;
    if (layer == TLR_LAYER_TERRAIN) return tlri_terrain_count(world);
    const tlri_values *values = tlri_values_of(world, layer);
    return values ? values->count : 0;
}
