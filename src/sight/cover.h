/* Sight with heights, as line of sight and field of view call it. */
#ifndef TLRI_COVER_H
#define TLRI_COVER_H

#include "sight/rays.h"

#include <tilelore/sight_cover.h>

/* TLR_OK, or an error with its cause. `heights` may be NULL. */
tlr_status tlri_check_heights(const tlr_heights *heights, tlr_error *error);

/* The heights have been checked, here and below. */
bool tlri_uses_heights(const tlr_sight_options *options);

/* The whole answer, walls included, for rays that have their fractions. `why` may be NULL. */
tlr_status tlri_judge_heights(tlr_query *query, const tlri_rays *rays,
                              const tlr_sight_options *options, const tlr_sight **why);

#endif
