/* Reads one Tiled map as a part of the world. */
#include "io/tiled/model.h"

static int32_t read_length(const tmx_document *document, const char *key, int least) {
    return (int32_t)tlri_tmx_integer(document, document->root, key, 0, least, TLR_MAX_CELL_PIXELS);
}

static tlr_layout read_layout(const tmx_document *document) {
    static const char *const axes[] = {"y", "x", NULL}, *const indices[] = {"odd", "even", NULL};
    bool columns = tlri_tmx_choice(document, document->root, "staggeraxis", axes);
    return tmx_layout_of(columns,
                         tlri_tmx_choice(document, document->root, "staggerindex", indices));
}

static tmx_geometry read_geometry(const tmx_document *document, tmx_part *part) {
    const tlri_json *root = document->root;
    tmx_geometry tile = {0};
    tile.orientation =
        (tmx_orientation)tlri_tmx_choice(document, root, "orientation", tlri_tmx_orientations);
    part->is_infinite = tlri_tmx_flag(document, root, "infinite", false);
    int least = !part->is_infinite;
    part->box.right = (int32_t)tlri_tmx_integer(document, root, "width", 0, least, TMX_FARTHEST);
    part->box.bottom = (int32_t)tlri_tmx_integer(document, root, "height", 0, least, TMX_FARTHEST);
    tile.width = read_length(document, "tilewidth", 1);
    tile.height = read_length(document, "tileheight", 1);
    if (tile.orientation >= TMX_STAGGERED) part->layout = read_layout(document);
    if (tile.orientation == TMX_HEXAGONAL)
        tile.hex_side = read_length(document, "hexsidelength", 0);
    if (tile.orientation == TMX_OBLIQUE) {
        tile.skew_x = read_length(document, "skewx", -TLR_MAX_CELL_PIXELS);
        tile.skew_y = read_length(document, "skewy", -TLR_MAX_CELL_PIXELS);
    }
    /* An isometric map's top corner lies half a tile to the right for each declared row. */
    int64_t top = (int64_t)part->box.bottom * tile.width / 2;
    if (tile.orientation == TMX_ISOMETRIC) part->isometric_top = (double)top;
    tile.shifts_columns = tmx_shifts_columns(part->layout);
    return tile;
}

static void check_geometry(const tmx_document *document, tmx_geometry own, tmx_geometry first) {
    if (own.orientation != first.orientation || own.width != first.width ||
        own.height != first.height)
        TMX_BAD(document, NULL,
                "the maps of a world need one grid, but this map is %s with tiles of %d by %d "
                "pixels, and the first is %s with tiles of %d by %d",
                tlri_tmx_orientations[own.orientation], own.width, own.height,
                tlri_tmx_orientations[first.orientation], first.width, first.height);
    if (own.hex_side != first.hex_side || own.shifts_columns != first.shifts_columns ||
        own.skew_x != first.skew_x || own.skew_y != first.skew_y)
        TMX_BAD(document, NULL,
                "the maps of a world need one grid, but this map's stagger axis, side length or "
                "skew differs from the first's");
}

tmx_part *tlri_tmx_read_map(tmx_reading *reading, const char *name) {
    const tmx_document *document = reading->document;
    const tlri_json *root = document->root;
    tmx_map *map = reading->map;
    tmx_part *part = tlri_tmx_add_part(reading, name);
    if (!part) return NULL;
    tmx_geometry geometry = read_geometry(document, part);
    if (map->parts.count == 1) {
        tlri_tmx_set_geometry(map, geometry);
        reading->first_map_path = tlri_tmx_copy_string(reading, document->source.path);
    }
    check_geometry(document, geometry, map->grid.geometry);

    tlr_tiled_layer *group = part->group ? &part->group->api : NULL;
    const char *class_name = tlri_tmx_copy_string(reading, tlri_tmx_text(root, "class", ""));
    tlr_tiled_properties *properties = group ? &group->properties : &map->api.properties;
    *(group ? &group->class_name : &map->api.class_name) = class_name;
    *properties = tlri_tmx_read_properties(reading, root);
    (void)tlri_tmx_inherit_class(reading, properties, class_name);
    if (group) group->tile_width = geometry.width, group->tile_height = geometry.height;
    map->numbering = tlri_tmx_read_tilesets(reading, root);
    tlri_tmx_read_layers(reading, root, part->group);
    return tmx_failed(document) ? NULL : part;
}
