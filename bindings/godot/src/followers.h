/*
 * The worlds that follow layers. Only the main thread may read a layer, so it updates these worlds
 * once a layer has reported changes. Otherwise a world that only other threads ask would go stale.
 */
#ifndef TLG_FOLLOWERS_H
#define TLG_FOLLOWERS_H

#include "handles.h"

/* Returns false if memory runs out. */
bool tlg_open_followers(void);

/* Any thread may call these two. A world that is not listed may be removed. */
void tlg_add_follower(tlg_world *world);
void tlg_remove_follower(const tlg_world *world);

/* Lets each world that follows this layer take up its changes. */
void tlg_update_followers(GDObjectInstanceID layer);

#endif
