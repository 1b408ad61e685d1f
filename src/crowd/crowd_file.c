/*
 * A crowd as bytes, in the frame of base/frame.h. The body is a list of zigzag varints: the clock,
 * the paused search, the kinds, the groups and the units. The same functions write it and read it,
 * so the two cannot disagree, and every number that is read is checked against its bounds. Who is
 * on each cell, and the planner's queue, are worked out again from the units.
 */
#include "base/frame.h"
#include "crowd/homes.h"
#include "crowd/occupancy.h"
#include "crowd/planner.h"

static const tlri_frame_format crowd_format = {'C', 1, "saved crowd"};

#define LAST_TICK (INT64_C(1) << 58)

typedef struct crowd_archive {
    tlr_crowd *crowd;    /* it is not changed while it is written */
    tlri_writer *writer; /* NULL while reading */
    tlri_reader reader;
    const tlr_path_options *const *rules;
    size_t rule_count;
    tlr_error *error;
    tlr_status status; /* a failure other than damage */
} crowd_archive;

static bool archive_is_sound(const crowd_archive *archive) {
    return !archive->reader.failed && archive->status == TLR_OK;
}

static bool archive_expects(crowd_archive *archive, bool condition) {
    TLRI_ASSERT(condition || !archive->writer);
    archive->reader.failed |= !condition;
    return archive_is_sound(archive);
}

static bool archive_has_memory(crowd_archive *archive, bool reserved) {
    if (!reserved && archive->status == TLR_OK)
        archive->status = TLRI_OUT_OF_MEMORY(archive->error);
    return archive_is_sound(archive);
}

/* ---- Numbers. Each function writes `value` and returns it, or returns what it has read. ---- */

static int64_t archive_number(crowd_archive *archive, int64_t value, int64_t least, int64_t most) {
    if (!archive->writer) return tlri_read_signed(&archive->reader, least, most);
    TLRI_ASSERT(least <= value && value <= most);
    tlri_write_signed(archive->writer, value);
    return value;
}

static bool archive_flag(crowd_archive *archive, bool value) {
    return archive_number(archive, value, 0, 1);
}

/* A number below `count`, or UINT32_MAX for none. */
static uint32_t archive_index(crowd_archive *archive, uint32_t value, size_t count) {
    return (uint32_t)archive_number(archive, (uint32_t)(value + 1), 0, (int64_t)count) - 1;
}

static tlr_cell archive_optional_cell(crowd_archive *archive, tlr_cell cell) {
    return archive_index(archive, cell, archive->crowd->world->cell_count);
}

/* A cell is stored as its distance from an earlier one, which is often small. */
static tlr_cell archive_cell(crowd_archive *archive, tlr_cell cell, tlr_cell earlier) {
    int64_t base = earlier, last = (int64_t)archive->crowd->world->cell_count - 1;
    return (tlr_cell)(base + archive_number(archive, cell - base, -base, last - base));
}

/* The length of a list. Each item takes a byte or more, which bounds the memory for the list. */
static uint32_t archive_length(crowd_archive *archive, size_t length, size_t most) {
    if (!archive->writer) most = TLRI_MIN(most, archive->reader.left);
    return (uint32_t)archive_number(archive, (int64_t)length, 0, (int64_t)most);
}

static int64_t archive_tick(crowd_archive *archive, int64_t tick) {
    tick = archive_number(archive, tick == TLRI_NEVER ? -1 : tick, -1, 2 * LAST_TICK);
    return tick < 0 ? TLRI_NEVER : tick;
}

static tlri_offset archive_offset(crowd_archive *archive, tlri_offset offset) {
    offset.x = (int32_t)archive_number(archive, offset.x, -(1 << 20), 1 << 20);
    offset.y = (int32_t)archive_number(archive, offset.y, -(1 << 20), 1 << 20);
    return offset;
}

static void archive_cells(crowd_archive *archive, tlri_cell_array *cells) {
    uint32_t count = archive_length(archive, cells->count, INT32_MAX);
    if (!archive_has_memory(archive, TLRI_RESERVE(archive->crowd->allocator, cells, count))) return;
    for (tlr_cell i = 0, cell = 0; i < count; i++) {
        cell = archive_cell(archive, archive->writer ? cells->items[i] : 0, cell);
        if (!archive->writer) cells->items[cells->count++] = cell;
    }
}

/* ---- The crowd's own state ---- */

static void archive_clock(crowd_archive *archive) {
    tlr_crowd *crowd = archive->crowd;
    int64_t rate = archive_number(archive, crowd->ticks_per_second, 1, TLRI_MAX_TICK_RATE);
    int64_t budget = archive_number(archive, crowd->budget, 0, UINT32_MAX);
    int64_t now = archive_number(archive, crowd->now, 1, LAST_TICK);
    int64_t serial = archive_number(archive, crowd->serial, 0, LAST_TICK);
    int64_t last_edit = archive_number(archive, crowd->last_edit, 0, now);
    int64_t credit = archive_number(archive, crowd->credit, -LAST_TICK, 0);
    bool edited = archive_flag(archive, crowd->revision != tlri_terrain_revision(crowd->world));
    if (archive->writer) return;
    crowd->ticks_per_second = (uint32_t)rate;
    crowd->budget = (uint32_t)budget;
    crowd->now = now;
    crowd->serial = serial;
    crowd->last_edit = last_edit;
    crowd->credit = credit;
    crowd->revision = tlri_terrain_revision(crowd->world) - edited;
}

static void archive_paused_search(crowd_archive *archive) {
    tlr_crowd *crowd = archive->crowd;
    tlri_paused_search paused = crowd->paused;
    paused.ticket = archive_number(archive, paused.ticket, 0, 2 * TLRI_LOW_URGENCY);
    if (!paused.ticket) return;
    paused.from = archive_cell(archive, paused.from, 0);
    paused.to = archive_cell(archive, paused.to, 0);
    paused.slices = (uint32_t)archive_number(archive, paused.slices, 0, INT32_MAX);
    paused.odd = archive_flag(archive, paused.odd);
    if (!archive->writer) crowd->paused = paused;
    uint32_t count =
        archive_length(archive, tlr_cell_set_count(crowd->avoided), crowd->world->cell_count);
    for (tlr_cell i = 0, cell = 0; i < count; i++) {
        tlr_cell next = archive->writer ? tlr_cell_set_next(crowd->avoided, cell + (i > 0)) : 0;
        cell = archive_cell(archive, next, cell);
        if (!archive->writer) tlri_set_bit(crowd->avoided->words, cell);
    }
}

/* ---- Kinds. Each is saved as 0 if it is free, 1 for the default rules, or 2 plus a position. */

static void write_kind(crowd_archive *archive, const tlri_unit_kind *kind) {
    size_t code = kind->users > 0;
    if (kind->users && !tlri_kind_has_rules(kind, NULL)) {
        size_t position = 0;
        while (position < archive->rule_count &&
               !tlri_kind_has_rules(kind, archive->rules[position])) {
            position++;
        }
        if (position == archive->rule_count) {
            archive->status = TLRI_FAIL(archive->error, TLR_ERROR_ARGUMENT,
                                        "a unit has rules that are not in the list of rules");
        }
        code = 2 + position;
    }
    tlri_write_number(archive->writer, code);
    if (code) tlri_write_number(archive->writer, kind->size);
}

/* Returns the kind's index in the new crowd, and counts one user of it until the units are read. */
static uint32_t read_kind(crowd_archive *archive) {
    tlr_crowd *crowd = archive->crowd;
    uint64_t code = tlri_read_number(&archive->reader, UINT32_MAX);
    uint64_t size = code ? tlri_read_number(&archive->reader, TLR_MAX_UNIT_SIZE) : 0;
    uint32_t index = TLRI_NO_INDEX;
    if (!code || !archive_is_sound(archive)) return index;
    if (code >= 2 && code - 2 >= archive->rule_count) {
        archive->status =
            TLRI_FAIL(archive->error, TLR_ERROR_ARGUMENT,
                      "the saved crowd needs a list of at least %u rules", (unsigned)(code - 1));
        return index;
    }
    tlr_status status = tlri_find_kind(crowd, code < 2 ? NULL : archive->rules[code - 2], &index);
    if (status != TLR_OK) {
        archive->status = TLRI_FAIL(archive->error, status, "%s", crowd->error.message);
    } else if (crowd->kinds.items[index].size != size) {
        archive->status = TLRI_FAIL(archive->error, TLR_ERROR_ARGUMENT,
                                    "a unit was saved with size %u, but its rules give it size %u",
                                    (unsigned)size, (unsigned)crowd->kinds.items[index].size);
    } else {
        crowd->kinds.items[index].users++;
    }
    return index;
}

/* While reading, crowd->members maps the saved kinds to the new ones. */
static void archive_kinds(crowd_archive *archive) {
    tlr_crowd *crowd = archive->crowd;
    uint32_t count = archive_length(archive, crowd->kinds.count, TLR_MAX_UNITS + 1);
    for (uint32_t i = 0; i < count && archive_is_sound(archive); i++) {
        if (archive->writer) {
            write_kind(archive, &crowd->kinds.items[i]);
        } else {
            uint32_t index = read_kind(archive);
            archive_has_memory(archive, TLRI_PUSH(crowd->allocator, &crowd->members, index));
        }
    }
}

static void archive_groups(crowd_archive *archive) {
    tlr_crowd *crowd = archive->crowd;
    uint32_t count = archive_length(archive, crowd->groups.count, TLR_MAX_UNITS);
    for (uint32_t i = 0; i < count && archive_is_sound(archive); i++) {
        tlri_unit_group group = archive->writer ? crowd->groups.items[i] : (tlri_unit_group){0};
        if (!group.members) group.guide.count = 0;
        group.start = archive_cell(archive, group.start, 0);
        group.goal = archive_cell(archive, group.goal, 0);
        group.start_offset = archive_offset(archive, group.start_offset);
        group.half_width = (int32_t)archive_number(
            archive, group.half_width, 0, archive->crowd->world->surface->info.flat ? 1 << 12 : 0);
        archive_cells(archive, &group.guide);
        if (!group.guide.count) group.rough_from = TLRI_NO_INDEX;
        group.rough_from = archive_index(archive, group.rough_from, group.guide.count);
        if (!archive->writer && !TLRI_PUSH(crowd->allocator, &crowd->groups, group)) {
            tlri_free(crowd->allocator, group.guide.items);
            archive_has_memory(archive, false);
        }
    }
}

/* ---- Units ---- */

static void archive_body(crowd_archive *archive, tlri_unit *unit) {
    int64_t now = archive->crowd->now;
    unit->speed = (uint32_t)archive_number(archive, unit->speed, 1, 10000 * TLRI_SPEED_ONE);
    unit->priority = (int16_t)archive_number(archive, unit->priority, INT16_MIN, INT16_MAX);
    unit->side = (uint16_t)archive_number(archive, unit->side, 0, UINT16_MAX);
    unit->holds = archive_flag(archive, unit->holds);
    unit->slowed_by_cost = archive_flag(archive, unit->slowed_by_cost);
    unit->cell = archive_cell(archive, unit->cell, 0);
    unit->from = archive_cell(archive, unit->from, unit->cell);
    unit->carry = (uint16_t)archive_number(archive, unit->carry, 0, UINT16_MAX);
    unit->direction = (uint16_t)archive_number(archive, unit->direction, 0, UINT16_MAX);
    unit->odd = archive_flag(archive, unit->odd);
    if (!tlri_is_stepping(unit)) {
        unit->arrives = archive_number(archive, unit->arrives, 0, now);
        return;
    }
    unit->departed = now - archive_number(archive, now - unit->departed, 1, TLRI_LONGEST_STEP);
    unit->arrives = now + archive_number(archive, unit->arrives - now, 0, TLRI_LONGEST_STEP);
}

static void archive_order(crowd_archive *archive, tlri_unit *unit) {
    unit->state = (uint8_t)archive_number(archive, unit->state, 0, TLR_UNIT_BLOCKED);
    unit->goal = archive_optional_cell(archive, unit->goal);
    unit->home = archive_optional_cell(archive, unit->home);
    unit->nearest = archive_optional_cell(archive, unit->nearest);
    unit->rank = archive_number(archive, unit->rank, 0, archive->crowd->serial);
    unit->ticket = archive_number(archive, unit->ticket, 0, 2 * TLRI_LOW_URGENCY);
    unit->refine_at = (uint32_t)archive_number(archive, unit->refine_at, 0, UINT32_MAX);
    unit->sent_together = archive_flag(archive, unit->sent_together);
    unit->keeps_place = archive_flag(archive, unit->keeps_place);
    unit->group = archive_index(archive, unit->group, archive->crowd->groups.count);
    bool idle = unit->state == TLR_UNIT_IDLE;
    archive_expects(archive, idle == (unit->goal == TLR_NO_CELL) && !(idle && unit->ticket));
    if (unit->group == TLRI_NO_INDEX) return;
    unit->guide_index = (uint32_t)archive_number(archive, unit->guide_index, 0, INT32_MAX);
    unit->offset = archive_offset(archive, unit->offset);
    archive_expects(archive, tlri_is_under_way(unit));
}

static void archive_hindrances(crowd_archive *archive, tlri_unit *unit) {
    unit->avoids_units = archive_flag(archive, unit->avoids_units);
    unit->route_is_ragged = archive_flag(archive, unit->route_is_ragged);
    unit->route_is_broken = archive_flag(archive, unit->route_is_broken);
    unit->detours = (uint8_t)archive_number(archive, unit->detours, 0, UINT8_MAX);
    unit->retries = (uint8_t)archive_number(archive, unit->retries, 0, TLRI_MOST_RETRIES);
    unit->wasted_effort = (uint16_t)archive_number(archive, unit->wasted_effort, 0, UINT16_MAX);
    unit->least_left = (uint32_t)archive_number(archive, unit->least_left, 0, UINT32_MAX);
    unit->yields_to = archive_index(archive, unit->yields_to, TLR_MAX_UNITS);
    unit->blocker = archive_index(archive, unit->blocker, TLR_MAX_UNITS);
    unit->hindered_since = archive_tick(archive, unit->hindered_since);
    unit->next_detour = archive_tick(archive, unit->next_detour);
    unit->checked = archive_number(archive, unit->checked, 0, archive->crowd->now);
}

static void archive_route(crowd_archive *archive, tlri_unit *unit) {
    tlr_crowd *crowd = archive->crowd;
    if (archive->writer) {
        archive_length(archive, unit->route.count, INT32_MAX);
        for (tlr_cell cell = 0; unit->route.count;)
            cell = archive_cell(archive, tlri_route_read(&crowd->routes, &unit->route), cell);
        return;
    }
    tlri_cell_array *cells = &crowd->trace;
    cells->count = 0;
    archive_cells(archive, cells);
    if (archive_has_memory(archive,
                           tlri_route_pool_reserve(&crowd->routes, crowd->allocator, cells->count)))
        tlri_route_prepend(&crowd->routes, &unit->route, cells->items, cells->count);
}

/* Enters a unit that was read in the crowd's tables, unless it clashes with an earlier unit. */
static void enter_unit(crowd_archive *archive, tlri_unit *unit) {
    tlr_crowd *crowd = archive->crowd;
    tlr_cell home = unit->home;
    unit->home = TLR_NO_CELL;
    if (!archive_expects(archive,
                         !tlri_unit_in_the_way(crowd, unit, unit->cell) &&
                             (home == TLR_NO_CELL || tlri_home_is_free(crowd, unit, home)))) {
        return;
    }
    tlri_occupy_cells(crowd, unit);
    tlri_set_home(crowd, unit, home);
    tlri_kind_of(crowd, unit)->users++;
    crowd->unit_count++;
    if (unit->group != TLRI_NO_INDEX) crowd->groups.items[unit->group].members++;
    if (tlri_is_stepping(unit)) tlri_wake_unit(crowd, unit);
    if (!unit->ticket) return;
    archive_has_memory(archive, tlri_heap_push(&crowd->queue, crowd->allocator, unit->ticket,
                                               tlri_unit_number(crowd, unit)));
}

static void archive_unit(crowd_archive *archive, tlr_unit number) {
    tlr_crowd *crowd = archive->crowd;
    bool reading = !archive->writer;
    tlri_unit unit = reading ? (tlri_unit){0} : crowd->units.items[number];
    int64_t wake = reading ? TLRI_NEVER : crowd->wake.items[number];
    unit.kind =
        archive_index(archive, unit.kind, reading ? crowd->members.count : crowd->kinds.count);
    if (unit.kind != TLRI_NO_INDEX) {
        if (reading) unit.kind = crowd->members.items[unit.kind];
        archive_expects(archive, unit.kind != TLRI_NO_INDEX);
        wake = archive_tick(archive, wake);
        archive_body(archive, &unit);
        archive_order(archive, &unit);
        archive_hindrances(archive, &unit);
        archive_route(archive, &unit);
    }
    if (!reading || !archive_has_memory(archive, tlri_reserve_units(crowd, number + 1))) return;
    crowd->units.items[crowd->units.count++] = unit;
    crowd->wake.items[crowd->wake.count++] = wake;
    if (unit.kind != TLRI_NO_INDEX) enter_unit(archive, &crowd->units.items[number]);
}

static void archive_crowd(crowd_archive *archive) {
    archive_clock(archive);
    archive_paused_search(archive);
    archive_kinds(archive);
    archive_groups(archive);
    uint32_t count = archive_length(archive, archive->crowd->units.count, TLR_MAX_UNITS);
    for (tlr_unit number = 0; number < count && archive_is_sound(archive); number++)
        archive_unit(archive, number);
}

/* ---- The calls ---- */

static tlr_status write_crowd(crowd_archive archive, void *bytes, size_t capacity, size_t *size) {
    tlri_writer writer = tlri_frame_begin(
        &crowd_format, tlri_surface_signature(archive.crowd->world->surface), bytes, capacity);
    archive.writer = &writer;
    archive_crowd(&archive);
    if (archive.status != TLR_OK) return archive.status;
    if (tlri_frame_end(&writer, size) == TLR_OK) return TLR_OK;
    return TLRI_FAIL(archive.error, TLR_ERROR_LIMIT, "the crowd needs %llu bytes",
                     (unsigned long long)writer.size);
}

tlr_status tlr_crowd_save(tlr_crowd *crowd, const tlr_path_options *const *rules, size_t rule_count,
                          void *bytes, size_t capacity, size_t *size) {
    if (!crowd) return TLR_ERROR_ARGUMENT;
    if (!size || (rule_count && !rules))
        return TLRI_FAIL(&crowd->error, TLR_ERROR_ARGUMENT, "the size or the rules are NULL");
    crowd_archive archive = {
        .crowd = crowd, .rules = rules, .rule_count = rule_count, .error = &crowd->error};
    return write_crowd(archive, bytes, capacity, size);
}

static tlr_status read_crowd(crowd_archive *archive) {
    tlr_crowd *crowd = archive->crowd;
    archive_crowd(archive);
    if (archive->status != TLR_OK) return archive->status;
    if (archive->reader.failed || archive->reader.left) {
        return TLRI_FAIL(archive->error, TLR_ERROR_FORMAT,
                         "the saved crowd is damaged: it describes no possible crowd");
    }
    for (size_t i = 0; i < crowd->members.count; i++) {
        if (crowd->members.items[i] != TLRI_NO_INDEX)
            crowd->kinds.items[crowd->members.items[i]].users--;
    }
    return TLR_OK;
}

tlr_status tlr_crowd_load(tlr_world *world, const tlr_path_options *const *rules, size_t rule_count,
                          const void *bytes, size_t size, tlr_crowd **crowd) {
    if (crowd) *crowd = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!crowd || (size && !bytes) || (rule_count && !rules)) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "the bytes, the rules or the place for the crowd are NULL");
    }
    crowd_archive archive = {.reader = {bytes, size, false},
                             .rules = rules,
                             .rule_count = rule_count,
                             .error = &world->error};
    uint32_t signature = 0;
    tlr_status status = tlri_frame_open(&crowd_format, &archive.reader, &signature, &world->error);
    if (status == TLR_OK && signature != tlri_surface_signature(world->surface)) {
        status = TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                           "the crowd was saved on a world of another shape or size");
    }
    if (status == TLR_OK) status = tlr_crowd_create(world, NULL, &archive.crowd);
    if (status == TLR_OK) status = read_crowd(&archive);
    if (status == TLR_OK) {
        *crowd = archive.crowd;
    } else {
        tlr_crowd_destroy(archive.crowd);
    }
    return status;
}

/* Saves the crowd with a list of its own rules, and loads it with the clones put into that list. */
static tlr_status clone_by_saving(crowd_archive archive, tlr_path_options *options,
                                  tlr_world *world, tlr_mover *const *movers,
                                  tlr_mover *const *clones, size_t count, tlr_crowd **crowd) {
    size_t size = 0;
    write_crowd(archive, NULL, 0, &size);
    void *bytes = tlri_alloc(&world->allocator, size, 1);
    if (!bytes) return TLRI_OUT_OF_MEMORY(&world->error);
    write_crowd(archive, bytes, size, &size);
    for (size_t kind = 0; kind < archive.rule_count; kind++) {
        size_t i = 0;
        while (i < count && movers[i] != options[kind].mover) i++;
        if (i < count) options[kind].mover = clones[i];
    }
    tlr_status status =
        tlr_crowd_load(world, archive.rules, archive.rule_count, bytes, size, crowd);
    tlri_free(&world->allocator, bytes);
    return status;
}

tlr_status tlr_crowd_clone(const tlr_crowd *source, tlr_world *world, tlr_mover *const *movers,
                           tlr_mover *const *clones, size_t count, tlr_crowd **crowd) {
    if (crowd) *crowd = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!source || (count && !(movers && clones)))
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the crowd or the movers are NULL");
    size_t used = 0, most = source->kinds.count + 1;
    tlr_path_options *options = tlri_alloc(&world->allocator, most, sizeof *options);
    const tlr_path_options **rules =
        tlri_alloc(&world->allocator, most, sizeof(const tlr_path_options *));
    tlr_status status;
    if (options && rules) {
        for (size_t i = 0; i < source->kinds.count; i++) {
            if (!source->kinds.items[i].users) continue;
            options[used] = source->kinds.items[i].options;
            rules[used] = &options[used];
            used++;
        }
        crowd_archive archive = {.crowd = (tlr_crowd *)source, .rules = rules, .rule_count = used};
        status = clone_by_saving(archive, options, world, movers, clones, count, crowd);
    } else {
        status = TLRI_OUT_OF_MEMORY(&world->error);
    }
    TLRI_FREE_ALL(&world->allocator, options, (void *)rules);
    return status;
}
