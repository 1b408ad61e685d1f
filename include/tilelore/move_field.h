/*
 * Dijkstra maps and flow fields: one search that serves a whole crowd. A field holds a value for
 * each cell, and a unit walks downhill. The calls that take a query take the options of
 * tlr_find_path() too, and never pause. docs/fields.md has examples.
 */
#ifndef TILELORE_MOVE_FIELD_H
#define TILELORE_MOVE_FIELD_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A value for each cell: a cost within TLR_MAX_COST of 0, or TLR_COST_INFINITE for none. Several
 * threads may read a field at once, but none may while it is being changed.
 */
typedef struct tlr_field tlr_field;

/* Creates a field in which no cell has a value. The game keeps it, and may fill it many times. */
TLR_API tlr_status tlr_field_create(const tlr_world *world, tlr_field **field);

/* Frees a field. NULL is allowed. */
TLR_API void tlr_field_destroy(tlr_field *field);

/* Says why the last call on the field failed. A call that takes a query reports there instead. */
TLR_API const char *tlr_field_error(const tlr_field *field);

/*
 * Returns the values, indexed by cell. The pointer lasts until the field next changes. It may have
 * to write out a value for each cell of the world first, which tlr_field_value() never does.
 */
TLR_API const tlr_cost *tlr_field_values(const tlr_field *field);

/* Returns the value of one cell, or TLR_COST_INFINITE if it has none or is off the map. */
TLR_API tlr_cost tlr_field_value(const tlr_field *field, tlr_cell cell);

/*
 * Writes up to `capacity` of the cells that have a value, in ascending order, and returns how many
 * exist. After a search with a limit, its time follows the cells that were reached.
 */
TLR_API size_t tlr_field_cells(const tlr_field *field, tlr_cell *cells, size_t capacity);

/* Returns false if the world has been edited since a search that went into the field. */
TLR_API bool tlr_field_is_current(const tlr_field *field);

/* ---- Distances ---- */

/* This flag makes tlr_find_field() record which source owns each cell, for tlr_field_owners(). */
enum { TLR_FIELD_OWNERS = 1 };

typedef struct tlr_field_options {
    size_t struct_size;
    const tlr_cost *head_starts; /* each source's own value, lower is more attractive; NULL for 0 */
    tlr_cost limit;              /* cells whose value would be higher get none */
    bool outward;                /* the cost of coming from a source, and not of going to one */
    uint64_t flags;              /* 0 or TLR_FIELD_OWNERS */
} tlr_field_options;

#define TLR_FIELD_OPTIONS                                                                          \
    { sizeof(tlr_field_options), NULL, TLR_COST_INFINITE, false, 0 }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_FIELD_OPTIONS. */
TLR_API tlr_status tlr_field_options_init(tlr_field_options *options, size_t size);

/*
 * Fills the field with each cell's cost to its best source. A source where the unit cannot stand is
 * left out. A source may be in `occupied`: the cells that the unit would cover there count as free.
 * With `within` or `footprints`, each source stands for all the cells where a path to it may end.
 */
TLR_API tlr_status tlr_find_field(tlr_query *query, const tlr_cell *sources, size_t count,
                                  const tlr_field_options *options, const tlr_path_options *rules,
                                  tlr_field *field);

/*
 * Searches again, with every cell that has a value as a source and that value as its head start.
 * Walking downhill then takes cheapest paths to the places that are worth the walk. Alternating
 * diagonal steps count as 1.5, and a facing or `diagonals_taken` is refused.
 */
TLR_API tlr_status tlr_field_settle(tlr_query *query, tlr_field *field,
                                    const tlr_path_options *rules);

/*
 * Turns distances into a flee map: it scales them by -`daring`, and settles. Above 1, as with the
 * usual 1.2, a cornered unit slips past its hunter to reach open ground. If the distances had a
 * `limit`, every cell beyond it is safe, and a unit there stays where it is.
 */
TLR_API tlr_status tlr_field_flee(tlr_query *query, tlr_field *field, double daring,
                                  const tlr_path_options *rules);

/*
 * Fills the field with each cell's distance to the nearest wall, in the unit's own straight and
 * diagonal steps on plain ground. A wall is a cell where the unit cannot stand, and has the value
 * 0. The far side of a boundary, or of an edge that the unit cannot cross, counts as a wall too.
 */
TLR_API tlr_status tlr_find_wall_distances(tlr_query *query, const tlr_path_options *rules,
                                           tlr_field *field);

/* ---- Owners ---- */

/* The owner of a cell that no source reaches. */
#define TLR_NO_OWNER UINT32_MAX

/*
 * The territory of each source: the cells whose value comes from it. The first source wins a tie,
 * except that any of the tied sources may if turning costs or diagonals alternate. The source with
 * the index i owns cells[first_of_source[i]] up to cells[first_of_source[i + 1]].
 */
typedef struct tlr_owners {
    const uint32_t *of_cell; /* For each cell of the world, its source's index or TLR_NO_OWNER. */
    const tlr_cell *cells;   /* The cells that have an owner, source after source. */
    size_t count;
    const uint32_t *first_of_source;
    size_t source_count;
} tlr_owners;

/*
 * Returns the owners that the field's last search found, or NULL unless that was tlr_find_field()
 * with TLR_FIELD_OWNERS. The result lasts until the field's next search.
 */
TLR_API const tlr_owners *tlr_field_owners(const tlr_field *field);

/* ---- Arithmetic. Weights lie within TLR_MAX_MULTIPLIER of 0, and round as multipliers do. ---- */

/* Copies a value for each cell from the game's own array, or from another field's values. */
TLR_API tlr_status tlr_field_set_values(tlr_field *field, const tlr_cost *values);

/* Multiplies each value by `weight`. */
TLR_API tlr_status tlr_field_scale(tlr_field *field, double weight);

/* Adds `other` times `weight`. A cell has a value in the sum only if it has one in both fields. */
TLR_API tlr_status tlr_field_add(tlr_field *field, const tlr_field *other, double weight);

/* Lowers each value above `most` to `most`, and gives `most` to the cells that have no value. */
TLR_API tlr_status tlr_field_cap(tlr_field *field, tlr_cost most);

/* ---- Flow ---- */

/*
 * Finds the steepest legal step down from `cell`, and chooses among equal ones by `look`. On
 * distances the steps form a cheapest path, though with a `turn_cost` they may turn more often. The
 * rules may add what the field did not know, such as the crowd's own cells in `occupied`.
 *
 * TLR_PARTIAL       `next` is the next cell
 * TLR_FOUND         the unit has arrived at a minimum, and `next` is `cell`
 * TLR_BLOCKED       another unit or a new wall is in the way, and `next` is `cell`
 * TLR_UNREACHABLE   the unit is cut off or cannot stand there, and `next` is TLR_NO_CELL
 */
TLR_API tlr_status tlr_field_step(tlr_query *query, const tlr_field *field, tlr_cell cell,
                                  const tlr_path_options *rules, tlr_cell *next);

/*
 * Writes the flow field: the next cell for a unit on each cell of the world. A unit that has
 * arrived gets its own cell, and a unit that is blocked or cut off gets TLR_NO_CELL.
 */
TLR_API tlr_status tlr_field_flow(tlr_query *query, const tlr_field *field,
                                  const tlr_path_options *rules, tlr_cell *next);

#ifdef __cplusplus
}
#endif

#endif
