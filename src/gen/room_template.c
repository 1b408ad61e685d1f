#include "gen/room_template.h"

typedef struct template_text {
    char letters[TLRI_TEMPLATE_SIDE][TLRI_TEMPLATE_SIDE]; /* 0 for a space */
    uint16_t parts[TLRI_TEMPLATE_SIDE][TLRI_TEMPLATE_SIDE];
    uint32_t count;
    tlri_place floor; /* any place that has floor, or -1 */
} template_text;

static const char *lay_out_template(template_text *text, const char *rows) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (!rows) return "its rows are NULL";
    if (strncmp(rows, byte_order_mark, 3) == 0) rows += 3;
    for (tlri_place at = {0, 0}; *rows; rows++) {
        if (*rows == '\r' && rows[1] == '\n') continue;
        if (*rows == '\n') {
            at = (tlri_place){0, TLRI_MIN(at.y + 1, TLRI_TEMPLATE_SIDE)};
            continue;
        }
        if (*rows < ' ' || *rows > '~') return "it may hold only printable ASCII and line breaks";
        if (*rows != ' ') {
            if (at.x == TLRI_TEMPLATE_SIDE || at.y == TLRI_TEMPLATE_SIDE)
                return "it may have at most 64 rows and 64 columns";
            text->letters[at.y][at.x] = *rows;
            text->count++;
            if (text->floor.x < 0 && tlri_is_template_floor(*rows)) text->floor = at;
        }
        at.x = TLRI_MIN(at.x + 1, TLRI_TEMPLATE_SIDE);
    }
    return text->floor.x < 0 ? "it has no floor" : NULL;
}

/* Returns the number of the part at a place, and adds that part if it is new. */
static uint16_t template_part_at(tlri_template *room, template_text *text, tlri_place at) {
    if ((uint32_t)at.x >= TLRI_TEMPLATE_SIDE || (uint32_t)at.y >= TLRI_TEMPLATE_SIDE ||
        !text->letters[at.y][at.x])
        return TLRI_NO_PART;
    if (text->parts[at.y][at.x] == TLRI_NO_PART) {
        text->parts[at.y][at.x] = (uint16_t)room->count;
        room->parts[room->count++] = (tlri_template_part){
            .letter = text->letters[at.y][at.x], .x = (uint8_t)at.x, .y = (uint8_t)at.y};
    }
    return text->parts[at.y][at.x];
}

const char *tlri_read_template(tlri_template *room, const tlr_surface *surface, const char *rows) {
    const tlr_surface_info *info = &surface->info;
    template_text text = {.floor = {-1, -1}};
    const char *fault = lay_out_template(&text, rows);
    if (fault) return fault;
    if (info->pattern == TLR_IRREGULAR) return "it needs a surface of squares, hexes or triangles";
    tlr_layout usual = info->pattern == TLR_HEX ? TLR_ODD_Q : TLR_LAYOUT_DEFAULT;
    tlri_lattice_init(&room->lattice, info->pattern, info->flat ? info->layout : usual);
    memset(text.parts, 0xFF, sizeof text.parts);
    room->count = 0;
    template_part_at(room, &text, text.floor);
    for (tlri_template_part *part = room->parts; part < room->parts + room->count; part++) {
        tlri_place at = {part->x, part->y};
        for (uint32_t slot = 0; slot < room->lattice.degree; slot++) {
            part->backs[slot] = tlri_kind_at(&room->lattice, at)->back[slot];
            part->neighbours[slot] =
                template_part_at(room, &text, tlri_lattice_move(&room->lattice, at, slot));
        }
    }
    return room->count == text.count ? NULL : "its cells are not all joined by edges";
}
