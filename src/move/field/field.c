/* A field as an array of values: creating it, reading it, and arithmetic on it. */
#include "move/field/field.h"

#include <string.h>

tlr_status tlr_field_create(const tlr_world *world, tlr_field **field) {
    if (field) *field = NULL;
    if (!world || !field) return TLR_ERROR_ARGUMENT;
    tlr_field *made = tlri_alloc_zero(&world->allocator, 1, sizeof *made);
    if (!made) return TLR_ERROR_MEMORY;
    made->world = tlri_world_share(world);
    made->minima =
        tlri_alloc(&world->allocator, tlri_words_for(world->cell_count), sizeof *made->minima);
    if (!made->minima ||
        !tlri_paged_values_create(&made->values, &world->allocator, world->cell_count)) {
        tlr_field_destroy(made);
        return TLR_ERROR_MEMORY;
    }
    made->revision = UINT64_MAX;
    made->max_cost = TLR_COST_INFINITE;
    *field = made;
    return TLR_OK;
}

void tlr_field_destroy(tlr_field *field) {
    if (!field) return;
    tlr_world *world = field->world;
    tlri_paged_values_release(&field->values, &world->allocator);
    tlri_owner_map_release(&field->owners, &world->allocator);
    tlri_paged_values_release(&field->costs, &world->allocator);
    tlri_free(&world->allocator, field->minima);
    tlri_free(&world->allocator, field);
    tlr_world_destroy(world);
}

const char *tlr_field_error(const tlr_field *field) {
    return field ? field->error.message : "the field is NULL";
}

const tlr_cost *tlr_field_values(const tlr_field *field) {
    return field ? tlri_whole_array(tlri_shown_values(field)) : NULL;
}

tlr_cost tlr_field_value(const tlr_field *field, tlr_cell cell) {
    return field && cell < field->world->cell_count ? tlri_value_at(tlri_shown_values(field), cell)
                                                    : TLR_COST_INFINITE;
}

/* Gives the first page from `page` on that may have a value, or the number of pages. */
static uint32_t next_page_with_values(const tlri_paged_values *values, uint32_t page) {
    if (values->background != TLR_COST_INFINITE || values->has_holes) return page;
    const uint8_t *live = memchr(values->is_live + page, true, values->page_count - page);
    return live ? (uint32_t)(live - values->is_live) : values->page_count;
}

size_t tlr_field_cells(const tlr_field *field, tlr_cell *cells, size_t capacity) {
    if (!field) return 0;
    const tlri_paged_values *values = tlri_shown_values(field);
    size_t count = 0;
    for (uint32_t page = 0; (page = next_page_with_values(values, page)) < values->page_count;
         page++) {
        for (tlr_cell cell = page * TLRI_VALUE_PAGE; cell < tlri_page_end(values, page); cell++) {
            if (tlri_value_at(values, cell) == TLR_COST_INFINITE) continue;
            if (cells && count < capacity) cells[count] = cell;
            count++;
        }
    }
    return count;
}

bool tlr_field_is_current(const tlr_field *field) {
    return field && field->revision >= field->world->revision;
}

tlr_status tlri_make_weight(double weight, int32_t *factor, tlr_error *error) {
    if (!(weight >= -TLR_MAX_MULTIPLIER && weight <= TLR_MAX_MULTIPLIER)) {
        return TLRI_FAIL(error, TLRI_RANGE_FAULT(weight < 0 || weight > 0),
                         "a weight lies within %g of 0, and %g does not", TLR_MAX_MULTIPLIER,
                         weight);
    }
    *factor = (int32_t)tlri_round(weight * TLRI_FACTOR_ONE);
    return TLR_OK;
}

tlr_cost tlri_apply_weight(tlr_cost value, int32_t factor) {
    int64_t whole = value / TLRI_FACTOR_ONE, part = value % TLRI_FACTOR_ONE * factor;
    if (TLRI_UNLIKELY(TLRI_ABS(whole) > INT32_MAX) &&
        tlri_compare_products(TLRI_ABS(whole), TLRI_ABS(factor), TLR_MAX_COST, 3) > 0) {
        return 3 * TLR_MAX_COST;
    }
    return whole * factor +
           (part + (part < 0 ? -TLRI_FACTOR_ONE : TLRI_FACTOR_ONE) / 2) / TLRI_FACTOR_ONE;
}

static tlr_status refuse_overflowing_value(tlr_field *field, tlr_cell cell) {
    return TLRI_FAIL(&field->error, TLR_ERROR_LIMIT,
                     "the value of cell %u would overflow: it must lie within TLR_MAX_COST of 0",
                     (unsigned)cell);
}

/* `start` plus a weighted term, if both exist. */
TLRI_INLINE tlr_cost weighted_sum(tlr_cost start, tlr_cost term, int32_t factor) {
    if (start == TLR_COST_INFINITE || term == TLR_COST_INFINITE) return TLR_COST_INFINITE;
    return start + tlri_apply_weight(term, factor);
}

/* What tlr_field_add() or, with no `base`, tlr_field_scale() computes. */
typedef struct field_sum {
    const tlri_paged_values *base, *terms;
    int32_t factor;
} field_sum;

TLRI_INLINE tlr_cost sum_at(const field_sum *sum, tlr_cell cell) {
    return weighted_sum(sum->base ? tlri_value_at(sum->base, cell) : 0,
                        tlri_value_at(sum->terms, cell), sum->factor);
}

TLRI_INLINE bool overflows_field(tlr_cost value) {
    return value != TLR_COST_INFINITE && !tlri_fits_field(value);
}

static bool has_background(const tlri_paged_values *values) {
    return values->has_holes || values->background != TLR_COST_INFINITE;
}

/* Makes live each page in which the sum is not one background and one value for the holes. */
static void touch_pages_of_sum(tlri_paged_values *values, const field_sum *sum, bool all) {
    if (all) {
        for (uint32_t page = 0; page < values->page_count; page++) tlri_touch_page(values, page);
    } else if (has_background(values)) {
        for (uint32_t i = 0; i < sum->terms->live_count; i++)
            tlri_touch_page(values, sum->terms->live[i]);
    }
}

static tlri_paged_values *values_to_change(tlr_field *field) {
    return field->has_costs ? &field->costs : &field->values;
}

/* After arithmetic, walks follow the very values that the game reads. */
static void unsettle(tlr_field *field) {
    if (field->has_costs) tlri_swap_values(&field->values, &field->costs);
    field->has_costs = field->settled = false;
}

static tlr_status store_weighted_sums(tlr_field *field, const tlri_paged_values *base,
                                      const tlr_field *other, double weight) {
    tlri_paged_values *values = values_to_change(field);
    const tlri_paged_values *terms = tlri_shown_values(other);
    int32_t factor = 0;
    tlr_status status = tlri_make_weight(weight, &factor, &field->error);
    if (status < 0) return status;
    field_sum sum = {base, terms, factor};
    tlr_cost background = weighted_sum(base ? base->background : 0, terms->background, factor);
    tlr_cost hole_value =
        !values->has_holes
            ? background
            : weighted_sum(base ? base->hole_value : 0,
                           terms == values ? terms->hole_value : terms->background, factor);
    bool all = (terms != values && terms->has_holes && has_background(values)) ||
               overflows_field(background) || overflows_field(hole_value);

    /* Making a page live changes no value, so a refusal still leaves the field as it was. */
    uint32_t were_live = values->live_count;
    touch_pages_of_sum(values, &sum, all);
    for (uint32_t i = were_live; i < values->live_count && !field->has_costs; i++)
        field->minima[values->live[i]] = UINT64_MAX;
    TLRI_FOR_LIVE_CELLS(values, cell) {
        if (overflows_field(sum_at(&sum, cell))) return refuse_overflowing_value(field, cell);
    }
    TLRI_FOR_LIVE_CELLS(values, cell) values->cells[cell] = sum_at(&sum, cell);
    if (all) background = hole_value = TLR_COST_INFINITE;
    tlri_set_background(values, background, values->has_holes, hole_value);
    unsettle(field);
    field->outward = false;
    if (!base || !field->limited_scale) {
        tlr_cost scale = tlri_apply_weight(other->limited_scale, factor);
        field->limited_scale = (int32_t)TLRI_MAX(-INT32_MAX, TLRI_MIN(scale, INT32_MAX));
    }
    return TLR_OK;
}

tlr_status tlr_field_scale(tlr_field *field, double weight) {
    return field ? store_weighted_sums(field, NULL, field, weight) : TLR_ERROR_ARGUMENT;
}

tlr_status tlr_field_add(tlr_field *field, const tlr_field *other, double weight) {
    if (!field) return TLR_ERROR_ARGUMENT;
    if (!other || other->world != field->world) {
        return TLRI_FAIL(&field->error, TLR_ERROR_ARGUMENT,
                         "the field to add is NULL or belongs to another world");
    }
    tlr_status status = store_weighted_sums(field, tlri_shown_values(field), other, weight);
    if (status == TLR_OK) field->revision = TLRI_MIN(field->revision, other->revision);
    return status;
}

tlr_status tlr_field_set_values(tlr_field *field, const tlr_cost *values) {
    if (!field) return TLR_ERROR_ARGUMENT;
    if (!values) return TLRI_FAIL(&field->error, TLR_ERROR_ARGUMENT, "the values are NULL");
    for (tlr_cell cell = 0; cell < field->world->cell_count; cell++) {
        if (values[cell] != TLR_COST_INFINITE && !tlri_fits_field(values[cell])) {
            return refuse_overflowing_value(field, cell);
        }
    }
    /* `values` may be the field's own array, which then holds the background too. */
    tlri_paged_values *own = values_to_change(field);
    for (uint32_t page = 0; page < own->page_count; page++) {
        tlr_cell first = page * TLRI_VALUE_PAGE, end = tlri_page_end(own, page), cell = first;
        while (!own->is_live[page] && cell < end && values[cell] == tlri_background_at(own, cell))
            cell++;
        if (cell < end)
            memmove(tlri_value_to_write(own, first), values + first,
                    (end - first) * sizeof *values);
    }
    field->revision = UINT64_MAX;
    field->limited_scale = 0;
    field->unit.is_set = false;
    field->max_cost = TLR_COST_INFINITE;
    field->outward = false;
    unsettle(field);
    return TLR_OK;
}

tlr_status tlr_field_cap(tlr_field *field, tlr_cost most) {
    if (!field) return TLR_ERROR_ARGUMENT;
    if (!tlri_fits_field(most)) {
        return TLRI_FAIL(&field->error, TLR_ERROR_LIMIT, "a cap lies within TLR_MAX_COST of 0");
    }
    unsettle(field);
    tlri_paged_values *values = &field->values;
    TLRI_FOR_LIVE_CELLS(values, cell) values->cells[cell] = TLRI_MIN(values->cells[cell], most);
    tlri_set_background(values, TLRI_MIN(values->background, most), values->has_holes,
                        TLRI_MIN(values->hole_value, most));
    field->limited_scale = 0;
    return TLR_OK;
}
