#include "exit.h"

#include <stdlib.h>

#include "../../queues.h"

// From the C++ ABI, on which glibc builds atexit. The handle is NULL in an executable that is not position-independent.
extern void *__dso_handle;
void __cxa_finalize(void *handle);

static atomic_bool is_exiting;

bool process_is_exiting(void) { return is_exiting; }

// Handlers run last to first, so those that the program registered before its first kernel would find the driver gone.
// They are run from here instead, in their usual order.
static void finish(void) {
    is_exiting = true;
    finish_deferred_work();
    if (__dso_handle) __cxa_finalize(__dso_handle);
    finish_deferred_work();
}

void finish_before_driver_exits(void) { (void)atexit(finish); }
