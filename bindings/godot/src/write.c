/* Turns C's results into Godot's values. Each is a copy, which lasts as long as the script likes.
 */
#include <string.h>

#include "call.h"

static int64_t load_integer(const tlg_type *type, const void *place) {
    bool is_signed = type->kind == TLG_SIGNED || type->kind == TLG_ENUM;
    switch (type->size) {
    case 1: return *(const uint8_t *)place;
    case 2: return is_signed ? (int64_t) * (const int16_t *)place : *(const uint16_t *)place;
    case 4: return is_signed ? (int64_t) * (const int32_t *)place : *(const uint32_t *)place;
    default: return *(const int64_t *)place;
    }
}

static gd_vector2 narrow(tlr_point point) {
    return (gd_vector2){(float)point.x, (float)point.y};
}

/* Writes a number or a vector as Godot lays it out. */
static void convert(const tlg_call *call, const tlg_type *type, const void *place, void *out) {
    const tlg_frame *frame = call->world ? &call->world->frame : NULL;
    const double *reals = place;
    switch (type->kind) {
    case TLG_SIGNED:
    case TLG_UNSIGNED:
    case TLG_ENUM: *(int64_t *)out = load_integer(type, place); break;
    case TLG_COST: *(double *)out = tlr_cost_to_steps(*(const tlr_cost *)place); break;
    case TLG_CELL: {
        tlr_cell cell = *(const tlr_cell *)place;
        gd_vector2i bare = cell == TLR_NO_CELL ? TLG_NO_COORDS : (gd_vector2i){(int32_t)cell, 0};
        *(gd_vector2i *)out = frame ? tlg_coords_of(frame, cell) : bare;
        break;
    }
    case TLG_CENTRE:
        *(gd_vector2 *)out = narrow(tlg_centre_of(frame, *(const tlr_cell *)place));
        break;
    case TLG_POINT:
        *(gd_vector2 *)out = narrow(tlg_point_to_pixel(frame, *(const tlr_point *)place));
        break;
    case TLG_LEG:
        *(gd_vector2 *)out = narrow(tlg_leg_to_pixels(frame, *(const tlr_point *)place));
        break;
    case TLG_VECTOR2: *(gd_vector2 *)out = narrow(*(const tlr_point *)place); break;
    case TLG_VECTOR3:
        *(gd_vector3 *)out = (gd_vector3){(float)reals[0], (float)reals[1], (float)reals[2]};
        break;
    default: memcpy(out, place, type->size);
    }
}

gd_variant *tlg_entry(gd_variant *dictionary, size_t key) {
    if (gd_type_of(dictionary) == GD_TYPE(NIL)) gd_make(dictionary, GD_TYPE(DICTIONARY));
    return gd.dictionary_operator_index(gd_inside(dictionary, GD_TYPE(DICTIONARY)), &tlg_keys[key]);
}

static void write_struct(tlg_call *call, const tlg_type *type, const char *record,
                         gd_variant *value) {
    gd_make(value, GD_TYPE(DICTIONARY));
    for (size_t m = 0; record && m < type->count; m++) {
        const tlg_member *member = &type->members[m];
        if (member->form == TLG_CALLBACK || member->form == TLG_ERROR) continue;
        const void *place = record + member->offset;
        gd_variant *entry = tlg_entry(value, member->key);
        if (member->form == TLG_SINGLE) {
            tlg_write(call, member->type, place, entry);
            continue;
        }
        const void *items = member->form == TLG_ARRAY ? *(const void *const *)place : place;
        size_t length = items ? member->length(call, record) : 0;
        tlg_write_array(call, member->type, items, length, member->type->size, entry);
    }
}

static bool wrap_owned(tlg_call *call, tlg_world *world, const tlg_class *of_class, void *pointer,
                       gd_variant *value) {
    tlg_handle *handle = tlg_child_handle(world->handle, of_class, pointer);
    if (!handle) {
        of_class->destroy(pointer);
        return tlg_out_of_memory(call);
    }
    handle->kept = call->for_result, call->for_result = NULL;
    tlg_wrap_handle(handle, value);
    return true;
}

/* A set inside a result belongs to the query, so the script gets a copy. */
static void write_set(tlg_call *call, const tlr_cell_set *set, gd_variant *value) {
    tlr_cell_set *copy;
    if (!set) return;
    if (tlr_cell_set_create(call->world->world, &copy) < 0) {
        tlg_out_of_memory(call);
        return;
    }
    tlr_cell_set_copy(copy, set);
    wrap_owned(call, call->world, &tlg_class_cell_set, copy, value);
}

void tlg_write(tlg_call *call, const tlg_type *type, const void *place, gd_variant *value) {
    const void *const *pointer = place;
    if (type->kind == TLG_STRING) {
        gd_make_string(value, *pointer ? *pointer : "");
    } else if (type->kind == TLG_STRUCT) {
        write_struct(call, type, place, value);
    } else if (type->kind == TLG_POINTER) {
        write_struct(call, type->target, *pointer, value);
    } else if (type->kind == TLG_HANDLE) {
        write_set(call, *pointer, value);
    } else {
        int64_t plain[2];
        convert(call, type, place, plain);
        gd_wrap(value, type->single, plain);
    }
}

/* ---- Arrays ---- */

static size_t packed_size(gd_type array) {
    if (array == GD_TYPE(PACKED_BYTE_ARRAY)) return 1;
    if (array == GD_TYPE(PACKED_INT32_ARRAY)) return 4;
    return array == GD_TYPE(PACKED_VECTOR3_ARRAY) ? sizeof(gd_vector3) : 8;
}

static void fill_packed(const tlg_call *call, const tlg_type *type, const char *items, size_t count,
                        size_t stride, char *out) {
    size_t size = packed_size(type->array);
    bool is_same = size == type->size && (type->kind == TLG_BOOL || type->kind == TLG_SIGNED ||
                                          type->kind == TLG_UNSIGNED || type->kind == TLG_REAL);
    if (is_same && stride == size) {
        memcpy(out, items, count * size);
        return;
    }
    for (size_t i = 0; i < count; i++) convert(call, type, items + i * stride, out + i * size);
}

static void fill_cells(const tlg_frame *frame, const char *items, size_t count, size_t stride,
                       gd_variant *out) {
    for (size_t i = 0; i < count; i++) {
        gd_vector2i coords = tlg_coords_of(frame, *(const tlr_cell *)(items + i * stride));
        gd_wrap(&out[i], GD_TYPE(VECTOR2I), &coords);
    }
}

void tlg_write_array(tlg_call *call, const tlg_type *type, const void *items, size_t count,
                     size_t stride, gd_variant *value) {
    if (!items) count = 0;
    void *out = gd_make_array(value, type->array, type->single, count);
    if (!out) {
        if (count) tlg_out_of_memory(call);
    } else if (type->array != GD_TYPE(ARRAY)) {
        fill_packed(call, type, items, count, stride, out);
    } else if (type->kind == TLG_CELL && call->world) {
        fill_cells(&call->world->frame, items, count, stride, out);
    } else {
        for (size_t i = 0; i < count; i++) {
            gd_variant *item = (gd_variant *)out + i;
            gd_clear(item);
            tlg_write(call, type, (const char *)items + i * stride, item);
        }
    }
}

/* ---- Objects ---- */

bool tlg_return_owned(tlg_call *call, tlg_world *world, const tlg_class *of_class, void *pointer) {
    return wrap_owned(call, world, of_class, pointer, call->result);
}

void tlg_return_borrowed(tlg_call *call, const tlr_cell_set *set) {
    tlg_handle *handle = tlg_child_handle(call->self, &tlg_class_cell_set, (tlr_cell_set *)set);
    if (!handle) {
        tlg_out_of_memory(call);
        return;
    }
    handle->is_borrowed = true;
    tlg_wrap_handle(handle, call->result);
}

tlg_world *tlg_return_world(tlg_call *call, tlr_world *world) {
    tlg_handle *handle = tlg_world_handle(world);
    if (!handle) return tlg_out_of_memory(call), NULL;
    if (call->world) {
        handle->world->frame = call->world->frame;
        tlg_frame_attach(&handle->world->frame, world);
    }
    tlg_wrap_handle(handle, call->result);
    return handle->world;
}
