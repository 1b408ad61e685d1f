#include "lock.h"

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

struct tlg_lock {
    CRITICAL_SECTION section;
};

tlg_lock *tlg_lock_create(void) {
    tlg_lock *lock = malloc(sizeof *lock);
    if (lock) InitializeCriticalSection(&lock->section);
    return lock;
}

void tlg_lock_destroy(tlg_lock *lock) {
    if (lock) DeleteCriticalSection(&lock->section);
    free(lock);
}

void tlg_lock_take(tlg_lock *lock) {
    EnterCriticalSection(&lock->section);
}

bool tlg_lock_try(tlg_lock *lock) {
    return TryEnterCriticalSection(&lock->section);
}

void tlg_lock_release(tlg_lock *lock) {
    LeaveCriticalSection(&lock->section);
}

#else
#include <pthread.h>

struct tlg_lock {
    pthread_mutex_t mutex;
};

tlg_lock *tlg_lock_create(void) {
    tlg_lock *lock = malloc(sizeof *lock);
    if (!lock) return NULL;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&lock->mutex, &recursive);
    pthread_mutexattr_destroy(&recursive);
    return lock;
}

void tlg_lock_destroy(tlg_lock *lock) {
    if (lock) pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void tlg_lock_take(tlg_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

bool tlg_lock_try(tlg_lock *lock) {
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

void tlg_lock_release(tlg_lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}
#endif
