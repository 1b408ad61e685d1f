/* The rules that a script has prepared. Their indexes outlast the world's cache, and its growth. */
#ifndef TLG_PREPARED_H
#define TLG_PREPARED_H

#include "call.h"

/* Works like tlg_mover(), and keeps the mover for as long as the world. */
tlr_mover *tlg_prepared_mover(tlg_call *call, const tlr_mover_def *def);

/* Lets go of the movers, before their cache or their world is replaced. */
void tlg_release_prepared(tlg_world *world);

/* Builds the usual index for each of the released rules that had an index. */
tlr_status tlg_prepare_again(tlg_world *world);

void tlg_forget_prepared(tlg_world *world);

#endif
