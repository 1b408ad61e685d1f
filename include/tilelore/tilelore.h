/* All of the core. File formats, drawing and threads are libraries with headers of their own. */
#ifndef TILELORE_H
#define TILELORE_H

#include <tilelore/base.h>
#include <tilelore/crowd.h>
#include <tilelore/crowd_plan.h>
#include <tilelore/gen.h>
#include <tilelore/move.h>
#include <tilelore/move_any_angle.h>
#include <tilelore/move_batch.h>
#include <tilelore/move_cache.h>
#include <tilelore/move_coarse.h>
#include <tilelore/move_field.h>
#include <tilelore/move_index.h>
#include <tilelore/move_turns.h>
#include <tilelore/scene.h>
#include <tilelore/scene_draw.h>
#include <tilelore/scene_file.h>
#include <tilelore/scene_walk.h>
#include <tilelore/sight.h>
#include <tilelore/sight_3d.h>
#include <tilelore/sight_areas.h>
#include <tilelore/sight_cover.h>
#include <tilelore/sight_fog.h>
#include <tilelore/sight_fov.h>
#include <tilelore/sight_light.h>
#include <tilelore/sight_sixths.h>
#include <tilelore/sight_tactics.h>
#include <tilelore/surface.h>
#include <tilelore/surface_custom.h>
#include <tilelore/surface_geometry.h>
#include <tilelore/surface_layout.h>
#include <tilelore/surface_walker.h>
#include <tilelore/view.h>
#include <tilelore/world.h>
#include <tilelore/world_arrays.h>
#include <tilelore/world_batch.h>
#include <tilelore/world_buildings.h>
#include <tilelore/world_edges.h>
#include <tilelore/world_features.h>
#include <tilelore/world_file.h>
#include <tilelore/world_outlines.h>
#include <tilelore/world_rings.h>
#include <tilelore/world_spans.h>

#endif
