/*
 * The life of a mover's index: preparing it, keeping it current through edits, and dropping it.
 *
 * The index is this library's hierarchical pathfinding, and takes the place of HPA*. Both cut the
 * map into parts, search a small graph of the parts' borders, and repair only the parts that an
 * edit touches. HPA* keeps a few entrances on each border, so its paths may be too long. The index
 * keeps every open border cell, so its paths are shortest. separator_tree.h says how it works.
 */
#include "move/index/index.h"

#include "move/index/subgoal/static_index.h"

#include <tilelore/move_coarse.h>

static bool fits_a_tree(const tlri_rules *rules) {
    return rules->world->cell_count - rules->walls->count <= TLR_MAX_INDEX_NODES;
}

static void drop_static_index(tlri_index *index, const tlr_allocator *allocator) {
    tlri_static_index_release(index->static_index, allocator);
    index->static_index = NULL;
}

/* ---- Edits ---- */

static void note_edit(tlri_attachment *attachment, tlr_mover *mover, const tlri_mover_edit *edit) {
    tlri_index *index = (tlri_index *)attachment;
    drop_static_index(index, &mover->world->allocator);
    if (index->state != TLRI_TREE_CURRENT && index->state != TLRI_TREE_MARKED) return;
    if (edit->everywhere || mover->stale) {
        index->state = TLRI_TREE_OUTDATED;
    } else if (tlri_tree_mark(&index->tree, &mover->rules, edit->cells, edit->count)) {
        index->state = TLRI_TREE_MARKED;
    }
}

static void repair_index(tlri_attachment *attachment, tlr_mover *mover) {
    tlri_index *index = (tlri_index *)attachment;
    if (index->state == TLRI_NO_TREE || index->state == TLRI_TREE_CURRENT) return;
    tlri_rules *rules = tlri_mover_rules(mover);
    tlri_tree_settings settings = index->tree.settings;
    bool current;
    if (index->state == TLRI_TREE_MARKED) {
        current = tlri_tree_repair(&index->tree, rules);
    } else {
        tlri_tree_release(&index->tree, rules->allocator);
        current = !mover->stale && fits_a_tree(rules) &&
                  tlri_tree_build(&index->tree, rules, NULL, NULL, settings) == TLR_OK;
    }
    if (!current) tlri_tree_release(&index->tree, rules->allocator);
    index->tree.settings = settings;
    index->state = current ? TLRI_TREE_CURRENT : TLRI_TREE_OUTDATED;
}

static void destroy_index(tlri_attachment *attachment, const tlr_allocator *allocator) {
    tlri_index *index = (tlri_index *)attachment;
    drop_static_index(index, allocator);
    tlri_tree_release(&index->tree, allocator);
    tlri_free(allocator, index);
}

/* A static index never changes, so the two share it. */
static tlri_attachment *clone_index(const tlri_attachment *attachment, const tlr_world *world) {
    const tlri_index *index = (const tlri_index *)attachment;
    tlri_index *copy = tlri_alloc_zero(&world->allocator, 1, sizeof *copy);
    if (!copy) return NULL;
    copy->attachment.kind = attachment->kind;
    copy->state = index->state;
    copy->tree.settings = index->tree.settings;
    copy->static_index = index->static_index;
    if (copy->static_index) tlri_retain(&copy->static_index->references);
    if (!index->tree.nodes || tlri_tree_clone(&copy->tree, &index->tree, world))
        return &copy->attachment;
    destroy_index(&copy->attachment, &world->allocator);
    return NULL;
}

static const tlri_attachment_kind index_kind = {
    .changed = note_edit, .repair = repair_index, .clone = clone_index, .destroy = destroy_index};

tlri_index *tlri_index_of(const tlr_mover *mover) {
    return mover ? (tlri_index *)tlri_mover_attachment(mover, &index_kind) : NULL;
}

const tlri_separator_tree *tlri_tree_of(const tlr_mover *mover) {
    const tlri_index *index = tlri_index_of(mover);
    bool current = index && index->state == TLRI_TREE_CURRENT;
    return current ? &index->tree : NULL;
}

const tlri_separator_tree *tlri_tree_for_bounds(const tlri_rules *rules) {
    /* Under fog, even a true bound would let hidden cells decide between equal paths. */
    uint32_t others = TLRI_QUESTION_RULES & ~(uint32_t)(TLRI_RULE_OCCUPIED | TLRI_RULE_CALLBACK);
    bool only_raises = !(rules->active & others) && rules->least_share == TLRI_FACTOR_ONE;
    /* rules/diagonals.h says when the tree's diagonal steps are a bound on counted ones. */
    only_raises &= !tlri_counts_diagonals(rules) ||
                   TLRI_MIN(rules->factors.least, rules->least_road) >= TLRI_FACTOR_ONE;
    return only_raises ? tlri_tree_of(rules->options.mover) : NULL;
}

/* ---- Preparing ---- */

tlri_tree_settings tlri_usual_tree_settings(void) {
    return (tlri_tree_settings){tlri_cpu_has_simd(), TLRI_USUAL_MERGE_LIMIT, false};
}

/* The mover's index, attached empty if need be. The caller is about to change it. */
static tlri_index *open_index(tlr_mover *mover) {
    tlri_index *index = tlri_index_of(mover);
    if (!index && (index = tlri_alloc_zero(&mover->world->allocator, 1, sizeof *index))) {
        index->attachment.kind = &index_kind;
        tlri_mover_attach(mover, &index->attachment);
    }
    mover->world->index_revision += index != NULL;
    return index;
}

static tlr_status add_tree(tlr_mover *mover, const tlr_prepare_options *options,
                           tlri_tree_settings settings) {
    tlri_rules *rules = tlri_mover_rules(mover);
    if (mover->stale) return TLRI_OUT_OF_MEMORY(rules->error);
    if (!fits_a_tree(rules)) {
        return TLRI_FAIL(rules->error, TLR_ERROR_LIMIT,
                         "this world's index would need more than %u nodes",
                         (unsigned)TLR_MAX_INDEX_NODES);
    }
    tlri_separator_tree tree = {0};
    tlr_status status =
        tlri_tree_build(&tree, rules, options->progress, options->context, settings);
    tlri_index *index = status == TLR_OK ? open_index(mover) : NULL;
    tlri_tree_release(index ? &index->tree : &tree, rules->allocator);
    if (!index) return status == TLR_OK ? TLRI_OUT_OF_MEMORY(rules->error) : status;
    index->tree = tree;
    index->state = TLRI_TREE_CURRENT;
    return TLR_OK;
}

tlr_status tlri_index_build_tree(tlr_mover *mover, const tlr_prepare_options *options,
                                 tlri_tree_settings settings) {
    tlr_status status = add_tree(mover, options, settings);
    if (status == TLR_OK) drop_static_index(tlri_index_of(mover), &mover->world->allocator);
    return status;
}

tlr_status tlri_index_adopt_static(tlr_mover *mover, tlri_static_index *static_index) {
    tlr_world *world = mover->world;
    tlri_index *index = open_index(mover);
    tlri_static_index_release(index ? index->static_index : static_index, &world->allocator);
    if (!index) return TLRI_OUT_OF_MEMORY(&world->error);
    index->static_index = static_index;
    return TLR_OK;
}

tlr_status tlr_mover_prepare_index(tlr_mover *mover, const tlr_prepare_options *options) {
    if (!mover) return TLR_ERROR_ARGUMENT;
    tlr_prepare_options wanted = TLR_PREPARE_OPTIONS;
    tlr_status status = tlri_read_options(&wanted, options, &mover->world->error);
    if (status != TLR_OK) return status;
    tlri_rules *rules = tlri_mover_rules(mover);
    bool wants_static = wanted.table_bytes != TLR_USUAL_TABLE_BYTES || !fits_a_tree(rules);
    if (!wants_static || !tlri_subgoals_apply(rules))
        return tlri_index_build_tree(mover, &wanted, tlri_usual_tree_settings());
    tlri_static_index *static_index;
    status = tlri_static_index_build(rules, &wanted, &static_index);
    return status == TLR_OK ? tlri_index_adopt_static(mover, static_index) : status;
}

tlr_status tlr_mover_keep_regions(tlr_mover *mover) {
    if (!mover) return TLR_ERROR_ARGUMENT;
    if (tlri_tree_of(mover) || !fits_a_tree(tlri_mover_rules(mover))) return TLR_OK;
    return add_tree(mover, &(tlr_prepare_options)TLR_PREPARE_OPTIONS, tlri_usual_tree_settings());
}

void tlr_mover_drop_index(tlr_mover *mover) {
    if (!tlri_index_of(mover)) return;
    mover->world->index_revision++;
    tlri_mover_detach(mover, &index_kind);
}

size_t tlr_mover_index_bytes(const tlr_mover *mover) {
    const tlri_index *index = tlri_index_of(mover);
    if (!index) return 0;
    return (index->tree.nodes ? tlri_tree_bytes(&index->tree, mover->world) : 0) +
           (index->static_index ? tlri_static_index_bytes(index->static_index) : 0);
}
