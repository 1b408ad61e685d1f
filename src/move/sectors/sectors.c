/* Keeps a query's sectors, and decides which of them are still right for a question. */
#include "move/sectors/sectors.h"

#include "move/sectors/sector_planes.h"
#include "world/objects.h"

/* In a narrower world nearly all of each window would be wasted. */
enum { SECTOR_LEAST_SIDE = 4 };

static void release_sectors(void *scratch, const tlr_allocator *allocator) {
    tlri_sectors *sectors = scratch;
    for (size_t i = 0; sectors->directory && i < sectors->count; i++) {
        tlri_sector *sector = sectors->directory[i];
        if (!sector) continue;
        TLRI_FREE_ALL(allocator, sector->stop_bits, sector->step_table, sector->priced_steps.items,
                      sector->sets.items, sector);
    }
    TLRI_FREE_ALL(allocator, sectors->directory, sectors->own_cells.items);
}

static const tlri_scratch_kind sectors_kind = {sizeof(tlri_sectors), release_sectors};

bool tlri_sectors_fit(const tlr_surface *surface) {
    const tlr_surface_info *info = &surface->info;
    return (tlri_is_square_grid(surface) || (info->flat && info->pattern == TLR_HEX)) &&
           TLRI_MIN(info->width, info->height) >= SECTOR_LEAST_SIDE;
}

/* ---- What makes sectors stale ---- */

static bool sector_key_matches(const tlri_sector_key *key, const tlri_rules *rules) {
    const tlri_profile *kept = &key->profile, *given = &rules->profile;
    return kept->diagonals == given->diagonals && kept->straight == given->straight &&
           kept->diagonal == given->diagonal && kept->size == given->size &&
           kept->max_climb == given->max_climb && kept->max_drop == given->max_drop &&
           kept->climb_cost == given->climb_cost &&
           !memcmp(kept->ports, given->ports, sizeof kept->ports) &&
           !kept->terrain == !given->terrain &&
           (!given->terrain || !memcmp(key->terrain, given->terrain, sizeof key->terrain)) &&
           !kept->doors == !given->doors &&
           (!given->doors || !memcmp(key->doors, given->doors, sizeof key->doors)) &&
           kept->ignores_roads == given->ignores_roads &&
           kept->ignores_tolls == given->ignores_tolls && key->fog == !!rules->options.explored &&
           key->occupied == !!rules->options.occupied && key->unknown == rules->options.unknown &&
           key->slips_past_units == tlri_slips_past_units(rules) &&
           key->reads_edges == rules->reads_edges;
}

static void adopt_sector_key(tlri_sectors *sectors, const tlri_rules *rules) {
    tlri_sector_key *key = &sectors->key;
    key->profile = rules->profile;
    if (rules->profile.terrain) memcpy(key->terrain, rules->profile.terrain, sizeof key->terrain);
    if (rules->profile.doors) memcpy(key->doors, rules->profile.doors, sizeof key->doors);
    key->fog = rules->options.explored;
    key->occupied = rules->options.occupied;
    key->unknown = rules->options.unknown;
    key->slips_past_units = tlri_slips_past_units(rules);
    key->reads_edges = rules->reads_edges;
    sectors->margin = rules->profile.size > 1 ? (int32_t)rules->profile.size : 0;
    sectors->generation++;
}

/* The next coordinate after `at` that may lie in another sector. `wrapped` is `at` on the map. */
static int32_t next_sector_from(int32_t at, int32_t wrapped, int32_t side) {
    return at + TLRI_MIN(TLRI_SECTOR_SIDE - wrapped % TLRI_SECTOR_SIDE, side - wrapped);
}

/* An edit reaches the far side of an edge, the anchors whose footprints hold it, and the rim. */
static void forget_sectors_near(tlri_sectors *sectors, tlr_cell cell) {
    const tlr_surface *surface = sectors->rules->surface;
    const tlr_surface_info *info = &surface->info;
    tlr_coords edit = tlri_coords(surface, cell), at = edit;
    int32_t reach = sectors->margin + 2;
    for (int32_t y = edit.y - reach; y <= edit.y + reach;) {
        at.y = (int32_t)tlri_floor_mod(y, info->height);
        for (int32_t x = edit.x - reach; x <= edit.x + reach;) {
            at.x = (int32_t)tlri_floor_mod(x, info->width);
            tlri_sector *sector = *tlri_sector_entry(sectors, at);
            if (sector) sector->parts = 0;
            x = next_sector_from(x, at.x, info->width);
        }
        y = next_sector_from(y, at.y, info->height);
    }
}

static void forget_edited_sectors(tlri_sectors *sectors) {
    const tlri_edit_log *log = &sectors->rules->world->edit_log;
    bool everywhere = log->count - sectors->edits_seen > TLRI_LOGGED_EDITS;
    for (uint64_t i = sectors->edits_seen; i < log->count && !everywhere; i++) {
        tlr_cell cell = log->cells[i % TLRI_LOGGED_EDITS];
        everywhere = cell == TLR_NO_CELL;
        if (!everywhere) forget_sectors_near(sectors, cell);
    }
    sectors->generation += everywhere;
    sectors->edits_seen = log->count;
}

/* ---- The unit's own cells ---- */

static bool add_own_sector_cell(tlri_sectors *sectors, tlr_cell cell) {
    return TLRI_PUSH(sectors->rules->allocator, &sectors->own_cells, cell);
}

/* The world lists no object's cells, so this reads the record of every cell that has an object. */
static bool list_own_object(tlri_sectors *sectors, tlri_object_id id) {
    const tlri_rules *rules = sectors->rules;
    const tlri_objects *objects = &rules->world->objects;
    const tlri_object_cell *records = objects->records.records;
    for (size_t i = 0; i < objects->record_of.capacity; i++) {
        tlri_map_entry entry = objects->record_of.entries[i];
        if (entry.key == TLRI_NO_KEY) continue;
        const tlri_object_cell *record = &records[entry.value];
        bool own =
            (record->live_ids == id || record->fixed_ids == id || record->remembered_id == id) &&
            tlri_is_explored(rules, entry.key);
        if (own && !add_own_sector_cell(sectors, entry.key)) return false;
    }
    return true;
}

static bool list_own_cells(tlri_sectors *sectors) {
    const tlri_rules *rules = sectors->rules;
    const tlr_cell_set *occupied = rules->options.occupied;
    bool listed = true;
    sectors->own_cells.count = 0;
    for (size_t i = 0; occupied && sectors->margin && i < rules->own.cells.count; i++) {
        tlr_cell cell = rules->own.cells.items[i];
        if (tlri_bit(occupied->words, cell)) listed &= add_own_sector_cell(sectors, cell);
    }
    if (!(rules->active & TLRI_RULE_OWN_OBJECTS)) return listed;
    for (size_t i = 0; i < rules->own_cells.capacity; i++) {
        tlr_cell cell = rules->own_cells.entries[i].key;
        if (cell != TLRI_NO_KEY) listed &= add_own_sector_cell(sectors, cell);
    }
    for (size_t i = 0; i < rules->own_objects.capacity; i++) {
        tlri_object_id id = rules->own_objects.entries[i].key;
        if (id != TLRI_NO_KEY) listed &= list_own_object(sectors, id);
    }
    return listed;
}

/* Fills the sector's window of own cells, and returns whether it has any. */
static bool read_own_cells(const tlri_sectors *sectors, tlri_sector *sector) {
    const tlr_surface *surface = sectors->rules->surface;
    const tlr_surface_info *info = &surface->info;
    if (!sectors->own_cells.count) return false;
    uint64_t *words = tlri_set_window(sectors, sector, TLRI_OWN_SET);
    int32_t side = TLRI_WINDOW + 2 * sectors->margin;
    bool any = false;
    for (size_t i = 0; i < sectors->own_cells.count; i++) {
        tlr_coords at = tlri_coords(surface, sectors->own_cells.items[i]);
        if (at.level != sector->corner.level) continue;
        /* A wrapped window can hold several copies of a cell. */
        int64_t left = tlri_floor_mod(at.x - sector->corner.x + sectors->margin, info->width);
        int64_t top = tlri_floor_mod(at.y - sector->corner.y + sectors->margin, info->height);
        for (int64_t y = top; y < side; y += info->height) {
            for (int64_t x = left; x < side; x += info->width) {
                if (!any) memset(words, 0, tlri_set_window_size(sectors) * sizeof *words);
                words[x / 64 * side + y] |= UINT64_C(1) << x % 64;
                any = true;
            }
        }
    }
    return any;
}

/* ---- Loading ---- */

static bool make_sector_directory(tlri_sectors *sectors, const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    sectors->columns = (size_t)(info->width - 1) / TLRI_SECTOR_SIDE + 1;
    sectors->rows = (size_t)(info->height - 1) / TLRI_SECTOR_SIDE + 1;
    sectors->count = sectors->columns * sectors->rows * (size_t)info->levels;
    sectors->directory = tlri_alloc_zero(rules->allocator, sectors->count, sizeof(tlri_sector *));
    return sectors->directory;
}

tlri_sectors *tlri_sectors_begin(tlr_query *query, tlri_rules *rules) {
    TLRI_ASSERT(tlri_sectors_fit(rules->surface) && !(rules->active & ~TLRI_SECTOR_RULES));
    tlri_sectors *sectors = tlri_query_scratch(query, &sectors_kind);
    if (!sectors || (!sectors->directory && !make_sector_directory(sectors, rules))) return NULL;
    sectors->rules = rules;
    sectors->search++;
    sectors->loaded = 0;
    if (!sector_key_matches(&sectors->key, rules)) adopt_sector_key(sectors, rules);
    forget_edited_sectors(sectors);
    return list_own_cells(sectors) ? sectors : NULL;
}

/* A big unit's own cells include those that it attacks, and a small unit's are cleared here. */
static void clear_attacked_cells(const tlri_rules *rules, tlr_coords corner, uint64_t *rows) {
    for (size_t i = 0; i < rules->own.cells.count; i++) {
        tlr_coords at = tlri_coords(rules->surface, rules->own.cells.items[i]);
        uint32_t x = (uint32_t)(at.x - corner.x), y = (uint32_t)(at.y - corner.y);
        if (at.level == corner.level && x < TLRI_WINDOW && y < TLRI_WINDOW)
            rows[y] &= ~(UINT64_C(1) << x);
    }
}

/* Copies the sector's part of a set, and returns whether it differs from the last copy. */
static bool read_question_set(const tlri_sectors *sectors, tlri_sector *sector,
                              tlri_question_set which, const tlr_cell_set *set) {
    if (!set) return false;
    uint64_t words[TLRI_MOST_SET_WORDS], *kept = tlri_set_window(sectors, sector, which);
    tlri_read_set_window(sectors, sector, set->words, words);
    if (which == TLRI_OCCUPIED_SET && !sectors->margin && sectors->rules->attacks)
        clear_attacked_cells(sectors->rules, sector->corner, words);
    size_t size = tlri_set_window_size(sectors) * sizeof *words;
    if (sector->parts && !memcmp(kept, words, size)) return false;
    memcpy(kept, words, size);
    return true;
}

static void refresh_sector(tlri_sectors *sectors, tlri_sector *sector) {
    const tlr_path_options *options = &sectors->rules->options;
    bool had_own_cells = sector->has_own_cells;
    sector->has_own_cells = read_own_cells(sectors, sector);
    if (had_own_cells || sector->has_own_cells || sector->generation != sectors->generation)
        sector->parts = 0;
    sector->generation = sectors->generation;

    bool explored = read_question_set(sectors, sector, TLRI_EXPLORED_SET, options->explored);
    bool occupied = read_question_set(sectors, sector, TLRI_OCCUPIED_SET, options->occupied);
    if (!sector->parts || explored || (occupied && sectors->margin)) {
        tlri_make_ground_planes(sectors, sector);
        sector->parts = TLRI_HAS_GROUND;
    } else if (!occupied) {
        return;
    }
    sector->parts &= TLRI_HAS_GROUND | TLRI_HAS_FACTORS;
    sector->blocked = sector->ground;
    if (!options->occupied || sectors->margin) return;
    const uint64_t *units = tlri_set_window(sectors, sector, TLRI_OCCUPIED_SET);
    for (size_t y = 0; y < TLRI_WINDOW; y++) sector->blocked.rows[y] |= units[y];
}

tlri_sector *tlri_sector_load(tlri_sectors *sectors, tlri_sector **entry, tlr_coords at) {
    tlri_rules *rules = sectors->rules;
    if (!*entry && (*entry = tlri_alloc_zero(rules->allocator, 1, sizeof **entry))) {
        (*entry)->corner = (tlr_coords){at.x - at.x % TLRI_SECTOR_SIDE - 1,
                                        at.y - at.y % TLRI_SECTOR_SIDE - 1, at.level};
    }
    tlri_sector *sector = *entry;
    bool has_sets = rules->active & TLRI_QUESTION_RULES;
    size_t words = has_sets ? TLRI_QUESTION_SETS * tlri_set_window_size(sectors) : 1;
    if (!sector || !TLRI_RESERVE(rules->allocator, &sector->sets, words)) return NULL;
    refresh_sector(sectors, sector);
    if (rules->status < 0) {
        sector->parts = 0;
        return NULL;
    }
    sector->search = sectors->search;
    sector->page = 0;
    sectors->loaded++;
    return sector;
}
