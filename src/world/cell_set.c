#include "world/cell_set.h"

#include "world/world.h"

tlr_status tlr_cell_set_create(const tlr_world *world, tlr_cell_set **set) {
    if (set) *set = NULL;
    if (!world || !set) return TLR_ERROR_ARGUMENT;
    uint64_t *words = tlri_new_cell_bits(world);
    tlr_cell_set *made = words ? tlri_alloc(&world->allocator, 1, sizeof *made) : NULL;
    if (!made) {
        tlri_free(&world->allocator, words);
        return TLR_ERROR_MEMORY;
    }
    *made = (tlr_cell_set){world->allocator, world->cell_count, words, false};
    *set = made;
    return TLR_OK;
}

void tlr_cell_set_destroy(tlr_cell_set *set) {
    if (!set) return;
    tlr_allocator allocator = set->allocator;
    tlri_free(&allocator, set->words);
    tlri_free(&allocator, set);
}

void tlr_cell_set_clear(tlr_cell_set *set) {
    if (set) memset(set->words, 0, tlri_words_for(set->cell_count) * sizeof *set->words);
}

/* The bits of the last word that are cells. */
static uint64_t last_word_mask(const tlr_cell_set *set) {
    return UINT64_MAX >> (63 - (set->cell_count - 1) % 64);
}

void tlr_cell_set_fill(tlr_cell_set *set) {
    if (!set) return;
    size_t count = tlr_cell_set_word_count(set);
    memset(set->words, 0xFF, count * sizeof *set->words);
    set->words[count - 1] = last_word_mask(set);
}

static tlr_status check_members(const tlr_cell_set *set, const tlr_cell *cells, size_t count) {
    if (!set || (count && !cells)) return TLR_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++) {
        if (cells[i] >= set->cell_count) return TLR_ERROR_OFF_MAP;
    }
    return TLR_OK;
}

tlr_status tlr_cell_set_add(tlr_cell_set *set, const tlr_cell *cells, size_t count) {
    tlr_status status = check_members(set, cells, count);
    for (size_t i = 0; status >= 0 && i < count; i++) tlri_set_bit(set->words, cells[i]);
    return status;
}

tlr_status tlr_cell_set_remove(tlr_cell_set *set, const tlr_cell *cells, size_t count) {
    tlr_status status = check_members(set, cells, count);
    for (size_t i = 0; status >= 0 && i < count; i++) tlri_clear_bit(set->words, cells[i]);
    return status;
}

static bool of_one_size(const tlr_cell_set *set, const tlr_cell_set *other) {
    return set && other && set->cell_count == other->cell_count;
}

tlr_status tlr_cell_set_copy(tlr_cell_set *set, const tlr_cell_set *other) {
    if (!of_one_size(set, other)) return TLR_ERROR_ARGUMENT;
    return tlr_cell_set_load_words(set, other->words, tlr_cell_set_word_count(other));
}

tlr_status tlr_cell_set_intersect(tlr_cell_set *set, const tlr_cell_set *other) {
    if (!of_one_size(set, other)) return TLR_ERROR_ARGUMENT;
    for (size_t i = 0; i < tlri_words_for(set->cell_count); i++) set->words[i] &= other->words[i];
    return TLR_OK;
}

tlr_status tlr_cell_set_subtract(tlr_cell_set *set, const tlr_cell_set *other) {
    if (!of_one_size(set, other)) return TLR_ERROR_ARGUMENT;
    for (size_t i = 0; i < tlri_words_for(set->cell_count); i++) set->words[i] &= ~other->words[i];
    return TLR_OK;
}

tlr_status tlr_cell_set_merge(tlr_cell_set *set, const tlr_cell_set *other) {
    if (!of_one_size(set, other)) return TLR_ERROR_ARGUMENT;
    for (size_t i = 0; i < tlri_words_for(set->cell_count); i++) set->words[i] |= other->words[i];
    return TLR_OK;
}

bool tlr_cell_set_has(const tlr_cell_set *set, tlr_cell cell) {
    return set && cell < set->cell_count && tlri_bit(set->words, cell);
}

uint32_t tlr_cell_set_count(const tlr_cell_set *set) {
    return set ? (uint32_t)tlri_count_words(set->words, tlri_words_for(set->cell_count)) : 0;
}

tlr_cell tlr_cell_set_next(const tlr_cell_set *set, tlr_cell from) {
    if (!set) return TLR_NO_CELL;
    uint64_t next = tlri_next_bit(set->words, from, set->cell_count);
    return next < set->cell_count ? (tlr_cell)next : TLR_NO_CELL;
}

const uint64_t *tlr_cell_set_words(const tlr_cell_set *set) {
    return set ? set->words : NULL;
}

size_t tlr_cell_set_word_count(const tlr_cell_set *set) {
    return set ? (set->cell_count + 63) / 64 : 0;
}

tlr_status tlr_cell_set_load_words(tlr_cell_set *set, const uint64_t *words, size_t count) {
    if (!set || !words || count != tlr_cell_set_word_count(set)) return TLR_ERROR_ARGUMENT;
    if (words[count - 1] & ~last_word_mask(set)) return TLR_ERROR_OFF_MAP;
    memmove(set->words, words, count * sizeof *words);
    return TLR_OK;
}

tlr_status tlri_check_cell_set(const tlr_world *world, const tlr_cell_set *set, const char *role,
                               tlr_error *error) {
    if (!set) return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%s is NULL", role);
    if (set->cell_count == world->cell_count) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%s is for a world of %u cells, and this has %u",
                     role, set->cell_count, world->cell_count);
}
