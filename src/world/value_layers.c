#include "world/value_layers.h"

#include "world/cost_bounds.h"
#include "world/layer_encoding.h"
#include "world/layer_table.h"

const tlri_values *tlri_values_of(const tlr_world *world, tlr_layer layer) {
    if (layer == TLR_LAYER_COST) return &world->cost;
    if (layer == TLR_LAYER_ELEVATION) return &world->elevation;
    uint32_t index = layer - TLR_LAYER_FIRST_NAMED;
    return index < world->named.count ? &world->named.items[index].values : NULL;
}

static tlri_values *values_to_edit(tlr_world *world, tlr_layer layer) {
    return (tlri_values *)tlri_values_of(world, layer);
}

tlri_min_max tlri_layer_bounds(tlr_layer layer) {
    switch (layer) {
    case TLR_LAYER_COST:
        return (tlri_min_max){(int32_t)tlri_round(TLR_MIN_MULTIPLIER * TLRI_FACTOR_ONE),
                              (int32_t)tlri_round(TLR_MAX_MULTIPLIER * TLRI_FACTOR_ONE)};
    case TLR_LAYER_ELEVATION: return (tlri_min_max){-TLR_MAX_ELEVATION, TLR_MAX_ELEVATION};
    case TLR_LAYER_TERRAIN: return (tlri_min_max){0, TLR_MAX_TERRAINS - 1};
    default: return (tlri_min_max){INT32_MIN, INT32_MAX};
    }
}

static int32_t layer_default(tlr_layer layer) {
    return layer == TLR_LAYER_COST ? TLRI_FACTOR_ONE : 0;
}

int32_t tlri_value(const tlr_world *world, tlr_layer layer, tlr_cell cell) {
    const int32_t *cells = tlri_values_of(world, layer)->cells;
    return cells ? cells[cell] : layer_default(layer);
}

bool tlri_values_reserve(tlr_world *world, tlr_layer layer) {
    tlri_values *values = values_to_edit(world, layer);
    if (values->cells) return true;
    if (layer == TLR_LAYER_COST && !tlri_cost_bounds_reserve(world)) return false;
    values->cells = tlri_alloc_zero(&world->allocator, world->cell_count, sizeof(int32_t));
    if (values->cells && layer == TLR_LAYER_COST) {
        for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
            values->cells[cell] = TLRI_FACTOR_ONE;
        }
    }
    return values->cells != NULL;
}

static void notify_value_changed(tlr_world *world, tlr_layer layer, tlr_cell cell) {
    if (layer >= TLR_LAYER_FIRST_NAMED) return;
    tlri_world_changed(world, layer == TLR_LAYER_COST ? TLRI_CHANGED_COST : TLRI_CHANGED_ELEVATION,
                       cell, TLR_NO_CELL);
}

void tlri_put_value(tlr_world *world, tlr_layer layer, tlr_cell cell, int32_t value) {
    int32_t before = tlri_value(world, layer, cell), plain = layer_default(layer);
    if (before == value) return;
    tlri_values *values = values_to_edit(world, layer);
    values->cells[cell] = value;
    values->count = values->count + (value != plain) - (before != plain);
    if (layer == TLR_LAYER_COST) tlri_cost_bounds_update(world, cell, cell);
    notify_value_changed(world, layer, cell);
}

void tlri_values_replaced(tlr_world *world, tlr_layer layer) {
    tlri_values *values = values_to_edit(world, layer);
    int32_t plain = layer_default(layer);
    uint32_t count = 0;
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) count += values->cells[cell] != plain;
    values->count = count;
    if (layer == TLR_LAYER_COST) tlri_cost_bounds_update(world, 0, world->cell_count - 1);
    notify_value_changed(world, layer, TLR_NO_CELL);
}

void tlri_values_assign(tlr_world *world, tlr_layer layer, const int32_t *values) {
    int32_t *cells = values_to_edit(world, layer)->cells;
    if (memcmp(cells, values, world->cell_count * sizeof *values) == 0) return;
    memcpy(cells, values, world->cell_count * sizeof *values);
    tlri_values_replaced(world, layer);
}

tlr_status tlri_set_value(tlr_world *world, tlr_layer layer, tlr_cell cell, int32_t value) {
    tlr_status status = tlri_check_cell(world, cell, "the cell", &world->error);
    if (status < 0) return status;
    if (value != layer_default(layer) && !tlri_values_reserve(world, layer)) {
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    tlri_put_value(world, layer, cell, value);
    return TLR_OK;
}

tlr_status tlri_make_factor(double multiplier, const char *role, int32_t *factor,
                            tlr_error *error) {
    if (!(multiplier >= TLR_MIN_MULTIPLIER && multiplier <= TLR_MAX_MULTIPLIER)) {
        return TLRI_FAIL(error, TLRI_RANGE_FAULT(multiplier > 0),
                         "%s is %g, and must lie between %g and %g", role, multiplier,
                         TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    }
    *factor = (int32_t)tlri_round(multiplier * TLRI_FACTOR_ONE);
    return TLR_OK;
}

tlr_status tlr_world_set_cost(tlr_world *world, tlr_cell cell, double multiplier) {
    if (!world) return TLR_ERROR_ARGUMENT;
    int32_t factor = 0;
    tlr_status status = tlri_make_factor(multiplier, "the cost", &factor, &world->error);
    return status < 0 ? status : tlri_set_value(world, TLR_LAYER_COST, cell, factor);
}

double tlr_world_cost(const tlr_world *world, tlr_cell cell) {
    if (cell >= tlr_world_cell_count(world)) return 0;
    return (double)tlri_factor(world, cell) / TLRI_FACTOR_ONE;
}

tlr_status tlr_world_set_elevation(tlr_world *world, tlr_cell cell, int32_t elevation) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if (elevation < -TLR_MAX_ELEVATION || elevation > TLR_MAX_ELEVATION) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "the elevation is %d, and must lie within %d of zero", elevation,
                         TLR_MAX_ELEVATION);
    }
    return tlri_set_value(world, TLR_LAYER_ELEVATION, cell, elevation);
}

int32_t tlr_world_elevation(const tlr_world *world, tlr_cell cell) {
    return cell < tlr_world_cell_count(world) ? tlri_elevation(world, cell) : 0;
}

bool tlri_values_clone(tlr_world *world, tlr_layer layer, const tlr_world *source) {
    const tlri_values *values = tlri_values_of(source, layer);
    if (!values->count) return true;
    if (!tlri_values_reserve(world, layer)) return false;
    tlri_values_assign(world, layer, values->cells);
    return true;
}

void tlri_values_save(const tlr_world *world, tlr_layer layer, tlri_writer *writer) {
    const tlri_values *values = tlri_values_of(world, layer);
    tlri_write_number(writer, values->count != 0);
    if (values->count)
        tlri_encode_values(writer, values->cells, sizeof(int32_t), world->cell_count);
}

tlr_status tlri_values_load(tlr_world *world, tlr_layer layer, tlri_reader *reader) {
    if (!tlri_read_number(reader, 1)) return TLR_OK;
    if (!tlri_values_reserve(world, layer)) return TLR_ERROR_MEMORY;
    tlri_min_max bounds = tlri_layer_bounds(layer);
    tlri_decode_values(reader, values_to_edit(world, layer)->cells, sizeof(int32_t),
                       world->cell_count, bounds.least, bounds.most);
    tlri_values_replaced(world, layer);
    return TLR_OK;
}

static void destroy_values(tlr_world *world) {
    tlri_free(&world->allocator, world->cost.cells);
    tlri_free(&world->allocator, world->cost_tree);
    tlri_free(&world->allocator, world->elevation.cells);
}

static bool clone_values(tlr_world *world, const tlr_world *source) {
    return tlri_values_clone(world, TLR_LAYER_COST, source) &&
           tlri_values_clone(world, TLR_LAYER_ELEVATION, source);
}

static bool reserve_values_copy(tlr_world *world, const tlri_cell_copy *copy) {
    return (!copy->source->cost.count || tlri_values_reserve(world, TLR_LAYER_COST)) &&
           (!copy->source->elevation.count || tlri_values_reserve(world, TLR_LAYER_ELEVATION));
}

void tlri_values_copy(tlr_world *world, tlr_layer layer, const tlri_cell_copy *copy,
                      tlr_layer source_layer) {
    int32_t *cells = values_to_edit(world, layer)->cells, plain = layer_default(layer), changed = 0;
    const int32_t *source = tlri_values_of(copy->source, source_layer)->cells;
    for (size_t i = 0; cells && i < copy->count; i++) {
        int32_t value = source ? source[copy->from[i]] : plain;
        if (copy->is_large) {
            changed |= cells[copy->to[i]] ^ value;
            cells[copy->to[i]] = value;
        } else {
            tlri_put_value(world, layer, copy->to[i], value);
        }
    }
    if (changed) tlri_values_replaced(world, layer);
}

static void copy_values(tlr_world *world, const tlri_cell_copy *copy) {
    tlri_values_copy(world, TLR_LAYER_COST, copy, TLR_LAYER_COST);
    tlri_values_copy(world, TLR_LAYER_ELEVATION, copy, TLR_LAYER_ELEVATION);
}

static void save_values(const tlr_world *world, tlri_writer *writer) {
    if (!world->cost.count && !world->elevation.count) return;
    tlri_values_save(world, TLR_LAYER_COST, writer);
    tlri_values_save(world, TLR_LAYER_ELEVATION, writer);
}

static tlr_status load_values(tlr_world *world, tlri_reader *reader) {
    tlr_status status = tlri_values_load(world, TLR_LAYER_COST, reader);
    return status < 0 ? status : tlri_values_load(world, TLR_LAYER_ELEVATION, reader);
}

const tlri_layer_ops tlri_value_layer_ops = {
    "GRND",      destroy_values, clone_values, reserve_values_copy,
    copy_values, save_values,    load_values};
