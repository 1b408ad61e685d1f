#include "move/turns/march.h"

static void release_march(void *scratch, const tlr_allocator *allocator) {
    tlri_march *march = scratch;
    tlri_rules_release(&march->rules);
    tlri_nodes_release(&march->nodes);
    tlri_queue_release(&march->queue);
    tlri_footprint_release(&march->footprint);
    tlri_free(allocator, march->arrivals.items);
    tlri_free(allocator, march->moves.items);
}

static const tlri_scratch_kind march_scratch = {sizeof(tlri_march), release_march};

static tlr_status check_turn_options(tlr_query *query, const tlr_turn_options *options,
                                     tlr_cost points) {
    const char *fault = NULL;
    if (points < 0) {
        fault = "a turn's points cannot be negative";
    } else if (options->spent < 0 || options->spent > points) {
        fault = "the points spent must lie between 0 and a turn's points";
    } else if ((unsigned)options->shortfall > TLR_SHORTFALL_ALLOW) {
        fault = "the rule for a shortfall of points is none of tlr_shortfall";
    } else if (!options->turns) {
        fault = "a range must span at least one turn";
    } else if (options->zone_exit_cost < 0 || options->zone_exit_cost > TLR_MAX_COST) {
        fault = "the cost of leaving a zone must lie between 0 and TLR_MAX_COST";
    }
    if (fault) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%s", fault);
    if (!options->zones) return TLR_OK;
    return tlri_check_cell_set(query->world, options->zones, "the set of zones", &query->error);
}

tlr_status tlri_march_open(tlr_query *query, tlr_cell from, tlr_cost points,
                           const tlr_turn_options *options, const tlr_path_options *rules,
                           const void *place, tlri_march **march) {
    tlr_status status = tlri_check_question(query, place, "the answer");
    if (status < 0) return status;
    tlri_march *made = *march = tlri_query_scratch(query, &march_scratch);
    if (!made) return TLRI_OUT_OF_MEMORY(&query->error);
    made->options = (tlr_turn_options)TLR_TURN_OPTIONS;
    made->points = TLRI_MIN(points, TLR_MAX_COST);
    made->limit = TLR_MAX_COST;
    made->track = NULL;
    made->aim_count = 0;
    status = tlri_read_options(&made->options, options, &query->error);
    if (status == TLR_OK) status = check_turn_options(query, &made->options, made->points);
    if (status == TLR_OK) status = tlri_check_cell(query->world, from, "the start", &query->error);
    return status == TLR_OK ? tlri_rules_resolve(&made->rules, query, rules, from) : status;
}

/* ---- Steps ---- */

static bool is_in_zone(tlri_march *march, tlr_cell cell) {
    tlri_rules *rules = &march->rules;
    const tlr_cell_set *zones = march->options.zones;
    if (!zones) return false;
    if (rules->gait.size == 1) return tlri_bit(zones->words, cell);
    if (!tlri_footprint_find(&march->footprint, rules->allocator, rules->surface, rules->gait.size,
                             cell)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    for (size_t i = 0; i < march->footprint.cells.count; i++) {
        if (tlri_bit(zones->words, march->footprint.cells.items[i])) return true;
    }
    return false;
}

/* When a step arrives that sets out at `time`, in the turn that ends at `turn_end`; -1 for never.
 */
static tlr_cost time_after(const tlri_march *march, tlr_cost time, tlr_cost turn_end, tlr_cost cost,
                           bool stops) {
    tlr_cost points = march->points;
    if (cost > turn_end - time) {
        if (march->options.shortfall == TLR_SHORTFALL_ALLOW) return turn_end;
        if (cost > points && march->options.shortfall == TLR_SHORTFALL_WAIT) return -1;
        if (turn_end - time < points) time = turn_end, turn_end += points;
    }
    return stops ? turn_end : TLRI_MIN(time + cost, turn_end);
}

static tlr_cost estimate_to_aims(const tlri_march *march, tlr_cell cell) {
    tlr_cost least = march->aim_count ? TLR_MAX_COST : 0;
    for (size_t i = 0; i < march->aim_count; i++) {
        tlr_cost estimate = tlri_estimate_from(&march->aims[i], cell);
        least = TLRI_MIN(least, estimate);
    }
    return least;
}

/* Of two ways that arrive together, the one with cheaper steps is kept. */
static bool offer_arrival(tlri_march *march, tlri_arrival offered) {
    tlri_node *node = tlri_node_for(&march->nodes, offered.key);
    if (!node) return false;
    if (!tlri_node_reached(&march->nodes, node)) tlri_node_improve(&march->nodes, node, 0, 0);
    uint32_t index = node->parent;
    for (; index; index = march->arrivals.items[index].next) {
        tlri_arrival *known = &march->arrivals.items[index];
        if (memcmp(&known->heading, &offered.heading, sizeof offered.heading) != 0) continue;
        if (known->closed || known->time < offered.time ||
            (known->time == offered.time && known->cost <= offered.cost)) {
            return true;
        }
        offered.next = known->next;
        *known = offered;
        break;
    }
    if (!index) {
        index = (uint32_t)march->arrivals.count;
        offered.next = node->parent;
        if (index == UINT32_MAX || !TLRI_PUSH(march->rules.allocator, &march->arrivals, offered)) {
            return false;
        }
        node->parent = index;
    }
    return tlri_queue_push(&march->queue, offered.time + estimate_to_aims(march, offered.cell),
                           index);
}

static void expand_arrival(tlri_march *march, uint32_t index) {
    tlri_rules *rules = &march->rules;
    const tlr_turn_options *options = &march->options;
    tlri_arrival here = march->arrivals.items[index];
    if (!march->points || (march->track && here.key + 1 == march->track_length)) return;
    tlr_cost turn_end = here.time - here.time % march->points + march->points;
    tlri_list_moves(rules, here.cell, TLRI_OUT, &march->moves);
    for (size_t i = 0; i < march->moves.count; i++) {
        const tlri_move *move = &march->moves.items[i];
        if (march->track && move->cell != march->track[here.key + 1]) continue;
        tlri_arrival next = {.cell = move->cell,
                             .key = march->track ? here.key + 1 : move->cell,
                             .parent = index,
                             .heading = here.heading,
                             .in_zone = is_in_zone(march, move->cell)};
        if (here.in_zone && next.in_zone && options->zones_bar_sliding) continue;
        tlr_cost cost = move->cost + (here.in_zone ? options->zone_exit_cost : 0);
        if (rules->options.turn_cost &&
            tlri_steer(rules->surface, here.cell, move, &next.heading)) {
            cost += rules->options.turn_cost;
        }
        next.cost = TLRI_MIN(here.cost + cost, TLR_MAX_COST + 1);
        next.time =
            time_after(march, here.time, turn_end, cost, next.in_zone && options->zones_stop);
        if (next.time > march->limit || (next.time < 0 && march->points == TLR_MAX_COST)) {
            march->cut_short = true;
        } else if (next.time >= 0 && !offer_arrival(march, next)) {
            tlri_rules_out_of_memory(rules);
        }
    }
}

/* ---- The search ---- */

void tlri_march_start(tlri_march *march) {
    tlri_rules *rules = &march->rules;
    march->cut_short = false;
    march->pending = 0;
    march->arrivals.count = 1;
    uint32_t keys = march->track ? (uint32_t)march->track_length : rules->world->cell_count;
    tlri_arrival start = {.time = march->options.spent,
                          .cell = rules->start,
                          .key = march->track ? 0 : rules->start,
                          .heading = TLRI_NO_HEADING,
                          .in_zone = is_in_zone(march, rules->start)};
    if (!tlri_nodes_begin(&march->nodes, rules->allocator, keys) ||
        !tlri_queue_begin(&march->queue, rules->allocator) ||
        (tlri_can_stand(rules, rules->start) && !offer_arrival(march, start))) {
        tlri_rules_out_of_memory(rules);
    }
}

uint32_t tlri_march_next(tlri_march *march, tlr_cost bound) {
    for (uint32_t index; march->rules.status == TLR_OK;) {
        if (march->pending) expand_arrival(march, march->pending);
        march->pending = 0;
        if (tlri_queue_peek(&march->queue) > bound || !tlri_queue_pop(&march->queue, &index)) break;
        tlri_arrival *arrival = &march->arrivals.items[index];
        if (arrival->closed) continue;
        arrival->closed = true;
        march->pending = index;
        tlri_node *node = tlri_node_of(&march->nodes, arrival->key);
        if (tlri_node_closed(&march->nodes, node)) continue;
        tlri_node_close(&march->nodes, node);
        node->cost = arrival->time;
        return index;
    }
    return 0;
}

uint32_t tlri_march_arrival_at(const tlri_march *march, tlr_cell cell) {
    const tlri_node *node = tlri_node_of(&march->nodes, cell);
    uint32_t index = node->parent;
    while (march->arrivals.items[index].time != node->cost)
        index = march->arrivals.items[index].next;
    return index;
}

bool tlri_march_trace(tlri_march *march, uint32_t last, tlri_cell_array *cells) {
    const tlri_arrival *arrivals = march->arrivals.items;
    size_t count = 0;
    for (uint32_t index = last; index; index = arrivals[index].parent) count++;
    if (!TLRI_RESERVE(march->rules.allocator, cells, count)) {
        tlri_rules_out_of_memory(&march->rules);
        return false;
    }
    cells->count = count;
    for (uint32_t index = last; index; index = arrivals[index].parent) {
        cells->items[--count] = arrivals[index].cell;
    }
    return true;
}
