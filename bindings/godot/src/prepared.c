#include "prepared.h"

#include <stdlib.h>
#include <string.h>
#include <tilelore/move_coarse.h>
#include <tilelore/move_index.h>

typedef struct tlg_prepared {
    struct tlg_prepared *next;
    tlr_mover *mover; /* NULL once it has been released */
    tlr_mover_def def;
    max_align_t arrays[]; /* those of `def` */
} tlg_prepared;

static tlg_prepared *copy_rules(const tlr_mover_def *def) {
    size_t costs = def->terrain_count * sizeof *def->terrain_costs;
    size_t doors = def->open_count * sizeof *def->opens;
    tlg_prepared *copy = calloc(1, sizeof *copy + costs + doors);
    if (!copy) return NULL;
    copy->def = *def;
    if (costs) copy->def.terrain_costs = memcpy(copy->arrays, def->terrain_costs, costs);
    if (doors) copy->def.opens = memcpy((char *)copy->arrays + costs, def->opens, doors);
    return copy;
}

tlr_mover *tlg_prepared_mover(tlg_call *call, const tlr_mover_def *def) {
    tlg_world *world = call->world;
    tlr_mover *mover = tlg_mover(call, def);
    if (!mover) return NULL;
    for (const tlg_prepared *each = world->prepared; each; each = each->next)
        if (each->mover == mover) return mover;
    tlg_prepared *added = copy_rules(def);
    if (!added || tlr_mover_cache_hold(world->movers, def, &added->mover) < 0) {
        free(added);
        return tlg_out_of_memory(call), NULL;
    }
    added->next = world->prepared, world->prepared = added;
    return mover;
}

static void remove_first(tlg_prepared **list) {
    tlg_prepared *removed = *list;
    *list = removed->next;
    tlr_mover_destroy(removed->mover);
    free(removed);
}

void tlg_release_prepared(tlg_world *world) {
    for (tlg_prepared **link = &world->prepared; *link;) {
        tlg_prepared *each = *link;
        if (each->mover && !tlr_mover_index_bytes(each->mover)) {
            remove_first(link);
            continue;
        }
        tlr_mover_destroy(each->mover);
        each->mover = NULL, link = &each->next;
    }
}

tlr_status tlg_prepare_again(tlg_world *world) {
    tlr_status status = TLR_OK;
    for (tlg_prepared *each = world->prepared; each && status >= 0; each = each->next) {
        if (each->mover) continue;
        status = tlr_mover_cache_hold(world->movers, &each->def, &each->mover);
        if (status >= 0) status = tlr_mover_keep_regions(each->mover);
    }
    return status;
}

void tlg_forget_prepared(tlg_world *world) {
    while (world->prepared) remove_first(&world->prepared);
}
