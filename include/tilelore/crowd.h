/*
 * Crowds: thousands of units that walk from cell to cell, queue, make way for each other and
 * arrive, on any surface. No two units ever overlap, swap places or cross on a diagonal. All of it
 * is in integers, so the same calls give the same crowd on every platform. See docs/crowds.md.
 */
#ifndef TILELORE_CROWD_H
#define TILELORE_CROWD_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The units on one world. A crowd reads its world and never edits it. */
typedef struct tlr_crowd tlr_crowd;

/* Units count up from 0. A new unit takes the lowest number that is free. */
typedef uint32_t tlr_unit;
#define TLR_NO_UNIT UINT32_MAX

/* The most units in one crowd. */
#define TLR_MAX_UNITS (UINT32_C(1) << 20)

/* The settings of a crowd. Start from TLR_CROWD_DEF. */
typedef struct tlr_crowd_def {
    size_t struct_size;
    uint32_t ticks_per_second; /* How many ticks make a second, from 1 to 10,000. */

    /*
     * The work that one tick may spend on searches, in expanded nodes. What does not fit goes on in
     * the next tick. 0 picks a budget that grows with the crowd, and UINT32_MAX sets no limit.
     */
    uint32_t budget;
} tlr_crowd_def;

/* The default crowd: 20 ticks a second, with a budget that grows with the crowd. */
#define TLR_CROWD_DEF                                                                              \
    { sizeof(tlr_crowd_def), 20, 0 }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_CROWD_DEF. */
TLR_API tlr_status tlr_crowd_def_init(tlr_crowd_def *def, size_t size);

/* Creates an empty crowd. `def` may be NULL. After a failure, tlr_world_error() gives the cause. */
TLR_API tlr_status tlr_crowd_create(tlr_world *world, const tlr_crowd_def *def, tlr_crowd **crowd);

/* Destroys a crowd, which may be NULL. */
TLR_API void tlr_crowd_destroy(tlr_crowd *crowd);

/* Returns the cause of the crowd's last failure. */
TLR_API const char *tlr_crowd_error(const tlr_crowd *crowd);

/* ---- Units ---- */

/* What a unit is like. Start from TLR_UNIT_DEF. */
typedef struct tlr_unit_def {
    size_t struct_size;

    /*
     * The unit's rules of movement, whose mover gives its size, or NULL for the defaults. They are
     * copied, but their mover, sets and context must outlive the unit. The crowd decides `nearest`,
     * `turning_points` and `pause_after` itself, and refuses a facing, `diagonals_taken`, `attack`
     * and `max_expanded`. A unit whose goal lies beyond `max_cost` stays where it is.
     */
    const tlr_path_options *rules;

    /* Straight steps a second on plain ground, from 0.001 to 10,000. A step takes a tick or more.
     */
    double speed;
    bool slowed_by_cost; /* A step takes time in proportion to its cost, and not to its length. */

    int16_t priority; /* A unit with a higher priority has the right of way. */
    uint16_t side;    /* A unit makes way only for units of its own side. */
    bool holds;       /* While the unit has nowhere to go, it makes way for nobody. */
} tlr_unit_def;

/* The default unit: one cell in size, at 4 steps a second, and slowed by costly ground. */
#define TLR_UNIT_DEF                                                                               \
    { sizeof(tlr_unit_def), NULL, 4, true, 0, 0, false }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_UNIT_DEF. */
TLR_API tlr_status tlr_unit_def_init(tlr_unit_def *def, size_t size);

/*
 * Adds an idle unit on a cell. `def` may be NULL. It is TLR_ERROR_ARGUMENT if the unit cannot stand
 * there, or would overlap another unit.
 */
TLR_API tlr_status tlr_crowd_add(tlr_crowd *crowd, tlr_cell cell, const tlr_unit_def *def,
                                 tlr_unit *unit);

/* Removes a unit. Its number is TLR_ERROR_STALE until a new unit takes it. */
TLR_API tlr_status tlr_crowd_remove(tlr_crowd *crowd, tlr_unit unit);

/*
 * Gives a unit a new definition from its next step on. The unit keeps its goal. Its size cannot
 * change: remove the unit and add it again.
 */
TLR_API tlr_status tlr_crowd_change(tlr_crowd *crowd, tlr_unit unit, const tlr_unit_def *def);

/* Puts a unit on a cell at once, and leaves it idle. It fails as tlr_crowd_add() does. */
TLR_API tlr_status tlr_crowd_place(tlr_crowd *crowd, tlr_unit unit, tlr_cell cell);

/* ---- Orders ---- */

/* How the units of one order stand at their goal. */
typedef enum tlr_formation {
    TLR_FORMATION_GATHER, /* The units fill the free cells nearest to the goal. */
    TLR_FORMATION_KEEP /* The units keep their places relative to each other. Flat worlds only. */
} tlr_formation;

/*
 * Sends `count` units to a goal, with one search for each set of rules among them. The searches run
 * in the ticks that follow. A unit whose goal is taken or out of reach goes as near as it can.
 * Repeating the order that all of the units already have changes nothing.
 */
TLR_API tlr_status tlr_crowd_send(tlr_crowd *crowd, const tlr_unit *units, size_t count,
                                  tlr_cell goal, tlr_formation formation);

/* Cancels a unit's order. The unit finishes the step that it is taking, and is then idle. */
TLR_API tlr_status tlr_crowd_stop(tlr_crowd *crowd, tlr_unit unit);

/*
 * Lets one tick pass. The world may be edited between ticks. If memory runs out or a callback
 * breaks its promise, the call returns that error, but the tick has still passed: the units that
 * were affected wait, and try again.
 */
TLR_API tlr_status tlr_crowd_tick(tlr_crowd *crowd);

/* ---- Reading a crowd ---- */

/* How far a unit has got with its order. */
typedef enum tlr_unit_state {
    TLR_UNIT_IDLE,     /* The unit has no order. */
    TLR_UNIT_PLANNING, /* The unit waits for its first search. */
    TLR_UNIT_MOVING,   /* The unit is on its way, though it may be standing in a queue. */
    TLR_UNIT_ARRIVED,  /* The unit has reached its goal, or its place among the units round it. */
    TLR_UNIT_BLOCKED   /* No way leads to the goal. The unit goes on by itself when one opens. */
} tlr_unit_state;

/*
 * A unit as of the last tick. Draw it `elapsed / duration` of the way from `from` to `cell`. For a
 * frame that lies a fraction f between the last two ticks, use `(elapsed - 1 + f) / duration`. A
 * unit that did not move in the last tick has `from` equal to `cell`, and 1 for both numbers.
 */
typedef struct tlr_unit_info {
    tlr_cell cell;    /* The cell that the unit stands on, or is stepping to. */
    tlr_cell from;    /* The cell that the unit is stepping from. */
    uint32_t elapsed; /* The ticks of this step that have passed, from 1 to `duration`. */
    uint32_t duration;
    tlr_cell goal;        /* The goal of the unit's order, or TLR_NO_CELL. */
    tlr_cell destination; /* Where the unit will come to rest, or TLR_NO_CELL if not yet known. */
    tlr_unit_state state;
    uint32_t size; /* The size of the unit's mover. */
} tlr_unit_info;

/* Describes a unit. Returns TLR_ERROR_STALE if the crowd has no such unit. */
TLR_API tlr_status tlr_crowd_unit(const tlr_crowd *crowd, tlr_unit unit, tlr_unit_info *info);

/* Returns the first unit whose number is at least `from`, or TLR_NO_UNIT. */
TLR_API tlr_unit tlr_crowd_next(const tlr_crowd *crowd, tlr_unit from);

/* Counts the units that are in a state. It reads through all the units. */
TLR_API uint32_t tlr_crowd_count(const tlr_crowd *crowd, tlr_unit_state state);

/* Returns the unit that covers a cell or is stepping onto it, or else TLR_NO_UNIT. */
TLR_API tlr_unit tlr_crowd_unit_at(const tlr_crowd *crowd, tlr_cell cell);

/*
 * Returns the cells that units cover or are stepping onto, for the `occupied` option of other
 * questions. The set belongs to the crowd, which keeps it current.
 */
TLR_API const tlr_cell_set *tlr_crowd_occupied(const tlr_crowd *crowd);

/*
 * Returns how many cells a unit has planned beyond its own, and writes up to `capacity` of them. A
 * unit that marches in a group plans only a few cells ahead.
 */
TLR_API size_t tlr_crowd_route(const tlr_crowd *crowd, tlr_unit unit, tlr_cell *cells,
                               size_t capacity);

/* ---- Saving ---- */

/*
 * Writes a crowd as bytes, and sets `size` to their number. With NULL for `bytes` it only measures.
 * Too small a capacity is TLR_ERROR_LIMIT, and sets `size` too. Rules hold pointers, so they are
 * saved as positions in `rules`, which must list all that the units have, apart from the defaults.
 */
TLR_API tlr_status tlr_crowd_save(tlr_crowd *crowd, const tlr_path_options *const *rules,
                                  size_t rule_count, void *bytes, size_t capacity, size_t *size);

/*
 * Creates a crowd from saved bytes. It plays on exactly as the saved crowd does, if the world and
 * the listed rules are as they were, and the same movers are prepared. Damaged bytes are
 * TLR_ERROR_FORMAT, and give no crowd. After a failure, tlr_world_error() gives the cause.
 */
TLR_API tlr_status tlr_crowd_load(tlr_world *world, const tlr_path_options *const *rules,
                                  size_t rule_count, const void *bytes, size_t size,
                                  tlr_crowd **crowd);

/*
 * Clones a crowd onto `world`, which is its own world or a clone of that. Units that have one of
 * the `count` movers get the matching one of `clones`, as from tlr_world_clone_with_movers(). After
 * a failure, tlr_world_error() gives the cause.
 */
TLR_API tlr_status tlr_crowd_clone(const tlr_crowd *source, tlr_world *world,
                                   tlr_mover *const *movers, tlr_mover *const *clones, size_t count,
                                   tlr_crowd **crowd);

/* Returns a hash of where the units are and where they are going, to check a lockstep game. */
TLR_API uint64_t tlr_crowd_hash(const tlr_crowd *crowd);

#ifdef __cplusplus
}
#endif

#endif
