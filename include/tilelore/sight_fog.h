/*
 * Fog of war: what one side's viewers see now, and what they have ever seen. An update recomputes
 * only the viewers that moved or whose surroundings changed. docs/fog-and-light.md has the recipes.
 */
#ifndef TILELORE_SIGHT_FOG_H
#define TILELORE_SIGHT_FOG_H

#include <tilelore/sight_fov.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The viewers of a fog, and the lights of a light map, have ids below this number. */
#define TLR_MAX_VIEWERS 65535

/* One side's fog of war. Threads may read it at once, but changing it needs it to oneself. */
typedef struct tlr_fog tlr_fog;

/*
 * Creates a fog with no viewers and nothing explored. Like an edit, this call needs the world to
 * itself.
 */
TLR_API tlr_status tlr_fog_create(tlr_world *world, tlr_fog **fog);

/* Destroys a fog, which may be NULL. Like an edit, this call needs the world to itself. */
TLR_API void tlr_fog_destroy(tlr_fog *fog);

/* Returns the cause of the fog's last failed call that took no query. */
TLR_API const char *tlr_fog_error(const tlr_fog *fog);

/*
 * Adds or moves the viewer with this id, or removes it if `viewer` is NULL. The viewer and its
 * options are copied. The change shows after the next tlr_fog_update(). Setting a viewer to what
 * it already is costs nothing, so a game may set all of its viewers on every frame.
 */
TLR_API tlr_status tlr_fog_set_viewer(tlr_fog *fog, uint32_t id, const tlr_viewer *viewer);

/* Returns the cell of the viewer with this id, or TLR_NO_CELL if there is no such viewer. */
TLR_API tlr_cell tlr_fog_viewer_cell(const tlr_fog *fog, uint32_t id);

/* What one update changed. It belongs to the fog, and lasts until the fog's next update. */
typedef struct tlr_fog_changes {
    const tlr_cell *cells; /* The cells that became visible or hidden, in rising order. */
    size_t count;
    const tlr_cell *discovered; /* Those of `cells` that had never been explored. */
    size_t discovered_count;
    size_t recomputed; /* The number of fields of view that the update computed. */
} tlr_fog_changes;

/*
 * Brings the fog up to date with its viewers and with the world. `changes` may be NULL. After an
 * error, such as a viewer's bad options, the fog is unchanged and tlr_query_error() has the cause.
 */
TLR_API tlr_status tlr_fog_update(tlr_query *query, tlr_fog *fog, const tlr_fog_changes **changes);

/* Returns the cells that some viewer saw at the last update. The set lasts as long as the fog. */
TLR_API const tlr_cell_set *tlr_fog_visible(const tlr_fog *fog);

/*
 * Returns the cells that have ever been visible, for `explored` in tlr_path_options. The set lasts
 * as long as the fog.
 */
TLR_API const tlr_cell_set *tlr_fog_explored(const tlr_fog *fog);

/* Returns how many viewers saw the cell at the last update, or 0 off the map. */
TLR_API uint32_t tlr_fog_viewer_count(const tlr_fog *fog, tlr_cell cell);

/* Marks a set of cells as explored, as when a player finds a map or an ally shares one. */
TLR_API tlr_status tlr_fog_explore(tlr_fog *fog, const tlr_cell_set *cells);

/* Marks a set of cells as unexplored again, apart from those that are visible. */
TLR_API tlr_status tlr_fog_forget(tlr_fog *fog, const tlr_cell_set *cells);

/*
 * Saves the fog exactly, with its viewers and any changes that await an update, and sets `size` to
 * the number of bytes. With NULL for `bytes` it only measures. Too small a capacity is
 * TLR_ERROR_LIMIT, and sets `size` too. tlr_world_attach() puts the bytes in a world file.
 */
TLR_API tlr_status tlr_fog_save(const tlr_fog *fog, void *bytes, size_t capacity, size_t *size);

/*
 * Creates a fog from saved bytes. Damaged bytes are TLR_ERROR_FORMAT, and those of a world of
 * another shape or size are TLR_ERROR_STALE; tlr_world_error() has the cause. Like an edit, this
 * call needs the world to itself.
 */
TLR_API tlr_status tlr_fog_load(tlr_world *world, const void *bytes, size_t size, tlr_fog **fog);

#ifdef __cplusplus
}
#endif

#endif
