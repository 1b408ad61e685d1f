/*
 * Lighting: many coloured lights with falloff, summed in integers into a light map. An update
 * recomputes only the lights that changed or whose surroundings did. docs/fog-and-light.md has the
 * recipes.
 */
#ifndef TILELORE_SIGHT_LIGHT_H
#define TILELORE_SIGHT_LIGHT_H

#include <tilelore/sight_fog.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a light fades. Below, t is 1 at the light, and 0 one step beyond its radius. */
typedef enum tlr_falloff {
    TLR_FALLOFF_LINEAR,    /* The light is scaled by t. */
    TLR_FALLOFF_QUADRATIC, /* The light is scaled by t * t. */
    TLR_FALLOFF_NONE       /* The light is as bright at its radius as at its centre. */
} tlr_falloff;

/* One light. Start from TLR_LIGHT. */
typedef struct tlr_light {
    size_t struct_size;
    tlr_cell cell;
    int32_t radius;
    uint16_t red, green, blue; /* The light's colour on its own cell, on any scale. */
    tlr_falloff falloff;

    /* A cone, a metric and the rule of sight, or NULL for the defaults. They are copied. */
    const tlr_fov_options *options;

    /* The units of elevation that are as long as one step, for the distance to another storey. */
    int32_t height_of_a_step;
} tlr_light;

/* A white light of 255 with a radius of 8, whose cell must still be set. */
#define TLR_LIGHT                                                                                  \
    { sizeof(tlr_light), TLR_NO_CELL, 8, 255, 255, 255, TLR_FALLOFF_LINEAR, NULL, 1 }

/* Sets `*light`, a struct of `size` bytes, to the defaults in TLR_LIGHT. */
TLR_API tlr_status tlr_light_init(tlr_light *light, size_t size);

/* The sum of the lights that reach one place. It is not clamped, and cannot overflow. */
typedef struct tlr_brightness {
    uint32_t red, green, blue;
} tlr_brightness;

/* The light on each cell. Threads may read it at once, but changing it needs it to oneself. */
typedef struct tlr_light_map tlr_light_map;

/* Creates a dark light map. Like an edit, this call needs the world to itself. */
TLR_API tlr_status tlr_light_map_create(tlr_world *world, tlr_light_map **map);

/* Destroys a light map, which may be NULL. Like an edit, this call needs the world to itself. */
TLR_API void tlr_light_map_destroy(tlr_light_map *map);

/* Returns the cause of the light map's last failed call that took no query. */
TLR_API const char *tlr_light_map_error(const tlr_light_map *map);

/*
 * Adds or changes the light with this id, which is below TLR_MAX_VIEWERS, or removes it if `light`
 * is NULL. The change shows after the next tlr_light_map_update(). A change of colour alone, as
 * when a torch flickers, needs no new field of view.
 */
TLR_API tlr_status tlr_light_map_set(tlr_light_map *map, uint32_t id, const tlr_light *light);

/* Returns the cell of the light with this id, or TLR_NO_CELL if there is no such light. */
TLR_API tlr_cell tlr_light_map_light_cell(const tlr_light_map *map, uint32_t id);

/* What one update changed. It belongs to the light map, and lasts until the map's next update. */
typedef struct tlr_light_changes {
    const tlr_cell *cells; /* The cells on which, or on whose faces, the light changed, in order. */
    size_t count;
    size_t recomputed; /* The number of fields of view that the update computed. */
} tlr_light_changes;

/*
 * Brings the map up to date with its lights and with the world. `changes` may be NULL. After an
 * error the map is unchanged, and tlr_query_error() has the cause.
 */
TLR_API tlr_status tlr_light_map_update(tlr_query *query, tlr_light_map *map,
                                        const tlr_light_changes **changes);

/*
 * Returns the light on a cell, as a player who sees the cells of `visible` should be shown it. A
 * cell that blocks sight is lit only on its faces, and gives the brightest face that is next to a
 * visible cell. So a wall does not glow from a lamp on its far side. NULL means that all is
 * visible.
 */
TLR_API tlr_brightness tlr_light_map_at(const tlr_light_map *map, tlr_cell cell,
                                        const tlr_cell_set *visible);

/* Returns the light on the face `slot` of a cell that blocks sight. Other cells have no faces. */
TLR_API tlr_brightness tlr_light_map_face(const tlr_light_map *map, tlr_cell cell, uint32_t slot);

/*
 * Saves the light map exactly, with its lights and any changes that await an update, and sets
 * `size` to the number of bytes. With NULL for `bytes` it only measures. Too small a capacity is
 * TLR_ERROR_LIMIT, and sets `size` too. tlr_world_attach() puts the bytes in a world file.
 */
TLR_API tlr_status tlr_light_map_save(const tlr_light_map *map, void *bytes, size_t capacity,
                                      size_t *size);

/*
 * Creates a light map from saved bytes. Damaged bytes are TLR_ERROR_FORMAT, and those of a world of
 * another shape or size are TLR_ERROR_STALE; tlr_world_error() has the cause. Like an edit, this
 * call needs the world to itself.
 */
TLR_API tlr_status tlr_light_map_load(tlr_world *world, const void *bytes, size_t size,
                                      tlr_light_map **map);

#ifdef __cplusplus
}
#endif

#endif
