/* choose: the nearest of many goals, or the best by its score less its distance. */
#include <stdlib.h>
#include <tilelore/move_turns.h>

#include "doors.h"
#include "goal_flags.h"

static const cli_flag choose_flags[] = {
    {"nearest", NULL, "if no goal can be reached, go to the cell nearest to one; not with scores"},
    {0}};

typedef struct scored_goal {
    tlr_cell cell;
    tlr_cost score;
} scored_goal;

/* By cell, and then by falling score. */
typedef struct goal_list {
    scored_goal *items;
    size_t count;
} goal_list;

static int compare_goals(const void *first, const void *second) {
    const scored_goal *a = first, *b = second;
    if (a->cell != b->cell) return a->cell < b->cell ? -1 : 1;
    return (a->score < b->score) - (a->score > b->score);
}

static tlr_cost score_of(void *context, tlr_cell cell) {
    const goal_list *scored_goals = context;
    size_t low = 0;
    for (size_t high = scored_goals->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (scored_goals->items[middle].cell < cell) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < scored_goals->count && scored_goals->items[low].cell == cell
               ? scored_goals->items[low].score
               : TLR_NO_SCORE;
}

/* Such a path does not end on its goal, so each goal gets a search, as far as it could still win.
 */
static tlr_cell best_goal_with_range(cli_call *call, tlr_cell from, const goal_list *goals,
                                     tlr_path_options rules) {
    tlr_cell best = TLR_NO_CELL;
    tlr_cost worth = 0, max_cost = rules.max_cost;
    rules.nearest = false;
    for (const scored_goal *goal = goals->items; goal < goals->items + goals->count; goal++) {
        if (best != TLR_NO_CELL && goal->score <= worth) continue;
        if (best != TLR_NO_CELL)
            rules.max_cost = goal->score - worth <= max_cost ? goal->score - worth - 1 : max_cost;
        const tlr_path *path;
        if (!cli_check_query(call, tlr_find_path(call->query, from, goal->cell, &rules, &path)))
            break;
        if (path->count) best = goal->cell, worth = goal->score - path->cost;
    }
    return best;
}

static void run_choose(cli_call *call) {
    tlr_cell from = cli_cell(call, 0);
    tlr_path_options rules = cli_path_options(call);
    size_t count = call->argument_count - 1;
    goal_list scored_goals = {cli_allocate(call, count, sizeof(scored_goal)), count};
    tlr_cell *goals = cli_allocate(call, count, sizeof *goals);
    if (!scored_goals.items || !goals) return;
    tlr_cost top = -TLR_MAX_COST;
    bool scored = false;
    for (size_t i = 0; i < count; i++) {
        scored_goal *goal = &scored_goals.items[i];
        goal->cell = goals[i] = cli_parse_valued_cell(call, call->arguments[i + 1], &goal->score);
        if (goal->score > top) top = goal->score;
        scored |= goal->score != 0;
    }
    rules.nearest = cli_has(call, "nearest");
    if (scored && rules.nearest) cli_usage_error(call, "--nearest takes goals without scores");
    if (cli_failed(call)) return;
    qsort(scored_goals.items, count, sizeof(scored_goal), compare_goals);

    const tlr_path *path;
    tlr_cell goal = cli_has_goal_flags(call)
                        ? best_goal_with_range(call, from, &scored_goals, rules)
                        : TLR_NO_CELL;
    tlr_status status =
        goal != TLR_NO_CELL ? tlr_find_path(call->query, from, goal, &rules, &path)
        : scored && !cli_has_goal_flags(call)
            ? tlr_find_best(call->query, from, score_of, &scored_goals, top, &rules, &path)
            : tlr_find_path_to_any(call->query, from, goals, count, &rules, &path);
    if (!cli_check_query(call, status)) return;
    tlr_cell end = path->count ? path->cells[path->count - 1] : TLR_NO_CELL;
    if (status == TLR_FOUND && goal == TLR_NO_CELL) goal = end;
    cli_put_path(call, path->cells, path->count, path->cost, status == TLR_FOUND);
    cli_put_cell(call, "goal", goal);
    tlr_picture_tint(call->picture, goals, count, TLR_INK_PURPLE);
    tlr_picture_marker(call->picture, from, 'A', TLR_INK_GREEN);
    if (!path->count) {
        cli_headline(call, "no goal can be reached from %s", cli_format_cell(call, from).text);
        return;
    }
    cli_headline(call, "the %s from %s is %s: length %.10g",
                 scored                ? "best goal"
                 : status == TLR_FOUND ? "nearest goal"
                                       : "closest approach to a goal",
                 cli_format_cell(call, from).text,
                 cli_format_cell(call, status == TLR_FOUND ? goal : end).text,
                 cli_rounded_steps(path->cost));
    cli_say_cells(call, "cells", path->cells, path->count);
    tlr_picture_marker(call->picture, end, 'B', TLR_INK_PURPLE);
    cli_report_doors(call, call->json, path->cells, path->count, &rules);
}

const cli_verb verb_choose = {
    .name = "choose",
    .arguments = "WORLD A B...",
    .summary = "go to the nearest or the best of many goals",
    .details = "Finds a cheapest path from A to the nearest goal. Write a goal as B=SCORE to say "
               "what it is worth in steps: the highest score less distance then wins.",
    .example = "examples/maps/keep.txt 2,2 10,5 38,18=50",
    .flags = {choose_flags, cli_goal_flags, cli_mover_flags, cli_question_flags, cli_sight_flags},
    .run = run_choose,
};
