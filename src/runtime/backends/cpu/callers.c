// A thread's record passes to a later thread when it exits, so the list only grows and needs no lock.
#include "callers.h"

#include <pthread.h>
#include <stdlib.h>

#include "workers.h"

static _Atomic(struct caller *) callers;
static _Thread_local struct caller *self;
static OWN_LINE _Atomic uint64_t next_mark = 1;

static pthread_key_t exit_key;
static bool has_exit_key;

static void leave(void *record) {
    struct caller *caller = record;
    release_buffer(&caller->scratch);
    release_buffer(&caller->results);
    self = NULL;
    caller->taken = false;
    // Or they would keep alive a process whose last thread has called pthread_exit, and block its signals.
    for (caller = callers; caller && !caller->taken;) caller = caller->next;
    if (!caller) dismiss_workers();
}

static void make_exit_key(void) { has_exit_key = pthread_key_create(&exit_key, leave) == 0; }

static struct caller *take_record(void) {
    for (struct caller *caller = callers; caller; caller = caller->next)
        if (!caller->taken && !atomic_exchange(&caller->taken, true)) return caller;
    struct caller *caller = aligned_alloc(_Alignof(struct caller), sizeof *caller);
    if (!caller) return NULL;
    *caller = (struct caller){.taken = true, .next = callers};
    while (!atomic_compare_exchange_weak(&callers, &caller->next, caller)) {
    }
    return caller;
}

struct caller *begin_work(struct problem *problem) {
    if (!self) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_exit_key);
        self = take_record();
        if (!self) {
            fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
            return NULL;
        }
        if (has_exit_key) pthread_setspecific(exit_key, self);
    }
    atomic_store_explicit(&self->busy_since, next_mark, memory_order_release);
    return self;
}

void end_work(struct caller *caller) { atomic_store_explicit(&caller->busy_since, 0, memory_order_release); }

uint64_t cpu_mark_work(hd_device *device) {
    (void)device;
    return next_mark++;
}

// Only an allocation that is about to fail waits, so polling will do.
uint64_t cpu_finished_work(hd_device *device, bool wait) {
    (void)device;
    uint64_t finished = next_mark - 1;
    for (struct caller *caller = callers; caller; caller = caller->next) {
        uint64_t since;
        while ((since = caller->busy_since) && since <= finished) {
            if (wait) nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
            else finished = since - 1;
        }
    }
    return finished;
}

// Their buffers may have been half changed, so they are dropped and not unmapped.
void forget_other_callers(void) {
    for (struct caller *caller = callers; caller; caller = caller->next)
        if (caller != self) *caller = (struct caller){.next = caller->next};
}
