/* Keeps the later calls on a field or a route from falling back to the default unit. */
#include "move/rules/remembered_unit.h"

#include "move/mover/mover.h"

static tlri_remembered_unit unit_of_profile(const tlri_profile *profile) {
    tlri_remembered_unit unit = {.diagonals = profile->diagonals};
    unit.needs_mover = profile->size > 1 || profile->terrain || profile->has_ports ||
                       profile->doors || tlri_reads_elevation(profile) || profile->ignores_roads ||
                       profile->ignores_tolls;
    if (profile->diagonal == TLRI_DIAGONAL) return unit;
    unit.straight = (uint32_t)(profile->straight / TLRI_STRAIGHT);
    unit.diagonal = profile->alternates ? TLR_ALTERNATE_DIAGONALS
                                        : (uint32_t)(profile->diagonal / TLRI_STRAIGHT);
    return unit;
}

tlri_remembered_unit tlri_remember_unit(const tlr_path_options *options) {
    tlri_remembered_unit unit = {.diagonals = options->diagonals,
                                 .straight = options->straight,
                                 .diagonal = options->diagonal};
    if (options->mover) unit = unit_of_profile(&options->mover->profile);
    unit.is_set = unit.needs_mover || unit.diagonals != TLR_DIAGONALS_STRICT || unit.diagonal;
    return unit;
}

tlr_status tlri_recall_unit(const tlri_remembered_unit *unit, const tlr_path_options **rules,
                            tlr_path_options *room, tlr_error *error) {
    if (!unit->is_set) return TLR_OK;
    *room = (tlr_path_options)TLR_PATH_OPTIONS;
    tlr_status status = tlri_read_options(room, *rules, error);
    if (status < 0 || room->mover) return status;
    if (unit->needs_mover) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                         "this field or route was filled for a mover with rules of its own, so "
                         "give a mover in these rules too");
    }
    if (room->diagonals == TLR_DIAGONALS_STRICT) room->diagonals = unit->diagonals;
    if (!room->straight && !room->diagonal)
        room->straight = unit->straight, room->diagonal = unit->diagonal;
    *rules = room;
    return TLR_OK;
}
