#include "move/index/automatic_index.h"

#include "move/astar/astar.h"

enum {
    FEWEST_INDEXED_CELLS = 4096, /* on a smaller world, a search is as quick as the index */
    INDEX_BYTES_A_CELL = 512,
    /* Times, in nodes of A*. */
    BUILD_PRICE_A_CELL = 4,
    REPAIR_PRICE_AN_EDIT = 1000,
    CELLS_A_TYPICAL_NODE = 16
};

static uint64_t open_cell_count(const tlri_rules *rules) {
    return rules->world->cell_count - rules->walls->count;
}

void tlri_automatic_index_drop_tree(tlri_automatic_index *index, const tlr_world *world) {
    tlri_tree_release(&index->tree, &world->allocator);
    index->tree = (tlri_separator_tree){0};
    index->state = TLRI_NO_TREE;
    index->credit = 0;
}

/* An edit only marks the tree, so a run of edits shares one repair, and may need none. */
static void mark_automatic_index(tlri_attachment *attachment, tlr_mover *mover,
                                 const tlri_mover_edit *edit) {
    tlri_automatic_index *index = (tlri_automatic_index *)attachment;
    if (edit->everywhere || mover->stale) {
        tlri_automatic_index_drop_tree(index, mover->world);
    } else if (index->state != TLRI_NO_TREE &&
               tlri_tree_mark(&index->tree, &mover->rules, edit->cells, edit->count)) {
        index->state = TLRI_TREE_MARKED;
        index->marked_edits++;
    }
}

static void destroy_automatic_index(tlri_attachment *attachment, const tlr_allocator *allocator) {
    tlri_tree_release(&((tlri_automatic_index *)attachment)->tree, allocator);
    tlri_free(allocator, attachment);
}

/* No cache would repair a clone's tree, so the clone has none. Its answers are the same. */
static tlri_attachment *clone_automatic_index(const tlri_attachment *attachment,
                                              const tlr_world *world) {
    tlri_automatic_index *copy = tlri_alloc_zero(&world->allocator, 1, sizeof *copy);
    if (!copy) return NULL;
    copy->attachment.kind = attachment->kind;
    copy->max_bytes = ((const tlri_automatic_index *)attachment)->max_bytes;
    return &copy->attachment;
}

static const tlri_attachment_kind automatic_index_kind = {.changed = mark_automatic_index,
                                                          .clone = clone_automatic_index,
                                                          .destroy = destroy_automatic_index};

tlri_automatic_index *tlri_automatic_index_attach(tlr_mover *mover, size_t max_bytes) {
    tlri_automatic_index empty = {.attachment.kind = &automatic_index_kind, .max_bytes = max_bytes};
    tlri_attachment *attachment = clone_automatic_index(&empty.attachment, mover->world);
    if (attachment) tlri_mover_attach(mover, attachment);
    return (tlri_automatic_index *)attachment;
}

static tlri_automatic_index *automatic_index_of(const tlri_rules *rules) {
    const tlr_mover *mover = rules->options.mover;
    return mover ? (tlri_automatic_index *)tlri_mover_attachment(mover, &automatic_index_kind)
                 : NULL;
}

bool tlri_automatic_index_fits(const tlri_rules *rules) {
    const tlri_automatic_index *index = automatic_index_of(rules);
    uint64_t cells = open_cell_count(rules);
    return index && cells >= FEWEST_INDEXED_CELLS && cells <= TLR_MAX_INDEX_NODES &&
           cells * INDEX_BYTES_A_CELL <= index->max_bytes;
}

uint64_t tlri_automatic_index_estimate(tlr_mover *mover) {
    return open_cell_count(tlri_mover_rules(mover)) * INDEX_BYTES_A_CELL;
}

size_t tlri_automatic_index_bytes(const tlri_automatic_index *index, const tlr_world *world) {
    return index->state == TLRI_NO_TREE ? 0 : tlri_tree_bytes(&index->tree, world);
}

/* ---- Upkeep ---- */

static uint64_t upkeep_price(const tlri_automatic_index *index, const tlr_mover *mover) {
    const tlri_walls *walls = mover->own_walls ? &mover->walls : &mover->world->walls[TLRI_MOVE];
    uint64_t build = (uint64_t)(mover->world->cell_count - walls->count) * BUILD_PRICE_A_CELL;
    return index->state == TLRI_NO_TREE
               ? build
               : TLRI_MIN(build, index->marked_edits * REPAIR_PRICE_AN_EDIT);
}

bool tlri_automatic_index_is_due(const tlri_automatic_index *index, tlr_mover *mover) {
    return index->state != TLRI_TREE_CURRENT &&
           (uint64_t)index->credit >= upkeep_price(index, mover) && !mover->stale &&
           tlri_automatic_index_fits(tlri_mover_rules(mover));
}

void tlri_automatic_index_update(tlri_automatic_index *index, tlr_mover *mover) {
    index->credit -= (long)upkeep_price(index, mover);
    tlri_rules *rules = tlri_mover_rules(mover);
    tlr_error earlier = *rules->error; /* running out of memory here fails no call */
    bool done = index->state == TLRI_TREE_MARKED
                    ? tlri_tree_repair(&index->tree, rules)
                    : tlri_tree_build(&index->tree, rules, NULL, NULL,
                                      tlri_usual_tree_settings()) == TLR_OK;
    *rules->error = earlier;
    index->state = TLRI_TREE_CURRENT;
    index->marked_edits = 0;
    if (!done) tlri_automatic_index_drop_tree(index, mover->world);
}

/* ---- Questions ---- */

/* Credit stops at the price of a build, so that old questions do not pay for endless repairs. */
static void earn_credit(const tlri_rules *rules, uint64_t nodes) {
    long *credit = &automatic_index_of(rules)->credit;
    uint64_t most = open_cell_count(rules) * BUILD_PRICE_A_CELL;
    uint64_t before = (uint64_t)tlri_load_shared(credit);
    if (before < most) tlri_store_shared(credit, (long)TLRI_MIN(before + nodes, most));
}

bool tlri_automatic_index_find(tlri_path_job *job) {
    const tlri_automatic_index *index = automatic_index_of(job->rules);
    if (index->state != TLRI_TREE_CURRENT || !tlri_tree_find_in(job, &index->tree)) return false;
    earn_credit(job->rules, open_cell_count(job->rules) / CELLS_A_TYPICAL_NODE);
    return true;
}

bool tlri_automatic_index_search(tlri_path_job *job) {
    uint64_t before = job->query->expanded;
    (void)tlri_canonical_astar_find(job);
    earn_credit(job->rules, job->query->expanded - before);
    return true;
}
