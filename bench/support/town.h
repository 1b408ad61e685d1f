/* A town in the measures of Ultima Online: a storey is 20 high, and a character 15. */
#ifndef BENCH_TOWN_H
#define BENCH_TOWN_H

#include <tilelore/sight_3d.h>

/*
 * Houses of one to four storeys with windows and furniture, and trees between them, lot by lot from
 * the top left until there are `most_spans`. A lot is the same in a world of any size.
 */
tlr_world *bench_town(int32_t width, int32_t height, size_t most_spans,
                      const tlr_allocator *allocator);

/* A character who stands on the street, or on any floor that the cell has. */
tlr_party bench_townsman(const tlr_world *world, tlr_cell cell, uint64_t *seed);

#endif
