/* The metrics that measure a radius. */
#ifndef TLRI_FOV_METRIC_H
#define TLRI_FOV_METRIC_H

#include "base/error.h"
#include "surface/surface.h"

#include <tilelore/sight_fov.h>

/* Checks a metric. The result is never TLR_METRIC_DEFAULT, and TLR_METRIC_KING on squares only. */
TLRI_INLINE tlr_status tlri_read_metric(const tlr_surface_info *info, tlr_metric given,
                                        tlr_metric *metric, tlr_error *error) {
    if ((unsigned)given > TLR_METRIC_KING) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is not a metric", (int)given);
    }
    bool squares = info->pattern == TLR_SQUARE;
    if (given == TLR_METRIC_DEFAULT) {
        given = squares && info->flat ? TLR_METRIC_EUCLIDEAN : TLR_METRIC_STEPS;
    }
    if (given < TLR_METRIC_STEPS && !info->flat) {
        return TLRI_FAIL(error, TLR_ERROR_UNSUPPORTED,
                         "a Euclidean or rounded radius needs a flat world; count steps instead");
    }
    *metric = given == TLR_METRIC_KING && !squares ? TLR_METRIC_STEPS : given;
    return TLR_OK;
}

/* The distance between two centres of a flat surface, in a metric that has been checked. */
double tlri_metric_distance(const tlr_surface *surface, tlr_metric metric, tlri_plane from,
                            tlri_plane to);

#endif
