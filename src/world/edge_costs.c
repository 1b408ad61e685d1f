/* The layer of roads, tolls and one-way edges. */
#include "world/edge_costs.h"

#include "world/layer_table.h"

#define MOST_EDGE_FACTOR (10000 * TLRI_FACTOR_ONE)

/* ---- Memory ---- */

static size_t marked_word_count(const tlr_world *world) {
    return tlri_words_for(world->cell_count);
}

static bool reserve_edge_tally(tlri_edge_tally *tally, const tlr_allocator *allocator,
                               size_t more) {
    return tlri_map_reserve(&tally->by_factor, allocator, tally->by_factor.count + more);
}

bool tlri_edge_costs_reserve(tlr_world *world, size_t more_edges, size_t more_costs) {
    tlri_edge_costs *layer = &world->edge_costs;
    const tlr_allocator *allocator = &world->allocator;
    if (!more_edges) return true;
    if (!layer->first)
        layer->first = tlri_alloc_zero(allocator, world->cell_count, sizeof *layer->first);
    if (!layer->marked) layer->marked = tlri_new_cell_bits(world);
    if (!layer->marked_words)
        layer->marked_words =
            tlri_alloc_zero(allocator, tlri_words_for(marked_word_count(world)), sizeof(uint64_t));
    return layer->first && layer->marked && layer->marked_words && more_edges < UINT32_MAX / 2 &&
           tlri_pool_reserve(&layer->pool, allocator, sizeof(tlri_edge_entry), 2 * more_edges) &&
           reserve_edge_tally(&layer->roads, allocator, more_costs) &&
           reserve_edge_tally(&layer->tolls, allocator, more_costs);
}

static void destroy_edge_costs(tlr_world *world) {
    tlri_edge_costs *layer = &world->edge_costs;
    TLRI_FREE_ALL(&world->allocator, layer->first, layer->marked, layer->marked_words,
                  layer->pool.records);
    tlri_map_destroy(&layer->roads.by_factor, &world->allocator);
    tlri_map_destroy(&layer->tolls.by_factor, &world->allocator);
}

/* ---- Edits ---- */

static bool edge_is_plain(const tlri_edge_entry *edge) {
    return !edge->road && !edge->toll && !edge->no_exit && !edge->no_entry;
}

static void mark_cell_of_edges(tlri_edge_costs *layer, tlr_cell cell) {
    if (tlri_bit(layer->marked, cell) != (layer->first[cell] != 0))
        tlri_flip_bit(layer->marked, cell);
    if (tlri_bit(layer->marked_words, cell / 64) != (layer->marked[cell / 64] != 0))
        tlri_flip_bit(layer->marked_words, cell / 64);
}

/* Adds, replaces or removes one entry in the list of one cell. The entry differs from the old. */
static void put_side_of_edge(tlri_edge_costs *layer, tlr_cell cell, tlri_edge_entry edge) {
    tlri_edge_entry *records = layer->pool.records;
    uint32_t *place = &layer->first[cell];
    while (*place && records[*place].to < edge.to) place = &records[*place].next;
    uint32_t index = *place;
    bool exists = index && records[index].to == edge.to;
    edge.next = exists ? records[index].next : index;
    if (edge_is_plain(&edge)) {
        *place = edge.next;
        tlri_pool_give_back(&layer->pool, sizeof edge, index);
    } else {
        if (!exists) *place = index = tlri_pool_take(&layer->pool, sizeof edge);
        records[index] = edge;
    }
    mark_cell_of_edges(layer, cell);
}

static void tally_new_factor(tlri_edge_tally *tally, int32_t factor) {
    const uint32_t *count = tlri_map_find(&tally->by_factor, (uint32_t)factor);
    tlri_map_put(&tally->by_factor, (uint32_t)factor, count ? *count + 1 : 1);
    tally->least = tally->count++ ? TLRI_MIN(tally->least, factor) : factor;
    tally->most = TLRI_MAX(tally->most, factor);
}

static void tally_lost_factor(tlri_edge_tally *tally, int32_t factor) {
    tlri_map *factors = &tally->by_factor;
    tally->count--;
    if (--*tlri_map_find(factors, (uint32_t)factor)) return;
    tlri_map_remove(factors, (uint32_t)factor);
    if (factor != tally->least && factor != tally->most) return;
    tally->least = INT32_MAX, tally->most = 0;
    for (size_t i = 0; i < factors->capacity; i++) {
        if (factors->entries[i].key == TLRI_NO_KEY) continue;
        tally->least = TLRI_MIN(tally->least, (int32_t)factors->entries[i].key);
        tally->most = TLRI_MAX(tally->most, (int32_t)factors->entries[i].key);
    }
}

/* The factor 0 stands for no road, or no toll. */
static void update_edge_tally(tlri_edge_tally *tally, int32_t old, int32_t factor) {
    if (factor && factor != old) tally_new_factor(tally, factor);
    if (old && factor != old) tally_lost_factor(tally, old);
}

/* Makes the edge from `cell` to edge.to equal to `edge`. Room must have been reserved. */
static void put_edge_cost(tlr_world *world, tlr_cell cell, tlri_edge_entry edge) {
    tlri_edge_costs *layer = &world->edge_costs;
    tlri_edge_entry old = *tlri_edge_between(world, cell, edge.to);
    if (old.road == edge.road && old.toll == edge.toll && old.no_exit == edge.no_exit &&
        old.no_entry == edge.no_entry)
        return;
    put_side_of_edge(layer, cell, edge);
    put_side_of_edge(layer, edge.to,
                     (tlri_edge_entry){0, cell, edge.road, edge.toll, edge.no_entry, edge.no_exit});
    update_edge_tally(&layer->roads, old.road, edge.road);
    update_edge_tally(&layer->tolls, old.toll, edge.toll);
    layer->one_ways =
        layer->one_ways + (edge.no_exit || edge.no_entry) - (old.no_exit || old.no_entry);
    tlri_world_changed(world, TLRI_CHANGED_EDGE_COST, cell, edge.to);
}

static bool cells_are_neighbours(const tlr_surface *surface, tlr_cell cell, tlr_cell other) {
    for (uint32_t slot = 0; cell != other && slot < tlri_degree(surface, cell); slot++) {
        if (tlri_step(surface, cell, slot).cell == other ||
            tlr_surface_diagonal(surface, cell, slot).cell == other)
            return true;
    }
    return false;
}

/* Checks the two cells, and reads the edge between them. */
static tlr_status read_edge_to_edit(tlr_world *world, tlr_cell cell, tlr_cell other,
                                    tlri_edge_entry *edge) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_cell(world, cell, "the cell", &world->error);
    if (status == TLR_OK) status = tlri_check_cell(world, other, "its neighbour", &world->error);
    if (status < 0) return status;
    if (!cells_are_neighbours(world->surface, cell, other)) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "cells %u and %u are not neighbours, so no edge lies between them",
                         (unsigned)cell, (unsigned)other);
    }
    *edge = *tlri_edge_between(world, cell, other);
    edge->to = other;
    return TLR_OK;
}

static tlr_status store_edge(tlr_world *world, tlr_cell cell, tlri_edge_entry edge) {
    if (!edge_is_plain(&edge) && !tlri_edge_costs_reserve(world, 1, 1))
        return TLRI_OUT_OF_MEMORY(&world->error);
    put_edge_cost(world, cell, edge);
    return TLR_OK;
}

/* Rounds a number from 0 to 10,000 to a factor, which is 0 only if the number is. */
static tlr_status read_edge_number(tlr_world *world, double number, const char *role,
                                   int32_t *factor) {
    if (!(number >= 0 && number <= TLR_MAX_TOLL)) {
        return TLRI_FAIL(&world->error, TLRI_RANGE_FAULT(number > 0),
                         "%s is %g, and must lie between 0 and %g", role, number, TLR_MAX_TOLL);
    }
    *factor = TLRI_MAX((int32_t)tlri_round(number * TLRI_FACTOR_ONE), number > 0);
    return TLR_OK;
}

tlr_status tlr_world_set_edge_cost(tlr_world *world, tlr_cell cell, tlr_cell neighbour,
                                   double multiplier) {
    tlri_edge_entry edge;
    tlr_status status = read_edge_to_edit(world, cell, neighbour, &edge);
    edge.road = 0;
    if (status == TLR_OK && multiplier != TLR_NO_ROAD) {
        status = read_edge_number(world, multiplier, "the edge's cost", &edge.road);
        edge.road = TLRI_MAX(edge.road, TLRI_FREE_ROAD);
    }
    return status < 0 ? status : store_edge(world, cell, edge);
}

tlr_status tlr_world_set_edge_toll(tlr_world *world, tlr_cell cell, tlr_cell neighbour,
                                   double toll) {
    tlri_edge_entry edge;
    tlr_status status = read_edge_to_edit(world, cell, neighbour, &edge);
    if (status == TLR_OK) status = read_edge_number(world, toll, "the toll", &edge.toll);
    return status < 0 ? status : store_edge(world, cell, edge);
}

tlr_status tlr_world_set_one_way(tlr_world *world, tlr_cell from, tlr_cell to, bool one_way) {
    tlri_edge_entry edge;
    tlr_status status = read_edge_to_edit(world, from, to, &edge);
    edge.no_exit = false, edge.no_entry = one_way;
    return status < 0 ? status : store_edge(world, from, edge);
}

/* ---- Reading ---- */

static double multiplier_of_road(int32_t factor) {
    if (!factor) return TLR_NO_ROAD;
    return factor == TLRI_FREE_ROAD ? 0 : (double)factor / TLRI_FACTOR_ONE;
}

size_t tlr_world_edges(const tlr_world *world, tlr_cell cell, tlr_edge *edges, size_t capacity) {
    if (cell >= tlr_world_cell_count(world) || !tlri_has_edges(world, cell)) return 0;
    size_t count = 0;
    TLRI_FOR_EDGES(edge, world, cell) {
        if (edges && count < capacity) {
            edges[count] =
                (tlr_edge){edge->to, edge->no_exit, edge->no_entry, multiplier_of_road(edge->road),
                           (double)edge->toll / TLRI_FACTOR_ONE};
        }
        count++;
    }
    return count;
}

tlr_edge_counts tlr_world_count_edges(const tlr_world *world) {
    if (!world) return (tlr_edge_counts){0};
    const tlri_edge_costs *layer = &world->edge_costs;
    return (tlr_edge_counts){layer->roads.count, layer->tolls.count, layer->one_ways,
                             world->doors.cell_count + world->doors.edge_count,
                             world->edges[TLRI_MOVE].count};
}

tlr_cell tlri_next_cell_with_edges(const tlr_world *world, tlr_cell from, tlr_cell end) {
    const tlri_edge_costs *layer = &world->edge_costs;
    if (!layer->pool.used || from >= end) return end;
    uint64_t word = from / 64, bits = layer->marked[word] >> from % 64 << from % 64;
    if (!bits) {
        uint64_t end_word = ((uint64_t)end + 63) / 64;
        word = tlri_next_bit(layer->marked_words, word + 1, end_word);
        if (word == end_word) return end;
        bits = layer->marked[word];
    }
    return (tlr_cell)TLRI_MIN(64 * word + (uint64_t)tlri_lowest_bit(bits), end);
}

/* ---- Copying, saving and loading ---- */

#define FOR_CELLS_WITH_EDGES(cell, world)                                                          \
    for (tlr_cell cell = 0;                                                                        \
         ((cell) = tlri_next_cell_with_edges(world, cell, (world)->cell_count)) <                  \
         (world)->cell_count;                                                                      \
         (cell)++)

static size_t distinct_edge_costs(const tlr_world *world) {
    const tlri_edge_costs *layer = &world->edge_costs;
    return TLRI_MAX(layer->roads.by_factor.count, layer->tolls.by_factor.count);
}

static bool reserve_edge_costs_copy(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    size_t more = 0;
    for (size_t i = 0; copy->source->edge_costs.pool.used && i < copy->count; i++)
        more += tlr_world_edges(source, copy->from[i], NULL, 0);
    return tlri_edge_costs_reserve(world, TLRI_MIN(more, source->edge_costs.pool.used / 2),
                                   TLRI_MIN(more, distinct_edge_costs(source)));
}

static bool copy_has_edge(const tlr_world *world, const tlri_cell_copy *copy, tlr_cell from,
                          tlr_cell to) {
    if (!tlri_has_edges(copy->source, from)) return false;
    TLRI_FOR_EDGES(edge, copy->source, from) {
        if (tlri_copy_of_cell(world, copy, edge->to) == to) return true;
    }
    return false;
}

static void copy_edges_of_cell(tlr_world *world, const tlri_cell_copy *copy, tlr_cell from,
                               tlr_cell cell) {
    bool has_old = !copy->only_adds_edges && tlri_has_edges(world, cell);
    for (uint32_t index = has_old ? world->edge_costs.first[cell] : 0; index;) {
        tlri_edge_entry old = *tlri_edge_numbered(world, index);
        if (!copy_has_edge(world, copy, from, old.to))
            put_edge_cost(world, cell, (tlri_edge_entry){.to = old.to});
        index = old.next;
    }
    if (!tlri_has_edges(copy->source, from)) return;
    TLRI_FOR_EDGES(edge, copy->source, from) {
        tlri_edge_entry moved = *edge;
        moved.to = tlri_copy_of_cell(world, copy, edge->to);
        /* An edge across the source's seam may join no neighbours here. */
        if (moved.to != TLR_NO_CELL &&
            (!copy->is_shifted || cells_are_neighbours(world->surface, cell, moved.to)))
            put_edge_cost(world, cell, moved);
    }
}

static void copy_edge_costs(tlr_world *world, const tlri_cell_copy *copy) {
    for (size_t i = 0; i < copy->count; i++)
        copy_edges_of_cell(world, copy, copy->from[i], copy->to[i]);
}

static bool clone_edge_costs(tlr_world *world, const tlr_world *source) {
    if (!tlri_edge_costs_reserve(world, source->edge_costs.pool.used / 2,
                                 distinct_edge_costs(source)))
        return false;
    FOR_CELLS_WITH_EDGES(cell, source) {
        copy_edges_of_cell(world, &(tlri_cell_copy){.source = source}, cell, cell);
    }
    return true;
}

/* One entry for each edge, from its lower cell. */
static void save_edge_costs(const tlr_world *world, tlri_writer *writer) {
    tlr_cell last = 0;
    FOR_CELLS_WITH_EDGES(cell, world) {
        TLRI_FOR_EDGES(edge, world, cell) {
            if (edge->to < cell) continue;
            tlri_write_number(writer, cell - last);
            tlri_write_number(writer, edge->to - cell);
            tlri_write_number(writer, (uint64_t)edge->road);
            tlri_write_number(writer, (uint64_t)edge->toll);
            tlri_write_number(writer, edge->no_entry + 2U * edge->no_exit);
            last = cell;
        }
    }
}

static tlr_status load_edge_costs(tlr_world *world, tlri_reader *reader) {
    for (tlr_cell cell = 0; reader->left && !reader->failed;) {
        cell += (tlr_cell)tlri_read_number(reader, world->cell_count - 1 - cell);
        tlri_edge_entry edge = {.to = cell};
        edge.to += (tlr_cell)tlri_read_number(reader, world->cell_count - 1 - cell);
        edge.road = (int32_t)tlri_read_number(reader, MOST_EDGE_FACTOR);
        edge.toll = (int32_t)tlri_read_number(reader, MOST_EDGE_FACTOR);
        uint64_t one_way = tlri_read_number(reader, 2);
        edge.no_entry = one_way == 1, edge.no_exit = one_way == 2;
        reader->failed |= !cells_are_neighbours(world->surface, cell, edge.to);
        if (!reader->failed && store_edge(world, cell, edge) < 0) return TLR_ERROR_MEMORY;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_edge_cost_layer_ops = {
    "ROAD",          destroy_edge_costs, clone_edge_costs, reserve_edge_costs_copy,
    copy_edge_costs, save_edge_costs,    load_edge_costs};
