/*
 * Path unpacking with a fixed rule for ties: from each cell, go to the lowest-numbered cell that
 * continues a shortest path. That rule mentions only the world's graph, so the path does not depend
 * on the partition, the landmarks or the order of edits.
 *
 * A vertex is *tight* if a shortest path from the current cell to the goal passes through it. A
 * region's tight vertices come from the overlay search. A child inherits those on its boundary, and
 * adds the pivots whose two distances sum exactly. In a leaf, each tight vertex has a tree that
 * names its lowest next cell. The walk takes the lowest of those, and drops the vertices that named
 * another. On a leaf's boundary, the other leaves that hold the cell are asked too.
 */
#include "move/index/tree_path.h"

#define NONE UINT32_MAX

/* The tight boundary vertices of one leaf, as seen from one of its cells. */
typedef struct leaf_walk {
    uint32_t frame; /* NONE if there is no leaf */
    uint32_t place;
    const tlri_tree_end *to_goal; /* NULL unless a shortest path reaches a goal within the leaf */
    tlr_cell next;
} leaf_walk;

typedef struct unpacker {
    tlri_tree_path *scratch;
    tlri_tree_search *search;
    const tlri_separator_tree *tree;
    tlri_cell_array *cells;
    int64_t remaining; /* the distance from the last boundary cell, or the start, to the goal */
    leaf_walk best;    /* the lowest next cell so far */
} unpacker;

static tlri_path_frame *frame_at(const unpacker *walk, uint32_t frame) {
    return &walk->scratch->frames.items[frame];
}

static tlri_tight_vertex *vertices_of(const unpacker *walk, uint32_t frame) {
    return walk->scratch->vertices.items + frame_at(walk, frame)->first;
}

/* An empty frame with room for all of a node's vertices, or NONE after a failure. */
static uint32_t push_frame(unpacker *walk, uint32_t node, uint32_t parent) {
    tlri_tree_path *scratch = walk->scratch;
    const tlr_allocator *allocator = walk->search->rules.allocator;
    tlri_path_frame frame = {node, parent, (uint32_t)scratch->vertices.count, 0};
    if (TLRI_RESERVE(allocator, &scratch->vertices, frame.first + TLRI_MAX_VERTICES) &&
        TLRI_PUSH(allocator, &scratch->frames, frame))
        return (uint32_t)scratch->frames.count - 1;
    tlri_rules_out_of_memory(&walk->search->rules);
    return NONE;
}

/* Only the newest frame grows. */
static void add_vertex(const unpacker *walk, uint32_t frame, tlri_tight_vertex vertex) {
    walk->scratch->vertices.items[walk->scratch->vertices.count++] = vertex;
    frame_at(walk, frame)->count++;
}

/* ---- Leaves ---- */

/* The lowest next cell on a shortest path to the goal inside its leaf. */
static uint32_t step_to_goal(const leaf_walk *way) {
    return tlri_lowest_next(&way->to_goal->graph, way->to_goal->cells, way->place);
}

TLRI_INLINE bool is_tree_goal(const tlri_tree_search *search, tlr_cell cell) {
    return search->goals ? tlri_unique_cells_has(search->goals, cell)
                         : cell == search->ends[TLRI_IN].cell;
}

static uint32_t lowest_next(const tlri_tight_vertex *vertices, size_t count, const uint8_t *next,
                            size_t cells) {
    uint32_t lowest = NONE;
    for (size_t i = 0; i < count; i++) lowest = TLRI_MIN(lowest, next[vertices[i].vertex * cells]);
    return lowest;
}

static void propose(unpacker *walk, leaf_walk way) {
    const tlri_path_frame *frame = frame_at(walk, way.frame);
    if (!frame->count && !way.to_goal) return;
    const uint8_t *trees = tlri_leaf_tables_of(walk->tree, frame->node).next;
    uint32_t next = lowest_next(vertices_of(walk, way.frame), frame->count, trees + way.place,
                                walk->tree->nodes[frame->node].cells);
    if (way.to_goal) next = TLRI_MIN(next, step_to_goal(&way));
    way.next = tlri_leaf_of(walk->tree, frame->node).cells[next];
    if (way.next < walk->best.next) walk->best = way;
}

/* Keeps the vertices that are tight within the leaf. `own` is NONE for the start. */
static leaf_walk enter_leaf(unpacker *walk, uint32_t frame, uint32_t own) {
    const tlri_tree_search *search = walk->search;
    uint32_t node = frame_at(walk, frame)->node, kept = 0;
    size_t boundary = walk->tree->nodes[node].boundary, cells = walk->tree->nodes[node].cells;
    tlri_leaf leaf = tlri_leaf_of(walk->tree, node);
    tlri_leaf_tables tables = tlri_leaf_tables_of(walk->tree, node);
    tlri_tight_vertex *vertices = vertices_of(walk, frame);
    tlri_prefetch_bytes(leaf.boundary_cells, boundary + cells * sizeof *leaf.cells);
    for (size_t i = 0; i < frame_at(walk, frame)->count; i++)
        tlri_prefetch_bytes(tables.next + vertices[i].vertex * cells, cells + TLRI_CACHE_LINE - 1);
    for (size_t i = 0; i < frame_at(walk, frame)->count; i++) {
        size_t vertex = vertices[i].vertex;
        int64_t there = own == NONE
                            ? search->ends[TLRI_OUT].cells[leaf.boundary_cells[vertex]]
                            : tlri_table_lane(search, tables.matrix, vertex * boundary + own);
        vertices[kept] = vertices[i];
        kept += there + vertices[i].distance == walk->remaining;
    }
    frame_at(walk, frame)->count = kept;
    const tlri_tree_end *goal = tlri_goals_in_leaf(search, node);
    uint32_t place = own == NONE ? search->ends[TLRI_OUT].place : leaf.boundary_cells[own];
    return (leaf_walk){frame, place, goal && goal->cells[place] == walk->remaining ? goal : NULL,
                       0};
}

/* ---- Inner nodes ---- */

/* Adds the tight pivots that are not on the boundary. `own` is NONE for the start. */
static TLRI_NOINLINE void add_tight_pivots(unpacker *walk, uint32_t frame, uint32_t own) {
    const tlri_tree_search *search = walk->search;
    const tlri_min_plus *math = search->math;
    uint32_t node = frame_at(walk, frame)->node;
    const tlri_tree_node *sizes = &walk->tree->nodes[node];
    size_t pivots = sizes->pivots, shared = pivots - (size_t)(sizes->vertices - sizes->boundary);
    size_t width = pivots - shared, lane_bytes = walk->tree->math->lane_bytes;
    tlri_inner_tables tables = tlri_inner_tables_of(walk->tree, node);
    tlri_prefetch_bytes(tables.in_child, sizes->vertices * sizeof *tables.in_child);
    if (own != NONE) {
        tlri_prefetch_bytes((char *)tables.from_vertex + own * pivots * lane_bytes,
                            pivots * lane_bytes);
    }
    tlri_lane_buffer onward;
    const void *to_goal = tlri_end_row(search, TLRI_IN, node);
    tlri_fill_lanes(search->wide, &onward, 0, tlri_padded(width), math->infinite);
    if (to_goal) math->relax(&onward, tlri_lane_address(math, to_goal, sizes->boundary), 0, width);
    const tlri_tight_vertex *vertices = vertices_of(walk, frame);
    for (size_t i = 0, count = frame_at(walk, frame)->count; i < count; i++) {
        const void *row =
            tlri_table_lanes(search, tables.to_vertex, vertices[i].vertex * pivots + shared, width);
        math->relax(&onward, row, vertices[i].distance, width);
    }
    const void *so_far =
        own == NONE ? tlri_lane_address(math, tlri_end_row(search, TLRI_OUT, node), sizes->boundary)
                    : tlri_table_lanes(search, tables.from_vertex, own * pivots + shared, width);
    uint16_t found[TLRI_MAX_VERTICES];
    for (size_t i = 0, count = math->find_sums(so_far, &onward, walk->remaining, width, found);
         i < count; i++) {
        add_vertex(walk, frame,
                   (tlri_tight_vertex){tlri_lane(search->wide, &onward, found[i]), NONE,
                                       (uint32_t)sizes->boundary + found[i]});
    }
}

/* A frame for a child, with the parent's tight vertices that lie on it and no farther than `limit`.
 */
static uint32_t inherit(unpacker *walk, uint32_t parent, size_t side, int64_t limit) {
    const tlri_path_frame above = *frame_at(walk, parent);
    uint32_t frame =
        push_frame(walk, tlri_part_of(walk->tree, above.node)->children + (uint32_t)side, parent);
    if (frame == NONE) return NONE;
    uint16_t(*in_child)[2] = tlri_inner_tables_of(walk->tree, above.node).in_child;
    tlri_tight_vertex *all = walk->scratch->vertices.items, *added = vertices_of(walk, frame);
    uint32_t count = 0;
    for (uint32_t i = above.first; i < above.first + above.count; i++) {
        added[count] = (tlri_tight_vertex){all[i].distance, i, in_child[all[i].vertex][side]};
        count += (added[count].vertex != TLRI_NO_VERTEX) & (all[i].distance <= limit);
    }
    frame_at(walk, frame)->count = count;
    walk->scratch->vertices.count += count;
    return frame;
}

static void ask_child(unpacker *walk, uint32_t parent, uint32_t own, size_t side);

/* Asks each leaf under a frame's node that holds the boundary vertex `own` for its next cell. */
static void ask_node(unpacker *walk, uint32_t frame, uint32_t own) {
    uint32_t node = frame_at(walk, frame)->node;
    if (!frame_at(walk, frame)->count && !tlri_end_row(walk->search, TLRI_IN, node)) return;
    if (tlri_is_leaf(walk->tree, node)) {
        propose(walk, enter_leaf(walk, frame, own));
        return;
    }
    add_tight_pivots(walk, frame, own);
    ask_child(walk, frame, own, 0);
    ask_child(walk, frame, own, 1);
}

static void ask_child(unpacker *walk, uint32_t parent, uint32_t own, size_t side) {
    uint32_t vertex =
        tlri_inner_tables_of(walk->tree, frame_at(walk, parent)->node).in_child[own][side];
    if (vertex == TLRI_NO_VERTEX) return;
    uint32_t frame = inherit(walk, parent, side, walk->remaining - 1);
    if (frame != NONE) ask_node(walk, frame, vertex);
}

/* ---- The overlay ---- */

static void ask_region(unpacker *walk, uint32_t slot) {
    const tlri_tree_search *search = walk->search;
    const tlri_reached_region *region = tlri_reached(search, tlri_slot_node(slot));
    uint32_t frame = push_frame(walk, region->node, NONE), own = tlri_slot_vertex(slot);
    if (frame == NONE) return;
    /* Only a slot that the search has settled can be tight. */
    tlri_labels labels = tlri_labels_of(search, region);
    tlri_lane_buffer nearer;
    tlri_fill_lanes(search->wide, &nearer, 0, labels.count, walk->remaining);
    tlri_fill_lanes(search->wide, &nearer, labels.count, tlri_padded(labels.count), 0);
    labels.sent = &nearer;
    uint16_t settled[TLRI_MAX_VERTICES];
    size_t count = search->math->list_open(&labels, search->best, settled);
    for (size_t i = 0; i < count; i++)
        TLRI_PREFETCH(
            tlri_lane_address(walk->tree->math, region->matrix, settled[i] * labels.count + own));
    for (size_t i = 0; i < count; i++) {
        int64_t distance = tlri_lane(search->wide, labels.distance, settled[i]);
        if (tlri_table_lane(search, region->matrix, settled[i] * labels.count + own) + distance ==
            walk->remaining)
            add_vertex(walk, frame, (tlri_tight_vertex){distance, NONE, settled[i]});
    }
    ask_node(walk, frame, own);
}

/* The distance from a slot to the goal, as far as the search knows. */
static int64_t slot_distance(const tlri_tree_search *search, uint32_t slot) {
    const tlri_reached_region *region = tlri_reached(search, tlri_slot_node(slot));
    if (!region) return search->math->infinite;
    return tlri_lane(search->wide, tlri_labels_of(search, region).distance, tlri_slot_vertex(slot));
}

static void ask_pinned_steps(unpacker *walk, tlr_cell cell) {
    tlri_tree_search *search = walk->search;
    tlri_list_successors(&search->rules, cell, TLRI_OUT, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        const uint32_t *slot = tlri_map_find(&walk->tree->slots, step->cell);
        if (slot && step->cell < walk->best.next &&
            slot_distance(search, *slot) + step->cost / walk->tree->unit == walk->remaining)
            walk->best = (leaf_walk){NONE, *slot, NULL, step->cell};
    }
}

/* Asks the regions of all the other slots of a cell, and the cell's own steps if it is pinned. */
static void ask_ring(unpacker *walk, uint32_t own) {
    const tlri_region *slots = &tlri_reached(walk->search, tlri_slot_node(own))->slots;
    size_t vertex = tlri_slot_vertex(own);
    for (uint32_t slot = slots->rings[vertex]; slot != own;) {
        ask_region(walk, slot);
        slot =
            tlri_reached(walk->search, tlri_slot_node(slot))->slots.rings[tlri_slot_vertex(slot)];
    }
    if (slots->levels[vertex] == TLRI_PINNED) ask_pinned_steps(walk, slots->cells[vertex]);
}

/* ---- The walk ---- */

/* The walk stands on a boundary vertex of a frame's node. Asks all outside the node that hold it.
 */
static void ask_beyond(unpacker *walk, uint32_t frame, tlri_tight_vertex here) {
    for (;;) {
        const tlri_path_frame below = *frame_at(walk, frame);
        if (below.parent == NONE) {
            ask_ring(walk, tlri_slot(below.node, here.vertex));
            return;
        }
        frame = below.parent;
        here = walk->scratch->vertices.items[here.above];
        uint32_t node = frame_at(walk, frame)->node;
        ask_child(walk, frame, here.vertex, below.node == tlri_part_of(walk->tree, node)->children);
        if (here.vertex >= walk->tree->nodes[node].boundary) return;
    }
}

/* If the walk stands on one of the leaf's tight vertices, removes that vertex and returns true. */
TLRI_INLINE bool take_vertex(tlri_tight_vertex *vertices, uint32_t *count, const uint8_t *boundary,
                             uint32_t place, tlri_tight_vertex *taken) {
    for (uint32_t i = 0; i < *count; i++) {
        if (boundary[vertices[i].vertex] != place) continue;
        *taken = vertices[i];
        vertices[i] = vertices[--*count];
        return true;
    }
    return false;
}

/* With one tight vertex left, the walk follows its tree. Returns where the next cell goes. */
static tlr_cell *follow_tree(const uint8_t *next, const tlr_cell *cells, uint32_t from, uint32_t to,
                             tlr_cell *out) {
    do {
        from = next[from];
        *out++ = cells[from];
    } while (from != to);
    return out;
}

/* Takes one step, and drops the tight vertices whose trees lead elsewhere. */
TLRI_INLINE void step_in_leaf(leaf_walk *way, tlri_tight_vertex *vertices, uint32_t *count,
                              const uint8_t *trees, size_t cells) {
    const uint8_t *here = trees + way->place;
    uint32_t lowest = NONE, highest = 0, kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        uint32_t next = here[vertices[i].vertex * cells];
        lowest = TLRI_MIN(lowest, next), highest = TLRI_MAX(highest, next);
    }
    if (way->to_goal) {
        uint32_t to_goal = step_to_goal(way);
        if (to_goal > lowest) way->to_goal = NULL;
        lowest = TLRI_MIN(lowest, to_goal);
    }
    way->place = lowest;
    if (lowest == highest) return;
    for (uint32_t i = 0; i < *count; i++) {
        vertices[kept] = vertices[i];
        kept += here[vertices[i].vertex * cells] == lowest;
    }
    *count = kept;
}

/* Steps on until the walk reaches the goal, which gives false, or a boundary vertex. */
static bool cross_leaf(unpacker *walk, leaf_walk *way, tlri_tight_vertex *reached) {
    tlri_path_frame *frame = frame_at(walk, way->frame);
    const tlri_leaf leaf = tlri_leaf_of(walk->tree, frame->node);
    const uint8_t *trees = tlri_leaf_tables_of(walk->tree, frame->node).next;
    tlri_tight_vertex *vertices = vertices_of(walk, way->frame);
    size_t cells = walk->tree->nodes[frame->node].cells;
    tlr_cell *out = walk->cells->items + walk->cells->count;
    uint32_t count = frame->count;
    do {
        if (count == 1 && !way->to_goal) {
            uint32_t last = leaf.boundary_cells[vertices->vertex];
            out = follow_tree(trees + vertices->vertex * cells, leaf.cells, way->place, last, out);
            way->place = last;
        } else {
            step_in_leaf(way, vertices, &count, trees, cells);
            *out++ = leaf.cells[way->place];
        }
    } while (!take_vertex(vertices, &count, leaf.boundary_cells, way->place, reached) &&
             !is_tree_goal(walk->search, out[-1]));
    walk->cells->count = (size_t)(out - walk->cells->items);
    frame->count = count;
    return !is_tree_goal(walk->search, out[-1]);
}

/* The frames from the start's top node down to its leaf. */
static leaf_walk enter_at_start(unpacker *walk) {
    const tlri_tree_search *search = walk->search;
    const tlri_tree_end *start = &search->ends[TLRI_OUT];
    uint32_t frame = push_frame(walk, start->nodes[start->top], NONE);
    const tlri_reached_region *region = tlri_reached(search, start->nodes[start->top]);
    if (frame != NONE && region) {
        tlri_labels labels = tlri_labels_of(search, region);
        uint16_t found[TLRI_MAX_VERTICES];
        size_t count = search->math->find_sums(&search->start_exits, labels.distance, search->best,
                                               labels.count, found);
        for (size_t i = 0; i < count; i++) {
            int64_t distance = tlri_lane(search->wide, labels.distance, found[i]);
            add_vertex(walk, frame, (tlri_tight_vertex){distance, NONE, found[i]});
        }
    }
    for (uint32_t depth = start->top; depth < start->bottom && frame != NONE; depth++) {
        add_tight_pivots(walk, frame, NONE);
        size_t side =
            start->nodes[depth + 1] - tlri_part_of(walk->tree, start->nodes[depth])->children;
        frame = inherit(walk, frame, side, walk->remaining);
    }
    return frame == NONE ? (leaf_walk){NONE, 0, NULL, 0} : enter_leaf(walk, frame, NONE);
}

static void choose_on_boundary(unpacker *walk, leaf_walk way, tlri_tight_vertex here) {
    walk->remaining = here.distance;
    walk->best.next = TLR_NO_CELL;
    propose(walk, way);
    ask_beyond(walk, way.frame, here);
}

/* Follows walk->best, and chooses again where that ends. False at the goal. */
static bool advance(unpacker *walk) {
    leaf_walk way = walk->best;
    TLRI_ASSERT(way.next != TLR_NO_CELL);
    if (way.frame != NONE) {
        tlri_tight_vertex here = {0};
        if (!cross_leaf(walk, &way, &here)) return false;
        choose_on_boundary(walk, way, here);
        return true;
    }
    walk->cells->items[walk->cells->count++] = way.next;
    if (is_tree_goal(walk->search, way.next)) return false;
    walk->remaining = slot_distance(walk->search, way.place);
    walk->best.next = TLR_NO_CELL;
    ask_region(walk, way.place);
    ask_ring(walk, way.place);
    return true;
}

static bool has_room(unpacker *walk) {
    tlri_rules *rules = &walk->search->rules;
    if (!TLRI_RESERVE(rules->allocator, walk->cells, walk->cells->count + TLRI_LEAF_CELLS + 1))
        tlri_rules_out_of_memory(rules);
    return rules->status == TLR_OK;
}

void tlri_tree_path_write(tlri_tree_path *scratch, tlri_tree_search *search,
                          tlri_cell_array *cells) {
    unpacker walk = {scratch, search, search->tree, cells, search->best, {0}};
    scratch->frames.count = scratch->vertices.count = cells->count = 0;
    walk.best = enter_at_start(&walk);
    if (!has_room(&walk)) return;
    cells->items[cells->count++] = search->ends[TLRI_OUT].cell;
    tlri_path_frame *frame = frame_at(&walk, walk.best.frame);
    tlri_tight_vertex here;
    if (take_vertex(vertices_of(&walk, walk.best.frame), &frame->count,
                    tlri_leaf_of(walk.tree, frame->node).boundary_cells, walk.best.place, &here))
        choose_on_boundary(&walk, walk.best, here);
    while (has_room(&walk) && advance(&walk)) continue;
}
