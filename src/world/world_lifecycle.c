/* Creating, cloning and destroying a world, by way of the table of its layers. */
#include "world/columns.h"
#include "world/layer_table.h"
#include "world/objects.h"

tlr_status tlr_world_create_on(const tlr_surface *surface, tlr_world **world) {
    if (world) *world = NULL;
    if (!surface || !world) return TLR_ERROR_ARGUMENT;
    tlr_world *made = tlri_alloc_zero(&surface->allocator, 1, sizeof *made);
    if (!made) return TLR_ERROR_MEMORY;
    made->references = 1;
    made->allocator = surface->allocator;
    made->surface = tlri_surface_share(surface);
    made->cell_count = surface->info.cell_count;
    made->cost_range = (tlri_min_max){TLRI_FACTOR_ONE, TLRI_FACTOR_ONE};
    *world = made;
    return TLR_OK;
}

tlr_status tlr_world_create(const tlr_world_def *def, tlr_world **world) {
    if (world) *world = NULL;
    tlr_surface *surface = NULL;
    tlr_status status = tlr_surface_create(def, world ? &surface : NULL);
    if (status < 0) return status;
    status = tlr_world_create_on(surface, world);
    tlr_surface_destroy(surface);
    return status < 0 ? TLRI_OUT_OF_MEMORY(def->error) : TLR_OK;
}

tlr_status tlr_world_clone(const tlr_world *source, tlr_world **world) {
    tlr_status status = tlr_world_create_on(tlr_world_surface(source), world);
    if (status < 0) return status;
    (*world)->origin = source->origin;
    for (const tlri_layer_ops *const *ops = tlri_layer_table; *ops; ops++) {
        if ((*ops)->clone(*world, source)) continue;
        tlr_world_destroy(*world);
        *world = NULL;
        return TLR_ERROR_MEMORY;
    }
    return TLR_OK;
}

void tlr_world_destroy(tlr_world *world) {
    if (!world || !tlri_release(&world->references)) return;
    for (const tlri_layer_ops *const *ops = tlri_layer_table; *ops; ops++) (*ops)->destroy(world);
    tlr_surface_destroy(world->surface);
    tlr_allocator allocator = world->allocator;
    tlri_free(&allocator, world);
}

tlr_status tlr_world_forget_objects(tlr_world *world) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_world_begin_edits(world);
    tlri_objects_forget(world);
    tlri_spans_forget_objects(world);
    return tlr_world_end_edits(world);
}
