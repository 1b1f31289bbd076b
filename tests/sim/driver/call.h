// What every entry point does first. One lock guards all the driver's state.
#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdint.h>

#include "api.h"
#include "settings.h"

extern pthread_mutex_t driver_lock;
extern _Thread_local bool is_in_host_function;

// Each includes those before it.
enum needs {
    NEEDS_NOTHING,
    NEEDS_LIFE, // the process has not forked since cuInit, and is not exiting
    NEEDS_INIT,
    NEEDS_CONTEXT, // one is current, and has had no fault
};

struct call {
    CUresult refusal;
    bool holds_lock;
};

struct call enter(const char *function, enum needs needs);
void leave(const struct call *call);
void read_settings_once(void);

#define TRY(expression)                                                                                                \
    do {                                                                                                               \
        CUresult tried = (expression);                                                                                 \
        if (tried) return tried;                                                                                       \
    } while (0)

// Holds the lock until the calling function returns.
#define ENTER(needs)                                                                                                   \
    __attribute__((cleanup(leave))) const struct call call = enter(__func__, needs);                                   \
    TRY(call.refusal)

// Gives a result through a pointer of the caller's, which may wrongly be NULL.
#define ANSWER(pointer, value) ((pointer) ? (*(pointer) = (value), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE)

// Grows with each call, and so tells whether the program is still using the driver.
extern unsigned long activity;
bool is_exiting(void);
