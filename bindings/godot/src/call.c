#include "call.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "extras.h"

enum { ALIGNMENT = 16 };

static _Thread_local struct {
    tlg_call *call;
    tlr_error last;
} thread;

/* ---- Errors ---- */

bool tlg_fail(tlg_call *call, tlr_status status, const char *format, ...) {
    if (call->has_failed) return false;
    call->has_failed = true, call->status = status;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(thread.last.message, sizeof thread.last.message, format, values);
    va_end(values);
    memcpy(call->error.message, thread.last.message, sizeof call->error.message);
    return false;
}

bool tlg_out_of_memory(tlg_call *call) {
    return tlg_fail(call, TLR_ERROR_MEMORY, "%s", tlr_status_text(TLR_ERROR_MEMORY));
}

bool tlg_check(tlg_call *call, tlr_status status, const char *cause) {
    if (call->has_failed) return false;
    call->status = status;
    if (status >= 0) return true;
    if (call->error.message[0]) cause = call->error.message;
    return tlg_fail(call, status, "%s", cause && *cause ? cause : tlr_status_text(status));
}

tlr_status tlg_main_last_status(tlg_call *call) {
    return call->status = thread.last.status;
}

const char *tlg_main_last_error(tlg_call *call) {
    return tlg_main_last_status(call) < 0 ? thread.last.message : "";
}

/* ---- Memory and holds ---- */

void *tlg_allocate(tlg_call *call, size_t count, size_t size) {
    if (count > (SIZE_MAX - 2 * (size_t)ALIGNMENT) / size) return tlg_out_of_memory(call), NULL;
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes <= sizeof call->room - call->used) {
        call->used += bytes;
        return memset(call->room + call->used - bytes, 0, bytes);
    }
    void **block = calloc(1, ALIGNMENT + bytes);
    if (!block) return tlg_out_of_memory(call), NULL;
    *block = call->blocks, call->blocks = block;
    return (char *)block + ALIGNMENT;
}

static bool add_hold(tlg_call *call, tlg_hold **list, tlg_hold *room, tlg_hold hold) {
    if (!room) {
        tlg_let_go(&hold);
        return tlg_out_of_memory(call);
    }
    hold.next = *list;
    *room = hold, *list = room;
    return true;
}

bool tlg_hold_briefly(tlg_call *call, tlg_hold_kind kind, void *pointer) {
    tlg_hold hold = {.kind = kind, .pointer = pointer};
    return add_hold(call, &call->holds, tlg_allocate(call, 1, sizeof hold), hold);
}

static bool are_equal(const tlg_hold *a, const tlg_hold *b) {
    if (a->kind != b->kind || a->size != b->size) return false;
    if (a->kind == TLG_HOLD_CALLABLE) return gd.variant_hash_compare(a->pointer, b->pointer);
    if (a->kind == TLG_HOLD_MEMORY) return memcmp(a->pointer, b->pointer, a->size) == 0;
    return a->pointer == b->pointer;
}

void *tlg_keep(tlg_call *call, tlg_hold_kind kind, void *pointer, size_t size) {
    if (!call->keeper) return tlg_hold_briefly(call, kind, pointer) ? pointer : NULL;
    tlg_hold hold = {.kind = kind, .pointer = pointer, .size = size};
    for (const tlg_hold *kept = *call->keeper; kept; kept = kept->next) {
        if (!are_equal(kept, &hold)) continue;
        tlg_let_go(&hold);
        return kept->pointer;
    }
    return add_hold(call, call->keeper, malloc(sizeof hold), hold) ? pointer : NULL;
}

bool tlg_start_writing(tlg_call *call, tlg_handle *handle) {
    if (handle->is_borrowed) {
        return tlg_fail(call, TLR_ERROR_ARGUMENT,
                        "this set belongs to a %s and is read-only; copy it into a set of your own",
                        handle->parent->of_class->name);
    }
    handle->writers++;
    return tlg_hold_briefly(call, TLG_HOLD_WRITING, handle);
}

/* ---- Threads and callbacks ---- */

static void run_on_pool(void *context, tlr_task_fn task, void *work, uint32_t count) {
    (void)context;
    gd_pool pool = {0};
    gd_variant *workers = gd_singleton(&pool, "WorkerThreadPool");
    gd_text description = gd_string("tilelore");
    int64_t group = gd.worker_thread_pool_add_native_group_task(
        gd_object_of(workers), task, work, (int32_t)count, (int32_t)count, true, &description);
    gd_ask_at(workers, "wait_for_group_task_completion", group);
    gd_free_string(description);
    gd_drain(&pool);
}

/* A caller that is itself one of the pool's threads could wait for ever, so it works alone. */
static void run_jobs(void *context, tlr_task_fn task, void *work, uint32_t count) {
    if (count > 1 && tlg_is_main_thread())
        run_on_pool(context, task, work, count);
    else
        for (uint32_t index = 0; index < count; index++) task(work, index);
}

tlr_batch *tlg_batch(tlg_call *call) {
    tlg_world *world = call->world;
    call->is_parallel = true;
    if (world->batch) return world->batch;
    gd_pool pool = {0};
    int64_t processors = gd_ask(gd_singleton(&pool, "OS"), "get_processor_count");
    gd_drain(&pool);
    tlr_jobs jobs;
    tlr_jobs_init(&jobs, sizeof jobs);
    jobs.workers = processors > 1 && processors <= TLR_MAX_WORKERS ? (uint32_t)processors : 1;
    jobs.run = run_jobs;
    tlg_check(call, tlr_batch_create(world->world, &jobs, &world->batch, &call->error), NULL);
    return world->batch;
}

bool tlg_call_back(void *context, const tlg_type *const *types, const void *const *values,
                   size_t count, const tlg_type *answer_type, void *answer) {
    tlg_call *call = thread.call;
    if (!call || call->has_failed) return false;
    gd_variant arguments[TLG_MOST_PARAMETERS] = {0};
    const gd_variant *list[TLG_MOST_PARAMETERS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        tlg_write(call, types[i], values[i], &arguments[i]);
        list[i] = &arguments[i];
    }
    gd_pool pool;
    pool.count = 0;
    const gd_variant *result = gd_call_with(&pool, context, "call", list);
    call->subject = "the callback's result";
    bool is_read = tlg_read(call, answer_type, result, answer);
    gd_drain(&pool);
    return is_read;
}

/* ---- Running a method ---- */

static bool may_run(tlg_call *call) {
    tlg_handle *self = call->self;
    bool is_half_changed = self->writers && self->of_class != &tlg_class_world;
    if (call->world->depth > 1 && (!(call->method->flags & TLG_ONLY_READS) || is_half_changed)) {
        return tlg_fail(call, TLR_ERROR_ARGUMENT,
                        "a callback may read cells, but may not search, edit, or use the object "
                        "that is at work");
    }
    return !(call->method->flags & TLG_CHANGES_SELF) || tlg_start_writing(call, self);
}

static void write_failure(const tlg_call *call) {
    const tlg_slot *slot = &call->method->result;
    gd_clear(call->result);
    if (call->method->flags & TLG_RETURNS_STATUS)
        gd_wrap(call->result, GD_TYPE(INT), &(int64_t){call->status});
    else if (slot->type == GD_TYPE(VECTOR2I))
        gd_wrap(call->result, slot->type, &TLG_NO_COORDS);
    else if (slot->type == GD_TYPE(ARRAY))
        gd_make_array(call->result, slot->type, slot->item_type, 0);
    else if (slot->type == GD_TYPE(FLOAT))
        gd_wrap(call->result, slot->type, &(double){INFINITY});
    else if (slot->type == GD_TYPE(INT))
        gd_wrap(call->result, slot->type, &(int64_t){-1});
    else
        gd_make(call->result, slot->type);
}

static void finish(tlg_call *call) {
    for (const tlg_hold *hold = call->holds; hold; hold = hold->next) tlg_let_go(hold);
    tlg_drop_kept(call->for_result);
    while (call->blocks) {
        void **block = call->blocks;
        call->blocks = *block;
        free(block);
    }
    thread.call = call->outer;
    if (call->self) {
        tlg_leave(call->world);
        tlg_release(call->self);
    }
}

static void report_failure(const tlg_call *call) {
    char text[sizeof call->error.message + 64];
    (void)snprintf(text, sizeof text, "%s: %s", call->method->name, call->error.message);
    gd.print_error(text, call->method->name, "tilelore", 0, false);
    memcpy(thread.last.message, call->error.message, sizeof thread.last.message);
    write_failure(call);
}

void tlg_run(const tlg_method *method, tlg_handle *self, const gd_variant *const *arguments,
             gd_variant *result) {
    tlg_call call;
    memset(&call, 0, offsetof(tlg_call, error.message) + 1);
    memset(&call.holds, 0, offsetof(tlg_call, room) - offsetof(tlg_call, holds));
    call.method = method, call.self = self, call.result = result;
    for (size_t i = 0; i < method->count; i++) call.arguments[i] = arguments[i];
    if (self) {
        tlg_retain(self);
        call.world = self->world;
        tlg_lock_take(call.world->lock);
        tlg_enter(call.world);
    }
    call.outer = thread.call, thread.call = &call;
    if (!self || may_run(&call)) method->run(&call);
    finish(&call);
    if (call.has_failed) report_failure(&call);
    thread.last.status = call.status;
}
