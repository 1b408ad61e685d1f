/* The macros of default options as functions, for languages that cannot use C macros. */
#include "base/defaults.h"

#include <tilelore/move.h>
#include <tilelore/move_cache.h>
#include <tilelore/move_field.h>
#include <tilelore/move_index.h>
#include <tilelore/move_turns.h>

tlr_status tlr_mover_def_init(tlr_mover_def *def, size_t size) {
    static const tlr_mover_def defaults = TLR_MOVER_DEF;
    return tlri_copy_defaults(def, size, &defaults);
}

tlr_status tlr_mover_cache_def_init(tlr_mover_cache_def *def, size_t size) {
    static const tlr_mover_cache_def defaults = TLR_MOVER_CACHE_DEF;
    return tlri_copy_defaults(def, size, &defaults);
}

tlr_status tlr_path_options_init(tlr_path_options *options, size_t size) {
    static const tlr_path_options defaults = TLR_PATH_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_field_options_init(tlr_field_options *options, size_t size) {
    static const tlr_field_options defaults = TLR_FIELD_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_prepare_options_init(tlr_prepare_options *options, size_t size) {
    static const tlr_prepare_options defaults = TLR_PREPARE_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_turn_options_init(tlr_turn_options *options, size_t size) {
    static const tlr_turn_options defaults = TLR_TURN_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}
