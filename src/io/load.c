/* Implements tlr_load(): chooses the reader for a path or a shape, and runs it. */
#include <stdlib.h>

#include "base/invariant.h"
#include "io/choices.h"
#include "io/lines.h"
#include "io/system/system.h"

static tlr_status read_source(tlri_loading *loading) {
    tlri_source *source = &loading->source;
    const tlri_format *named = (const tlri_format *)tlr_format_of(source->path);
    if (loading->options->tiled && (!named || named->read != tlri_read_tiled))
        return TLRI_REFUSE_AT(
            source, 0, TLR_ERROR_ARGUMENT,
            "only a Tiled map or an LDtk project takes rules for its layers, or is "
            "subdivided");
    if (!named && tlri_is_shape(source->path)) {
        tlr_status status = tlri_take_grid_options(loading, TLRI_GRID_FIXED);
        return status < 0 ? status : tlri_read_shape(loading);
    }

    const tlri_format *format = tlri_choose_format(source->path, false, source->error);
    if (!format) return TLR_ERROR_UNSUPPORTED;
    loading->details->api.format = format->api.name;
    tlr_status status = tlri_take_grid_options(loading, format->grid_support);
    if (status >= 0) status = tlri_source_read(source);
    if (status < 0) return status;
    void *previous_locale = tlri_system.enter_c_locale ? tlri_system.enter_c_locale() : NULL;
    status = format->read(loading);
    if (previous_locale) tlri_system.leave_c_locale(previous_locale);
    free(source->bytes);
    return status;
}

/* A water cell that also blocks sight is a wall that the user placed, so it stays blocked. */
static tlr_status open_water(tlri_loading *loading) {
    tlr_world *world = loading->world;
    tlr_status status = TLR_OK;
    for (tlr_cell cell = tlr_world_cell_count(world); status >= 0 && cell--;)
        if (tlr_world_blocks(world, cell) == TLR_BLOCKS_MOVE &&
            tlr_world_terrain_flags(world, tlr_world_terrain(world, cell)) & TLR_TERRAIN_WATER)
            status = tlr_world_set_blocks(world, cell, 0);
    tlri_note(loading->details, "water is left open");
    return tlri_loading_check_edit(loading, 0, status);
}

tlr_status tlr_load(const char *source, const tlr_load_options *options, tlr_world **world) {
    tlr_load_options chosen = TLR_LOAD_OPTIONS;
    if (world) *world = NULL;
    if (!tlri_overlay_options(&chosen, options)) return TLR_ERROR_ARGUMENT;
    if (chosen.details) *chosen.details = NULL;
    if (!source || !world)
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "the source or the world is NULL");

    tlr_error discarded_error;
    tlri_loading loading = {
        .source = {.path = source, .error = chosen.error ? chosen.error : &discarded_error},
        .options = &chosen,
        .details = tlri_details_create("shape")};
    if (!loading.details) return TLRI_NO_MEMORY(chosen.error);
    tlri_host host;
    loading.source.host = &host;
    tlr_status status = tlri_host_open(&host, &chosen, chosen.error);
    /* The paths of the files that a map refers to are made from this one. */
    char normal[TLRI_PATH_BYTES];
    if (!host.is_disk && tlr_format_of(source) && tlri_normalise_path(source, normal))
        loading.source.path = normal;
    if (status >= 0) status = tlri_solid_parse(&loading.solid, chosen.solid, loading.source.error);
    if (status >= 0) status = read_source(&loading);
    tlri_host_close(&host);
    TLRI_ASSERT(status < 0 || loading.world);
    if (status >= 0 && chosen.open_water) status = open_water(&loading);
    if (status >= 0) status = tlri_review_choices(&loading);
    tlri_solid_release(&loading.solid);
    if (status >= 0 && loading.details->out_of_memory) status = TLRI_NO_MEMORY(chosen.error);
    if (status < 0)
        tlr_world_destroy(loading.world);
    else
        *world = loading.world;
    tlri_details_finish(loading.details, status, chosen.details);
    return status;
}
