/*
 * Pathfinding. tlr_find_path() finds a cheapest path on any surface and under any mix of rules, by
 * the fastest algorithm that those rules allow. docs/movement.md has a recipe for each rule.
 */
#ifndef TILELORE_MOVE_H
#define TILELORE_MOVE_H

#include <tilelore/sight.h>
#include <tilelore/world.h>
#include <tilelore/world_edges.h>
#include <tilelore/world_rings.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * When a diagonal step may cross a corner where four squares meet. Hexes and triangles have no such
 * corners. A way round a corner is open if the unit could walk it in two straight steps.
 */
typedef enum tlr_diagonals {
    TLR_DIAGONALS_NONE,   /* There are no diagonal steps. */
    TLR_DIAGONALS_STRICT, /* Both ways round the corner must be open, so no corner is cut. */
    TLR_DIAGONALS_ONE,    /* One way round the corner must be open. */
    TLR_DIAGONALS_ALWAYS  /* A step may pass between two blocked cells, but not through edge walls.
                           */
} tlr_diagonals;

/* The longest straight step that a game may ask for. */
#define TLR_MAX_STEP_LENGTH 1000

/*
 * As the length `diagonal`, this makes diagonal steps 1, 2, 1, 2 and so on straight steps long. It
 * is the tabletop rule that is known as 5-10-5.
 */
#define TLR_ALTERNATE_DIAGONALS UINT32_MAX

/* As a mover's `max_climb` or `max_drop`, this means that there is no limit. */
#define TLR_ANY_HEIGHT INT32_MAX

/* As one of a mover's `terrain_costs`, this keeps the unit off that terrain. */
#define TLR_IMPASSABLE (-1.0)

/*
 * As one of a mover's `terrain_costs`, this makes that terrain a port, with the multiplier 1. The
 * unit may enter and leave a port, but may not step from one port straight into another.
 */
#define TLR_PORT (-2.0)

/* As `start_facing` or `end_facing`, this lets the unit face any way. */
#define TLR_ANY_FACING (-1)

/* ---- Movers ---- */

/*
 * The movement rules of one kind of unit on one world, such as infantry or ships. A mover keeps its
 * clearance, islands and index current as the world is edited.
 */
typedef struct tlr_mover tlr_mover;

/* A kind of door that a unit can open, and what opening one such door costs. */
typedef struct tlr_door_cost {
    uint32_t kind; /* The kind, from 1 to TLR_MAX_DOOR_KIND. */
    tlr_cost cost; /* This cost, which may be 0, is added to the step that opens the door. */
} tlr_door_cost;

/* The rules that define a mover. Start from TLR_MOVER_DEF. */
typedef struct tlr_mover_def {
    size_t struct_size;
    tlr_diagonals diagonals; /* When the unit may step diagonally. */

    /*
     * The game's own step lengths, such as 10 and 14, with straight <= diagonal <= 2 * straight.
     * A straight step then costs 10 * TLR_COST_ONE. If both are 0, they are 1 and the root of 2.
     * With any `straight`, `diagonal` may also be TLR_ALTERNATE_DIAGONALS.
     */
    uint32_t straight, diagonal;

    /*
     * On a square grid the unit covers size by size cells, and its position is the top left cell.
     * On other surfaces it covers the cells within size - 1 steps of its position. A big unit pays
     * the highest cost under it, and every other rule holds for all of its cells.
     */
    uint32_t size;

    /*
     * A cost multiplier, TLR_IMPASSABLE or TLR_PORT for each of the first `terrain_count` terrains.
     * Later terrains count as 1. The array is copied.
     */
    const double *terrain_costs;
    uint32_t terrain_count;

    /* The most elevation that one step may gain, and may lose. Links have no such limit. */
    int32_t max_climb, max_drop;
    tlr_cost climb_cost; /* This cost is added for each unit of elevation that a step gains. */

    /* Track connected components, in 4 bytes a cell, so that a goal cut off needs no search. */
    bool islands;

    /*
     * The `open_count` kinds of shut door that the unit can pass, each listed once. Any other shut
     * door is a wall to the unit. The array is copied.
     */
    const tlr_door_cost *opens;
    uint32_t open_count;

    bool ignores_roads; /* The unit pays each cell's own multiplier, even along a road. */
    bool ignores_tolls; /* The unit pays no toll on any edge. */
} tlr_mover_def;

/* The default mover: one cell in size, cutting no corners, and with islands. */
#define TLR_MOVER_DEF                                                                              \
    {                                                                                              \
        sizeof(tlr_mover_def), TLR_DIAGONALS_STRICT, 0, 0, 1, NULL, 0, TLR_ANY_HEIGHT,             \
            TLR_ANY_HEIGHT, 0, true, NULL, 0, false, false                                         \
    }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_MOVER_DEF. */
TLR_API tlr_status tlr_mover_def_init(tlr_mover_def *def, size_t size);

/*
 * Creates a mover, with the default rules if `def` is NULL. Like an edit, this call needs the world
 * to itself. After a failure, tlr_world_error() gives the cause.
 */
TLR_API tlr_status tlr_mover_create(tlr_world *world, const tlr_mover_def *def, tlr_mover **mover);

/* Destroys a mover, which may be NULL. Like an edit, this call needs the world to itself. */
TLR_API void tlr_mover_destroy(tlr_mover *mover);

/*
 * Clones a world together with `count` of its movers, as for rollback, and writes their clones to
 * `clones`. Their islands and indexes are copied, which is far quicker than creating them again.
 * The caller destroys the new world and each new mover. On failure nothing is created.
 */
TLR_API tlr_status tlr_world_clone_with_movers(const tlr_world *source, tlr_mover *const *movers,
                                               size_t count, tlr_world **world, tlr_mover **clones);

/*
 * Counts the groups of cells that the mover's steps and the world's links join, in either
 * direction. It reads through all the links. Returns 0 if the mover keeps no islands, or memory
 * runs out.
 */
TLR_API uint32_t tlr_mover_island_count(const tlr_mover *mover);

/*
 * Counts the cells that steps alone join to `cell`, which tells a lake from a sea even if a portal
 * links them. Returns 0 if the mover keeps no islands, or the unit cannot stand there.
 */
TLR_API uint32_t tlr_mover_island_size(const tlr_mover *mover, tlr_cell cell);

/* ---- Paths ---- */

/* How a search under fog of war treats unexplored cells. */
typedef enum tlr_unknown {
    TLR_UNKNOWN_CLOSED, /* The unit keeps out of unexplored cells. */
    TLR_UNKNOWN_OPEN    /* The unit takes unexplored cells for level, plain ground. */
} tlr_unknown;

/* Which of several equally cheap paths to prefer. A look never changes the path's cost. */
typedef enum tlr_look {
    TLR_LOOK_STRAIGHT,  /* The path keeps close to straight lines between the corners it rounds. */
    TLR_LOOK_FEW_TURNS, /* The path makes long runs in one direction. */
    TLR_LOOK_ANY        /* The path is left as the search found it, which is fastest. */
} tlr_look;

/*
 * A callback that reprices a step which the other rules allow at the cost `usual`. It returns a
 * cost above 0, or TLR_COST_INFINITE to forbid the step, and must not change its answer during a
 * question. A forbidden straight step also shuts its way round a corner.
 */
typedef tlr_cost (*tlr_step_cost_fn)(void *context, tlr_cell from, tlr_cell to, tlr_cost usual);

/* The rules of one question of movement. Start from TLR_PATH_OPTIONS. */
typedef struct tlr_path_options {
    size_t struct_size;

    /* The kind of unit that moves. NULL means a unit of one cell, which ignores elevation. */
    const tlr_mover *mover;

    /* When the unit may step diagonally. With a mover, give the default or the mover's own rule. */
    tlr_diagonals diagonals;

    /* The step lengths, as in tlr_mover_def. With a mover, give 0 or the mover's own lengths. */
    uint32_t straight, diagonal;

    /* For fog of war: no cell outside this set is read. NULL means that every cell is explored. */
    const tlr_cell_set *explored;
    tlr_unknown unknown; /* How the search treats the cells that are not in `explored`. */

    /* These cells are blocked for this question, except where the unit stands at the start. */
    const tlr_cell_set *occupied;

    /* An optional callback that reprices steps. It is asked only about explored cells. */
    tlr_step_cost_fn step_cost;
    void *context; /* This pointer is passed to `step_cost`. */

    /*
     * A promise that `step_cost` returns at least this fraction, from 0 to 1, of the usual cost. A
     * higher value gives A* a stronger heuristic, and so a faster search.
     */
    double least_share;

    tlr_cost turn_cost; /* This cost is added for each change of direction. */

    /*
     * If the goal cannot be reached, go to the nearest cell that can. If the goal is a blocked
     * cell, such as a rock, end on its near side: a cell that is one step nearer to the goal is
     * worth at most two more steps of walking.
     */
    bool nearest;

    bool turning_points; /* Leave out the cells that the path runs straight through. */
    tlr_look look;       /* Which of several equally cheap paths to prefer. */

    /*
     * For time slicing: tlr_find_path() pauses after it has expanded this many nodes, or never if
     * this is 0. The other calls that search always run to their end.
     */
    uint64_t pause_after;

    /*
     * How far an any-angle path keeps from corners and walls, in steps: up to 0.5 on a square grid,
     * and up to 0.25 on other patterns. Paths from cell to cell run through centres anyway.
     */
    double clearance;

    /*
     * The cost of rotating by 180 degrees. Each change of direction pays the share of this cost
     * that its angle makes, on top of `turn_cost`.
     */
    tlr_cost rotation_cost;

    /*
     * The direction in which the unit faces at the start, or TLR_ANY_FACING. The direction 2 * slot
     * faces the edge in that slot of the cell, and 2 * slot + 1 faces the next corner clockwise.
     */
    int32_t start_facing;

    /* The direction in which the unit must face at the end, or TLR_ANY_FACING. */
    int32_t end_facing;

    /* With TLR_ALTERNATE_DIAGONALS, the number of diagonal steps that the unit has taken so far. */
    uint32_t diagonals_taken;

    /*
     * Cells that the unit may pass through, but not end a move or a turn on, except where it stands
     * at the start. A cell that is also in `occupied` is blocked.
     */
    const tlr_cell_set *allies;

    /* Whether an occupied cell shuts its way round a corner, as a wall does. */
    bool units_block_corners;

    /*
     * Whoever stands on the goal does not block it, so the path's last step is the attack. That
     * step obeys every other rule. A big unit attacks with any of its cells.
     */
    bool attack;

    /* With `within`, the unit must also have line of sight to the goal from the path's end. */
    bool in_sight;

    /*
     * The path ends on the cheapest cell within this many steps of the goal, which may itself be
     * blocked or occupied. These steps ignore walls and links, and a diagonal step counts 1. A big
     * unit needs only one of its cells in range.
     */
    uint32_t within;

    /* The rule of sight for `in_sight`, or NULL for its defaults. */
    const tlr_sight_options *sight;

    /*
     * The cells of buildings or of big units. If the goal is in this set, so that it is one cell of
     * a footprint, every cell of the set that edges join to it counts as the goal too.
     */
    const tlr_cell_set *footprints;

    /*
     * A path that costs more than this is not found, and not searched for. With `nearest`, the path
     * ends as near to the goal as this cost allows.
     */
    tlr_cost max_cost;

    /*
     * The search gives up after it has expanded this many nodes, or never if this is 0. With
     * `nearest`, the path then leads to the nearest cell that A* reaches with as many nodes.
     */
    uint64_t max_expanded;
} tlr_path_options;

/* The default rules: a unit of one cell that cuts no corners, and a straightened path. */
#define TLR_PATH_OPTIONS                                                                           \
    {                                                                                              \
        sizeof(tlr_path_options), NULL, TLR_DIAGONALS_STRICT, 0, 0, NULL, TLR_UNKNOWN_CLOSED,      \
            NULL, NULL, NULL, 0.0, 0, false, false, TLR_LOOK_STRAIGHT, 0, 0.02, 0, TLR_ANY_FACING, \
            TLR_ANY_FACING, 0, NULL, true, false, false, 0, NULL, NULL, TLR_COST_INFINITE, 0       \
    }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_PATH_OPTIONS. */
TLR_API tlr_status tlr_path_options_init(tlr_path_options *options, size_t size);

/* A path. It belongs to the query, and lasts until that query's next question. */
typedef struct tlr_path {
    const tlr_cell *cells; /* The cells in order, with the start and the goal included. */
    size_t count;          /* The number of cells, or 0 if there is no path. */
    tlr_cost cost;         /* The exact cost, or TLR_COST_INFINITE if there is no path. */
    double length;         /* The cost in straight steps, or 0 if there is no path. */
} tlr_path;

/*
 * Finds a cheapest path from `from` to `to`. `rules` may be NULL for the defaults. Returns:
 *
 * TLR_FOUND         The path is a cheapest one. It has one cell if the unit is there already.
 * TLR_PARTIAL       With `nearest`, the path ends as near to the goal as it can.
 * TLR_UNREACHABLE   There is no path within the limits, or the unit cannot stand at the start.
 * TLR_PAUSED        With `pause_after`, the search is not over: call tlr_resume_path().
 */
TLR_API tlr_status tlr_find_path(tlr_query *query, tlr_cell from, tlr_cell to,
                                 const tlr_path_options *rules, const tlr_path **path);

/*
 * Goes on with the query's paused search for `pause_after` more nodes, or to its end if that is 0.
 * After an edit of the world the search starts again. Another question on the same query may end
 * it, and this call then returns TLR_ERROR_STALE. Until the search is over, keep alive whatever its
 * options point at, and do not change their sets of cells.
 */
TLR_API tlr_status tlr_resume_path(tlr_query *query, uint64_t pause_after, const tlr_path **path);

/*
 * Returns TLR_FOUND if a path exists from `from` to `to`, and TLR_UNREACHABLE if not. A mover's
 * islands answer at once. With fog, occupied cells, a callback or one-way ledges it may search.
 */
TLR_API tlr_status tlr_check_reach(tlr_query *query, tlr_cell from, tlr_cell to,
                                   const tlr_path_options *rules);

/*
 * Checks one step or link from `from` to `to`, as when a player presses a key. Returns TLR_FOUND
 * and writes its cost, or returns TLR_UNREACHABLE and writes TLR_COST_INFINITE. `cost` may be NULL.
 * The cost includes turning from `start_facing` and to `end_facing`, if the rules give them.
 * The step is a whole move, so it cannot end on an ally. With `attack`, `to` may be occupied.
 */
TLR_API tlr_status tlr_check_step(tlr_query *query, tlr_cell from, tlr_cell to,
                                  const tlr_path_options *rules, tlr_cost *cost);

/* A shut door that a path opens. */
typedef struct tlr_opened_door {
    tlr_cell from; /* The unit stands on this cell just before it opens the door. */
    tlr_cell to;   /* The step that opens the door leads to this cell. */
    tlr_cell cell; /* The door fills this cell, or stands on one of its edges. */
    uint32_t slot; /* That edge, or TLR_WHOLE_CELL. */
    uint32_t kind; /* The kind of the door. */
} tlr_opened_door;

/* A list of doors. It belongs to the query, and lasts until that query's next question. */
typedef struct tlr_opened_doors {
    const tlr_opened_door *items; /* The doors, in the order in which the path opens them. */
    size_t count;                 /* The number of doors. */
} tlr_opened_doors;

/*
 * Lists the shut doors that a path opens under `rules`. `cells` may come from a path, a path in
 * turns, a range or waypoints, and this call leaves those results as they are. Two cells in a row
 * that no step joins are passed over, unless the rules have `turning_points`.
 */
TLR_API tlr_status tlr_find_opened_doors(tlr_query *query, const tlr_cell *cells, size_t count,
                                         const tlr_path_options *rules,
                                         const tlr_opened_doors **doors);

/*
 * Finds the cell nearest to `cell` where the unit can stand. Returns TLR_FOUND, or TLR_UNREACHABLE
 * if there is none. Nearness ignores walls. On a flat world it is the straight distance, on the
 * nearest level that has such a cell; elsewhere it counts steps. The lowest cell wins a tie.
 */
TLR_API tlr_status tlr_find_nearest_open(tlr_query *query, tlr_cell cell,
                                         const tlr_path_options *rules, tlr_cell *nearest);

/*
 * Finds the cell where the unit can stand that is nearest to a point of a flat world, such as a
 * click, which may lie off the map. Returns TLR_FOUND, or TLR_UNREACHABLE if there is none.
 */
TLR_API tlr_status tlr_find_nearest_open_to_point(tlr_query *query, tlr_point point, int32_t level,
                                                  const tlr_path_options *rules, tlr_cell *nearest);

/* ---- Profiling ---- */

/* The algorithm that answered a question. The library picks it; every one gives the same cost. */
typedef enum tlr_kernel {
    TLR_KERNEL_NONE,          /* No search was needed, as when islands show a goal to be cut off. */
    TLR_KERNEL_STRAIGHT_LINE, /* The straight line was clear, and nothing could be cheaper. */
    TLR_KERNEL_INDEX,         /* The mover's prepared index answered. */
    TLR_KERNEL_JPS,           /* Jump point search answered. */
    TLR_KERNEL_ASTAR,         /* A* answered. */
    TLR_KERNEL_DIJKSTRA,      /* Dijkstra's algorithm answered, as it does for ranges and fields. */
    TLR_KERNEL_CANONICAL_ASTAR /* A* found the path that a cached mover's index will give. */
} tlr_kernel;

/*
 * Returns the kernel that answered the query's last question of movement. Unless `expanded` is
 * NULL, it receives the number of nodes that the question expanded, over all of its pauses.
 */
TLR_API tlr_kernel tlr_query_kernel(const tlr_query *query, uint64_t *expanded);

/*
 * Writes up to `capacity` of the cells that the last tlr_find_path() or tlr_resume_path() has given
 * a cost so far, in no order, and returns how many exist. Call it before the query's next question,
 * to draw a search. Jump point search gives only its jump points a cost, and an index no cells.
 */
TLR_API size_t tlr_query_searched_cells(tlr_query *query, tlr_cell *cells, size_t capacity);

/* Returns a kernel's name, such as "JPS" or "A*". The text is a constant. */
TLR_API const char *tlr_kernel_name(tlr_kernel kernel);

#ifdef __cplusplus
}
#endif

#endif
