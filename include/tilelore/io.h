/*
 * Loading and saving maps: the tilelore-io library. An error names the file and, for text, the
 * line. Only regular files are read, and a file is always replaced whole or not at all.
 */
#ifndef TILELORE_IO_H
#define TILELORE_IO_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A file larger than this is refused before any of it is read. */
#define TLR_MAX_FILE_BYTES (UINT64_C(1) << 33)

/* Says what sort of thing in a file a tlr_choice is. */
typedef enum tlr_choice_kind {
    TLR_CHOICE_CHARACTER, /* A character of a text map or a Moving AI map. */
    TLR_CHOICE_VALUE,     /* A number or word of a table, or a value of an LDtk IntGrid. */
    TLR_CHOICE_COLOUR,    /* A colour of an image, as "#rrggbb" or "transparent". */
    TLR_CHOICE_LAYER,     /* A layer, or a group of layers. */
    TLR_CHOICE_CLASS,     /* A class of tiles, objects or layers. */
    TLR_CHOICE_PROPERTY,  /* A custom property, as "NAME" or "NAME=VALUE". */
    TLR_CHOICE_NAME,      /* The name of one or more objects. */
    TLR_CHOICE_TILE,      /* One tile of a tileset. */
    TLR_CHOICE_TERRAIN,   /* A terrain. */
    TLR_CHOICE_SHAPES     /* The collision shapes of tiles. */
} tlr_choice_kind;

/* Something in a file that can be taken as blocking, such as a character, a colour or a layer. */
typedef struct tlr_choice {
    tlr_choice_kind kind;
    const char *text;     /* The character, value or name. See tlr_escape_text() to print it. */
    const char *selector; /* The line that selects this choice in tlr_load_options.solid. */
    uint32_t cell_count;  /* The number of cells that this choice covers. */
    uint32_t blocks;      /* What this choice was taken to block, as any mix of TLR_BLOCKS_*. */
} tlr_choice;

/* A file's details list at most this many choices of each kind, which cover the most cells. */
#define TLR_MAX_CHOICES_OF_KIND 256

/* Describes a file that was loaded or saved. Later versions may add members at the end. */
typedef struct tlr_file_details {
    const char *format;       /* The format's name, such as "Moving AI map" or "shape". */
    const char *const *notes; /* Sentences on how the file was read, or what was left out. */
    size_t note_count;
    const struct tlr_tiled_map *tiled; /* The Tiled map (see io_tiled.h), or NULL. */
    /* True for Freeciv's isometric hexes, where tile x,y is the world's cell 2x + y % 2, y / 2. */
    bool interleaved;
    /* Sentences that the user should see, because the world may differ from what they expect. */
    const char *const *warnings;
    size_t warning_count;
    /* What can be taken as blocking, by kind and then by falling number of cells. */
    const tlr_choice *choices;
    size_t choice_count;
    /* True if the file is ambiguous about what blocks, or if nothing or everything blocks. One of
     * the warnings then says so, and names the choices. */
    bool needs_choice;
} tlr_file_details;

/* Frees the details that tlr_load() or tlr_save() gave, including any Tiled map. Accepts NULL. */
TLR_API void tlr_file_details_destroy(const tlr_file_details *details);

/* ---- Images and tables ---- */

/* Chooses what a pixel's brightness or a table's number means. docs/formats.md has the rules. */
typedef enum tlr_grid_meaning { TLR_GRID_WALLS, TLR_GRID_COSTS, TLR_GRID_HEIGHTS } tlr_grid_meaning;

/* Gives `walls_at`, `scale` or `sea_level` in tlr_grid_options its default behaviour. */
#define TLR_GRID_UNSET (-1e300)

/* Says how to read an image or a table. A .txt or .map file takes the shape, pattern and layout. */
typedef struct tlr_grid_options {
    size_t struct_size;
    tlr_shape shape; /* One of the four flat shapes, which says which sides wrap. */
    tlr_pattern pattern;
    tlr_layout layout;
    tlr_grid_meaning meaning;
    uint32_t cell_pixels; /* A cell's side in pixels. The pixel at its centre is sampled. */
    bool invert;          /* Swaps dark and light, walls and ground, or high and low. */
    /* Numbers and heights from this value up block. Other pixels block from this value down. */
    double walls_at;
    /* Multiplies heights and a table's costs. In an image of costs, it is the highest cost. */
    double scale;
    double sea_level; /* Cells with a lower elevation than this become water. */
} tlr_grid_options;

#define TLR_GRID_OPTIONS                                                                           \
    {                                                                                              \
        sizeof(tlr_grid_options), TLR_RECTANGLE, TLR_SQUARE, TLR_LAYOUT_DEFAULT, TLR_GRID_WALLS,   \
            1, false, TLR_GRID_UNSET, TLR_GRID_UNSET, TLR_GRID_UNSET                               \
    }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_GRID_OPTIONS. */
TLR_API tlr_status tlr_grid_options_init(tlr_grid_options *options, size_t size);

/* A PNG with more pixels, or with a longer side, is refused. */
#define TLR_MAX_IMAGE_PIXELS (UINT32_C(1) << 28)
#define TLR_MAX_IMAGE_SIDE (UINT32_C(1) << 20)

/* A Freeciv file that decompresses to more bytes than this is refused. */
#define TLR_MAX_FREECIV_BYTES (UINT32_C(1) << 29)

/* ---- Worlds ---- */

/* A file in the caller's memory, which need last only as long as the load. */
typedef struct tlr_memory_file {
    const char
        *path; /* The file's name, such as "maps/cave.tmx". No file on the disk need have it. */
    const void *bytes;
    size_t size;
} tlr_memory_file;

/* Says how tlr_load() reads a file. An option that the format cannot obey is an error. */
typedef struct tlr_load_options {
    size_t struct_size;
    tlr_error *error;
    const tlr_file_details **details; /* If set, receives details that the caller destroys. */
    const tlr_allocator *allocator;   /* Allocates the world. NULL means malloc(). */
    bool open_water; /* Leaves water open, so that each mover's terrain costs decide. */
    const tlr_grid_options *grid;          /* Options for images, tables and text maps, or NULL. */
    const struct tlr_tiled_options *tiled; /* Options for a Tiled map, or NULL. */
    /* Says what blocks movement and sight, in place of the reader's own guess; or is NULL. Each
     * line is a tlr_choice's selector, or its bare text, such as "X" or "layer:Walls". The line
     * "usual" keeps the guess as well, and "not:" before a selector leaves that choice open. */
    const char *solid;
    /* If this is set, the map and the files that it refers to come from here, not from the disk. */
    const tlr_memory_file *files;
    size_t file_count;
    const struct tlr_host *host; /* The caller's own files or decoders (see io_host.h), or NULL. */
} tlr_load_options;

#define TLR_LOAD_OPTIONS                                                                           \
    { sizeof(tlr_load_options), NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, 0, NULL }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_LOAD_OPTIONS. */
TLR_API tlr_status tlr_load_options_init(tlr_load_options *options, size_t size);

/*
 * Loads a world, which the caller destroys. `source` is a shape such as
 * "sphere:radius=30,pattern=hex", or a file whose extension, in any letter case, names its format.
 */
TLR_API tlr_status tlr_load(const char *source, const tlr_load_options *options, tlr_world **world);

/* Says how tlr_save() writes a file. */
typedef struct tlr_save_options {
    size_t struct_size;
    tlr_error *error;
    const tlr_file_details **details; /* If set, receives notes on what the save left out. */
    /* The details of the file that the world was loaded from, so that the notes also name what
     * that file held besides its world, such as a Tiled map's objects. May be NULL. */
    const tlr_file_details *source;
    bool force; /* Replaces the file whatever it holds. */
    bool
        dry_run; /* Checks that the file may be replaced and gives the notes, but writes nothing. */
} tlr_save_options;

#define TLR_SAVE_OPTIONS                                                                           \
    { sizeof(tlr_save_options), NULL, NULL, NULL, false, false }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_SAVE_OPTIONS. */
TLR_API tlr_status tlr_save_options_init(tlr_save_options *options, size_t size);

/*
 * Saves a world in the format that the path's extension names. Only .tlw holds everything, and a
 * format that cannot hold the world's cells is TLR_ERROR_UNSUPPORTED. Without `force`, an existing
 * file that holds anything that tilelore would not write back is kept, and is TLR_ERROR_FILE.
 */
TLR_API tlr_status tlr_save(const tlr_world *world, const char *path,
                            const tlr_save_options *options);

/* Describes a file format that tlr_load() reads. */
typedef struct tlr_format {
    const char *extension; /* The extension, in lower case and with its dot. */
    const char *name;
    bool writable;
} tlr_format;

/* Returns the format with this index, counted from 0, or NULL past the last format. */
TLR_API const tlr_format *tlr_format_at(size_t index);

/* Returns the format that a path's extension names, or NULL. */
TLR_API const tlr_format *tlr_format_of(const char *path);

/* ---- Moving AI scenarios ---- */

/* One pathfinding query of a Moving AI benchmark scenario. */
typedef struct tlr_trip {
    tlr_cell from, to;
    double length; /* The published length: 8 directions, no corner cutting, rounded. */
    uint32_t bucket;
    uint32_t line; /* The query's line in the file. */
} tlr_trip;

/* The queries of a .scen file, in the file's order. */
typedef struct tlr_scenario {
    const tlr_trip *trips;
    size_t count;
} tlr_scenario;

/* Reads a .scen file, whose trips must lie on `world`. Their ends may be blocked. */
TLR_API tlr_status tlr_scenario_load(const char *path, const tlr_world *world,
                                     const tlr_scenario **scenario, tlr_error *error);

/* Frees a scenario and its trips. Accepts NULL. */
TLR_API void tlr_scenario_destroy(const tlr_scenario *scenario);

/* ---- Raw bytes, such as a prepared index ---- */

/* Reads a whole file into memory. The caller releases `*bytes` with free(). */
TLR_API tlr_status tlr_load_bytes(const char *path, void **bytes, size_t *size, tlr_error *error);

/*
 * Replaces a file with these bytes, whole or not at all. A prepared index or a saved world replaces
 * only a file of its own kind, and any other file is TLR_ERROR_FILE. Bytes in a format of the
 * game's own replace any file.
 */
TLR_API tlr_status tlr_save_bytes(const char *path, const void *bytes, size_t size,
                                  tlr_error *error);

/* Works like tlr_save_bytes(), and takes the options `error`, `force` and `dry_run`. */
TLR_API tlr_status tlr_save_bytes_with_options(const char *path, const void *bytes, size_t size,
                                               const tlr_save_options *options);

/* ---- Printing names from a file ---- */

/*
 * Copies `length` bytes of text so that they are safe to print on a terminal. Control characters,
 * line breaks and direction overrides become \u001B and the like, and bytes that are not UTF-8
 * become \xFF and the like. Like snprintf(), it writes at most `capacity` bytes with the closing
 * NUL, and returns the full length. This library's errors and notes are already escaped.
 */
TLR_API size_t tlr_escape_text(const char *text, size_t length, char *escaped, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
