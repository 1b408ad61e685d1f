/* The macros of default options as functions, for languages that cannot use C macros. */
#include "base/defaults.h"

#include <tilelore/io.h>
#include <tilelore/io_host.h>
#include <tilelore/io_tiled.h>

tlr_status tlr_grid_options_init(tlr_grid_options *options, size_t size) {
    static const tlr_grid_options defaults = TLR_GRID_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_load_options_init(tlr_load_options *options, size_t size) {
    static const tlr_load_options defaults = TLR_LOAD_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_save_options_init(tlr_save_options *options, size_t size) {
    static const tlr_save_options defaults = TLR_SAVE_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_tiled_options_init(tlr_tiled_options *options, size_t size) {
    static const tlr_tiled_options defaults = TLR_TILED_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

tlr_status tlr_host_init(tlr_host *host, size_t size) {
    static const tlr_host defaults = TLR_HOST;
    return tlri_copy_defaults(host, size, &defaults);
}
