/* The interface of a format's reader and writer. Each format has a row in formats.c. */
#ifndef TILELORE_IO_FORMAT_H
#define TILELORE_IO_FORMAT_H

#include "files/checksum.h"
#include "io/grid_options.h"
#include "io/loading.h"

typedef tlr_status tlri_reader(tlri_loading *loading);

/* A writer need not check its writes to `file`, because the caller does. */
typedef tlr_status tlri_writer(const tlr_world *world, FILE *file, tlr_error *error);

tlri_reader tlri_read_board, tlri_read_freeciv, tlri_read_image, tlri_read_table;
tlri_reader tlri_read_shape, tlri_read_movingai, tlri_read_text_map;
tlri_writer tlri_write_movingai, tlri_write_text_map;

tlri_reader tlri_read_world_file, tlri_read_graph, tlri_read_wavefront;
tlri_writer tlri_write_world_file, tlri_write_graph, tlri_write_wavefront;

/* Whether an open .tlw file consists only of sections that this version writes. */
bool tlri_has_only_known_sections(FILE *file);

/* For a format that also writes a file beside `path`. The writer appends its own checksum. */
typedef tlr_status tlri_path_writer(const tlr_world *world, const char *path, FILE *file,
                                    tlr_error *error);

tlri_reader tlri_read_tiled;
tlri_path_writer tlri_write_tiled;
/* Checks that both the map and its tileset image may be overwritten. */
tlr_status tlri_check_tiled_overwrite(const char *path, tlr_error *error);
void tlri_tiled_map_destroy(const struct tlr_tiled_map *api);

/* Whether the text looks like a shape, such as "sphere:radius=3", even if the shape is unknown. */
bool tlri_is_shape(const char *source);

/* The parts of a world that a format can hold. A save adds a note for each part that it loses. */
enum {
    TLRI_KEEPS_WALLS = 1 << 0,
    TLRI_KEEPS_PARTIAL_BLOCKS = 1 << 1,
    TLRI_KEEPS_WRAP = 1 << 2,
    TLRI_KEEPS_COSTS = 1 << 3,
    TLRI_KEEPS_ELEVATION = 1 << 4,
    TLRI_KEEPS_TERRAIN = 1 << 5,
    TLRI_KEEPS_STARTS_AND_RIVERS = 1 << 6,
    TLRI_KEEPS_EDGES = 1 << 7,
    TLRI_KEEPS_LINKS = 1 << 8,
    TLRI_KEEPS_COORDINATES = 1 << 9,
    TLRI_KEEPS_ORIGIN = 1 << 10,
    TLRI_KEEPS_FEATURES = 1 << 11,
    TLRI_KEEPS_SPANS = 1 << 12,
    TLRI_KEEPS_HEIGHT_RULE = 1 << 13,
    TLRI_KEEPS_SHAPE = 1 << 14,
    TLRI_KEEPS_LOW_WALLS = 1 << 15,
    TLRI_KEEPS_STOREYS = 1 << 16,
    TLRI_KEEPS_EDGE_COSTS = 1 << 17,
    TLRI_KEEPS_DOORS = 1 << 18,
    TLRI_KEEPS_ALL = INT32_MAX
};

typedef struct tlri_format {
    tlr_format api;
    tlri_reader *read;
    tlri_writer *write;
    uint32_t keeps;
    bool is_tiled; /* written by tlri_write_tiled(), which a binding's build leaves out */
    tlri_checksum_syntax checksum;
    tlri_grid_support grid_support;
} tlri_format;

/* Finds the format that a path's extension names, or returns NULL with an error. */
const tlri_format *tlri_choose_format(const char *path, bool to_write, tlr_error *error);

#endif
