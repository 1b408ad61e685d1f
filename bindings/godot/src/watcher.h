/*
 * Records the changes of a TileMapLayer or a TileSet, for any number of worlds to read. A watcher
 * lives as long as its object.
 *
 * No signal says that a layer's cells have changed. Godot only calls the virtual method
 * _update_cells(), so a watched layer becomes an instance of a class that implements that method.
 * Its script, if it has one, is not affected. scene_saver.h keeps that class out of saved scenes.
 */
#ifndef TLG_WATCHER_H
#define TLG_WATCHER_H

#include "godot.h"

#define TLG_LAYER_CLASS "TileloreLayer"

enum { TLG_LOG_LENGTH = 4096 };

typedef struct tlg_watcher {
    uint64_t signals;      /* how often the object's own properties have changed */
    uint64_t logged;       /* how many cells have changed; the log holds the latest */
    gd_vector2i *log;      /* NULL until a cell changes, and if memory has run out */
    GDObjectInstanceID id; /* of the object, once it is watched */
    bool gets_updates;
} tlg_watcher;

/* The main thread calls `on_update` after a watched layer has updated, before the frame ends. */
void tlg_register_layer_class(void (*on_update)(GDObjectInstanceID layer));

/* Returns the watcher of a layer or a tile set, or NULL if memory runs out. */
tlg_watcher *tlg_watch(const gd_variant *object);

/* Asks for a layer's changed cells. Returns false if they will not be logged. */
bool tlg_watch_cells(const gd_variant *layer, tlg_watcher *watcher);

/* Godot updates only the layers that are in the scene tree. */
bool tlg_is_in_tree(GDExtensionObjectPtr layer);

/* Returns a number that rises with each frame, drawn or of physics. */
int64_t tlg_frame_number(void);

#endif
