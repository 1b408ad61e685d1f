/* The inside of a mover. Derived data, such as an index, attaches to it and is told of each edit.
 */
#ifndef TLRI_MOVER_MOVER_H
#define TLRI_MOVER_MOVER_H

#include "move/rules/successors.h"

/* An edit that may matter to the mover. Its walls and islands are already current. */
typedef struct tlri_mover_edit {
    tlri_change change;
    bool everywhere; /* a whole layer was replaced, or memory ran out: `cells` is empty */

    /* Both ends of every step that may have come, gone or changed its cost. None is repeated. */
    const tlr_cell *cells;
    size_t count;
} tlri_mover_edit;

typedef struct tlri_attachment tlri_attachment;

/* Define one as a constant, whose address is the key to its attachment. */
typedef struct tlri_attachment_kind {
    /* mover->rules is current and free to use. It cannot refuse: mark yourself out of date. */
    void (*changed)(tlri_attachment *attachment, tlr_mover *mover, const tlri_mover_edit *edit);

    /* Follows each change outside a batch of edits, and the end of a batch. It may be NULL. */
    void (*repair)(tlri_attachment *attachment, tlr_mover *mover);

    /* A copy for a clone of the mover on `world`, not yet attached. NULL when memory runs out. */
    tlri_attachment *(*clone)(const tlri_attachment *attachment, const tlr_world *world);
    void (*destroy)(tlri_attachment *attachment, const tlr_allocator *allocator); /* and frees it */
} tlri_attachment_kind;

/* The first member of what attaches. */
struct tlri_attachment {
    const tlri_attachment_kind *kind;
    tlri_attachment *next;
};

/* What keeps a big unit off a cell: obstacles, boundaries and edge walls. */
enum { TLRI_OBSTACLE_KINDS = 3 };

struct tlr_mover {
    tlri_observer observer;
    long references;  /* the game's, and one for each walker of a scene that has this mover */
    tlr_world *world; /* its allocator and its error serve the mover too */
    tlri_profile profile;
    int32_t terrain[TLR_MAX_TERRAINS];
    tlr_cost doors[TLR_MAX_DOOR_KIND + 1];
    tlri_min_max terrain_range; /* over the passable terrains that the world has */
    tlri_min_max table_range;   /* over all passable terrains */
    bool meets_ports;           /* the world has a cell that is one of its ports */

    bool keeps_off_edges; /* no road or toll bears on it, as open_edges.h explains */
    tlr_cell open_edge;   /* otherwise, if it is surveyed, a cell where one does */

    /* Where it cannot stand. Only a size, an impassable terrain or opening doors needs its own. */
    bool own_walls, stale;
    tlri_walls walls;
    int32_t *footprint_layers[TLRI_FOOTPRINT_LAYERS]; /* `unmapped` holds for these too */

    struct tlri_islands *islands; /* NULL if it keeps none */
    tlri_attachment *attachments;

    /* For edits and preparing, which have the world to themselves. Questions have their own. */
    tlri_rules rules;
    tlri_unique_cells touched;
    tlri_unique_cells covered, grown[TLRI_OBSTACLE_KINDS]; /* for repairing the walls of a disc */
    TLRI_ARRAY(int32_t) dilated;                           /* for repairing the footprint layers */
};

/* A mover with no rules yet, which already observes the world, or NULL when memory runs out. */
tlr_mover *tlri_mover_new(tlr_world *world);

/* The mover's rules as of now, with their status cleared; failures go to the world's error. */
TLRI_INLINE tlri_rules *tlri_mover_rules(tlr_mover *mover) {
    tlri_rules_of_mover(&mover->rules, mover, &mover->world->allocator, &mover->world->error);
    return &mover->rules;
}

/* Attaching counts as an edit. It destroys an earlier attachment of the same kind. */
void tlri_mover_attach(tlr_mover *mover, tlri_attachment *attachment);
void tlri_mover_detach(tlr_mover *mover, const tlri_attachment_kind *kind);

TLRI_INLINE tlri_attachment *tlri_mover_attachment(const tlr_mover *mover,
                                                   const tlri_attachment_kind *kind) {
    tlri_attachment *attachment = mover->attachments;
    while (attachment && attachment->kind != kind) attachment = attachment->next;
    return attachment;
}

#endif
