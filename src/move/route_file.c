/*
 * Saves, loads and clones a route. Inside the frame of base/frame.h are varints: the goal plus 1,
 * three flags, the status, the outline's cost and the bits of its length, the target, the steps
 * beyond the leg, and then the outline's cells and the leg's, each list after its count.
 */
#include "base/frame.h"
#include "move/routes.h"

#include <string.h>

static const tlri_frame_format route_format = {'R', 1, "route file"};

static void write_route_cells(tlri_writer *writer, const tlri_cell_array *cells) {
    tlri_write_number(writer, cells->count);
    for (size_t i = 0; i < cells->count; i++) tlri_write_number(writer, cells->items[i]);
}

tlr_status tlr_route_save(const tlr_route *route, void *bytes, size_t capacity, size_t *size) {
    if (!route || !size) return TLR_ERROR_ARGUMENT;
    const tlri_route_plan *plan = &route->plan;
    tlri_writer writer = tlri_frame_begin(
        &route_format, tlri_surface_signature(route->world->surface), bytes, capacity);
    uint64_t length_bits;
    memcpy(&length_bits, &plan->outline.length, sizeof length_bits);
    const uint64_t numbers[] = {(tlr_cell)(route->goal + 1),
                                route->nearest,
                                route->revision == route->world->revision,
                                plan->for_question,
                                (uint64_t)plan->status,
                                (uint64_t)plan->outline.cost,
                                length_bits,
                                plan->target,
                                plan->beyond};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        tlri_write_number(&writer, numbers[i]);
    write_route_cells(&writer, &plan->cells);
    write_route_cells(&writer, &plan->leg);
    return tlri_frame_end(&writer, size);
}

/* Returns false when memory runs out. */
static bool read_route_cells(tlri_reader *reader, const tlr_world *world, tlri_cell_array *cells) {
    size_t count = (size_t)tlri_read_number(reader, reader->left);
    if (!TLRI_RESERVE(&world->allocator, cells, count)) return false;
    while (cells->count < count)
        cells->items[cells->count++] = (tlr_cell)tlri_read_number(reader, world->cell_count - 1);
    return true;
}

/* A route that was out of date stays so, whatever revision its new world has. */
static void settle_route(tlr_route *route, bool current) {
    route->revision = current ? route->world->revision : UINT64_MAX;
    route->plan.outline.cells = route->plan.cells.items;
    route->plan.outline.count = route->plan.cells.count;
}

static tlr_status read_route(tlri_reader *reader, tlr_route *route) {
    tlr_world *world = route->world;
    tlri_route_plan *plan = &route->plan;
    route->goal = (tlr_cell)tlri_read_number(reader, world->cell_count) - 1;
    route->nearest = tlri_read_number(reader, 1);
    bool current = tlri_read_number(reader, 1);
    plan->for_question = tlri_read_number(reader, 1);
    plan->status = (tlr_status)tlri_read_number(reader, TLRI_MAX(TLR_PARTIAL, TLR_UNREACHABLE));
    plan->outline.cost = (tlr_cost)tlri_read_number(reader, TLR_COST_INFINITE);
    uint64_t length_bits =
        tlri_read_number(reader, (UINT64_C(0x7ff) << 52) - 1); /* any finite length */
    memcpy(&plan->outline.length, &length_bits, sizeof length_bits);
    plan->target = (size_t)tlri_read_number(reader, reader->left);
    plan->beyond = (size_t)tlri_read_number(reader, INT32_MAX);
    if (!read_route_cells(reader, world, &plan->cells) ||
        !read_route_cells(reader, world, &plan->leg))
        return TLRI_OUT_OF_MEMORY(&world->error);
    settle_route(route, current);
    bool has_way = route->goal != TLR_NO_CELL && plan->status != TLR_UNREACHABLE;
    if (reader->failed || reader->left ||
        ((has_way || plan->leg.count) && plan->target >= plan->cells.count))
        return TLRI_FAIL(&world->error, TLR_ERROR_FORMAT, "the route file is damaged");
    return TLR_OK;
}

static tlr_status keep_route_unless_failed(tlr_status status, tlr_route **route) {
    if (status >= 0) return status;
    tlr_route_destroy(*route);
    *route = NULL;
    return status;
}

tlr_status tlr_route_load(tlr_world *world, const void *bytes, size_t size, tlr_route **route) {
    if (route) *route = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!route || (size && !bytes))
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "the bytes or the place for the route is NULL");
    tlri_reader reader = {bytes, size, false};
    uint32_t signature = 0;
    tlr_status status = tlri_frame_open(&route_format, &reader, &signature, &world->error);
    if (status < 0) return status;
    if (signature != tlri_surface_signature(world->surface))
        return TLRI_FAIL(&world->error, TLR_ERROR_FORMAT, "the route file is of another world");
    if (tlr_route_create(world, route) < 0) return TLRI_OUT_OF_MEMORY(&world->error);
    return keep_route_unless_failed(read_route(&reader, *route), route);
}

tlr_status tlr_route_clone(const tlr_route *source, const tlr_world *world, tlr_route **route) {
    if (route) *route = NULL;
    if (!source || !world || !route || !tlri_surface_equal(world->surface, source->world->surface))
        return TLR_ERROR_ARGUMENT;
    tlr_status status = tlr_route_create(world, route);
    if (status < 0) return status;
    tlr_route *made = *route;
    tlri_route_plan *plan = &made->plan;
    made->goal = source->goal, made->nearest = source->nearest, made->unit = source->unit;
    *plan = source->plan;
    plan->cells = plan->leg = (tlri_cell_array){0};
    bool copied = TLRI_COPY_ARRAY(&world->allocator, &plan->cells, &source->plan.cells) &&
                  TLRI_COPY_ARRAY(&world->allocator, &plan->leg, &source->plan.leg);
    settle_route(made, source->revision == source->world->revision);
    return keep_route_unless_failed(copied ? TLR_OK : TLR_ERROR_MEMORY, route);
}
