#include "sight/incremental/viewer_file.h"

static void write_angle(tlri_writer *writer, double degrees) {
    uint64_t bits;
    memcpy(&bits, &degrees, sizeof bits);
    tlri_write_fixed(writer, bits, sizeof bits);
}

void tlri_write_viewer(tlri_writer *writer, const tlri_tracked_viewer *viewer) {
    const tlri_viewer_options *options = &viewer->options;
    tlri_write_number(writer, (uint32_t)(viewer->cell + 1));
    tlri_write_number(writer, (uint64_t)viewer->radius);
    tlri_write_number(writer, viewer->has_options);
    if (!viewer->has_options) return;
    write_angle(writer, options->fov.facing);
    write_angle(writer, options->fov.arc);
    const uint32_t numbers[] = {(uint32_t)options->fov.metric,  options->sight.peek,
                                options->sight.both_rays,       options->sight.whole_squares,
                                options->has_heights,           (uint32_t)options->heights.rule,
                                (uint32_t)options->heights.eye, (uint32_t)options->heights.target,
                                options->heights.threshold};
    for (size_t i = 0; i < TLRI_COUNT_OF(numbers); i++) tlri_write_number(writer, numbers[i]);
}

static double read_angle(tlri_reader *reader) {
    uint64_t bits = tlri_read_fixed(reader, sizeof bits);
    double degrees;
    memcpy(&degrees, &bits, sizeof degrees);
    return degrees;
}

static void read_viewer_options(tlri_reader *reader, tlri_viewer_options *options) {
    options->fov.facing = read_angle(reader);
    options->fov.arc = read_angle(reader);
    options->fov.metric = (tlr_metric)tlri_read_number(reader, UINT32_MAX);
    options->sight.peek = tlri_read_number(reader, 1);
    options->sight.both_rays = tlri_read_number(reader, 1);
    options->sight.whole_squares = tlri_read_number(reader, 1);
    options->has_heights = tlri_read_number(reader, 1);
    options->heights.rule = (tlr_height_rule)tlri_read_number(reader, UINT32_MAX);
    options->heights.eye = (int32_t)tlri_read_number(reader, UINT32_MAX);
    options->heights.target = (int32_t)tlri_read_number(reader, UINT32_MAX);
    options->heights.threshold = (uint32_t)tlri_read_number(reader, UINT32_MAX);
}

void tlri_read_viewer(tlri_reader *reader, tlri_viewer_table *table, uint32_t id) {
    tlri_tracked_viewer *viewer = &table->viewers.items[id];
    viewer->cell = (tlr_cell)tlri_read_number(reader, table->world->cell_count) - 1;
    viewer->radius = (int32_t)tlri_read_number(reader, INT32_MAX);
    viewer->has_options = tlri_read_number(reader, 1);
    if (viewer->has_options) read_viewer_options(reader, &viewer->options);
    viewer->stale = true;
    tlri_viewer_table_enqueue(table, id);
}

tlr_status tlri_open_viewer_file(const tlri_frame_format *format, tlri_reader *reader,
                                 tlr_world *world) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if (reader->left && !reader->at) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the bytes are NULL");
    }
    uint32_t signature;
    tlr_status status = tlri_frame_open(format, reader, &signature, &world->error);
    if (status < 0 || signature == tlri_surface_signature(world->surface)) return status;
    return TLRI_FAIL(&world->error, TLR_ERROR_STALE,
                     "the %s belongs to a world of another shape or size", format->name);
}

tlr_status tlri_close_viewer_file(const tlri_frame_format *format, const tlri_reader *reader,
                                  tlr_world *world, bool has_memory) {
    if (!has_memory) return TLRI_OUT_OF_MEMORY(&world->error);
    if (!reader->failed && !reader->left) return TLR_OK;
    return TLRI_FAIL(&world->error, TLR_ERROR_FORMAT, "the %s is malformed", format->name);
}
