/*
 * A chunk of endless caves. The caves are thresholded noise, which has no seams. To join them all
 * with no search of the whole map, the map is divided into fixed tiles of 32 by 32 cells. Each tile
 * opens one gate to each of its four neighbours, at a place that both work out alike, and tunnels.c
 * then joins all the open cells within the tile. A chunk digs every tile that it overlaps.
 *
 *     +---.--+--.---+
 *     |      .      |      . a gate
 *     .      |      .
 *     +-.----+----.-+
 */
#include "gen/dungeon.h"
#include "gen/graph_search.h"
#include "gen/order_statistics.h"
#include "gen/plane_noise.h"

enum { CAVE_TILE = 32, CAVE_TILE_CELLS = CAVE_TILE * CAVE_TILE, SMALLEST_ENDLESS_CAVE = 8 };

typedef struct cave_digger {
    tlri_dungeon *chunk;
    tlri_dungeon tile; /* on a world of one tile */
    tlri_plane_noise noise;
    int32_t level;
} cave_digger;

static uint64_t random_for_tile(const cave_digger *digger, tlri_stream stream, uint32_t round,
                                int32_t level, tlri_place corner) {
    return tlri_random_at(tlri_gen_random(&digger->chunk->gen, stream, round, (uint32_t)level),
                          corner);
}

static tlr_cell cell_of_tile(tlri_place place) {
    return (tlr_cell)(place.y % CAVE_TILE * CAVE_TILE + place.x % CAVE_TILE);
}

/* The gate out of the tile at `corner`, southwards or else eastwards: its near cell or its far. */
static tlr_cell cell_of_gate(const cave_digger *digger, tlri_place corner, bool south, bool far) {
    const tlri_lattice *lattice = digger->noise.lattice;
    uint64_t random = random_for_tile(digger, TLRI_STREAM_GATES, south, digger->level, corner);
    for (int32_t along = 2 + (int32_t)(random % (CAVE_TILE - 5));; along++) {
        tlri_place near = {south ? along : CAVE_TILE - 1, south ? CAVE_TILE - 1 : along};
        for (uint32_t slot = 0; slot < lattice->degree; slot++) {
            tlri_place next = tlri_lattice_move(lattice, near, slot);
            if ((south ? next.y : next.x) == CAVE_TILE) return cell_of_tile(far ? next : near);
        }
    }
}

/* The cell of a tile from which stairs lead from `level` to the next. */
static tlr_cell stairs_of_tile(const cave_digger *digger, tlri_place corner, int32_t level) {
    return (tlr_cell)(random_for_tile(digger, TLRI_STREAM_STAIRS, 0, level, corner) %
                      CAVE_TILE_CELLS);
}

static void open_gates_and_stairs(cave_digger *digger, tlri_place corner) {
    uint8_t *blocks = digger->tile.blocks;
    blocks[cell_of_gate(digger, corner, false, false)] = TLRI_OPEN;
    blocks[cell_of_gate(digger, corner, true, false)] = TLRI_OPEN;
    blocks[cell_of_gate(digger, (tlri_place){corner.x - CAVE_TILE, corner.y}, false, true)] =
        TLRI_OPEN;
    blocks[cell_of_gate(digger, (tlri_place){corner.x, corner.y - CAVE_TILE}, true, true)] =
        TLRI_OPEN;
    if (digger->level > 0) blocks[stairs_of_tile(digger, corner, digger->level - 1)] = TLRI_OPEN;
    if (digger->level + 1 < digger->chunk->gen.world->surface->info.levels)
        blocks[stairs_of_tile(digger, corner, digger->level)] = TLRI_OPEN;
}

static void dig_cave_tile(cave_digger *digger, tlri_place corner) {
    tlri_dungeon *tile = &digger->tile;
    int32_t open = (int32_t)tlri_gen_share(TLRI_RANK_ONE, tile->options.open_percent);
    for (int32_t cell = 0; cell < CAVE_TILE_CELLS; cell++) {
        tlri_place place = {corner.x + cell % CAVE_TILE, corner.y + cell / CAVE_TILE};
        tile->blocks[cell] =
            tlri_noise_rank_at(&digger->noise, place) < open ? TLRI_OPEN : TLRI_ROCK;
    }
    size_t mark = tile->gen.blocks.count;
    tlri_fill_pockets(tile, SMALLEST_ENDLESS_CAVE);
    tlri_gen_free_since(&tile->gen, mark);
    open_gates_and_stairs(digger, corner);
    tile->gen.seed = random_for_tile(digger, TLRI_STREAM_LOOPS, 0, digger->level, corner);
    tlri_dig_tunnels(tile);
}

static void copy_tile_to_chunk(cave_digger *digger, tlri_place corner) {
    tlri_dungeon *chunk = digger->chunk;
    const tlr_world *world = chunk->gen.world;
    const tlr_surface_info *info = &world->surface->info;
    tlr_cell stairs = digger->level + 1 < info->levels
                          ? stairs_of_tile(digger, corner, digger->level)
                          : TLR_NO_CELL;
    for (int32_t i = 0; i < CAVE_TILE_CELLS; i++) {
        tlri_place at = {corner.x - world->origin.x + i % CAVE_TILE,
                         corner.y - world->origin.y + i / CAVE_TILE};
        tlr_cell cell = tlri_cell_at(world->surface, at, digger->level);
        if (cell == TLR_NO_CELL) continue;
        chunk->blocks[cell] = digger->tile.blocks[i];
        if ((tlr_cell)i == stairs)
            chunk->stairs[chunk->stair_count++] =
                (tlri_stairway){cell, cell + (tlr_cell)(info->width * info->height)};
    }
}

static void dig_cave_level(cave_digger *digger) {
    const tlr_world *world = digger->chunk->gen.world;
    const tlr_surface_info *info = &world->surface->info;
    uint64_t key =
        tlri_gen_random(&digger->chunk->gen, TLRI_STREAM_CAVES, 0, (uint32_t)digger->level);
    tlri_plane_noise_init(&digger->noise, world->surface, key,
                          (int32_t)tlri_round(digger->tile.options.endless_scale), 3);
    tlri_place first = {(int32_t)tlri_floor_div(world->origin.x, CAVE_TILE) * CAVE_TILE,
                        (int32_t)tlri_floor_div(world->origin.y, CAVE_TILE) * CAVE_TILE};
    for (tlri_place corner = first; corner.y < world->origin.y + info->height;
         corner.y += CAVE_TILE) {
        for (corner.x = first.x; corner.x < world->origin.x + info->width; corner.x += CAVE_TILE) {
            dig_cave_tile(digger, corner);
            copy_tile_to_chunk(digger, corner);
        }
    }
}

void tlri_dig_endless_caves(tlri_dungeon *dungeon) {
    const tlr_surface *surface = dungeon->gen.world->surface;
    const tlr_surface_info *info = &surface->info;
    tlr_world_def def = surface->def;
    def.struct_size = sizeof def, def.allocator = &surface->allocator;
    def.width = def.height = CAVE_TILE, def.levels = 1;
    size_t tiles = (size_t)(info->width / CAVE_TILE + 2) * (size_t)(info->height / CAVE_TILE + 2);
    dungeon->stairs =
        tlri_gen_alloc(&dungeon->gen, tiles * (size_t)(info->levels - 1), sizeof *dungeon->stairs);
    tlr_world *one_tile = NULL;
    dungeon->gen.failed |= dungeon->gen.failed || tlr_world_create(&def, &one_tile) < 0;
    if (dungeon->gen.failed) return;
    cave_digger digger = {.chunk = dungeon, .tile.options = dungeon->options};
    tlri_gen_context *gen = &digger.tile.gen;
    (void)tlri_gen_start(gen, one_tile, dungeon->options.version, 0);
    digger.tile.blocks = TLRI_PER_CELL(gen, uint8_t);
    digger.tile.boundary_distance = tlri_gen_distances(gen, TLRI_INTERIOR);
    for (; !gen->failed && digger.level < info->levels; digger.level++) dig_cave_level(&digger);
    dungeon->gen.failed = gen->failed;
    tlri_gen_end(gen);
    tlr_world_destroy(one_tile);
}
