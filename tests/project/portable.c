/* Loads and draws a map with only what a binding links: the core and tilelore-portable. */
#include <string.h>
#include <tilelore/draw.h>
#include <tilelore/io.h>

static bool is_refused(const char *path, const tlr_load_options *options, const char *cause) {
    tlr_world *world;
    return tlr_load(path, options, &world) < 0 && strstr(options->error->message, cause);
}

static bool is_drawn(const char *path, const tlr_load_options *options) {
    tlr_world *world;
    tlr_picture *picture = NULL;
    const char *svg;
    bool drawn = tlr_load(path, options, &world) == TLR_OK &&
                 tlr_picture_create(world, &picture) == TLR_OK &&
                 tlr_picture_to_svg(picture, NULL, &svg) == TLR_OK && strstr(svg, "<path");
    tlr_picture_destroy(picture);
    tlr_world_destroy(world);
    return drawn;
}

int main(void) {
    const tlr_memory_file files[] = {{"a.txt", "#..\n.#.\n", 8}, {"a.tmx", "<map/>", 6}};
    tlr_error error = {0};
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error;
    bool passed = is_refused("a.txt", &options, "not among the files");
    options.files = files, options.file_count = 2;
    passed = passed && is_refused("a.tmx", &options, "no decoder for XML") &&
             is_drawn("a.txt", &options) && is_drawn("sphere:radius=3", &options);
    if (!passed) (void)fprintf(stderr, "failed: %s\n", error.message);
    return !passed;
}
