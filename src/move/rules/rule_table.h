/*
 * Each movement rule beyond walls and costs, described once. The searches never list rules by name
 * to decide what they may skip. They test rules->active against the masks that this table makes.
 *
 * To add a rule, add a row, and the compiler will ask for its two functions:
 *
 *     NAME_rule_is_active()   in rules.c: whether the rule is in force for a question
 *     NAME_rule_is_absent()   in plain_cells.h: whether it leaves a run of cells alone
 *
 * Then say what it does, in passability.c or successors.c. Every search is then right. Those that
 * know the rule only through this table ask about each step that is near it.
 */
#ifndef TLRI_RULES_RULE_TABLE_H
#define TLRI_RULES_RULE_TABLE_H

#include "world/world.h"

typedef enum tlri_rule_trait {
    TLRI_OF_QUESTION = 1,      /* a mover's clearance, islands and index know nothing of the rule */
    TLRI_CHANGES_STANDING = 2, /* the wall bits no longer say where the unit can stand */
    TLRI_CHANGES_STEPS = 4,    /* the rule forbids or reprices steps between neighbours */
    TLRI_MAY_BE_ONE_WAY = 8    /* a step may exist where its reverse does not */
} tlri_rule_trait;

/* The columns are a rule's bit, the prefix of its functions, its traits and the edits it reads. */
/* clang-format off */
#define TLRI_RULE_TABLE(ROW, argument)                                                             \
    ROW(argument, EDGE_WALLS, edge_walls, TLRI_CHANGES_STEPS, TLRI_CHANGED_MOVE_EDGE)              \
    ROW(argument, LINKS, links, TLRI_MAY_BE_ONE_WAY, TLRI_CHANGED_LINK)                            \
    ROW(argument, CLIMBING, climbing, TLRI_CHANGES_STEPS | TLRI_MAY_BE_ONE_WAY,                    \
        TLRI_CHANGED_ELEVATION)                                                                    \
    ROW(argument, PORTS, ports, TLRI_CHANGES_STEPS, TLRI_CHANGED_TERRAIN)                          \
    /* Roads, tolls and one-way edges. The next row only says that some edges are one-way. */     \
    ROW(argument, EDGE_COSTS, edge_costs, TLRI_CHANGES_STEPS, TLRI_CHANGED_EDGE_COST)              \
    ROW(argument, ONE_WAY, one_way, TLRI_MAY_BE_ONE_WAY, TLRI_CHANGED_EDGE_COST)                   \
    /* The mover opens doors. Its own wall bits are clear where it can open one. */                \
    /* A big unit may step diagonally off a door that it could not step diagonally onto. */        \
    ROW(argument, DOORS, doors, TLRI_CHANGES_STEPS | TLRI_MAY_BE_ONE_WAY, TLRI_CHANGED_DOOR)       \
    ROW(argument, FOG, fog,                                                                        \
        TLRI_OF_QUESTION | TLRI_CHANGES_STANDING | TLRI_CHANGES_STEPS | TLRI_MAY_BE_ONE_WAY, 0)    \
    ROW(argument, OCCUPIED, occupied, TLRI_OF_QUESTION | TLRI_CHANGES_STANDING, 0)                 \
    ROW(argument, CALLBACK, callback, TLRI_OF_QUESTION | TLRI_CHANGES_STEPS | TLRI_MAY_BE_ONE_WAY, \
        0)                                                                                         \
    /* The unit is a scene's blocking object, which is not in its own way. */                      \
    ROW(argument, OWN_OBJECTS, own_objects, TLRI_OF_QUESTION | TLRI_CHANGES_STANDING, 0)           \
    /* The mover ran out of memory in an edit, so its clearance is out of date. */                 \
    ROW(argument, STALE_MOVER, stale_mover,                                                        \
        TLRI_OF_QUESTION | TLRI_CHANGES_STANDING | TLRI_CHANGES_STEPS, 0)

#define TLRI_RULE_NUMBER(unused, NAME, name, traits, edits) TLRI_RULE_NUMBER_##NAME,
#define TLRI_RULE_BIT(unused, NAME, name, traits, edits)                                           \
    TLRI_RULE_##NAME = 1 << TLRI_RULE_NUMBER_##NAME,
#define TLRI_RULE_IF(trait, NAME, name, traits, edits) | ((traits) & (trait) ? TLRI_RULE_##NAME : 0)
#define TLRI_RULE_EDITS(unused, NAME, name, traits, edits) | (edits)
/* clang-format on */

enum { TLRI_RULE_TABLE(TLRI_RULE_NUMBER, 0) TLRI_RULE_COUNT };

typedef enum tlri_rule { TLRI_RULE_TABLE(TLRI_RULE_BIT, 0) } tlri_rule;

/* The mask of the rules that have any of these traits. */
#define TLRI_RULES_WITH(traits) ((uint32_t)(0 TLRI_RULE_TABLE(TLRI_RULE_IF, traits)))

#define TLRI_ALL_RULES ((UINT32_C(1) << TLRI_RULE_COUNT) - 1)
#define TLRI_QUESTION_RULES TLRI_RULES_WITH(TLRI_OF_QUESTION)

/* The kinds of edit that any rule reads. */
#define TLRI_EDITS_OF_RULES ((uint32_t)(0 TLRI_RULE_TABLE(TLRI_RULE_EDITS, 0)))

#endif
