/*
 * Most cells of a sector are copied a word at a time from the wall bits. The rules are asked about
 * a single cell only where a question's sets touch the footprint of a big unit or its own cells.
 */
#include "move/sectors/sector_planes.h"

#include "move/rules/plain_cells.h"
#include "world/cost_bounds.h"

/* The rules that the planes hold as bits. Any other rule makes the cells near it irregular. */
#define RULES_HELD_AS_BITS ((uint32_t)(TLRI_RULE_FOG | TLRI_RULE_OCCUPIED | TLRI_RULE_OWN_OBJECTS))

/* The rules whose cells are found a word at a time, and those that need no search at all. */
#define RULES_FOUND_AS_BITS                                                                        \
    (RULES_HELD_AS_BITS | TLRI_RULE_LINKS | TLRI_RULE_EDGE_COSTS | TLRI_RULE_ONE_WAY |             \
     TLRI_RULE_DOORS)

#define OWNED_COLUMNS (UINT64_MAX >> 2 << 1)

/* ---- Planes ---- */

/* The bits from `first` up to `end`, both cut to the word. */
static uint64_t bits_between(int32_t first, int32_t end) {
    first = TLRI_MAX(first, 0), end = TLRI_MIN(end, 64);
    return first < end ? UINT64_MAX >> (64 - (end - first)) << first : 0;
}

/* Adds `width` columns that all lie on the map to the rows, from bit `shift` up. */
static void read_cell_columns(const tlr_surface_info *info, const uint64_t *cells,
                              tlr_coords corner, int32_t count, int32_t width, int32_t shift,
                              uint64_t *rows) {
    uint64_t mask = bits_between(0, width), stride = (uint64_t)info->width;
    for (int32_t i = info->wraps_y ? 0 : TLRI_MAX(0, -corner.y); i < count;) {
        int32_t y = corner.y + i;
        if (info->wraps_y) y = (int32_t)tlri_floor_mod(y, info->height);
        if (y >= info->height) return;
        uint64_t first = (uint64_t)(corner.level * info->height + y) * stride + (uint64_t)corner.x;
        for (int32_t end = TLRI_MIN(count, i + info->height - y); i < end; i++, first += stride)
            rows[i] |= (tlri_bits_from(cells, first) & mask) << shift;
    }
}

void tlri_read_cell_bits(const tlr_surface *surface, const uint64_t *cells, tlr_coords corner,
                         int32_t count, uint64_t *rows) {
    const tlr_surface_info *info = &surface->info;
    memset(rows, 0, (size_t)count * sizeof *rows);
    for (int32_t shift = info->wraps_x ? 0 : TLRI_MAX(0, -corner.x); cells && shift < 64;) {
        tlr_coords part = {corner.x + shift, corner.y, corner.level};
        if (info->wraps_x) part.x = (int32_t)tlri_floor_mod(part.x, info->width);
        if (part.x >= info->width) return;
        int32_t width = TLRI_MIN(64 - shift, info->width - part.x);
        read_cell_columns(info, cells, part, count, width, shift, rows);
        shift += width;
    }
}

void tlri_read_set_window(const tlri_sectors *sectors, const tlri_sector *sector,
                          const uint64_t *cells, uint64_t *words) {
    const tlr_surface *surface = sectors->rules->surface;
    int32_t margin = sectors->margin, rows = TLRI_WINDOW + 2 * margin;
    tlr_coords corner = {sector->corner.x - margin, sector->corner.y - margin,
                         sector->corner.level};
    tlri_read_cell_bits(surface, cells, corner, rows, words);
    corner.x += 64;
    if (margin) tlri_read_cell_bits(surface, cells, corner, rows, words + rows);
}

/* The cells of a row of the window that lie at least `inset` cells within the map. */
static uint64_t cells_within_map(const tlri_sectors *sectors, const tlri_sector *sector, int32_t y,
                                 tlri_offset inset) {
    const tlr_surface_info *info = &sectors->rules->surface->info;
    y += sector->corner.y;
    if (y < inset.y || y >= info->height - inset.y) return 0;
    return bits_between(inset.x - sector->corner.x, info->width - inset.x - sector->corner.x);
}

static tlr_cell cell_of_window(const tlri_sectors *sectors, const tlri_sector *sector, int32_t x,
                               int32_t y) {
    const tlr_surface_info *info = &sectors->rules->surface->info;
    tlr_coords corner = sector->corner;
    return (tlr_cell)((corner.level * info->height + corner.y + y) * info->width + corner.x + x);
}

/*
 * Adds each cell that has a member of the set from `first` to `last` columns and rows away. With
 * `flip` all ones, it is the cells outside the set that count.
 */
static void add_dilated_window(const tlri_sectors *sectors, const uint64_t *words, uint64_t flip,
                               tlri_min_max offsets, tlri_bit_plane *plane) {
    int32_t margin = sectors->margin, count = TLRI_WINDOW + 2 * margin;
    for (int32_t i = 0; i < count; i++) {
        uint64_t low = words[i] ^ flip, high = margin ? words[count + i] ^ flip : 0, row = 0;
        if (!(low | high)) continue;
        for (int32_t shift = margin + offsets.least; shift <= margin + offsets.most; shift++)
            row |= shift >= 64 ? high : low >> shift | high << 1 << (~shift & 63);
        int32_t last = TLRI_MIN(i - margin - offsets.least, TLRI_WINDOW - 1);
        for (int32_t y = TLRI_MAX(i - margin - offsets.most, 0); y <= last; y++)
            plane->rows[y] |= row;
    }
}

static void add_dilated_set(const tlri_sectors *sectors, const tlri_sector *sector,
                            tlri_question_set set, uint64_t flip, tlri_min_max offsets,
                            tlri_bit_plane *plane) {
    add_dilated_window(sectors, tlri_set_window(sectors, sector, set), flip, offsets, plane);
}

/* The columns and rows, from its anchor, that the unit's footprint can reach. */
static tlri_min_max footprint_offsets(const tlri_rules *rules) {
    int32_t reach = (int32_t)rules->profile.size - 1;
    return (tlri_min_max){tlri_is_square_grid(rules->surface) ? 0 : -reach, reach};
}

/* The owned cells of row `y` that have a cell of the plane in the 3 by 3 box around them. */
static uint64_t boxes_touching(const tlri_bit_plane *plane, int32_t y) {
    uint64_t column = plane->rows[y - 1] | plane->rows[y] | plane->rows[y + 1];
    return (column | column << 1 | column >> 1) & OWNED_COLUMNS;
}

/* ---- Where the unit can stand, and at what cost ---- */

/* The anchors where the mover's walls and layers do not hold for this question. */
typedef struct question_anchors {
    tlri_bit_plane unexplored; /* all of the footprint is */
    tlri_bit_plane doubtful;   /* only the rules can tell */
} question_anchors;

static void find_question_anchors(const tlri_sectors *sectors, const tlri_sector *sector,
                                  question_anchors *anchors) {
    const tlri_rules *rules = sectors->rules;
    int32_t margin = sectors->margin;
    tlri_min_max footprint = footprint_offsets(rules);
    tlri_bit_plane fogged = {0}, seen = {0};
    anchors->doubtful = fogged;
    if (rules->options.explored) {
        add_dilated_set(sectors, sector, TLRI_EXPLORED_SET, UINT64_MAX, footprint, &fogged);
        add_dilated_set(sectors, sector, TLRI_EXPLORED_SET, 0, footprint, &seen);
    }
    if (rules->options.occupied && margin)
        add_dilated_set(sectors, sector, TLRI_OCCUPIED_SET, 0, footprint, &anchors->doubtful);
    if (sector->has_own_cells)
        add_dilated_set(sectors, sector, TLRI_OWN_SET, 0, footprint, &anchors->doubtful);
    for (int32_t y = 0; y < TLRI_WINDOW; y++) {
        uint64_t inland = cells_within_map(sectors, sector, y, (tlri_offset){margin, margin});
        anchors->unexplored.rows[y] = fogged.rows[y] & ~seen.rows[y] & inland;
        anchors->doubtful.rows[y] |= fogged.rows[y] & ~anchors->unexplored.rows[y];
        anchors->doubtful.rows[y] &= cells_within_map(sectors, sector, y, (tlri_offset){0, 0});
    }
}

static void make_ground_plane(const tlri_sectors *sectors, tlri_sector *sector) {
    tlri_rules *rules = sectors->rules;
    uint64_t *rows = sector->ground.rows;
    tlri_read_cell_bits(rules->surface, rules->walls->cells, sector->corner, TLRI_WINDOW, rows);
    if (rules->active & RULES_HELD_AS_BITS) {
        question_anchors anchors;
        find_question_anchors(sectors, sector, &anchors);
        uint64_t closed = rules->options.unknown == TLR_UNKNOWN_CLOSED ? UINT64_MAX : 0;
        for (int32_t y = 0; y < TLRI_WINDOW; y++) {
            uint64_t unexplored = anchors.unexplored.rows[y], doubtful = anchors.doubtful.rows[y];
            rows[y] = ((rows[y] & ~unexplored) | (unexplored & closed)) & ~doubtful;
            for (; doubtful; doubtful &= doubtful - 1) {
                int x = tlri_lowest_bit(doubtful);
                rows[y] |= (uint64_t)!tlri_can_stand(rules, cell_of_window(sectors, sector, x, y))
                           << x;
            }
        }
    }
    for (int32_t y = 0; y < TLRI_WINDOW; y++)
        rows[y] |= ~cells_within_map(sectors, sector, y, (tlri_offset){0, 0});
}

static void copy_factors(const tlri_rules *rules, tlr_cell first, int32_t count, int32_t *factors) {
    const int32_t *layer = rules->footprint_layers[TLRI_FOOTPRINT_FACTOR];
    if (!layer && !rules->profile.terrain) layer = rules->world->cost.cells;
    if (layer) {
        memcpy(factors, layer + first, (size_t)count * sizeof *factors);
        return;
    }
    for (int32_t i = 0; i < count; i++) factors[i] = tlri_cell_factor(rules, first + (tlr_cell)i);
}

static void fill_factors(int32_t *row, uint64_t cells, int32_t factor) {
    for (; cells; cells &= cells - 1) row[tlri_lowest_bit(cells)] = factor;
}

void tlri_read_window_factors(const tlri_sectors *sectors, const tlri_sector *sector,
                              int32_t *factors) {
    tlri_rules *rules = sectors->rules;
    question_anchors anchors;
    find_question_anchors(sectors, sector, &anchors);
    memset(factors, 0, TLRI_WINDOW_CELLS * sizeof *factors);
    for (int32_t y = 0; y < TLRI_WINDOW; y++, factors += TLRI_WINDOW) {
        uint64_t open = ~sector->ground.rows[y];
        if (!open) continue;
        int first = tlri_lowest_bit(open), end = tlri_highest_bit(open) + 1;
        copy_factors(rules, cell_of_window(sectors, sector, first, y), end - first,
                     factors + first);
        fill_factors(factors, ~open & bits_between(first, end), 0);
        fill_factors(factors, open & anchors.unexplored.rows[y], TLRI_FACTOR_ONE);
        for (uint64_t left = open & anchors.doubtful.rows[y]; left; left &= left - 1) {
            int x = tlri_lowest_bit(left);
            factors[x] = tlri_ground_under(rules, cell_of_window(sectors, sector, x, y)).factor;
        }
    }
}

/* ---- Changes of cost ---- */

/* Under fog this reads hidden cells, but it only spares work that would find nothing. */
static bool window_costs_may_vary(const tlri_sectors *sectors, const tlri_sector *sector) {
    const tlri_rules *rules = sectors->rules;
    const tlr_world *world = rules->world;
    if (!rules->options.explored && rules->factors.least == rules->factors.most) return false;
    if (rules->profile.terrain || !world->cost.count) return rules->profile.terrain;
    if (sectors->margin) return true;
    for (int32_t y = 0; y < TLRI_WINDOW; y++) {
        uint64_t open = ~sector->ground.rows[y];
        if (open &&
            !tlri_costs_are_plain(world, cell_of_window(sectors, sector, tlri_lowest_bit(open), y),
                                  cell_of_window(sectors, sector, tlri_highest_bit(open), y))) {
            return true;
        }
    }
    return false;
}

/* Marks both cells of each pair of open cells, `dx` columns and `dy` rows apart, that differ. */
static void mark_uneven_pairs(const int32_t *factors, int32_t y, int dx, int dy,
                              tlri_sector *sector) {
    const int32_t *here = factors + y * TLRI_WINDOW, *there = here + dy * TLRI_WINDOW + dx;
    uint8_t differs[TLRI_WINDOW] = {0};
    for (int x = dx < 0; x < TLRI_WINDOW - (dx > 0); x++) differs[x] = here[x] != there[x];
    uint64_t pairs = 0, beyond = sector->ground.rows[y + dy];
    for (int x = 0; x < TLRI_WINDOW; x += 8)
        pairs |= tlri_load_word(differs + x) * UINT64_C(0x0102040810204080) >> 56 << x;
    pairs &= ~sector->ground.rows[y] & ~(dx < 0 ? beyond << 1 : beyond >> dx);
    sector->uneven.rows[y] |= pairs;
    sector->uneven.rows[y + dy] |= dx < 0 ? pairs >> 1 : pairs << dx;
}

static void make_uneven_plane(tlri_sectors *sectors, tlri_sector *sector) {
    sector->uneven = (tlri_bit_plane){0};
    if (!window_costs_may_vary(sectors, sector)) return;
    tlri_read_window_factors(sectors, sector, sectors->factors);
    for (int32_t y = 0; y < TLRI_WINDOW - 1; y++) {
        if (sector->ground.rows[y] == UINT64_MAX) continue;
        mark_uneven_pairs(sectors->factors, y, 1, 0, sector);
        mark_uneven_pairs(sectors->factors, y, -1, 1, sector);
        mark_uneven_pairs(sectors->factors, y, 0, 1, sector);
        mark_uneven_pairs(sectors->factors, y, 1, 1, sector);
    }
}

/* ---- The other rules ---- */

/* Whether the boxes of some cells of a row are plain and level, apart from the `ignored` rules. */
static bool boxes_are_plain(const tlri_sectors *sectors, const tlri_sector *sector, int32_t y,
                            tlri_min_max columns, uint32_t ignored) {
    tlr_cell centre = cell_of_window(sectors, sector, columns.least, y);
    for (int32_t row = y - 1; row <= y + 1; row++) {
        uint64_t cells = cells_within_map(sectors, sector, row, (tlri_offset){0, 0}) &
                         bits_between(columns.least - 1, columns.most + 2);
        if (!cells) continue;
        int left = tlri_lowest_bit(cells);
        tlri_cell_run run = {cell_of_window(sectors, sector, left, row),
                             (uint32_t)(tlri_highest_bit(cells) + 1 - left), centre};
        if (!tlri_rules_are_absent(sectors->rules, run, ~ignored)) return false;
    }
    return true;
}

/* Whether an edge wall lies between two cells that are each the cell itself or its neighbour. */
static bool has_edge_wall_within(const tlri_rules *rules, tlr_cell cell) {
    uint32_t degree = rules->surface->lattice.degree;
    for (uint32_t slot = 0; slot < degree; slot++) {
        tlr_cell side = tlri_step(rules->surface, cell, slot).cell;
        if (side == TLR_NO_CELL) continue;
        /* From a neighbour, these slots lead back and to either side of that. */
        for (uint32_t turn = degree / 2 - 1; turn <= degree / 2 + 1; turn++) {
            if (tlri_edge_blocked(rules->world, TLRI_MOVE, side, (slot + turn) % degree))
                return true;
        }
    }
    return false;
}

/* For a cell whose box is not plain. An edge wall on the outside of the box changes no pruning. */
static bool is_near_rules(const tlri_sectors *sectors, const tlri_sector *sector, int32_t x,
                          int32_t y) {
    return sectors->margin ||
           has_edge_wall_within(sectors->rules, cell_of_window(sectors, sector, x, y)) ||
           !boxes_are_plain(sectors, sector, y, (tlri_min_max){x, x},
                            RULES_FOUND_AS_BITS | TLRI_RULE_EDGE_WALLS);
}

/* Those of `cells` whose boxes are not plain. A stretch that fails the test is halved. */
static uint64_t cells_near_rules(const tlri_sectors *sectors, const tlri_sector *sector, int32_t y,
                                 uint64_t cells) {
    enum { LONGEST_STRETCH = 30 };
    uint64_t near = 0;
    for (int length = LONGEST_STRETCH; cells;) {
        int first = tlri_lowest_bit(cells);
        uint64_t stretch = cells & bits_between(first, first + length);
        bool plain =
            boxes_are_plain(sectors, sector, y, (tlri_min_max){first, tlri_highest_bit(stretch)},
                            RULES_FOUND_AS_BITS);
        if (plain || length == 1) cells ^= stretch;
        if (!plain && length == 1 && is_near_rules(sectors, sector, first, y)) near |= stretch;
        length = plain ? TLRI_MIN(2 * length, LONGEST_STRETCH) : (length + 1) / 2;
    }
    return near;
}

/* At the edge of the fog only the explored cells of a box are tested, one by one. */
static bool explored_part_is_plain(const tlri_sectors *sectors, const tlri_sector *sector,
                                   int32_t x, int32_t y) {
    const tlri_rules *rules = sectors->rules;
    /* Here a big unit's steps depend on the mover's layers, which know of hidden cells. */
    if (sectors->margin && (tlri_reads_elevation(&rules->profile) || rules->profile.has_ports ||
                            !tlri_is_square_grid(rules->surface)))
        return false;
    tlri_cell_run run = {0, 1, TLR_NO_CELL};
    for (int i = 0; i < 9; i++) {
        tlri_place place = {sector->corner.x + x + i % 3 - 1, sector->corner.y + y + i / 3 - 1};
        run.first = tlri_cell_at(rules->surface, place, sector->corner.level);
        if (run.first == TLR_NO_CELL || !tlri_is_explored(rules, run.first)) continue;
        if (run.centre == TLR_NO_CELL) run.centre = run.first;
        if (!tlri_rules_are_absent(rules, run, ~RULES_FOUND_AS_BITS)) return false;
    }
    return true;
}

static void mark_cells_near_rules(const tlri_sectors *sectors, tlri_sector *sector) {
    const tlri_rules *rules = sectors->rules;
    bool any = tlri_rules_in_force(rules) & ~RULES_FOUND_AS_BITS;
    tlri_bit_plane fogged = {0}, seen = {0};
    if (rules->options.explored) {
        tlri_min_max around = {-sectors->margin, sectors->margin};
        add_dilated_set(sectors, sector, TLRI_EXPLORED_SET, UINT64_MAX, around, &fogged);
        add_dilated_set(sectors, sector, TLRI_EXPLORED_SET, 0, around, &seen);
    } else if (!any) {
        return;
    }
    for (int32_t y = 1; y <= TLRI_SECTOR_SIDE; y++) {
        uint64_t open = ~sector->ground.rows[y] & OWNED_COLUMNS,
                 near_fog = boxes_touching(&fogged, y);
        if (any) sector->by_rules.rows[y] |= cells_near_rules(sectors, sector, y, open & ~near_fog);
        if (!any && !sectors->margin) continue;
        for (uint64_t left = open & near_fog & boxes_touching(&seen, y); left; left &= left - 1) {
            int x = tlri_lowest_bit(left);
            sector->by_rules.rows[y] |= (uint64_t)!explored_part_is_plain(sectors, sector, x, y)
                                        << x;
        }
    }
}

/* Marks the cells from which one step can bring the unit onto an explored cell of `marked`. */
static void mark_cells_near(const tlri_sectors *sectors, tlri_sector *sector,
                            const uint64_t *marked) {
    uint64_t words[TLRI_MOST_SET_WORDS];
    tlri_read_set_window(sectors, sector, marked, words);
    if (sectors->rules->options.explored) {
        const uint64_t *explored = tlri_set_window(sectors, sector, TLRI_EXPLORED_SET);
        for (size_t i = 0; i < tlri_set_window_size(sectors); i++) words[i] &= explored[i];
    }
    tlri_bit_plane anchors = {0};
    add_dilated_window(sectors, words, 0, footprint_offsets(sectors->rules), &anchors);
    for (int32_t y = 1; y <= TLRI_SECTOR_SIDE; y++)
        sector->by_rules.rows[y] |= boxes_touching(&anchors, y) & ~sector->ground.rows[y];
}

/* A link shows from the cell that it leaves. The rules take each step across a seam too. */
static void mark_links_and_seams(const tlri_sectors *sectors, tlri_sector *sector) {
    const tlri_rules *rules = sectors->rules;
    const tlr_surface_info *info = &rules->surface->info;
    const tlri_links *links = rules->world->links;
    uint64_t *rows = sector->by_rules.rows;
    tlri_read_cell_bits(rules->surface, links ? links->linked[TLRI_OUT] : NULL, sector->corner,
                        TLRI_WINDOW, rows);
    if (links && rules->options.explored) {
        tlri_bit_plane explored = {0};
        add_dilated_set(sectors, sector, TLRI_EXPLORED_SET, 0, (tlri_min_max){0, 0}, &explored);
        for (size_t y = 0; y < TLRI_WINDOW; y++) rows[y] &= explored.rows[y];
    }
    for (int32_t y = 0; (info->wraps_x || info->wraps_y) && y < TLRI_WINDOW; y++)
        rows[y] |=
            ~cells_within_map(sectors, sector, y, (tlri_offset){info->wraps_x, info->wraps_y});
}

void tlri_add_boxes_of_plane(const tlri_bit_plane *cells, tlri_bit_plane *boxes) {
    for (int32_t y = 1; y <= TLRI_SECTOR_SIDE; y++) boxes->rows[y] |= boxes_touching(cells, y);
}

/* `ground` cannot tell a big unit which of its blocked anchors leave a corner open. */
static void mark_corners_of_units(const tlri_sectors *sectors, tlri_sector *sector) {
    tlri_bit_plane covered = {0};
    add_dilated_set(sectors, sector, TLRI_OCCUPIED_SET, 0, (tlri_min_max){0, sectors->margin - 1},
                    &covered);
    tlri_add_boxes_of_plane(&covered, &sector->by_rules);
}

void tlri_make_ground_planes(tlri_sectors *sectors, tlri_sector *sector) {
    make_ground_plane(sectors, sector);
    make_uneven_plane(sectors, sector);
    mark_links_and_seams(sectors, sector);
    mark_cells_near_rules(sectors, sector);
    const tlri_rules *rules = sectors->rules;
    if (rules->reads_edges) mark_cells_near(sectors, sector, rules->world->edge_costs.marked);
    if (rules->reads_doors) mark_cells_near(sectors, sector, rules->world->doors.marked);
    if (sectors->margin && sectors->key.slips_past_units) mark_corners_of_units(sectors, sector);
    sector->open_count = sector->irregular_count = 0;
    for (size_t y = 1; y <= TLRI_SECTOR_SIDE; y++) {
        uint64_t open = ~sector->ground.rows[y] & OWNED_COLUMNS;
        uint64_t irregular = open & (sector->by_rules.rows[y] | sector->uneven.rows[y]);
        sector->open_count += (uint32_t)tlri_count_bits(open);
        if (irregular) sector->irregular_count += (uint32_t)tlri_count_bits(irregular);
    }
}
