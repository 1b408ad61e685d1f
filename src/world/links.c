#include "world/links.h"

#include "world/layer_table.h"
#include "world/value_layers.h"

static void destroy_links(tlr_world *world) {
    tlri_links *links = world->links;
    if (!links) return;
    for (int direction = 0; direction < 2; direction++) {
        tlri_map_destroy(&links->heads[direction], &world->allocator);
        tlri_free(&world->allocator, links->linked[direction]);
    }
    tlri_free(&world->allocator, links->pool.items);
    tlri_free(&world->allocator, links);
    world->links = NULL;
}

static bool create_links(tlr_world *world) {
    tlri_links *links = world->links = tlri_alloc_zero(&world->allocator, 1, sizeof *links);
    if (!links) return false;
    links->linked[TLRI_OUT] = tlri_new_cell_bits(world);
    links->linked[TLRI_IN] = tlri_new_cell_bits(world);
    if (links->linked[TLRI_OUT] && links->linked[TLRI_IN] &&
        TLRI_PUSH(&world->allocator, &links->pool, (tlri_link){0})) {
        return true;
    }
    destroy_links(world);
    return false;
}

bool tlri_links_reserve(tlr_world *world, size_t more) {
    if (!more) return true;
    if (!world->links && !create_links(world)) return false;
    tlri_links *links = world->links;
    size_t wanted = links->count + more;
    return wanted < UINT32_MAX && TLRI_RESERVE(&world->allocator, &links->pool, wanted + 1) &&
           tlri_map_reserve(&links->heads[TLRI_OUT], &world->allocator, wanted) &&
           tlri_map_reserve(&links->heads[TLRI_IN], &world->allocator, wanted);
}

/* The index in a cell's list that points, or would point, at the link with these ends. */
static uint32_t *place_in_list(tlri_links *links, const tlr_cell ends[2],
                               tlri_step_direction direction) {
    uint32_t *place = tlri_map_find(&links->heads[direction], ends[direction]);
    while (place && *place && links->pool.items[*place].ends[!direction] < ends[!direction]) {
        place = &links->pool.items[*place].next[direction];
    }
    return place;
}

static tlri_link *find_link(const tlr_world *world, tlr_cell from, tlr_cell to) {
    if (!world->links) return NULL;
    const uint32_t *place = place_in_list(world->links, (tlr_cell[]){from, to}, TLRI_OUT);
    tlri_link *link = place && *place ? &world->links->pool.items[*place] : NULL;
    return link && link->ends[1] == to ? link : NULL;
}

static tlri_link *insert_link(tlri_links *links, tlr_cell from, tlr_cell to) {
    uint32_t index = links->first_free ? links->first_free : (uint32_t)links->pool.count++;
    tlri_link *link = &links->pool.items[index];
    if (links->first_free) links->first_free = link->next[0];
    *link = (tlri_link){.ends = {from, to}};
    for (tlri_step_direction direction = TLRI_OUT; direction <= TLRI_IN; direction++) {
        uint32_t *place = place_in_list(links, link->ends, direction);
        if (place) {
            link->next[direction] = *place;
            *place = index;
        } else {
            tlri_map_put(&links->heads[direction], link->ends[direction], index);
            tlri_set_bit(links->linked[direction], link->ends[direction]);
        }
    }
    links->count++;
    return link;
}

static void put_link(tlr_world *world, tlr_cell from, tlr_cell to, int32_t factor) {
    tlri_link *link = find_link(world, from, to);
    if (!link) link = insert_link(world->links, from, to);
    if (link->factor == factor) return;
    link->factor = factor;
    tlri_world_changed(world, TLRI_CHANGED_LINK, from, to);
}

static void drop_link(tlr_world *world, tlr_cell from, tlr_cell to) {
    tlri_link *link = find_link(world, from, to);
    if (!link) return;
    tlri_links *links = world->links;
    for (tlri_step_direction direction = TLRI_OUT; direction <= TLRI_IN; direction++) {
        *place_in_list(links, link->ends, direction) = link->next[direction];
        if (*tlri_map_find(&links->heads[direction], link->ends[direction])) continue;
        tlri_map_remove(&links->heads[direction], link->ends[direction]);
        tlri_clear_bit(links->linked[direction], link->ends[direction]);
    }
    link->factor = 0;
    link->next[0] = links->first_free;
    links->first_free = (uint32_t)(link - links->pool.items);
    links->count--;
    tlri_world_changed(world, TLRI_CHANGED_LINK, from, to);
}

static tlr_status check_link_ends(tlr_world *world, tlr_cell from, tlr_cell to) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_cell(world, from, "the start of the link", &world->error);
    return status < 0 ? status : tlri_check_cell(world, to, "the end of the link", &world->error);
}

tlr_status tlr_world_set_link(tlr_world *world, tlr_cell from, tlr_cell to, double length) {
    int32_t factor = 0;
    tlr_status status = check_link_ends(world, from, to);
    if (status >= 0) status = tlri_make_factor(length, "the link's length", &factor, &world->error);
    if (status < 0) return status;
    if (from == to) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "a link cannot join a cell to itself");
    }
    if (!tlri_links_reserve(world, 1)) return TLRI_OUT_OF_MEMORY(&world->error);
    put_link(world, from, to, factor);
    return TLR_OK;
}

tlr_status tlr_world_remove_link(tlr_world *world, tlr_cell from, tlr_cell to) {
    tlr_status status = check_link_ends(world, from, to);
    if (status >= 0) drop_link(world, from, to);
    return status;
}

size_t tlr_world_links(const tlr_world *world, tlr_cell from, tlr_link *links, size_t capacity) {
    if (from >= tlr_world_cell_count(world)) return 0;
    size_t count = 0;
    for (const tlri_link *link = tlri_first_link(world, from, TLRI_OUT); link;
         link = tlri_next_link(world, link, TLRI_OUT), count++) {
        if (!links || count >= capacity) continue;
        links[count] = (tlr_link){link->ends[1], (double)link->factor / TLRI_FACTOR_ONE};
    }
    return count;
}

static bool reserve_links_copy(tlr_world *world, const tlri_cell_copy *copy) {
    size_t more = 0;
    for (size_t i = 0; copy->source->links && i < copy->count; i++)
        more += tlr_world_links(copy->source, copy->from[i], NULL, 0);
    return tlri_links_reserve(world, more);
}

static bool copy_has_link(const tlr_world *world, const tlri_cell_copy *copy, tlr_cell from,
                          tlr_cell to) {
    const tlri_link *link = tlri_first_link(copy->source, from, TLRI_OUT);
    while (link && tlri_copy_of_cell(world, copy, link->ends[1]) != to)
        link = tlri_next_link(copy->source, link, TLRI_OUT);
    return link != NULL;
}

static void copy_links(tlr_world *world, const tlri_cell_copy *copy) {
    for (size_t i = 0; world->links && i < copy->count; i++) {
        const tlri_link *link = tlri_first_link(world, copy->to[i], TLRI_OUT);
        while (link) {
            tlr_cell to = link->ends[1];
            link = tlri_next_link(world, link, TLRI_OUT);
            if (!copy_has_link(world, copy, copy->from[i], to)) drop_link(world, copy->to[i], to);
        }
        for (link = tlri_first_link(copy->source, copy->from[i], TLRI_OUT); link;
             link = tlri_next_link(copy->source, link, TLRI_OUT)) {
            tlr_cell to = tlri_copy_of_cell(world, copy, link->ends[1]);
            if (to != TLR_NO_CELL) put_link(world, copy->to[i], to, link->factor);
        }
    }
}

/* The first cell at or after `from` that a link leaves, or the number of cells. */
static tlr_cell next_linked_cell(const tlr_world *world, tlr_cell from) {
    if (!world->links) return world->cell_count;
    return (tlr_cell)tlri_next_bit(world->links->linked[TLRI_OUT], from, world->cell_count);
}

static bool clone_links(tlr_world *world, const tlr_world *source) {
    if (!tlri_links_reserve(world, tlri_link_count(source))) return false;
    for (tlr_cell cell = next_linked_cell(source, 0); cell < source->cell_count;
         cell = next_linked_cell(source, cell + 1)) {
        copy_links(world,
                   &(tlri_cell_copy){.source = source, .from = &cell, .to = &cell, .count = 1});
    }
    return true;
}

static void save_links(const tlr_world *world, tlri_writer *writer) {
    for (tlr_cell cell = next_linked_cell(world, 0); cell < world->cell_count;
         cell = next_linked_cell(world, cell + 1)) {
        for (const tlri_link *link = tlri_first_link(world, cell, TLRI_OUT); link;
             link = tlri_next_link(world, link, TLRI_OUT)) {
            tlri_write_number(writer, cell);
            tlri_write_number(writer, link->ends[1]);
            tlri_write_signed(writer, link->factor);
        }
    }
}

static tlr_status load_links(tlr_world *world, tlri_reader *reader) {
    tlri_min_max bounds = tlri_layer_bounds(TLR_LAYER_COST);
    while (reader->left) {
        tlr_cell from = (tlr_cell)tlri_read_number(reader, world->cell_count - 1);
        tlr_cell to = (tlr_cell)tlri_read_number(reader, world->cell_count - 1);
        int32_t factor = (int32_t)tlri_read_signed(reader, bounds.least, bounds.most);
        if (from == to) reader->failed = true;
        if (reader->failed) break;
        if (!tlri_links_reserve(world, 1)) return TLR_ERROR_MEMORY;
        put_link(world, from, to, factor);
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_link_layer_ops = {
    "LINK", destroy_links, clone_links, reserve_links_copy, copy_links, save_links, load_links};
