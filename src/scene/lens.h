/* A camera, worked out into the few numbers that take a pose to a box on the screen. */
#ifndef TLRI_LENS_H
#define TLRI_LENS_H

#include "scene/depth.h"
#include "scene/scene.h"

typedef struct tlri_lens {
    const tlr_surface *surface;
    tlr_scene_camera camera;
    tlr_screen screen;
    tlr_point across, down; /* the pixels of a fine unit along x and along y */
    tlr_point normals[3];   /* to the drawn z, x and y axes, about 1 long */
    tlr_point towards;      /* for x and y: pixels a fine unit, signed to rise towards the viewer */
    bool uneven;            /* hexes with sides of their own, which no matrix draws exactly */
} tlri_lens;

tlr_status tlri_lens_init(tlri_lens *lens, tlr_scene *scene, const tlr_scene_camera *camera);

/* A rectangle that holds the position of each object of a level that may show. */
void tlri_lens_reach(const tlri_lens *lens, const tlr_scene *scene, int32_t level,
                     tlri_plane *least, tlri_plane *most);

/* The pixel in the middle of the underside of a copy that stands at `at`. */
tlr_point tlri_lens_pixel(const tlri_lens *lens, const tlri_pose *pose, tlri_plane at);

/* Fills in the box's outline and rows, from that pixel; and its depth and layer. */
void tlri_lens_outline(const tlri_lens *lens, const tlri_pose *pose, tlr_point pixel,
                       tlri_box *box);
void tlri_lens_depth(const tlri_lens *lens, const tlri_pose *pose, tlri_plane at, tlri_box *box);

/* The outline of a rectangle of pixels, grown by a margin. */
tlri_box tlri_lens_frame(const tlri_lens *lens, tlr_point least, tlr_point most, double margin);

TLRI_INLINE int tlri_intervals_meet(tlri_interval a, tlri_interval b) {
    return (a.least <= b.most) & (b.least <= a.most);
}

TLRI_INLINE bool tlri_outlines_meet(const tlri_box *a, const tlri_box *b) {
    int meet = tlri_intervals_meet(a->rows, b->rows);
    for (int i = 0; i < 3; i++) meet &= tlri_intervals_meet(a->outline[i], b->outline[i]);
    return meet;
}

#endif
