/* Turns Godot's values into C's, and refuses whatever does not fit. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/world_arrays.h>

#include "tile_map.h"

enum { LONGEST_WORD = 63 };

const gd_variant *tlg_argument(tlg_call *call, size_t index) {
    call->subject = call->method->parameters[index].name;
    return call->arguments[index];
}

static bool refuse_type(tlg_call *call, const char *wanted, const gd_variant *value) {
    gd_text name;
    gd.variant_get_type_name(gd_type_of(value), &name);
    char given[32] = {0};
    gd.string_to_utf8_chars(&name, given, sizeof given - 1);
    gd_free_string(name);
    const tlg_handle *handle = tlg_handle_of(value);
    return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s must be %s, not %s", call->subject, wanted,
                    handle ? handle->of_class->name : given);
}

/* Copies a String or a StringName without allocating. What is not printable ASCII becomes "?". */
static void read_word(const gd_variant *value, char word[LONGEST_WORD + 1]) {
    gd_text string = {0};
    gd.variant_stringify(value, &string);
    char32_t letters[LONGEST_WORD];
    GDExtensionInt length = gd.string_to_utf32_chars(&string, letters, LONGEST_WORD);
    gd_free_string(string);
    if (length > LONGEST_WORD) length = LONGEST_WORD;
    for (GDExtensionInt i = 0; i < length; i++)
        word[i] = (char)(letters[i] >= ' ' && letters[i] <= '~' ? letters[i] : '?');
    word[length] = '\0';
}

/* ---- Numbers ---- */

static void store_integer(void *place, size_t size, int64_t number) {
    if (size == 1) *(uint8_t *)place = (uint8_t)number;
    if (size == 2) *(uint16_t *)place = (uint16_t)number;
    if (size == 4) *(uint32_t *)place = (uint32_t)number;
    if (size == 8) *(int64_t *)place = number;
}

/* A whole float counts too, since JSON has no other numbers. */
static bool read_whole(tlg_call *call, const gd_variant *value, int64_t *number) {
    gd_type type = gd_type_of(value);
    if (type == GD_TYPE(INT)) {
        *number = *(int64_t *)gd_inside(value, type);
        return true;
    }
    double real = type == GD_TYPE(FLOAT) ? gd_number(value) : 0.5;
    if (real != floor(real) || fabs(real) > 0x1p53) return refuse_type(call, "an int", value);
    *number = (int64_t)real;
    return true;
}

/* Godot has no unsigned 64-bit type, so those keep their bits. */
static bool read_integer(tlg_call *call, const tlg_type *type, const gd_variant *value,
                         void *place) {
    int64_t number = 0;
    if (!read_whole(call, value, &number)) return false;
    if (type->size < sizeof number) {
        int64_t span = INT64_C(1) << (CHAR_BIT * type->size);
        int64_t least = type->kind == TLG_SIGNED ? -span / 2 : 0, most = least + span - 1;
        if (number < least || number > most) {
            return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s must be from %.0f to %.0f, not %.0f",
                            call->subject, (double)least, (double)most, (double)number);
        }
    }
    store_integer(place, type->size, number);
    return true;
}

static bool read_enum(tlg_call *call, const tlg_type *type, const gd_variant *value, void *place) {
    char word[LONGEST_WORD + 1] = "";
    int64_t number = INT64_MIN;
    if (gd_is_text(value))
        read_word(value, word);
    else if (!read_whole(call, value, &number))
        return false;
    for (size_t i = 0; i < type->count; i++) {
        const tlg_constant *constant = &type->constants[i];
        if (constant->value != number && strcmp(constant->word, word) != 0) continue;
        store_integer(place, type->size, constant->value);
        return true;
    }
    read_word(value, word);
    return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s must be a Tilelore.%s, such as %s, not %s",
                    call->subject, type->constants->enum_name, type->constants->name, word);
}

static bool read_real(tlg_call *call, const gd_variant *value, double *number) {
    gd_type type = gd_type_of(value);
    *number = gd_number(value);
    return type == GD_TYPE(FLOAT) || type == GD_TYPE(INT) || refuse_type(call, "a number", value);
}

static bool read_cost(tlg_call *call, const gd_variant *value, tlr_cost *cost) {
    double steps;
    if (!read_real(call, value, &steps)) return false;
    *cost = steps == -INFINITY ? INT64_MIN : tlr_cost_from_steps(steps);
    if (*cost != TLR_COST_INFINITE || steps > 0) return true;
    return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s cannot be %g steps", call->subject, steps);
}

static bool read_bool(tlg_call *call, const gd_variant *value, bool *truth) {
    gd_type type = gd_type_of(value);
    *truth = gd_is_true(value);
    return type == GD_TYPE(BOOL) || type == GD_TYPE(INT) || refuse_type(call, "a bool", value);
}

/* ---- Cells and vectors ---- */

bool tlg_read_any_cell(tlg_call *call, const gd_variant *value, tlr_cell *cell) {
    if (gd_type_of(value) != GD_TYPE(VECTOR2I))
        return refuse_type(call, "a cell, which is a Vector2i", value);
    gd_vector2i coords = *(gd_vector2i *)gd_inside(value, GD_TYPE(VECTOR2I));
    *cell = call->world ? tlg_cell_of(&call->world->frame, coords) : (tlr_cell)coords.x;
    if (!call->world && (coords.x < 0 || coords.y)) *cell = TLR_NO_CELL;
    return true;
}

/* A cell may also be its number, as it must be in the definition of a graph. */
static bool read_cell(tlg_call *call, const gd_variant *value, tlr_cell *cell) {
    if (gd_type_of(value) == GD_TYPE(INT)) {
        double number = gd_number(value);
        double count = call->world ? call->world->frame.info->cell_count : TLR_MAX_CELLS;
        if (number < -1 || number >= count)
            return tlg_fail(call, TLR_ERROR_OFF_MAP, "%s: no cell has the number %.0f",
                            call->subject, number);
        *cell = (tlr_cell)(int64_t)number;
        return true;
    }
    if (!tlg_read_any_cell(call, value, cell)) return false;
    gd_vector2i coords = *(gd_vector2i *)gd_inside(value, GD_TYPE(VECTOR2I));
    if (*cell != TLR_NO_CELL || coords.x == INT32_MIN) return true;
    const tlg_tile_map *map = call->world ? call->world->tile_map : NULL;
    return tlg_fail(call, TLR_ERROR_OFF_MAP, "%s: the cell (%d, %d) is off the map%s",
                    call->subject, coords.x, coords.y, map ? tlg_explain_off_map(map, coords) : "");
}

static bool read_point(tlg_call *call, tlg_kind kind, const gd_variant *value, tlr_point *point) {
    if (gd_type_of(value) != GD_TYPE(VECTOR2)) return refuse_type(call, "a Vector2", value);
    const gd_vector2 *given = gd_inside(value, GD_TYPE(VECTOR2));
    *point = (tlr_point){given->x, given->y};
    if (kind == TLG_POINT) *point = tlg_pixel_to_point(&call->world->frame, *point);
    if (kind == TLG_LEG) *point = tlg_pixels_to_leg(&call->world->frame, *point);
    return true;
}

static bool read_vector3(tlg_call *call, const gd_variant *value, double place[3]) {
    if (gd_type_of(value) != GD_TYPE(VECTOR3)) return refuse_type(call, "a Vector3", value);
    const gd_vector3 *given = gd_inside(value, GD_TYPE(VECTOR3));
    place[0] = given->x, place[1] = given->y, place[2] = given->z;
    return true;
}

static bool read_as_it_is(tlg_call *call, const tlg_type *type, const gd_variant *value,
                          void *place) {
    gd_copy_out(value, type->single, place);
    return gd_type_of(value) == type->single ||
           refuse_type(call, type->kind == TLG_RECT2I ? "a Rect2i" : "a Vector3i", value);
}

/* ---- Text ---- */

static bool read_string(tlg_call *call, const gd_variant *value, const char **text) {
    if (!gd_is_text(value)) return refuse_type(call, "a String", value);
    char *made = gd_utf8(value);
    *text = made;
    return made ? tlg_hold_briefly(call, TLG_HOLD_MEMORY, made) : tlg_out_of_memory(call);
}

static bool read_letter(tlg_call *call, const gd_variant *value, char *letter) {
    if (!gd_is_text(value)) return refuse_type(call, "a String", value);
    char word[LONGEST_WORD + 1];
    read_word(value, word);
    *letter = word[0];
    return true;
}

/* ---- Objects ---- */

static bool read_set_from_array(tlg_call *call, const gd_variant *value, tlr_cell_set **set) {
    if (call->keeper) return refuse_type(call, "a TileloreCellSet in rules that are kept", value);
    size_t count;
    const tlr_cell *cells = tlg_read_array(call, &tlg_type_cell, value, &count);
    return cells && tlg_check(call, tlr_cell_set_create(call->world->world, set), NULL) &&
           tlg_hold_briefly(call, TLG_HOLD_SET, *set) &&
           tlg_check(call, tlr_cell_set_add(*set, cells, count), NULL);
}

/* Waiting for a second lock could deadlock, so a world that another thread is using is refused. */
static bool visit_other_world(tlg_call *call, const tlg_type *type, tlg_handle *handle) {
    tlg_world *other = handle->world;
    bool is_world = handle->of_class == &tlg_class_world;
    bool is_shared_set = handle->of_class == &tlg_class_cell_set && !call->keeper;
    if (!is_world && !is_shared_set)
        return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s belongs to another world", call->subject);
    if (!tlg_lock_try(other->lock))
        return tlg_fail(call, TLR_ERROR_ARGUMENT, "another thread is using %s", call->subject);
    tlg_enter(other);
    if (!tlg_hold_briefly(call, TLG_HOLD_VISIT, other)) return false;
    if (other->depth > 1 && type->is_written)
        return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s cannot change now", call->subject);
    if (is_world || other->frame.info->cell_count == call->world->frame.info->cell_count)
        return true;
    return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s belongs to a world of another size",
                    call->subject);
}

static bool is_lent_by(const tlg_handle *handle, const tlg_handle *lender) {
    return handle->is_borrowed && handle->parent == lender;
}

static bool read_handle(tlg_call *call, const tlg_type *type, const gd_variant *value,
                        void **pointer) {
    *pointer = NULL;
    if (type->of_class == &tlg_class_cell_set && !type->is_written && gd_is_array(value))
        return read_set_from_array(call, value, (tlr_cell_set **)pointer);
    tlg_handle *handle = tlg_handle_of(value);
    bool is_null = gd_type_of(value) == GD_TYPE(NIL) ||
                   (gd_type_of(value) == GD_TYPE(OBJECT) && !gd_object_of(value));
    if (is_null && type->may_be_null) return true;
    if (!handle || handle->of_class != type->of_class)
        return refuse_type(call, type->of_class->name, value);
    tlg_retain(handle);
    if (!tlg_hold_briefly(call, TLG_HOLD_HANDLE, handle)) return false;
    if (handle->world != call->world && !visit_other_world(call, type, handle)) return false;
    if (type->is_written && !tlg_start_writing(call, handle)) return false;
    /* An object that kept the set which it lends would never be freed. */
    if (call->keeper && !is_lent_by(handle, call->self)) {
        tlg_retain(handle);
        if (!tlg_keep(call, TLG_HOLD_HANDLE, handle, 0)) return false;
    }
    if (handle->of_class == &tlg_class_world) call->other_world = handle->world;
    *pointer = handle->pointer ? handle->pointer : handle->world->world;
    return true;
}

void *tlg_read_callable(tlg_call *call, const gd_variant *value) {
    if (gd_type_of(value) != GD_TYPE(CALLABLE)) return refuse_type(call, "a Callable", value), NULL;
    if (call->is_parallel) {
        tlg_fail(call, TLR_ERROR_ARGUMENT, "%s cannot be called from a batch", call->subject);
        return NULL;
    }
    gd_variant *copy = malloc(sizeof *copy);
    if (!copy) return tlg_out_of_memory(call), NULL;
    gd.variant_new_copy(copy, value);
    return tlg_keep(call, TLG_HOLD_CALLABLE, copy, 0);
}

tlr_mover *tlg_mover(tlg_call *call, const tlr_mover_def *def) {
    tlr_mover *mover;
    tlr_status status = tlr_mover_cache_hold(call->world->movers, def, &mover);
    if (status >= 0) return tlg_keep(call, TLG_HOLD_MOVER, mover, 0);
    return tlg_check(call, status, tlr_world_error(call->world->world)), NULL;
}

/* ---- Arrays ---- */

static void *copy_items(tlg_call *call, const void *items, size_t count, size_t size) {
    void *copy = tlg_allocate(call, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static void *list_set(tlg_call *call, const gd_variant *value, size_t *count) {
    static const tlg_type any_set = {.kind = TLG_HANDLE, .of_class = &tlg_class_cell_set};
    const tlr_cell_set *set;
    if (!tlg_read(call, &any_set, value, &set)) return NULL;
    *count = tlr_cell_set_count(set);
    tlr_cell *cells = tlg_allocate(call, *count, sizeof *cells);
    if (cells) tlr_cell_set_list(set, cells, *count);
    return cells;
}

static bool read_item(tlg_call *call, const tlg_type *type, const gd_variant *array, size_t index,
                      void *place) {
    gd_variant item;
    GDExtensionBool is_valid, is_outside;
    gd.variant_get_indexed(array, (GDExtensionInt)index, &item, &is_valid, &is_outside);
    bool is_read = tlg_read(call, type, &item, place);
    gd_clear(&item);
    return is_read;
}

void *tlg_read_array(tlg_call *call, const tlg_type *type, const gd_variant *value, size_t *count) {
    gd_type given = gd_type_of(value);
    bool wants_bytes = type->kind == TLG_UNSIGNED && type->size == 1;
    *count = gd_length(value);
    if (given == type->array && (wants_bytes || type->kind == TLG_REAL))
        return copy_items(call, gd_items(value), *count, type->size);
    if (type->kind == TLG_CELL && given == GD_TYPE(OBJECT) && call->world)
        return list_set(call, value, count);
    bool is_array = gd_is_array(value);
    if (!is_array) *count = given != GD_TYPE(NIL);
    char *items = tlg_allocate(call, *count, type->size);
    const char *subject = call->subject;
    for (size_t i = 0; items && i < *count; i++) {
        call->subject = subject;
        if (is_array ? !read_item(call, type, value, i, items + i * type->size)
                     : !tlg_read(call, type, value, items))
            return NULL;
    }
    call->subject = subject;
    return items;
}

bool tlg_expect_length(tlg_call *call, size_t length, size_t expected) {
    if (length == expected) return true;
    return tlg_fail(call, TLR_ERROR_ARGUMENT, "%s must have %.0f items, not %.0f", call->subject,
                    (double)expected, (double)length);
}

/* ---- Structs ---- */

static bool read_array_member(tlg_call *call, tlg_record *record, size_t index,
                              const gd_variant *value) {
    const tlg_member *member = &record->type->members[index];
    if (!record->lengths) record->lengths = tlg_allocate(call, record->type->count, sizeof(size_t));
    if (!record->lengths) return false;
    void *items = tlg_read_array(call, member->type, value, &record->lengths[index]);
    char *place = record->place;
    *(void **)(place + member->offset) = record->lengths[index] ? items : NULL;
    store_integer(place + member->partner_offset, member->partner_size,
                  (int64_t)record->lengths[index]);
    return items != NULL;
}

static bool read_member(tlg_call *call, tlg_record *record, size_t index, const gd_variant *value) {
    const tlg_member *member = &record->type->members[index];
    char *place = record->place;
    call->subject = member->name;
    record->given |= UINT64_C(1) << index;
    if (member->form == TLG_ARRAY) return read_array_member(call, record, index, value);
    if (member->form == TLG_CALLBACK) {
        memcpy(place + member->offset, &member->trampoline, sizeof member->trampoline);
        void **context = (void **)(place + member->partner_offset);
        return (*context = tlg_read_callable(call, value)) != NULL;
    }
    bool was_in_rules = call->is_in_rules;
    call->is_in_rules |= record->type == &tlg_type_path_options;
    bool is_read = tlg_read(call, member->type, value, place + member->offset);
    call->is_in_rules = was_in_rules;
    return is_read;
}

static bool refuse_key(tlg_call *call, const tlg_record *records, size_t count, const char *key) {
    char known[sizeof call->error.message] = "";
    for (size_t i = 0; i < count; i++) {
        for (size_t m = 0; m < records[i].type->count; m++) {
            const tlg_member *member = &records[i].type->members[m];
            size_t length = strlen(known);
            if (member->form == TLG_ERROR) continue;
            (void)snprintf(known + length, sizeof known - length, " %s", member->name);
        }
    }
    return tlg_fail(call, TLR_ERROR_ARGUMENT, "there is no key \"%s\"; the keys are:%s", key,
                    known);
}

static bool read_entry(tlg_call *call, tlg_record *records, size_t count, const gd_variant *key,
                       const gd_variant *value) {
    call->subject = "a key";
    if (!gd_is_text(key)) return refuse_type(call, "a String", key);
    char word[LONGEST_WORD + 1];
    read_word(key, word);
    for (size_t i = 0; i < count; i++) {
        const tlg_type *type = records[i].type;
        for (size_t m = 0; m < type->count; m++) {
            const tlg_member *member = &type->members[m];
            if (member->name[0] == word[0] && member->form != TLG_ERROR &&
                strcmp(member->name, word) == 0)
                return read_member(call, &records[i], m, value);
        }
    }
    return refuse_key(call, records, count, word);
}

static bool read_entries(tlg_call *call, const gd_variant *value, tlg_record *records,
                         size_t count) {
    if (gd_type_of(value) != GD_TYPE(DICTIONARY)) return refuse_type(call, "a Dictionary", value);
    const void *dictionary = gd_inside(value, GD_TYPE(DICTIONARY));
    gd_variant key;
    GDExtensionBool is_valid;
    bool has_key = gd.variant_iter_init(value, &key, &is_valid);
    for (; has_key; has_key = gd.variant_iter_next(value, &key, &is_valid)) {
        const gd_variant *entry = gd.dictionary_operator_index_const(dictionary, &key);
        if (!read_entry(call, records, count, &key, entry)) break;
    }
    gd_clear(&key);
    return !has_key;
}

/* Checks the arrays in order, since the length of one may be an item of an earlier one. */
static bool complete_record(tlg_call *call, const tlg_record *record) {
    const tlg_type *type = record->type;
    for (size_t m = 0; m < type->count; m++) {
        const tlg_member *member = &type->members[m];
        bool is_given = record->given >> m & 1;
        if (member->form == TLG_ERROR) {
            *(tlr_error **)((char *)record->place + member->offset) = &call->error;
        } else if (member->form == TLG_ARRAY) {
            if (!is_given && (member->is_optional || !record->given)) continue;
            call->subject = member->name;
            size_t length = is_given ? record->lengths[m] : 0;
            if (!tlg_expect_length(call, length, member->length(call, record->place))) return false;
        } else if (!type->init && !is_given && member->type && member->type->kind == TLG_CELL) {
            return tlg_fail(call, TLR_ERROR_ARGUMENT, "the key \"%s\" is missing", member->name);
        }
    }
    return true;
}

static bool fill_records(tlg_call *call, const gd_variant *value, tlg_record *records,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        memset(records[i].place, 0, records[i].type->size);
        if (records[i].type->init) records[i].type->init(records[i].place);
    }
    if (!read_entries(call, value, records, count)) return false;
    for (size_t i = 0; i < count; i++) {
        bool is_plain = !records[i].given && (records[i].type == &tlg_type_path_options ||
                                              records[i].type == &tlg_type_mover_def);
        if (!is_plain && !complete_record(call, &records[i])) return false;
    }
    return true;
}

bool tlg_read_options(tlg_call *call, const gd_variant *value, tlg_record *records, size_t count) {
    tlr_path_options *rules = NULL;
    for (size_t i = 0; i < count; i++)
        if (records[i].type == &tlg_type_path_options) rules = records[i].place;
    if (!rules) return fill_records(call, value, records, count);
    tlr_mover_def *def = tlg_allocate(call, 1, sizeof *def);
    if (!def) return false;
    tlg_record all[TLG_MOST_RECORDS + 1] = {{.type = &tlg_type_mover_def, .place = def}};
    memcpy(all + 1, records, count * sizeof *records);
    if (!fill_records(call, value, all, count + 1)) return false;
    memcpy(records, all + 1, count * sizeof *records);
    tlg_recall_unit(call, all);
    call->unit = def;
    rules->mover = tlg_mover(call, def);
    return rules->mover != NULL;
}

static bool read_pointer(tlg_call *call, const tlg_type *target, const gd_variant *value,
                         void **pointer) {
    *pointer = NULL;
    if (gd_type_of(value) == GD_TYPE(NIL)) return true;
    void *record = tlg_allocate(call, 1, target->size);
    if (!record || !tlg_read(call, target, value, record)) return false;
    *pointer = record;
    if (!call->keeper || !call->is_in_rules) return true;
    void *copy = malloc(target->size);
    if (!copy) return tlg_out_of_memory(call);
    *pointer = tlg_keep(call, TLG_HOLD_MEMORY, memcpy(copy, record, target->size), target->size);
    return *pointer != NULL;
}

bool tlg_read(tlg_call *call, const tlg_type *type, const gd_variant *value, void *place) {
    switch (type->kind) {
    case TLG_BOOL: return read_bool(call, value, place);
    case TLG_SIGNED:
    case TLG_UNSIGNED: return read_integer(call, type, value, place);
    case TLG_ENUM: return read_enum(call, type, value, place);
    case TLG_REAL: return read_real(call, value, place);
    case TLG_COST: return read_cost(call, value, place);
    case TLG_CELL:
    case TLG_CENTRE: return read_cell(call, value, place);
    case TLG_POINT:
    case TLG_LEG:
    case TLG_VECTOR2: return read_point(call, type->kind, value, place);
    case TLG_VECTOR3: return read_vector3(call, value, place);
    case TLG_VECTOR3I:
    case TLG_RECT2I: return read_as_it_is(call, type, value, place);
    case TLG_LETTER: return read_letter(call, value, place);
    case TLG_STRING: return read_string(call, value, place);
    case TLG_STRUCT:
        return tlg_read_options(call, value, &(tlg_record){.type = type, .place = place}, 1);
    case TLG_POINTER: return read_pointer(call, type->target, value, place);
    case TLG_HANDLE: return read_handle(call, type, value, place);
    }
    return false;
}
