/*
 * A label-setting A* over (cell, heading), for turn costs, alternating diagonals, movement points
 * and zones of control.
 */
#ifndef TLRI_ASTAR_LABEL_SEARCH_H
#define TLRI_ASTAR_LABEL_SEARCH_H

#include "move/astar/heuristic.h"
#include "move/core/open_list.h"
#include "move/core/raw_path.h"

/* The best arrival found so far on one node with one heading. Label 0 stands for "none". */
typedef struct tlri_search_label {
    tlri_arrival arrival;
    tlr_cell cell;
    uint32_t node;       /* the cell again or, along a fixed path, the position in that path */
    uint32_t parent;     /* the label that this one was reached from */
    uint32_t sibling;    /* the next label of the same node */
    uint32_t diagonals;  /* how many diagonal steps led here */
    uint32_t unfinished; /* for a finished label, the label that it is a copy of; otherwise 0 */
    uint16_t out, back;  /* the directions of the step from the parent, and back to it */
    uint16_t ties;       /* a mask of the directions back to every parent that is just as good */
    bool closed;
} tlri_search_label;

/* Zero it before its first use. Failures go to rules->status. */
typedef struct tlri_label_search {
    tlri_rules *rules;

    /* tlri_label_search_init() resets these, and the caller may change them before it begins. */
    tlri_turn_rules turn_rules;
    tlri_step_direction way; /* TLRI_IN searches against the steps */
    tlr_cost limit;          /* later arrivals are left out */
    tlr_cost last_turn;      /* when the turn that ends at the limit begins, if there is one */
    uint64_t budget;         /* how many more labels may be expanded before a pause */
    const tlri_heuristic *heuristics; /* one for each goal; with none it is Dijkstra's algorithm */
    size_t heuristic_count;
    tlr_cost slack;    /* taken off the heuristic, so that it is 0 wherever a path may end */
    tlr_cost max_cost; /* arrivals whose steps cost more are left out */
    const tlr_cell *fixed_path; /* if not NULL, the only cells to visit, in this order */
    size_t fixed_count;
    bool prefers_edges; /* of two equal arrivals, keep the one with fewer diagonal steps */

    bool counts_points_alone; /* no other rule bears on the time of a step */
    bool finishes;            /* only a finished label counts as reaching its node */
    bool from_values;         /* it began from the values of a field */
    bool hit_limit;           /* a step was left out for passing the limit */
    uint32_t unexpanded;      /* the label that was closed last, if it is yet to be expanded */
    TLRI_ARRAY(tlri_search_label) labels;
    tlri_node_pool nodes; /* `cost` is the node's earliest time, and `parent` its first label */
    tlri_open_list open;

    /* With free roads, the open labels whose key is `tied_key` wait here, the cheapest first. */
    tlri_open_list tied;
    tlr_cost tied_key;

    tlri_successors successors;
} tlri_label_search;

/* Sets up a search by cost alone: no movement points, no heuristic and no limit. */
void tlri_label_search_init(tlri_label_search *search, tlri_rules *rules);
void tlri_label_search_release(tlri_label_search *search, const tlr_allocator *allocator);

/* Begins from rules->start. If the unit cannot stand there, the search finds nothing. */
void tlri_label_search_begin(tlri_label_search *search);

/*
 * Runs until it reaches one more node, and returns that node's earliest label, or its earliest
 * finished one if the search `finishes`.
 * Returns 0 on a failure, when the budget is spent, or when no label is left whose time plus
 * heuristic is at most `bound`.
 */
uint32_t tlri_label_search_next(tlri_label_search *search, tlr_cost bound);

/* Begins with no source, for a field's values to be added. Returns false when memory runs out. */
bool tlri_label_search_begin_values(tlri_label_search *search);
void tlri_label_search_add_value(tlri_label_search *search, tlr_cell cell, tlr_cost value);

/* The best label of a cell that the search has reached: the finished one, if it has any. */
uint32_t tlri_best_label(const tlri_label_search *search, tlr_cell cell);

/* Writes the path to a label, with its cost and its arrival on each cell. False on a failure. */
bool tlri_label_search_trace(const tlri_label_search *search, uint32_t last, tlri_raw_path *raw);

#endif
