#include "support/scenes.h"

#include <math.h>
#include <stdlib.h>

tlr_scene *make_scene(tlr_world *world) {
    tlr_scene *scene;
    assert_ok(tlr_scene_create(world, &scene));
    return scene;
}

tlr_body make_body(double width, double depth, int32_t z, int32_t height, uint32_t blocks) {
    tlr_body body = TLR_BODY;
    body.width = width, body.depth = depth, body.z = z, body.height = height, body.blocks = blocks;
    return body;
}

tlr_object add_object(tlr_scene *scene, tlr_point position, int32_t level, tlr_body body) {
    tlr_object_def def = TLR_OBJECT_DEF;
    def.position = position, def.level = level, def.body = &body;
    tlr_object object;
    assert_ok(tlr_scene_add(scene, &def, &object));
    return object;
}

tlr_object_info object_info(tlr_scene *scene, tlr_object object) {
    const tlr_object_info *info;
    assert_ok(tlr_scene_describe(scene, object, &info));
    return *info;
}

void assert_at(tlr_scene *scene, tlr_object object, double x, double y) {
    tlr_point at = object_info(scene, object).position;
    assert_float_equal(at.x, x, 1e-3);
    assert_float_equal(at.y, y, 1e-3);
}

tlr_point random_point_in(const tlr_world *world, tlr_cell cell, rng *random) {
    tlr_point point;
    assert_ok(tlr_surface_centre(tlr_world_surface(world), cell, &point));
    if (rng_percent(random, 40)) return point;
    point.x += rng_between(random, -340, 340) / 1000.0;
    point.y += rng_between(random, -340, 340) / 1000.0;
    return point;
}

tlr_point world_period(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    const tlr_surface_info *info = tlr_surface_describe(surface);
    tlr_point first, later;
    assert_ok(tlr_surface_centre(surface, 0, &first));
    assert_ok(tlr_surface_centre(surface, tlr_cell_at(world, 2, 2), &later));
    return (tlr_point){info->wraps_x * info->width * (later.x - first.x) / 2,
                       info->wraps_y * info->height * (later.y - first.y) / 2};
}

tlr_point shortest_gap(const tlr_world *world, tlr_point from, tlr_point to) {
    tlr_point period = world_period(world), gap = {to.x - from.x, to.y - from.y};
    return (tlr_point){period.x ? remainder(gap.x, period.x) : gap.x,
                       period.y ? remainder(gap.y, period.y) : gap.y};
}
