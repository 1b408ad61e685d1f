/* distance: how far apart two cells are, whatever lies between them. */
#include <tilelore/sight_areas.h>

#include "verb.h"

static const cli_flag distance_flags[] = {
    {"metric", "euclidean|rounded|steps|king", "euclidean on flat squares by default, else steps"},
    {0}};

static void run_distance(cli_call *call) {
    tlr_cell from = cli_cell(call, 0), to = cli_cell(call, 1);
    tlr_metric metric = (tlr_metric)(TLR_METRIC_EUCLIDEAN + cli_choice(call, "metric", -1));
    if (cli_failed(call)) return;
    double distance;
    tlr_status status = tlr_measure_distance(call->query, from, to, metric, &distance);
    if (!cli_check_query(call, status)) return;
    cli_put(call, "distance", status == TLR_FOUND ? json_real(distance) : json_null());
    if (status == TLR_FOUND) {
        cli_headline(call, "the distance is %.10g", distance);
    } else {
        cli_headline(call, "the two cells lie on separate levels or pieces of the surface");
    }
    tlr_picture_marker(call->picture, from, 'A', TLR_INK_GREEN);
    tlr_picture_marker(call->picture, to, 'B', TLR_INK_PURPLE);
}

const cli_verb verb_distance = {
    .name = "distance",
    .arguments = "WORLD A B",
    .summary = "measure the distance between two cells",
    .details = "Measures in a metric, the short way round any wrap, and ignores walls and costs.",
    .example = "examples/maps/keep.txt 2,2 38,18 --metric king",
    .flags = {distance_flags},
    .run = run_distance,
};
