/*
 * Reads LDtk's files into the model of a Tiled map, so that the same rules apply to both.
 *
 *   a level                       a part, and a group of layers
 *   an IntGrid layer              a tile layer with a tileset of its own, whose ids are the values
 *   a value's name, and its group the class of its tile, and a true property
 *   an entity                     an object, whose name and class are its identifier
 *   a field                       a property
 *   a tag of a tile or an entity  a true property
 */
#ifndef TILELORE_IO_LDTK_LDTK_H
#define TILELORE_IO_LDTK_LDTK_H

#include "io/tiled/model.h"

/* Each reads the parsed document of the reading. */
void tlri_ldtk_read_project(tmx_reading *reading);
void tlri_ldtk_read_lone_level(tmx_reading *reading);

/* ---- For the files of this folder ---- */

/* The definition of a layer, a tileset or an entity. They take their uids from one counter. */
typedef enum ldtk_kind { LDTK_LAYER, LDTK_TILESET, LDTK_ENTITY } ldtk_kind;

typedef struct ldtk_definition {
    ldtk_kind kind;
    double uid;
    tmx_tileset *tileset; /* of a tileset or an IntGrid layer */
    uint32_t first_gid, id_count;
    double tileset_uid;        /* of a layer */
    tlr_point size, pivot;     /* of an entity */
    const char *name;          /* of an entity */
    tlr_tiled_properties tags; /* of an entity */
} ldtk_definition;

typedef struct ldtk_reader {
    tmx_reading *reading;
    ldtk_definition *definitions; /* sorted by kind and uid */
    size_t definition_count;
    tmx_numbered_tileset *sets; /* the map's numbering, which grows */
    uint32_t next_gid;
    tmx_list references, points; /* the fields that are completed once all levels are placed */
    int32_t default_grid;
} ldtk_reader;

/* `project` may be NULL, for a level whose project is missing. */
void tlri_ldtk_read_definitions(ldtk_reader *job, const tlri_json *project);
const ldtk_definition *tlri_ldtk_find(const ldtk_reader *job, ldtk_kind kind, double uid);

/* Adds a tileset with no tiles, and gives it room for `id_count` ids in the map's numbering. */
ldtk_definition tlri_ldtk_add_tileset(ldtk_reader *job, const char *name, double id_count,
                                      int32_t side);

/* Reads a level's layers and fields into the part that is being read. */
void tlri_ldtk_read_layers(ldtk_reader *job, const tlri_json *level);

/* `layer` is the layer whose grid a point field counts in, or the level's group. */
tlr_tiled_properties tlri_ldtk_read_fields(ldtk_reader *job, const tlri_json *node,
                                           const tmx_layer *layer);
void tlri_ldtk_read_entity(ldtk_reader *job, const tlri_json *node, tmx_layer *layer);

/* Gives each reference its entity's id, and each point its place in the world. */
void tlri_ldtk_complete_fields(ldtk_reader *job);

/* Each makes properties that are true. The second takes an array of names. */
tlr_tiled_property *tlri_ldtk_make_tag(tmx_reading *reading, const char *name);
tlr_tiled_properties tlri_ldtk_read_tags(tmx_reading *reading, const tlri_json *names);

/* Reads [x, y]. */
tlr_point tlri_ldtk_read_pair(const tmx_document *document, const tlri_json *node, const char *key,
                              tlr_point absent);

#endif
