/*
 * The lattice of cell centres. In every orientation a centre is a site (u, v) with whole
 * coordinates: x and y on a plain grid, and axial coordinates on a staggered or hex grid.
 *
 *   x, y (odd rows shifted)      u, v
 *   0,0   1,0   2,0              0,0   1,0   2,0
 *      0,1   1,1   2,1              0,1   1,1   2,1
 *   0,2   1,2   2,2             -1,2   0,2   1,2
 *
 * Moving a shape by whole cells then only adds a constant to each of its sites.
 */
#ifndef TILELORE_IO_TILED_LATTICE_H
#define TILELORE_IO_TILED_LATTICE_H

#include <tilelore/surface_layout.h>

/* An affine transform, which maps (x, y) to x * across + y * down + origin. */
typedef struct tmx_matrix {
    tlr_point across, down, origin;
} tmx_matrix;

static inline tmx_matrix tmx_scaling(double x, double y, tlr_point origin) {
    return (tmx_matrix){{x, 0}, {0, y}, origin};
}

static inline tlr_point tmx_apply(tmx_matrix matrix, tlr_point at) {
    return (tlr_point){at.x * matrix.across.x + at.y * matrix.down.x + matrix.origin.x,
                       at.x * matrix.across.y + at.y * matrix.down.y + matrix.origin.y};
}

/* Transforms a vector, so it leaves out the translation. */
static inline tlr_point tmx_apply_linear(tmx_matrix matrix, tlr_point by) {
    matrix.origin = (tlr_point){0, 0};
    return tmx_apply(matrix, by);
}

static inline tmx_matrix tmx_compose(tmx_matrix first, tmx_matrix second) {
    return (tmx_matrix){tmx_apply_linear(second, first.across),
                        tmx_apply_linear(second, first.down), tmx_apply(second, first.origin)};
}

static inline tmx_matrix tmx_inverse(tmx_matrix matrix) {
    double area = matrix.across.x * matrix.down.y - matrix.across.y * matrix.down.x;
    tmx_matrix inverse = {{matrix.down.y / area, -matrix.across.y / area},
                          {-matrix.down.x / area, matrix.across.x / area},
                          {0, 0}};
    inverse.origin = tmx_apply(inverse, (tlr_point){-matrix.origin.x, -matrix.origin.y});
    return inverse;
}

typedef struct tmx_site {
    int32_t u, v;
} tmx_site;

typedef struct tmx_grid_size {
    int32_t width, height;
    tlr_layout layout;
} tmx_grid_size;

static inline bool tmx_shifts_columns(tlr_layout layout) {
    return layout == TLR_ODD_Q || layout == TLR_EVEN_Q;
}

static inline tlr_layout tmx_layout_of(bool columns, bool even) {
    return columns ? (even ? TLR_EVEN_Q : TLR_ODD_Q) : (even ? TLR_EVEN_R : TLR_ODD_R);
}

/* Gives the offset coordinate minus the axial coordinate u, in row or column v. */
static inline int32_t tmx_stagger_offset(tlr_layout layout, int32_t v) {
    return layout ? (v + (layout == TLR_EVEN_Q || layout == TLR_EVEN_R)) >> 1 : 0;
}

static inline tmx_site tmx_site_at(tlr_layout layout, int32_t x, int32_t y) {
    if (tmx_shifts_columns(layout)) return (tmx_site){y - tmx_stagger_offset(layout, x), x};
    return (tmx_site){x - tmx_stagger_offset(layout, y), y};
}

static inline tlr_coords tmx_coords_of(tlr_layout layout, tmx_site site) {
    int32_t along = site.u + tmx_stagger_offset(layout, site.v);
    return tmx_shifts_columns(layout) ? (tlr_coords){site.v, along, 0}
                                      : (tlr_coords){along, site.v, 0};
}

static inline tlr_cell tmx_cell_of(const tmx_grid_size *size, tmx_site site) {
    tlr_coords at = tmx_coords_of(size->layout, site);
    uint32_t x = (uint32_t)at.x, y = (uint32_t)at.y, width = (uint32_t)size->width;
    return x < width && y < (uint32_t)size->height ? y * width + x : TLR_NO_CELL;
}

typedef enum tmx_orientation {
    TMX_ORTHOGONAL,
    TMX_ISOMETRIC,
    TMX_OBLIQUE,
    TMX_STAGGERED,
    TMX_HEXAGONAL
} tmx_orientation;

extern const char *const tlri_tmx_orientations[];

/* The shape of a map's tiles, in pixels, as its file declares it. */
typedef struct tmx_geometry {
    tmx_orientation orientation;
    int32_t width, height, hex_side, skew_x, skew_y;
    bool shifts_columns;
} tmx_geometry;

typedef struct tmx_grid {
    tmx_geometry geometry;
    int32_t levels;
    tmx_site origin_tile;   /* the site of the top left tile, counted from Tiled's tile 0,0 */
    tlr_screen tile_screen; /* on which one cell is one whole tile */
    tlr_pattern pattern;
    tmx_grid_size tiles, cells;  /* equal, unless tiles are subdivided */
    tlr_screen screen;           /* of the cells */
    tlr_point first_tile_corner; /* the pixel at the bottom left of the first tile's image */
    tmx_matrix projection;       /* from an object's x and y to pixels */
    tmx_matrix to_lattice;       /* from pixels to sites */
} tmx_grid;

/* Gives the transform from the sites of whole tiles to the pixels of a map with this layout. */
tmx_matrix tlri_tmx_tile_lattice(const tmx_grid *grid, tlr_layout layout);

/* Gives the site of the tile under a pixel of such a map. It need not be within the map. */
tmx_site tlri_tmx_tile_under(const tmx_grid *grid, tlr_layout layout, tlr_point pixel);

/* ---- The cells that a shape covers ---- */

/* The edge between two neighbouring cells. */
typedef struct tmx_edge {
    tmx_site from, to;
} tmx_edge;

typedef struct tmx_crossing {
    int32_t line;
    double at;
} tmx_crossing;

typedef struct tmx_raster {
    const tmx_grid *grid;
    tmx_site least, most; /* the clipping box */
    tmx_site *sites;      /* the output, which may hold a site twice */
    size_t count, capacity;
    bool finds_edges; /* a line along the edges of cells goes to `edges`, and covers no cell */
    tmx_edge *edges;
    size_t edge_count, edge_capacity;
    tmx_crossing *crossings;
    size_t crossing_capacity;
    int64_t work_left;
    tlr_status status; /* the first error */
} tmx_raster;

tmx_raster tlri_tmx_raster_start(const tmx_grid *grid);
void tlri_tmx_raster_end(tmx_raster *raster);

/* Empties the output, and clips to the map or, if `movable`, to all that can be moved onto it. */
void tlri_tmx_raster_clear(tmx_raster *raster, bool movable);

bool tlri_tmx_raster_spend(tmx_raster *raster, int64_t work);
void tlri_tmx_raster_add(tmx_raster *raster, tmx_site site);
void tlri_tmx_raster_add_edge(tmx_raster *raster, tmx_edge edge);
void tlri_tmx_rasterize_outline(tmx_raster *raster, const tlr_point *points, size_t count,
                                bool closed, tmx_matrix to_pixels);

/* Outputs the cells of the first tile, which has `subdivide` cells along each side. */
void tlri_tmx_rasterize_first_tile(tmx_raster *raster, int32_t subdivide);

#endif
