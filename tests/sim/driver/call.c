// The driver's life in a process: before cuInit, after a fork, and during exit.
#include "call.h"

#include <stdatomic.h>

#include "context.h"
#include "monitor.h"

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
_Thread_local bool is_in_host_function;
unsigned long activity;

static _Atomic enum { LOADED, INITIALIZED, FORKED, EXITING } stage;

bool is_exiting(void) { return stage == EXITING; }

static void start(void) {
    read_settings();
    start_monitor();
}

void read_settings_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

static CUresult refusal_of(const char *function, enum needs needs) {
    CUresult injected = note_call(function);
    if (settings.is_stub) return CUDA_ERROR_STUB_LIBRARY;
    if (needs >= NEEDS_LIFE && stage == EXITING) return CUDA_ERROR_DEINITIALIZED;
    if (is_in_host_function) return CUDA_ERROR_NOT_PERMITTED;
    if (needs >= NEEDS_INIT && stage == LOADED) return CUDA_ERROR_NOT_INITIALIZED;
    if (is_sticky(injected) && current_context()) fail_context(current_context(), injected);
    TRY(injected);
    return needs >= NEEDS_CONTEXT ? context_status(current_context()) : CUDA_SUCCESS;
}

struct call enter(const char *function, enum needs needs) {
    if (stage == FORKED && needs >= NEEDS_LIFE) return (struct call){CUDA_ERROR_NOT_INITIALIZED, false};
    read_settings_once();
    pthread_mutex_lock(&driver_lock);
    activity++;
    return (struct call){refusal_of(function, needs), true};
}

void leave(const struct call *call) {
    if (call->holds_lock) pthread_mutex_unlock(&driver_lock);
}

static void after_fork(void) {
    stage = FORKED;
    pthread_mutex_init(&driver_lock, NULL); // a thread that the child lacks may have held it
}

static void at_exit(void) {
    if (stage == INITIALIZED) stage = EXITING;
}

CUresult cuInit(unsigned flags) {
    ENTER(NEEDS_LIFE);
    if (flags) return CUDA_ERROR_INVALID_VALUE;
    if (!settings.gpus) return CUDA_ERROR_NO_DEVICE;
    if (stage == INITIALIZED) return CUDA_SUCCESS;
    if (pthread_atfork(NULL, NULL, after_fork) || atexit(at_exit)) return CUDA_ERROR_OUT_OF_MEMORY;
    stage = INITIALIZED;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    ENTER(NEEDS_NOTHING);
    return ANSWER(version, settings.driver_version);
}
