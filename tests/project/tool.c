/* A user's program that needs each of the four libraries. */
#include <stdio.h>

#include <tilelore/draw.h>
#include <tilelore/io.h>
#include <tilelore/threads.h>
#include <tilelore/tilelore.h>

int main(void) {
    tlr_world *world;
    if (tlr_load("rectangle:width=6,height=4", NULL, &world) < 0) return 1;

    tlr_picture *picture;
    if (tlr_picture_create(world, &picture) < 0) return 2;
    if (tlr_picture_save(picture, "tool.png", NULL) < 0) return 3;

    tlr_threads *threads;
    if (tlr_threads_create(2, &threads, NULL) < 0) return 4;
    printf("%u cells, %u workers\n", tlr_world_cell_count(world),
           tlr_threads_jobs(threads)->workers);

    tlr_threads_destroy(threads);
    tlr_picture_destroy(picture);
    tlr_world_destroy(world);
    return 0;
}
