/*
 * An index as bytes: a header that names the world and the rules, a body, and a checksum.
 *
 * A separator tree has no body. It is built faster than it could be read and checked, and its
 * answers depend on the world alone, so loading builds it anew. A static index has its hierarchy
 * as its body. In version 1 a world that had no subgoal graph had a hierarchy over all its cells;
 * such a file is checked against the world, and then gives a separator tree.
 */
#include "move/index/index.h"
#include "move/index/subgoal/static_index.h"

static const uint8_t index_magic[8] = {0x89, 'T', 'L', 'I', '\r', '\n', 0x1a, '\n'};

enum { INDEX_VERSION = 2, INDEX_CHECKSUM_BYTES = 8 };

typedef struct index_header {
    uint64_t version;
    uint64_t fingerprint; /* of the graph that the mover can walk */
    bool is_static;
} index_header;

static uint64_t hash_of_rules(const tlr_mover *mover) {
    const tlri_profile *profile = &mover->profile;
    const int64_t values[] = {profile->diagonals, profile->straight,  profile->diagonal,
                              profile->size,      profile->max_climb, profile->max_drop,
                              profile->climb_cost};
    uint64_t hash = 0;
    for (size_t i = 0; i < TLRI_COUNT_OF(values); i++) hash = tlri_hash(hash, (uint64_t)values[i]);
    for (size_t i = 0; i < TLR_MAX_TERRAINS; i++) {
        hash = tlri_hash(hash, (uint64_t)mover->terrain[i]);
        if (tlri_bit(profile->ports, i)) hash = tlri_hash(hash, i);
    }
    return profile->alternates ? tlri_hash(hash, TLR_ALTERNATE_DIAGONALS) : hash;
}

/* Hashes every step that the mover can take. It writes nothing to the mover or the world. */
static tlr_status hash_all_steps(const tlr_mover *mover, uint64_t *hash) {
    const tlr_allocator *allocator = &mover->world->allocator;
    tlri_rules rules = {0};
    tlri_successors successors = {0};
    tlri_rules_of_mover(&rules, mover, allocator, NULL);
    *hash = 0;
    for (tlr_cell cell = 0; cell < mover->world->cell_count; cell++) {
        if (!tlri_can_stand(&rules, cell)) continue;
        tlri_list_successors(&rules, cell, TLRI_OUT, &successors);
        uint64_t steps = cell;
        for (size_t i = 0; i < successors.count; i++)
            steps += tlri_hash((uint64_t)successors.items[i].cost, successors.items[i].cell);
        *hash = tlri_hash(*hash, steps);
    }
    tlr_status status = rules.status;
    tlri_free(allocator, successors.items);
    tlri_rules_release(&rules);
    return status;
}

tlr_status tlr_mover_save_index(const tlr_mover *mover, void *bytes, size_t capacity,
                                size_t *size) {
    if (size) *size = 0;
    if (!mover || !size) return TLR_ERROR_ARGUMENT;
    const tlri_index *index = tlri_index_of(mover);
    if (!index || (!index->static_index && index->state == TLRI_NO_TREE)) return TLR_ERROR_STALE;
    uint64_t fingerprint = index->static_index ? index->static_index->fingerprint : 0;
    if (bytes && !index->static_index && hash_all_steps(mover, &fingerprint) < 0)
        return TLR_ERROR_MEMORY;
    tlri_writer writer = {bytes, bytes ? capacity : 0, 0};
    tlri_write_bytes(&writer, index_magic, sizeof index_magic);
    tlri_write_number(&writer, INDEX_VERSION);
    tlri_write_number(&writer, mover->world->cell_count);
    tlri_write_fixed(&writer, hash_of_rules(mover), 8);
    tlri_write_fixed(&writer, fingerprint, 8);
    tlri_write_number(&writer, index->static_index != NULL);
    if (index->static_index) tlri_hierarchy_write(&writer, &index->static_index->hierarchy);
    *size = (size_t)writer.size + INDEX_CHECKSUM_BYTES;
    if (!bytes) return TLR_OK;
    if (*size > capacity) return TLR_ERROR_LIMIT;
    tlri_write_fixed(&writer, tlri_checksum(bytes, (size_t)writer.size), INDEX_CHECKSUM_BYTES);
    return TLR_OK;
}

/* ---- Loading ---- */

static tlr_status refuse_other_world(tlr_error *error) {
    return TLRI_FAIL(error, TLR_ERROR_STALE,
                     "the index was prepared for another world, or before an edit of this one");
}

static tlr_status refuse_malformed(tlr_error *error) {
    return TLRI_FAIL(error, TLR_ERROR_FORMAT, "the index is malformed");
}

static tlr_status read_header(tlri_reader *reader, tlr_mover *mover, index_header *header) {
    tlr_error *error = &mover->world->error;
    header->version = tlri_read_number(reader, UINT32_MAX);
    if (header->version < 1 || header->version > INDEX_VERSION) {
        return TLRI_FAIL(error, TLR_ERROR_FORMAT,
                         "the index is of version %u, and this library reads 1 to %d",
                         (unsigned)header->version, INDEX_VERSION);
    }
    uint64_t cells = tlri_read_number(reader, TLR_MAX_CELLS);
    uint64_t rules = tlri_read_fixed(reader, 8);
    header->fingerprint = tlri_read_fixed(reader, 8);
    header->is_static = header->version == 1 ? tlri_subgoals_apply(tlri_mover_rules(mover))
                                             : tlri_read_number(reader, 1) != 0;
    if (reader->failed) return refuse_malformed(error);
    if (cells != mover->world->cell_count) {
        return TLRI_FAIL(error, TLR_ERROR_STALE,
                         "the index was prepared for another world, of %u cells and not %u",
                         (unsigned)cells, (unsigned)mover->world->cell_count);
    }
    if (rules != hash_of_rules(mover)) {
        return TLRI_FAIL(error, TLR_ERROR_STALE,
                         "the index was prepared for other rules: another corner rule, step "
                         "length, size, terrain cost or rule for climbing");
    }
    return TLR_OK;
}

static tlr_status load_static_index(tlri_reader *reader, tlr_mover *mover, uint64_t fingerprint) {
    tlri_rules *rules = tlri_mover_rules(mover);
    tlri_static_index *index;
    tlr_status status = tlri_subgoals_apply(rules)
                            ? tlri_static_index_read(rules, fingerprint, reader, &index)
                            : TLR_ERROR_STALE;
    if (status == TLR_ERROR_STALE) return refuse_other_world(rules->error);
    if (status == TLR_ERROR_FORMAT) return refuse_malformed(rules->error);
    return status == TLR_OK ? tlri_index_adopt_static(mover, index) : status;
}

static tlr_status check_version1_graph(tlri_rules *rules, uint64_t fingerprint) {
    /* Version 1 let diagonals pass cliffs, and read the ground under one cell of a big unit. */
    bool big_on_costs = rules->profile.size > 1 && (rules->factors.least != rules->factors.most ||
                                                    rules->active & TLRI_RULE_CLIMBING);
    if (rules->refuses_steps || big_on_costs) return TLR_OK;
    tlri_index_graph graph = {0};
    tlri_graph_of_cells(&graph, rules);
    bool same = rules->status == TLR_OK &&
                tlri_hash(tlri_graph_hash(&graph), rules->world->cell_count) == fingerprint;
    tlri_graph_release(&graph, rules->allocator);
    return rules->status < 0 ? rules->status : same ? TLR_OK : refuse_other_world(rules->error);
}

static tlr_status check_steps(const tlri_reader *reader, tlr_mover *mover, uint64_t fingerprint) {
    tlr_error *error = &mover->world->error;
    uint64_t hash;
    if (reader->left) return refuse_malformed(error);
    if (hash_all_steps(mover, &hash) < 0) return TLRI_OUT_OF_MEMORY(error);
    return hash == fingerprint ? TLR_OK : refuse_other_world(error);
}

tlr_status tlr_mover_load_index(tlr_mover *mover, const void *bytes, size_t size) {
    if (!mover) return TLR_ERROR_ARGUMENT;
    tlr_error *error = &mover->world->error;
    if (!bytes && size) return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the index's bytes are NULL");
    if (size < sizeof index_magic + INDEX_CHECKSUM_BYTES ||
        memcmp(bytes, index_magic, sizeof index_magic) != 0) {
        return TLRI_FAIL(error, TLR_ERROR_FORMAT, "this is not a tilelore index");
    }
    const uint8_t *start = bytes;
    size -= INDEX_CHECKSUM_BYTES;
    if (tlri_checksum(start, size) != tlri_load_word(start + size)) {
        return TLRI_FAIL(error, TLR_ERROR_FORMAT,
                         "the index is cut short or damaged: its checksum is wrong");
    }
    tlri_reader reader = {start + sizeof index_magic, size - sizeof index_magic, false};
    index_header header;
    tlr_status status =
        mover->stale ? TLRI_OUT_OF_MEMORY(error) : read_header(&reader, mover, &header);
    if (status != TLR_OK) return status;
    if (header.is_static) return load_static_index(&reader, mover, header.fingerprint);
    status = header.version == 1 ? check_version1_graph(tlri_mover_rules(mover), header.fingerprint)
                                 : check_steps(&reader, mover, header.fingerprint);
    return status == TLR_OK ? tlr_mover_prepare_index(mover, NULL) : status;
}
