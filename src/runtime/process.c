// Locks, fork and exit. Nothing runs at load, so a second copy of the runtime that nobody calls does nothing.
#include "process.h"

#include <pthread.h>

#include "devices.h"
#include "profile/profile.h"
#include "queues.h"

static pthread_mutex_t locks[LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                            PTHREAD_MUTEX_INITIALIZER};

static void lock_all(void) {
    for (int k = 0; k < LOCK_COUNT; k++) pthread_mutex_lock(&locks[k]);
}

static void unlock_all(void) {
    for (int k = LOCK_COUNT; k--;) pthread_mutex_unlock(&locks[k]);
}

static void resume_in_child(void) {
    for (hd_device *device = first_open_device(); device; device = device->next) device->backend->after_fork(device);
    profile_after_fork();
    unlock_all();
}

static void watch_for_forks(void) { pthread_atfork(lock_all, unlock_all, resume_in_child); }

void lock(enum lock which) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    pthread_mutex_lock(&locks[which]);
}

void unlock(enum lock which) { pthread_mutex_unlock(&locks[which]); }

// A destructor runs after every atexit handler, and those may launch. Nothing is torn down, so even later calls work.
__attribute__((destructor(101))) static void finish_at_exit(void) {
    finish_deferred_work();
    finish_profile();
}
