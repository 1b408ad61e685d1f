/*
 * What a scene's objects block, kept apart from the ground. A cell's wall bits, which the kernels
 * read, are the union of three things:
 *
 *   the ground          what the game set, and all that is saved
 *   live objects        those of this world's scenes, counted so that they may overlap
 *   remembered objects  those that stood on the cell of another world when it was copied here
 *
 * A cell with no object needs no record, since its wall bits are its ground.
 *
 * A moving object is one that walks. It blocks movement through the set `objects.moving` and not
 * through the wall bits, so movers' clearance, islands and indexes never hear of its steps.
 * Questions treat that set as occupied cells. What it blocks of sight is in the wall bits as usual.
 */
#ifndef TLRI_OBJECTS_H
#define TLRI_OBJECTS_H

#include "world/wall_bits.h"

/* Tells blocking objects apart within a world. Never 0, and never TLRI_NO_KEY. */
typedef uint32_t tlri_object_id;

typedef struct tlri_object_cell {
    uint32_t live[TLR_BLOCKS_BOTH]; /* how many objects have each mix of TLR_BLOCKS_*, less 1 */

    /* The XOR of the ids of the live objects that block movement: the id itself if there is one. */
    tlri_object_id live_ids;
    tlri_object_id fixed_ids;     /* the same XOR, without the moving objects */
    tlri_object_id remembered_id; /* 0 unless exactly one remembered object blocks movement */
    uint32_t live_moving;         /* how many of the live objects that block movement are moving */
    tlr_cell cell;
    uint8_t ground, remembered; /* mixes of TLR_BLOCKS_* */
    bool remembered_moving;     /* only moving objects are remembered to block movement */
} tlri_object_cell;

/* Joins TLR_BLOCKS_MOVE in the `blocks` of a moving object. */
enum { TLRI_OBJECT_MOVING = 4 };

TLRI_INLINE bool tlri_holds_moving_object(const tlr_world *world, tlr_cell cell) {
    return world->objects.moving_count && tlri_bit(world->objects.moving.words, cell);
}

/* Rises with each change of the world, except for the steps of moving objects. */
TLRI_INLINE uint64_t tlri_terrain_revision(const tlr_world *world) {
    return world->revision - world->objects.moving_changes;
}

/* The cell's record, or NULL if no object blocks anything there. */
const tlri_object_cell *tlri_object_cell_at(const tlr_world *world, tlr_cell cell);

/* What the cell's ground blocks, as a mix of TLR_BLOCKS_*. */
TLRI_INLINE uint32_t tlri_ground_blocks(const tlr_world *world, tlr_cell cell) {
    uint32_t blocks = tlri_wall_mix(world, cell);
    if (!world->objects.record_of.count || !blocks) return blocks;
    const tlri_object_cell *record = tlri_object_cell_at(world, cell);
    return record ? record->ground : blocks;
}

/* The only object that blocks movement on the cell, or 0 if there are none or several. */
tlri_object_id tlri_sole_object(const tlr_world *world, tlr_cell cell);

/* As tlri_sole_object(), but live moving objects do not count. */
tlri_object_id tlri_sole_fixed_object(const tlr_world *world, tlr_cell cell);

/* Whether an object sets the cell's wall bit for movement, whatever its ground does. */
bool tlri_holds_fixed_object(const tlr_world *world, tlr_cell cell);

/* Whether an object on the cell blocks both movement and sight, as a house or a shut door does. */
bool tlri_holds_solid_object(const tlr_world *world, tlr_cell cell);

/* ---- Edits. Room for their wall bits and for their records must have been reserved. ---- */

bool tlri_objects_reserve(tlr_world *world, size_t more_cells);
bool tlri_moving_objects_reserve(tlr_world *world);
tlri_object_id tlri_new_object_id(tlr_world *world);

/* Puts a live object on a cell, or takes it off. `blocks` is not 0, and may have
 * TLRI_OBJECT_MOVING. */
void tlri_object_enter(tlr_world *world, tlr_cell cell, uint32_t blocks, tlri_object_id id);
void tlri_object_leave(tlr_world *world, tlr_cell cell, uint32_t blocks, tlri_object_id id);

/* Sets a cell's ground, and forgets the objects that were remembered there. */
void tlri_put_ground(tlr_world *world, tlr_cell cell, uint32_t blocks);

/* Gives the cell `to` the ground of the source's cell `from`, and remembers the objects that it has
 * there. */
void tlri_copy_ground_and_objects(tlr_world *world, const tlr_world *source, tlr_cell from,
                                  tlr_cell to);

/* Takes `cells` as the ground under each object, and then sets the bits that objects block. */
void tlri_objects_overlay(tlr_world *world, tlri_wall_kind kind, uint64_t *cells);

/* For a new world that has the wall bits of `source`. Returns false when memory runs out. */
bool tlri_objects_clone(tlr_world *world, const tlr_world *source);

void tlri_objects_forget(tlr_world *world);
void tlri_objects_destroy(tlr_world *world);

#endif
