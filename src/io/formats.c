/* The table of formats. */
#include "io/format.h"
#include "io/text.h"

enum {
    TILED_KEEPS = TLRI_KEEPS_WALLS | TLRI_KEEPS_SIGHT_APART | TLRI_KEEPS_COSTS |
                  TLRI_KEEPS_TERRAIN | TLRI_KEEPS_COORDINATES | TLRI_KEEPS_ORIGIN
};

static const tlri_format formats[] = {
    {{".tlw", "tilelore world", true},
     tlri_read_world_file,
     tlri_write_world_file,
     TLRI_KEEPS_ALL,
     NULL},
    {{".graph", "graph file", true},
     tlri_read_graph,
     tlri_write_graph,
     TLRI_KEEPS_WALLS | TLRI_KEEPS_WRAP,
     NULL},
    {{".obj", "Wavefront mesh", true},
     tlri_read_wavefront,
     tlri_write_wavefront,
     TLRI_KEEPS_WRAP,
     NULL},
    {{".map", "Moving AI map", true},
     tlri_read_movingai,
     tlri_write_movingai,
     TLRI_KEEPS_WALLS | TLRI_KEEPS_COORDINATES,
     NULL},
    {{".txt", "text map", true},
     tlri_read_text_map,
     tlri_write_text_map,
     TLRI_KEEPS_WALLS | TLRI_KEEPS_COORDINATES,
     NULL},
    {{".tmx", "Tiled map", true}, tlri_read_tiled, NULL, TILED_KEEPS, tlri_write_tiled},
    {{".tmj", "Tiled map", true}, tlri_read_tiled, NULL, TILED_KEEPS, tlri_write_tiled},
    {{".json", "Tiled map", true}, tlri_read_tiled, NULL, TILED_KEEPS, tlri_write_tiled},
    {{".board", "MegaMek board", false}, tlri_read_board, NULL, 0, NULL},
    {{".png", "PNG image", false}, tlri_read_image, NULL, 0, NULL},
    {{".csv", "table of numbers", false}, tlri_read_table, NULL, 0, NULL},
    {{".tsv", "table of numbers", false}, tlri_read_table, NULL, 0, NULL},
    {{".sav", "Freeciv map", false}, tlri_read_freeciv, NULL, 0, NULL},
    {{".sav.gz", "Freeciv map", false}, tlri_read_freeciv, NULL, 0, NULL},
    {{".sav.bz2", "Freeciv map", false}, tlri_read_freeciv, NULL, 0, NULL},
    {{".sav.xz", "Freeciv map", false}, tlri_read_freeciv, NULL, 0, NULL},
    {{".sav.zst", "Freeciv map", false}, tlri_read_freeciv, NULL, 0, NULL},
};

enum { FORMAT_COUNT = sizeof formats / sizeof formats[0] };

const tlr_format *tlr_format_at(size_t index) {
    return index < FORMAT_COUNT ? &formats[index].shown : NULL;
}

const tlr_format *tlr_format_of(const char *path) {
    for (size_t index = 0; path && index < FORMAT_COUNT; index++)
        if (tlri_has_extension(path, formats[index].shown.extension)) return &formats[index].shown;
    return NULL;
}

const tlri_format *tlri_choose_format(const char *path, bool to_write, tlr_error *error) {
    const tlri_format *format = (const tlri_format *)tlr_format_of(path);
    if (format && (!to_write || format->shown.writable)) return format;

    char known[FORMAT_COUNT * 16] = "";
    for (size_t index = 0; index < FORMAT_COUNT; index++)
        if (!to_write || formats[index].shown.writable)
            tlri_list_name(known, sizeof known, formats[index].shown.extension);
    tlri_explain(error, TLR_ERROR_UNSUPPORTED,
                 "%s: the extension is not one that tilelore %s (it knows %s)",
                 tlri_shorten(path).text, to_write ? "writes" : "reads", known);
    return NULL;
}
