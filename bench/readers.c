/*
 * How each reader's time and memory grow with 10 times the cells. Each load has a fresh process,
 * as a user's has, so that none inherits pages from another.
 */
#include "support/measure.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tilelore/io.h>

enum { ROUNDS = 7, WIDTH = 1000, TIMES = 10 };

static void require(bool success) {
    if (!success) bench_check(TLR_ERROR_FILE);
}

static void write_world(const char *path, int height) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = WIDTH, def.height = height;
    tlr_world *world;
    uint64_t random = 1;
    bench_check(tlr_world_create(&def, &world));
    for (tlr_cell cell = tlr_world_cell_count(world); cell--;)
        bench_check(
            tlr_world_set_blocks(world, cell, bench_random(&random, 4) ? 0 : TLR_BLOCKS_BOTH));
    bench_check(tlr_save(world, path, NULL));
    tlr_world_destroy(world);
}

static void write_table(const char *path, int height) {
    FILE *file = fopen(path, "w");
    uint64_t random = 1;
    require(file);
    for (int cell = 1; cell <= WIDTH * height; cell++)
        fprintf(file, "%.10g%c", 1 + bench_random(&random, 20) / 2.0, cell % WIDTH ? ',' : '\n');
    require(fclose(file) == 0);
}

static void write_board(const char *path, int height) {
    FILE *file = fopen(path, "w");
    uint64_t random = 1;
    require(file);
    fprintf(file, "size %d %d\n", WIDTH, height);
    for (int cell = 0; cell < WIDTH * height; cell++)
        fprintf(file, "hex 0000 %d \"%s\" \"\"\n", cell % 5,
                bench_random(&random, 4) ? "" : "woods:1");
    require(fclose(file) == 0);
}

static void write_image(const char *path, int height) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = (uint32_t)height};
    uint8_t *pixels = malloc((size_t)WIDTH * image.height);
    uint64_t random = 1;
    require(pixels);
    for (int pixel = 0; pixels && pixel < WIDTH * height; pixel++)
        pixels[pixel] = (uint8_t)(pixel % 200 + (int)bench_random(&random, 8));
    require(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
    free(pixels);
}

static void print_plane(FILE *file, const char *plane, const char *letters, int height) {
    uint64_t random = 1;
    for (int y = 0; y < height; y++) {
        fprintf(file, "%s%04d=\"", plane, y);
        for (int x = 0; x < WIDTH; x++)
            fputc(letters[bench_random(&random, (uint32_t)strlen(letters))], file);
        fputs("\"\n", file);
    }
}

static void write_freeciv(const char *path, int height) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    require(file);
    fputs("[savefile]\nextras_vector=\"River\",\"Gold\"\n[map]\n", file);
    print_plane(file, "t", "::  gphf", height);
    print_plane(file, "e00_", "00000012", height);
    require(fclose(file) == 0);

    struct archive *writer = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    require(!archive_write_add_filter_gzip(writer) && !archive_write_set_format_raw(writer) &&
            !archive_write_open_filename(writer, path) && !archive_write_header(writer, entry) &&
            archive_write_data(writer, text, size) > 0 && !archive_write_free(writer));
    archive_entry_free(entry);
    free(text);
}

enum { ROOM = 100 }; /* the side of each level or map of a world */

static void print_room(FILE *file, uint64_t *random) {
    for (int cell = 0; cell < ROOM * ROOM; cell++)
        fprintf(file, "%s%d", cell ? "," : "", !bench_random(random, 4));
}

static void print_ldtk_level(FILE *file, int room, uint64_t *random) {
    fprintf(file,
            "%s{\"worldX\":%d,\"worldY\":%d,\"pxWid\":%d,\"pxHei\":%d,\"layerInstances\":["
            "{\"__type\":\"IntGrid\",\"__identifier\":\"Collisions\",\"__cWid\":%d,\"__cHei\":%d,"
            "\"layerDefUid\":1,\"__tilesetDefUid\":2,\"intGridCsv\":[",
            room ? "," : "", room * ROOM % WIDTH * 16, room * ROOM / WIDTH * ROOM * 16, ROOM * 16,
            ROOM * 16, ROOM, ROOM);
    print_room(file, random);
    fputs("],\"autoLayerTiles\":[", file);
    for (int cell = 0; cell < ROOM * ROOM; cell += 20)
        fprintf(file, "%s{\"px\":[%d,%d],\"t\":%u,\"f\":0}", cell ? "," : "", cell % ROOM * 16,
                cell / ROOM * 16, bench_random(random, 200));
    fputs("]},{\"__type\":\"Entities\",\"entityInstances\":[", file);
    for (int entity = 0; entity < 20; entity++)
        fprintf(file, "%s{\"__identifier\":\"Coin\",\"px\":[%d,8]}", entity ? "," : "",
                entity * 16);
    fputs("]}]}", file);
}

static void write_ldtk(const char *path, int height) {
    FILE *file = fopen(path, "w");
    uint64_t random = 1;
    require(file);
    fputs("{\"defs\":{\"layers\":[{\"uid\":1,\"__type\":\"IntGrid\",\"intGridValues\":["
          "{\"identifier\":\"walls\"}]}],\"tilesets\":[{\"uid\":2}]},\"levels\":[",
          file);
    for (int room = 0; room < WIDTH / ROOM * height / ROOM; room++)
        print_ldtk_level(file, room, &random);
    fputs("]}", file);
    require(fclose(file) == 0);
}

static void name_world_map(char name[600], const char *world, int room) {
    snprintf(name, 600, "%s-%d-%d.tmx", world, room * ROOM % WIDTH / ROOM, room * ROOM / WIDTH);
}

static void write_tiled_world(const char *path, int height) {
    uint64_t random = 1;
    for (int room = 0; room < WIDTH / ROOM * height / ROOM; room++) {
        char name[600];
        name_world_map(name, path, room);
        FILE *file = fopen(name, "w");
        require(file);
        fprintf(file,
                "<map width='%d' height='%d' tilewidth='16' tileheight='16'><tileset/>"
                "<layer name='collision'><data encoding='csv'>",
                ROOM, ROOM);
        print_room(file, &random);
        fputs("</data></layer></map>", file);
        require(fclose(file) == 0);
    }
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file,
            "{\"patterns\":[{\"regexp\":\"^%s-([0-9]+)-([0-9]+)\",\"multiplierX\":%d,"
            "\"multiplierY\":%d}]}",
            strrchr(path, '/') ? strrchr(path, '/') + 1 : path, ROOM * 16, ROOM * 16);
    require(fclose(file) == 0);
}

static void remove_world_maps(const char *path) {
    char name[600];
    int room = 0;
    do name_world_map(name, path, room++);
    while (remove(name) == 0);
}

typedef struct reader {
    const char *extension;
    void (*write)(const char *path, int height);
    int height; /* of the smaller map */
    tlr_grid_meaning meaning;
} reader;

static const reader readers[] = {
    {".sav.gz", write_freeciv, 400, TLR_GRID_WALLS},   {".png", write_image, 400, TLR_GRID_HEIGHTS},
    {".csv", write_table, 200, TLR_GRID_COSTS},        {".txt", write_world, 1000, TLR_GRID_WALLS},
    {".map", write_world, 1000, TLR_GRID_WALLS},       {".tlw", write_world, 1000, TLR_GRID_WALLS},
    {".board", write_board, 100, TLR_GRID_WALLS},      {".graph", write_world, 40, TLR_GRID_WALLS},
    {".obj", write_world, 40, TLR_GRID_WALLS},         {".ldtk", write_ldtk, 400, TLR_GRID_WALLS},
    {".world", write_tiled_world, 400, TLR_GRID_WALLS}};

typedef struct expense {
    double seconds, kilobytes;
} expense;

static double peak_kilobytes(void) {
    struct rusage usage;
    require(getrusage(RUSAGE_SELF, &usage) == 0);
    return (double)usage.ru_maxrss;
}

static expense load(const reader *kind, const char *path) {
    tlr_grid_options grid = TLR_GRID_OPTIONS;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    grid.meaning = kind->meaning;
    options.grid = &grid;
    tlr_world *world;
    expense before = {bench_cpu_seconds(), peak_kilobytes()};
    bench_check(tlr_load(path, &options, &world));
    return (expense){bench_cpu_seconds() - before.seconds, peak_kilobytes() - before.kilobytes};
}

/* In a process of its own, writes the file if `height` is not 0, and else loads it. */
static expense apart(const reader *kind, const char *path, int height) {
    int ends[2] = {0};
    expense spent = {0};
    require(fflush(stdout) == 0 && pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        if (height)
            kind->write(path, height);
        else
            spent = load(kind, path);
        _exit(write(ends[1], &spent, sizeof spent) != sizeof spent);
    }
    close(ends[1]);
    require(read(ends[0], &spent, sizeof spent) == sizeof spent &&
            waitpid(child, NULL, 0) == child);
    close(ends[0]);
    return spent;
}

static void measure(const reader *kind, const char *folder) {
    char paths[2][256], work[128];
    expense least[2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}};
    for (int size = 0; size < 2; size++) {
        snprintf(paths[size], sizeof paths[size], "%s/%d%s", folder, size, kind->extension);
        apart(kind, paths[size], size ? TIMES * kind->height : kind->height);
    }
    for (int round = 0; round < 2 * ROUNDS; round++) {
        expense spent = apart(kind, paths[round % 2], 0), *best = &least[round % 2];
        *best =
            (expense){fmin(best->seconds, spent.seconds), fmin(best->kilobytes, spent.kilobytes)};
    }
    for (int size = 0; size < 2; size++) remove_world_maps(paths[size]);
    require(remove(paths[0]) == 0 && remove(paths[1]) == 0);

    int cells = WIDTH * TIMES * kind->height;
    snprintf(work, sizeof work, "Loading a %s of %d cells", kind->extension, cells);
    bench_report(work, least[1].seconds * 1e9 / cells, "ns a cell", BENCH_NO_TARGET, 0);
    snprintf(work, sizeof work, "Loading a %s of 10 times the cells", kind->extension);
    bench_report(work, least[1].seconds / least[0].seconds, "times the time", BENCH_AT_MOST, 12);
    bench_report(work, least[1].kilobytes / least[0].kilobytes, "times the memory", BENCH_AT_MOST,
                 12);
}

int main(void) {
    char folder[] = "/tmp/tilelore-bench-XXXXXX";
    require(mkdtemp(folder));
    for (size_t index = 0; index < sizeof readers / sizeof readers[0]; index++)
        measure(&readers[index], folder);
    return rmdir(folder) != 0;
}
