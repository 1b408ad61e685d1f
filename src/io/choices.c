#include "io/choices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void tlri_add_choice(tlri_details *details, tlr_choice_kind kind, const char *text,
                     uint64_t cell_count, uint32_t blocks) {
    const char *word = tlri_choice_word(kind);
    bool has_text = kind != TLR_CHOICE_SHAPES;
    size_t prefix = has_text ? strlen(word) + 1 : 0, size = strlen(word) + strlen(text) + 2;
    char *selector = malloc(size);
    if (!selector || !tlri_make_room(&details->choices, details->api.choice_count,
                                     &details->choice_capacity, sizeof(tlr_choice))) {
        free(selector);
        details->out_of_memory = true;
        return;
    }
    (void)snprintf(selector, size, "%s%s%s", word, has_text ? ":" : "", has_text ? text : "");
    details->choices[details->api.choice_count++] =
        (tlr_choice){kind, selector + prefix, selector,
                     cell_count < UINT32_MAX ? (uint32_t)cell_count : UINT32_MAX, blocks};
    details->api.choices = details->choices;
}

tlr_status tlri_offer_terrains(tlri_loading *loading) {
    tlr_world *world = loading->world;
    uint32_t counts[TLR_MAX_TERRAINS] = {0}, open[TLR_MAX_TERRAINS] = {0}, chosen[TLR_MAX_TERRAINS];
    for (tlr_cell cell = tlr_world_cell_count(world); cell--;) {
        uint32_t terrain = tlr_world_terrain(world, cell);
        counts[terrain]++;
        open[terrain] |= ~tlr_world_ground_blocks(world, cell);
    }
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        const char *name = tlr_world_terrain_name(world, terrain);
        chosen[terrain] = ~open[terrain] & TLR_BLOCKS_BOTH;
        if (!name) continue;
        chosen[terrain] =
            tlri_solid_blocks(&loading->solid, TLR_CHOICE_TERRAIN, name, chosen[terrain]);
        if (counts[terrain])
            tlri_add_choice(loading->details, TLR_CHOICE_TERRAIN, name, counts[terrain],
                            chosen[terrain]);
    }
    tlr_status status = TLR_OK;
    for (tlr_cell cell = loading->solid.count ? tlr_world_cell_count(world) : 0;
         status >= 0 && cell--;) {
        uint32_t terrain = tlr_world_terrain(world, cell);
        if (chosen[terrain] != (~open[terrain] & TLR_BLOCKS_BOTH))
            status = tlr_world_set_blocks(world, cell, chosen[terrain]);
    }
    return tlri_loading_check_edit(loading, 0, status);
}

static int compare_choices(const void *one, const void *other) {
    const tlr_choice *a = one, *b = other;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->cell_count != b->cell_count) return a->cell_count > b->cell_count ? -1 : 1;
    return strcmp(a->text, b->text);
}

/* Sorts the choices and keeps the first of each kind. Returns a bit for each kind that is there. */
static uint32_t sort_choices(tlri_details *details) {
    size_t count = details->api.choice_count, of_kind[TLRI_CHOICE_KINDS] = {0};
    uint32_t kinds = 0;
    if (count) qsort(details->choices, count, sizeof(tlr_choice), compare_choices);
    details->api.choice_count = 0;
    for (size_t index = 0; index < count; index++) {
        tlr_choice choice = details->choices[index];
        kinds |= 1U << choice.kind;
        if (of_kind[choice.kind]++ < TLR_MAX_CHOICES_OF_KIND)
            details->choices[details->api.choice_count++] = choice;
        else
            free((char *)choice.selector);
    }
    return kinds;
}

typedef struct choice_list {
    char text[1200];
} choice_list;

/*
 * Names the commonest choices of each kind, as in `character "#" (13 cells, blocks), "." (2)`. A
 * collision shape may miss every cell, so no choice is said to block unless some cell does.
 */
static choice_list name_choices(const tlri_loading *loading) {
    enum { MOST_OF_KIND = 12 };
    const tlr_file_details *file = &loading->details->api;
    bool has_walls = tlr_world_count_in_layer(loading->world, TLR_LAYER_BLOCKS_MOVE) > 0;
    choice_list list = {"nothing to choose"};
    for (size_t index = 0, rank = 0, used = 0; index < file->choice_count; index++) {
        const tlr_choice *choice = &file->choices[index];
        rank = index && choice[-1].kind == choice->kind ? rank + 1 : 0;
        char *end = list.text + used;
        size_t room = sizeof list.text - used;
        if (!rank)
            (void)snprintf(end, room, "%s%s", index ? "; " : "", tlri_choice_word(choice->kind));
        else if (rank <= MOST_OF_KIND)
            (void)snprintf(end, room, rank < MOST_OF_KIND ? "," : " and others");
        used += strlen(end);
        if (rank >= MOST_OF_KIND) continue;
        bool has_text = choice->kind != TLR_CHOICE_SHAPES;
        (void)snprintf(list.text + used, sizeof list.text - used, "%s%.60s%s (%" PRIu32 "%s%s)",
                       has_text ? " \"" : "", has_text ? choice->text : "", has_text ? "\"" : "",
                       choice->cell_count,
                       index                     ? ""
                       : choice->cell_count == 1 ? " cell"
                                                 : " cells",
                       has_walls && choice->blocks & TLR_BLOCKS_MOVE ? ", blocks" : "");
        used += strlen(list.text + used);
    }
    return list;
}

/* One level of a game may lack a character or a value, but a name that is absent is a mistake. */
static tlr_status check_selectors(tlri_loading *loading, uint32_t kinds) {
    const uint32_t may_be_absent =
        1U << TLR_CHOICE_CHARACTER | 1U << TLR_CHOICE_VALUE | 1U << TLR_CHOICE_COLOUR;
    const tlri_solid *solid = &loading->solid;
    if (solid->is_given && !solid->is_obeyed)
        return TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_ARGUMENT,
                              "this source has nothing to choose as solid");
    for (size_t index = 0; index < solid->count; index++) {
        const tlri_selector *selector = &solid->selectors[index];
        if (selector->has_matched) continue;
        choice_list list = name_choices(loading);
        if (!(selector->kinds & kinds & may_be_absent))
            return TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_ARGUMENT,
                                  "nothing in the map matches \"%.80s\"; it has %s",
                                  selector->written, list.text);
        tlri_warn(loading->details, "nothing in the map matches \"%.80s\"; it has %s",
                  selector->written, list.text);
    }
    return TLR_OK;
}

/* A user who has said what is solid needs no warning about the reader's guess. */
static const char *find_doubt(const tlri_loading *loading) {
    uint32_t blocked = tlr_world_count_in_layer(loading->world, TLR_LAYER_BLOCKS_MOVE);
    if (loading->details->api.choice_count && blocked == tlr_world_cell_count(loading->world))
        return "every cell blocks";
    if (loading->solid.is_given) return NULL;
    return loading->expects_walls && !blocked ? "nothing blocks" : loading->doubt;
}

tlr_status tlri_review_choices(tlri_loading *loading) {
    tlri_details *details = loading->details;
    tlr_status status = check_selectors(loading, sort_choices(details));
    const char *doubt = status >= 0 ? find_doubt(loading) : NULL;
    if (!doubt) return status;
    details->api.needs_choice = true;
    if (details->api.choice_count)
        tlri_warn(details, "%s. Say what blocks with --solid (in C, the option `solid`), from: %s",
                  doubt, name_choices(loading).text);
    else
        tlri_warn(details, "%s", doubt);
    return TLR_OK;
}
