/* All of tilelore's core. File formats and drawing are separate libraries with their own headers.
 */
#ifndef TILELORE_H
#define TILELORE_H

#include <tilelore/base.h>
#include <tilelore/surface.h>
#include <tilelore/world.h>

#endif
