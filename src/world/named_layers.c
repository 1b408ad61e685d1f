#include "world/named_layers.h"

#include "world/layer_encoding.h"
#include "world/layer_table.h"
#include "world/names.h"
#include "world/value_layers.h"

static tlr_layer named_layer(size_t index) {
    return (tlr_layer)(TLR_LAYER_FIRST_NAMED + index);
}

tlr_layer tlr_world_find_layer(const tlr_world *world, const char *name) {
    for (size_t i = 0; world && name && i < world->named.count; i++) {
        if (strcmp(world->named.items[i].name, name) == 0) return named_layer(i);
    }
    return TLR_NO_LAYER;
}

const char *tlr_world_layer_name(const tlr_world *world, tlr_layer layer) {
    uint32_t index = layer - TLR_LAYER_FIRST_NAMED;
    return world && index < world->named.count ? world->named.items[index].name : NULL;
}

/* A few bytes of a file can fill a whole layer, so their memory needs a limit of its own. */
static size_t most_named_layers(const tlr_world *world) {
    return TLRI_MIN((uint32_t)TLR_MAX_NAMED_LAYERS, 2 * TLR_MAX_CELLS / world->cell_count);
}

tlr_status tlri_named_check_limit(tlr_world *world, size_t more) {
    if (world->named.count + more <= most_named_layers(world)) return TLR_OK;
    return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                     "a world of this size has at most %u named layers",
                     (unsigned)most_named_layers(world));
}

tlr_status tlri_named_check_copy(tlr_world *world, const tlr_world *source) {
    size_t more = 0;
    for (size_t i = 0; i < source->named.count; i++) {
        more += tlr_world_find_layer(world, source->named.items[i].name) == TLR_NO_LAYER;
    }
    return tlri_named_check_limit(world, more);
}

/* Adds an empty layer after the last, hidden until it is committed. Returns NULL on failure. */
static tlri_named_layer *add_pending_layer(tlr_world *world, const char *name) {
    size_t index = world->named.count + world->named_pending;
    if (!TLRI_RESERVE(&world->allocator, &world->named, index + 1)) return NULL;
    char *copy = tlri_copy_name(world, name);
    if (!copy) return NULL;
    world->named.items[index] = (tlri_named_layer){.name = copy};
    world->named_pending++;
    return &world->named.items[index];
}

bool tlri_named_reserve(tlr_world *world, const char *name, bool with_cells) {
    tlr_layer found = tlr_world_find_layer(world, name);
    tlri_named_layer *layer = found == TLR_NO_LAYER
                                  ? add_pending_layer(world, name)
                                  : &world->named.items[found - TLR_LAYER_FIRST_NAMED];
    if (!layer || !with_cells || layer->values.cells) return layer != NULL;
    layer->values.cells = tlri_alloc_zero(&world->allocator, world->cell_count, sizeof(int32_t));
    return layer->values.cells != NULL;
}

void tlri_named_commit(tlr_world *world) {
    world->named.count += world->named_pending;
    world->named_pending = 0;
}

void tlri_named_cancel(tlr_world *world) {
    for (; world->named_pending; world->named_pending--) {
        tlri_named_layer *layer =
            &world->named.items[world->named.count + world->named_pending - 1];
        tlri_free(&world->allocator, layer->name);
        tlri_free(&world->allocator, layer->values.cells);
    }
}

tlr_status tlr_world_add_layer(tlr_world *world, const char *name, tlr_layer *layer) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_name(world, name);
    if (status < 0) return status;
    if (tlr_world_find_layer(world, name) == TLR_NO_LAYER) {
        status = tlri_named_check_limit(world, 1);
        if (status < 0) return status;
        if (!add_pending_layer(world, name)) return TLRI_OUT_OF_MEMORY(&world->error);
        tlri_named_commit(world);
    }
    if (layer) *layer = tlr_world_find_layer(world, name);
    return TLR_OK;
}

tlr_status tlr_world_set_value(tlr_world *world, tlr_layer layer, tlr_cell cell, int32_t value) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!tlr_world_layer_name(world, layer)) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "%u is not a named layer", layer);
    }
    return tlri_set_value(world, layer, cell, value);
}

int32_t tlr_world_value(const tlr_world *world, tlr_layer layer, tlr_cell cell) {
    if (cell >= tlr_world_cell_count(world) || !tlr_world_layer_name(world, layer)) return 0;
    return tlri_value(world, layer, cell);
}

static void destroy_named(tlr_world *world) {
    world->named_pending = world->named.count;
    world->named.count = 0;
    tlri_named_cancel(world);
    tlri_free(&world->allocator, world->named.items);
}

static bool clone_named(tlr_world *world, const tlr_world *source) {
    for (size_t i = 0; i < source->named.count; i++) {
        if (tlr_world_add_layer(world, source->named.items[i].name, NULL) < 0 ||
            !tlri_values_clone(world, named_layer(i), source)) {
            return false;
        }
    }
    return true;
}

static bool reserve_named_copy(tlr_world *world, const tlri_cell_copy *copy) {
    for (size_t i = 0; i < copy->source->named.count; i++) {
        const tlri_named_layer *wanted = &copy->source->named.items[i];
        if (!tlri_named_reserve(world, wanted->name, wanted->values.count > 0)) return false;
    }
    return true;
}

/* A layer that only the copy has, such as the turn when each cell was last seen, is left alone. */
static void copy_named(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    tlri_named_commit(world);
    for (size_t index = 0; index < source->named.count; index++) {
        tlr_layer layer = tlr_world_find_layer(world, source->named.items[index].name);
        tlri_values_copy(world, layer, copy, named_layer(index));
    }
}

static void save_named(const tlr_world *world, tlri_writer *writer) {
    for (size_t i = 0; i < world->named.count; i++) {
        tlri_encode_name(writer, world->named.items[i].name);
        tlri_values_save(world, named_layer(i), writer);
    }
}

static tlr_status load_named(tlr_world *world, tlri_reader *reader) {
    tlr_status status = TLR_OK;
    while (reader->left && status >= 0) {
        char name[TLR_MAX_NAME_BYTES + 1];
        tlri_decode_name(reader, name);
        if (tlr_world_find_layer(world, name) != TLR_NO_LAYER) reader->failed = true;
        if (reader->failed) break;
        tlr_layer layer = TLR_NO_LAYER;
        status = tlr_world_add_layer(world, name, &layer);
        if (status >= 0) status = tlri_values_load(world, layer, reader);
    }
    return status;
}

const tlri_layer_ops tlri_named_layer_ops = {
    "GAME", destroy_named, clone_named, reserve_named_copy, copy_named, save_named, load_named};
