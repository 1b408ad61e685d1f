/* The table of formats. */
#include "io/format.h"
#include "io/text.h"

enum {
    WALL_GRID_KEEPS = TLRI_KEEPS_WALLS | TLRI_KEEPS_COORDINATES,
    TILED_KEEPS = WALL_GRID_KEEPS | TLRI_KEEPS_PARTIAL_BLOCKS | TLRI_KEEPS_COSTS |
                  TLRI_KEEPS_TERRAIN | TLRI_KEEPS_ORIGIN | TLRI_KEEPS_STARTS_AND_RIVERS
};

#define TILED_FORMAT(extension)                                                                    \
    { {extension, "Tiled map", true}, tlri_read_tiled, .is_tiled = true, .keeps = TILED_KEEPS }

static const tlri_format formats[] = {
    {{".tlw", "tilelore world", true},
     tlri_read_world_file,
     tlri_write_world_file,
     .keeps = TLRI_KEEPS_ALL},
    {{".graph", "graph file", true},
     tlri_read_graph,
     tlri_write_graph,
     .keeps = TLRI_KEEPS_WALLS | TLRI_KEEPS_WRAP,
     .checksum = TLRI_CHECKSUM_HASH_COMMENT},
    {{".obj", "Wavefront mesh", true},
     tlri_read_wavefront,
     tlri_write_wavefront,
     .keeps = TLRI_KEEPS_WRAP,
     .checksum = TLRI_CHECKSUM_HASH_COMMENT},
    {{".map", "Moving AI map", true},
     tlri_read_movingai,
     tlri_write_movingai,
     .keeps = WALL_GRID_KEEPS,
     .grid_support = TLRI_GRID_LETTERS},
    {{".txt", "text map", true},
     tlri_read_text_map,
     tlri_write_text_map,
     .keeps = WALL_GRID_KEEPS,
     .grid_support = TLRI_GRID_PIXELS /* the reader narrows this, as the file may be a table */},
    TILED_FORMAT(".tmx"),
    TILED_FORMAT(".tmj"),
    TILED_FORMAT(".json"),
    {{".world", "Tiled world", false}, .read = tlri_read_tiled},
    {{".ldtk", "LDtk project", false}, .read = tlri_read_tiled},
    {{".ldtkl", "LDtk level", false}, .read = tlri_read_tiled},
    {{".board", "MegaMek board", false}, .read = tlri_read_board},
    {{".png", "PNG image", false}, .read = tlri_read_image, .grid_support = TLRI_GRID_PIXELS},
    {{".csv", "table of numbers", false},
     .read = tlri_read_table,
     .grid_support = TLRI_GRID_NUMBERS},
    {{".tsv", "table of numbers", false},
     .read = tlri_read_table,
     .grid_support = TLRI_GRID_NUMBERS},
    {{".sav", "Freeciv map", false}, .read = tlri_read_freeciv},
    {{".sav.gz", "Freeciv map", false}, .read = tlri_read_freeciv},
    {{".sav.bz2", "Freeciv map", false}, .read = tlri_read_freeciv},
    {{".sav.xz", "Freeciv map", false}, .read = tlri_read_freeciv},
    {{".sav.zst", "Freeciv map", false}, .read = tlri_read_freeciv},
};

enum { FORMAT_COUNT = sizeof formats / sizeof formats[0] };

const tlr_format *tlr_format_at(size_t index) {
    return index < FORMAT_COUNT ? &formats[index].api : NULL;
}

const tlr_format *tlr_format_of(const char *path) {
    for (size_t index = 0; path && index < FORMAT_COUNT; index++)
        if (tlri_has_extension(path, formats[index].api.extension)) return &formats[index].api;
    return NULL;
}

const tlri_format *tlri_choose_format(const char *path, bool to_write, tlr_error *error) {
    const tlri_format *format = (const tlri_format *)tlr_format_of(path);
    if (format && (!to_write || format->api.writable)) return format;

    char known[FORMAT_COUNT * 16] = "";
    for (size_t index = 0; index < FORMAT_COUNT; index++)
        if (!to_write || formats[index].api.writable)
            tlri_append_name(known, sizeof known, formats[index].api.extension);
    tlri_explain(error, TLR_ERROR_UNSUPPORTED,
                 "%s: the extension is not one that tilelore %s (it knows %s)",
                 tlri_shorten(path).text, to_write ? "writes" : "reads", known);
    return NULL;
}
