/* A field or a route remembers its kind of unit, so that later calls need not repeat those keys. */
#include <stdlib.h>
#include <string.h>

#include "call.h"

static size_t bytes_of_array(tlg_call *call, const tlg_member *member, const tlr_mover_def *unit) {
    return member->form == TLG_ARRAY ? member->length(call, unit) * member->type->size : 0;
}

static size_t aligned(size_t bytes) {
    return (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

void tlg_remember_unit(tlg_call *call, tlg_handle *handle, const tlr_mover_def *unit) {
    if (!handle || !unit) return;
    const tlg_member *members = tlg_type_mover_def.members;
    size_t size = aligned(sizeof *unit);
    for (size_t m = 0; m < tlg_type_mover_def.count; m++)
        size += aligned(bytes_of_array(call, &members[m], unit));
    tlr_mover_def *copy = malloc(size);
    if (!copy) {
        tlg_out_of_memory(call);
        return;
    }
    *copy = *unit;
    char *next = (char *)copy + aligned(sizeof *unit);
    for (size_t m = 0; m < tlg_type_mover_def.count; m++) {
        if (members[m].form != TLG_ARRAY) continue;
        size_t bytes = bytes_of_array(call, &members[m], unit);
        void **items = (void **)((char *)copy + members[m].offset);
        *items = bytes ? memcpy(next, *items, bytes) : NULL;
        next += aligned(bytes);
    }
    free(handle->unit);
    handle->unit = copy;
}

void tlg_recall_unit(const tlg_call *call, const tlg_record *record) {
    const tlg_handle *handle = call->route ? call->route : call->self;
    const char *own = handle ? (const char *)handle->unit : NULL;
    char *place = record->place;
    for (size_t m = 0; own && m < record->type->count; m++) {
        const tlg_member *member = &record->type->members[m];
        if (record->given >> m & 1) continue;
        bool is_array = member->form == TLG_ARRAY;
        memcpy(place + member->offset, own + member->offset,
               is_array ? sizeof(void *) : member->type->size);
        if (is_array)
            memcpy(place + member->partner_offset, own + member->partner_offset,
                   member->partner_size);
    }
}
