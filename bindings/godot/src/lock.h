/* A mutex that the thread which holds it may take again. */
#ifndef TLG_LOCK_H
#define TLG_LOCK_H

#include <stdbool.h>

typedef struct tlg_lock tlg_lock;

/* Returns NULL if memory runs out. */
tlg_lock *tlg_lock_create(void);
void tlg_lock_destroy(tlg_lock *lock);

void tlg_lock_take(tlg_lock *lock);

/* Takes the lock unless another thread holds it, and returns whether it did. */
bool tlg_lock_try(tlg_lock *lock);

void tlg_lock_release(tlg_lock *lock);

#endif
