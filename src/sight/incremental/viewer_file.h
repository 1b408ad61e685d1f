/* What a saved fog of war and a saved light map share: their checks, and the bytes of a viewer. */
#ifndef TLRI_INCREMENTAL_VIEWER_FILE_H
#define TLRI_INCREMENTAL_VIEWER_FILE_H

#include "base/frame.h"
#include "sight/incremental/viewer_table.h"

void tlri_write_viewer(tlri_writer *writer, const tlri_tracked_viewer *viewer);

/*
 * Reads the viewer with a reserved id. It loads as stale, which is right whether or not the world
 * is as it was saved.
 */
void tlri_read_viewer(tlri_reader *reader, tlri_viewer_table *table, uint32_t id);

/* Checks the world and the bytes of a load, and then the frame. */
tlr_status tlri_open_viewer_file(const tlri_frame_format *format, tlri_reader *reader,
                                 tlr_world *world);

/* Gives the status of a load that has read all that it could. */
tlr_status tlri_close_viewer_file(const tlri_frame_format *format, const tlri_reader *reader,
                                  tlr_world *world, bool has_memory);

#endif
