/*
 * Keeps the class of a watched layer out of saved scenes. PackedScene.pack() records each node's
 * class, and offers no way to give another. So a ResourceFormatSaver comes first in Godot's list.
 * It saves nothing itself, but puts "TileMapLayer" back in each scene that it is asked about.
 */
#ifndef TLG_SCENE_SAVER_H
#define TLG_SCENE_SAVER_H

void tlg_add_scene_saver(void);
void tlg_remove_scene_saver(void);

#endif
