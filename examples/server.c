/* A server's check in three dimensions: may one player cast a spell at another, and if not, why? */
#include <tilelore/scene.h>
#include <tilelore/sight_3d.h>

#include <stdio.h>
#include <stdlib.h>

enum { MAGE = 1, THIEF, WALL, CRATE, SPELL_RANGE = 12 };
static const char *const names[] = {"the ground", "the mage", "the thief", "the wall", "the crate"};

static void check(tlr_status status) {
    if (status >= 0) return;
    fprintf(stderr, "%s\n", tlr_status_text(status));
    exit(1);
}

/* The scene keeps each object's span in the world, under the id that the server knows it by. */
static tlr_object spawn(tlr_scene *scene, tlr_item id, tlr_point at, double depth, int32_t height) {
    tlr_body body = TLR_BODY;
    body.depth = depth, body.height = height;
    body.blocks = TLR_BLOCKS_MOVE, body.follows_ground = body.span = true;
    body.span_flags = id <= THIEF ? TLR_SPAN_CHARACTER : TLR_SPAN_OPAQUE;
    tlr_object_def def = TLR_OBJECT_DEF;
    def.position = at, def.body = &body, def.item = id;
    tlr_object object;
    check(tlr_scene_add(scene, &def, &object));
    return object;
}

static void cast(tlr_query *query, const char *when) {
    tlr_party mage = tlr_party_of(MAGE), thief = tlr_party_of(THIEF);
    tlr_sight_3d_options options = TLR_SIGHT_3D_OPTIONS;
    options.range = SPELL_RANGE;
    const tlr_sight_3d *why;
    tlr_status status = tlr_line_of_sight_3d(query, &mage, &thief, &options, &why);
    check(status);
    if (status == TLR_VISIBLE) {
        printf("%s: allowed\n", when);
    } else if (why->sight->blocker == TLR_NO_CELL) {
        printf("%s: too far\n", when);
    } else {
        printf("%s: blocked by %s at z %d\n", when, names[why->span.item], (int)why->z);
    }
}

int main(void) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 32;
    tlr_world *world;
    tlr_query *query;
    tlr_scene *scene;
    check(tlr_world_create(&def, &world));
    check(tlr_query_create(world, &query));
    check(tlr_scene_create(world, &scene));
    check(tlr_world_set_elevation(world, tlr_cell_at(world, 4, 11), 30)); /* a tower */

    tlr_object mage = spawn(scene, MAGE, (tlr_point){4.5, 10.5}, 1, 15);
    tlr_object thief = spawn(scene, THIEF, (tlr_point){14.5, 10.5}, 1, 15);
    spawn(scene, CRATE, (tlr_point){6.5, 10.5}, 1, 8);
    cast(query, "Over a crate");
    spawn(scene, WALL, (tlr_point){9.5, 10.5}, 9, 20);
    cast(query, "Across a wall");
    check(tlr_scene_move(scene, mage, (tlr_point){4.5, 11.5}, 0));
    cast(query, "From the tower");
    check(tlr_scene_move(scene, thief, (tlr_point){24.5, 10.5}, 0));
    cast(query, "At a thief who has fled");

    tlr_scene_destroy(scene);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
    return 0;
}
