/*
 * The viewers of a fog of war or a light map, and which of them need a new field of view. A viewer
 * is stale once it has been changed, or once the world has been edited within its reach.
 *
 * On a flat world an edit marks its block of 8 by 8 cells, and an update tests each viewer's
 * bounding box against the marks. On a curved world an update searches outwards from each edit.
 */
#ifndef TLRI_INCREMENTAL_VIEWER_TABLE_H
#define TLRI_INCREMENTAL_VIEWER_TABLE_H

#include "surface/disc.h"
#include "world/query.h"

#include <tilelore/sight_cover.h>
#include <tilelore/sight_fog.h>
#include <tilelore/world_features.h>

/* A copy of a viewer's options. The pointers in it are set only while a view is computed. */
typedef struct tlri_viewer_options {
    tlr_fov_options fov;
    tlr_sight_options sight;
    tlr_heights heights;
    bool has_heights;
} tlri_viewer_options;

typedef struct tlri_tracked_viewer {
    tlr_cell cell; /* TLR_NO_CELL if there is no viewer with this id */
    int32_t radius;
    bool has_options; /* false while `options` holds the defaults */
    bool queued;      /* the id is in the table's `queue` */
    bool stale;       /* the viewer needs a new field of view */
    tlri_viewer_options options;
} tlri_tracked_viewer;

typedef struct tlri_viewer_table {
    tlri_observer observer;
    tlr_world *world;
    tlr_error error;
    TLRI_ARRAY(tlri_tracked_viewer) viewers; /* by id */
    TLRI_ARRAY(uint32_t) queue; /* the ids that the next update visits; it has room for all */

    tlr_height_rule height_rule; /* the world's, at the last update */
    bool edited_everywhere;
    tlri_cell_array edits;   /* the edited blocks or, on a curved world, the edited cells */
    uint64_t *edited_blocks; /* on a flat world, a bit for each block */
    tlri_disc disc;
} tlri_viewer_table;

/* Starts a zeroed table. False when memory runs out; tlri_viewer_table_destroy() must follow. */
bool tlri_viewer_table_create(tlri_viewer_table *table, tlr_world *world);

/* Frees the table's memory, and gives up its reference to the world. */
void tlri_viewer_table_destroy(tlri_viewer_table *table);

/* Checks an id, and makes room for it. A failure goes to table->error, as for the next function. */
tlr_status tlri_viewer_table_reserve(tlri_viewer_table *table, uint32_t id);

/* Sets or removes the viewer with a reserved id. It is queued and stale if that changes it. */
tlr_status tlri_viewer_table_set(tlri_viewer_table *table, uint32_t id, const tlr_viewer *viewer);

TLRI_INLINE tlr_cell tlri_viewer_cell(const tlri_viewer_table *table, uint32_t id) {
    return id < table->viewers.count ? table->viewers.items[id].cell : TLR_NO_CELL;
}

void tlri_viewer_table_enqueue(tlri_viewer_table *table, uint32_t id);

/* Moves the viewers with a world that has scrolled, and removes those that leave it. */
void tlri_viewer_table_scroll(tlri_viewer_table *table, tlri_offset by);

/* Checks the query, and queues the viewers that edits may have affected, as stale ones. */
tlr_status tlri_viewer_table_begin_update(tlri_viewer_table *table, tlr_query *query);

/* Empties the queue. */
void tlri_viewer_table_end_update(tlri_viewer_table *table);

/* Computes a viewer's field of view. An error calls the viewer `role`, such as "light". */
tlr_status tlri_viewer_table_view(tlri_viewer_table *table, tlr_query *query, uint32_t id,
                                  const char *role, bool list, const tlr_fov **seen);

#endif
