/* The layer of features: edits, copying, saving and loading. docs/world-file.md gives the bytes. */
#include "world/features.h"

#include "world/layer_table.h"

static bool reserve_features(tlr_world *world, size_t more) {
    const tlr_allocator *allocator = &world->allocator;
    if (!world->features) world->features = tlri_alloc_zero(allocator, 1, sizeof *world->features);
    tlri_features *kept = world->features;
    if (!kept || more == 0) return kept != NULL;
    if (!kept->first) {
        kept->first = tlri_alloc_zero(allocator, world->cell_count, sizeof *kept->first);
    }
    return kept->first &&
           tlri_pool_reserve(&kept->nodes, allocator, sizeof(tlri_feature_node), more);
}

bool tlri_cell_has_features(const tlr_world *world, tlr_cell cell, const tlr_feature *features,
                            size_t count) {
    const tlri_feature_node *node = tlri_first_feature(world, cell);
    for (; node && count; node = tlri_next_feature(world, node), features++, count--) {
        const tlr_feature *kept = &node->feature;
        if (kept->kind != features->kind || kept->height != features->height ||
            kept->solid != features->solid || kept->obscurance != features->obscurance ||
            kept->threshold != features->threshold) {
            return false;
        }
    }
    return !node && !count;
}

/* Room must have been reserved. */
static void replace_features(tlr_world *world, tlr_cell cell, const tlr_feature *features,
                             size_t count) {
    if (tlri_cell_has_features(world, cell, features, count)) return;
    tlri_pool *pool = &world->features->nodes;
    tlri_feature_node *nodes = pool->records;
    uint32_t *first = &world->features->first[cell];
    while (*first) {
        uint32_t gone = *first;
        *first = nodes[gone].next;
        tlri_pool_give_back(pool, sizeof *nodes, gone);
    }
    while (count--) {
        uint32_t node = tlri_pool_take(pool, sizeof *nodes);
        nodes[node] = (tlri_feature_node){*first, features[count]};
        *first = node;
    }
    tlri_world_changed(world, TLRI_CHANGED_COVER, cell, TLR_NO_CELL);
}

static tlr_status check_feature(const tlr_feature *feature, tlr_error *error) {
    if (feature->height < 0) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "a feature has a negative height, %ld",
                         (long)feature->height);
    }
    if (feature->height > TLR_MAX_ELEVATION) {
        return TLRI_FAIL(error, TLR_ERROR_LIMIT, "a feature's height is at most %ld, not %ld",
                         (long)TLR_MAX_ELEVATION, (long)feature->height);
    }
    if (feature->obscurance > TLR_MAX_OBSCURANCE) {
        return TLRI_FAIL(error, TLR_ERROR_LIMIT, "a feature's obscurance is at most %d, not %lu",
                         TLR_MAX_OBSCURANCE, (unsigned long)feature->obscurance);
    }
    return TLR_OK;
}

tlr_status tlr_world_set_features(tlr_world *world, tlr_cell cell, const tlr_feature *features,
                                  size_t count) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_error *error = &world->error;
    if (!features && count) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the array of features is NULL");
    }
    if (count > TLR_MAX_FEATURES_IN_CELL) {
        return TLRI_FAIL(error, TLR_ERROR_LIMIT, "a cell holds at most %d features",
                         TLR_MAX_FEATURES_IN_CELL);
    }
    tlr_status status = tlri_check_cell(world, cell, "the cell", error);
    for (size_t i = 0; i < count && status == TLR_OK; i++) {
        status = check_feature(&features[i], error);
    }
    if (status < 0) return status;
    if (count && !reserve_features(world, count)) return TLRI_OUT_OF_MEMORY(error);
    replace_features(world, cell, features, count);
    return TLR_OK;
}

size_t tlr_world_features(const tlr_world *world, tlr_cell cell, tlr_feature *features,
                          size_t capacity) {
    if (!world || cell >= world->cell_count) return 0;
    size_t count = 0;
    for (const tlri_feature_node *node = tlri_first_feature(world, cell); node;
         node = tlri_next_feature(world, node), count++) {
        if (features && count < capacity) features[count] = node->feature;
    }
    return count;
}

size_t tlr_world_feature_count(const tlr_world *world) {
    return world ? tlri_feature_count(world) : 0;
}

const char *tlr_feature_name(uint32_t kind) {
    static const char *const names[] = {"ground", "span",     "building", "fuel_tank", "woods",
                                        "jungle", "smoke",    "industry", "fields",    "screen",
                                        "geyser", "low_wall", "water"};
    return kind < TLRI_COUNT_OF(names) ? names[kind] : NULL;
}

tlr_status tlr_world_set_height_rule(tlr_world *world, tlr_height_rule rule) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if ((uint32_t)rule > TLR_HEIGHTS_TABLETOP) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "%d is no height rule", (int)rule);
    }
    if (!reserve_features(world, 0)) return TLRI_OUT_OF_MEMORY(&world->error);
    world->features->rule = rule;
    return TLR_OK;
}

tlr_height_rule tlr_world_height_rule(const tlr_world *world) {
    return world && world->features ? world->features->rule : TLR_HEIGHTS_IGNORED;
}

static void destroy_features(tlr_world *world) {
    if (!world->features) return;
    tlri_free(&world->allocator, world->features->first);
    tlri_free(&world->allocator, world->features->nodes.records);
    tlri_free(&world->allocator, world->features);
    world->features = NULL;
}

static void copy_feature_cell(tlr_world *world, const tlr_world *source, tlr_cell from,
                              tlr_cell to) {
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(source, from, features, TLR_MAX_FEATURES_IN_CELL);
    replace_features(world, to, features, count);
}

static bool clone_features(tlr_world *world, const tlr_world *source) {
    if (!source->features) return true;
    uint32_t count = tlri_feature_count(source);
    if (!reserve_features(world, count)) return false;
    world->features->rule = source->features->rule;
    for (tlr_cell cell = 0; tlri_feature_count(world) < count; cell++) {
        copy_feature_cell(world, source, cell, cell);
    }
    return true;
}

static bool reserve_feature_copy(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    size_t more = 0;
    for (size_t i = 0; i < copy->count && more < tlri_feature_count(source); i++) {
        more += tlr_world_features(source, copy->from[i], NULL, 0);
    }
    bool has_rule = tlr_world_height_rule(source) != TLR_HEIGHTS_IGNORED;
    return (more == 0 && !has_rule) || reserve_features(world, more);
}

static void copy_feature_cells(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    if (world->features && world->features->rule == TLR_HEIGHTS_IGNORED) {
        world->features->rule = tlr_world_height_rule(source);
    }
    if (tlri_feature_count(world) == 0 && tlri_feature_count(source) == 0) return;
    for (size_t i = 0; i < copy->count; i++)
        copy_feature_cell(world, source, copy->from[i], copy->to[i]);
}

static void save_features(const tlr_world *world, tlri_writer *writer) {
    size_t left = tlri_feature_count(world);
    if (left == 0 && tlr_world_height_rule(world) == TLR_HEIGHTS_IGNORED) return;
    tlri_write_number(writer, tlr_world_height_rule(world));
    tlri_write_number(writer, left);
    for (tlr_cell cell = 0, after = 0; left; cell++) {
        tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
        size_t count = tlr_world_features(world, cell, features, TLR_MAX_FEATURES_IN_CELL);
        if (count == 0) continue;
        tlri_write_number(writer, cell - after);
        tlri_write_number(writer, count);
        for (size_t i = 0; i < count; i++) {
            tlri_write_number(writer, features[i].kind);
            tlri_write_number(writer, (uint64_t)features[i].height);
            tlri_write_number(writer, features[i].solid);
            tlri_write_number(writer, features[i].obscurance);
            tlri_write_number(writer, features[i].threshold);
        }
        left -= count;
        after = cell + 1;
    }
}

static tlr_feature read_saved_feature(tlri_reader *reader) {
    tlr_feature feature;
    feature.kind = (uint32_t)tlri_read_number(reader, UINT32_MAX);
    feature.height = (int32_t)tlri_read_number(reader, TLR_MAX_ELEVATION);
    feature.solid = tlri_read_number(reader, 1);
    feature.obscurance = (uint32_t)tlri_read_number(reader, TLR_MAX_OBSCURANCE);
    feature.threshold = (uint32_t)tlri_read_number(reader, UINT32_MAX);
    return feature;
}

static tlr_status load_features(tlr_world *world, tlri_reader *reader) {
    enum { LEAST_FEATURE_BYTES = 5 };
    tlr_height_rule rule = (tlr_height_rule)tlri_read_number(reader, TLR_HEIGHTS_TABLETOP);
    size_t left = (size_t)tlri_read_number(reader, reader->left / LEAST_FEATURE_BYTES);
    if (!reserve_features(world, left)) return TLR_ERROR_MEMORY;
    world->features->rule = rule;
    for (uint64_t cell = 0; left && !reader->failed; cell++) {
        cell += tlri_read_number(reader, world->cell_count);
        size_t count = (size_t)tlri_read_number(reader, TLRI_MIN(left, TLR_MAX_FEATURES_IN_CELL));
        tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
        for (size_t i = 0; i < count; i++) features[i] = read_saved_feature(reader);
        if (count == 0 || cell >= world->cell_count) reader->failed = true;
        if (!reader->failed) replace_features(world, (tlr_cell)cell, features, count);
        left -= count;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_feature_layer_ops = {
    "FEAT",        destroy_features, clone_features, reserve_feature_copy, copy_feature_cells,
    save_features, load_features};
