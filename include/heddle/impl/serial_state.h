// Serial mode: the state that all files of a program share, and how errors are reported.
#ifndef HEDDLE_IMPL_SERIAL_STATE_H
#define HEDDLE_IMPL_SERIAL_STATE_H

#include <stdio.h>
#include <stdlib.h>

#include "../memory.h"
#include "dim.h"

enum { HD_IMPL_SERIAL_SHARED_BYTES = 256 * 1024 };

struct hd_queue {
    hd_status status; // the first error since the last wait
};

struct hd_device {
    hd_device_properties properties;
    hd_queue queue;
};

struct hd_impl_serial_allocation {
    char *start;
    size_t bytes;
    void *from_malloc;
    hd_space space;
};

struct hd_impl_serial_process {
    bool locked;
    bool setting_accepted;
    hd_error_handler *handler;
    void *context;
    hd_device device;
    struct hd_impl_serial_allocation *allocations; // in order of address
    size_t allocation_count, allocation_capacity;
};

// One hd_launch or hd_eval in progress.
struct hd_impl_serial_launch {
    long grid[3], block[3];
    void *shared;
};

struct hd_impl_serial_thread {
    bool in_kernel;
    bool failed; // the outermost kernel in progress has reported an error
    const struct hd_impl_serial_launch *launch;
    hd_queue *queue; // NULL for the default queue
};

// Every file defines these, and the linker keeps one of each.
#ifdef __cplusplus
extern "C" {
#endif
extern struct hd_impl_serial_process hd_impl_process;
extern __thread struct hd_impl_serial_thread hd_impl_thread;
__attribute__((weak, visibility("default"))) struct hd_impl_serial_process hd_impl_process;
__attribute__((weak, visibility("default"))) __thread struct hd_impl_serial_thread hd_impl_thread;
#ifdef __cplusplus
}
#endif

// A spin lock needs no library, and is held only for a few instructions.
HD_IMPL_INLINE void hd_impl_serial_lock(void) {
    while (__atomic_test_and_set(&hd_impl_process.locked, __ATOMIC_ACQUIRE)) {
    }
}

HD_IMPL_INLINE void hd_impl_serial_unlock(void) { __atomic_clear(&hd_impl_process.locked, __ATOMIC_RELEASE); }

HD_IMPL_INLINE hd_queue *hd_impl_serial_queue(void) {
    return hd_impl_thread.queue ? hd_impl_thread.queue : &hd_impl_process.device.queue;
}

HD_IMPL_API void hd_set_error_handler(hd_error_handler *handler, void *context) {
    hd_impl_serial_lock();
    hd_impl_process.handler = handler;
    hd_impl_process.context = context;
    hd_impl_serial_unlock();
}

// A kernel reports only its first error. The handler is host code even then.
HD_IMPL_INLINE void hd_impl_serial_fail(hd_status status, const char *cause, const char *file, int line) {
    bool in_kernel = hd_impl_thread.in_kernel;
    const struct hd_impl_serial_launch *launch = hd_impl_thread.launch;
    if (in_kernel && hd_impl_thread.failed) return;
    hd_impl_thread.in_kernel = false;
    hd_impl_thread.launch = NULL;

    hd_impl_serial_lock();
    hd_error_handler *handler = hd_impl_process.handler;
    void *context = hd_impl_process.context;
    if (hd_impl_serial_queue()->status == HD_OK) hd_impl_serial_queue()->status = status;
    hd_impl_serial_unlock();
    if (!handler) {
        (void)fflush(stdout);
        if (*file) (void)fprintf(stderr, "heddle: %s:%d: %s\n", file, line, cause);
        else (void)fprintf(stderr, "heddle: %s\n", cause);
        exit(EXIT_FAILURE);
    }
    hd_error error = {status, cause, file, line};
    handler(&error, context);

    hd_impl_thread.in_kernel = hd_impl_thread.failed = in_kernel;
    hd_impl_thread.launch = launch;
}

HD_IMPL_API void hd_impl_invalid(const char *cause, const char *file, int line) {
    hd_impl_serial_fail(hd_impl_thread.in_kernel ? HD_ERROR_KERNEL : HD_ERROR_INVALID, cause, file, line);
}

HD_IMPL_API void hd_impl_out_of_memory(const char *cause, const char *file, int line) {
    hd_impl_serial_fail(HD_ERROR_OUT_OF_MEMORY, cause, file, line);
}

HD_IMPL_INLINE const char *hd_impl_serial_skip_spaces(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) text++;
    return text;
}

HD_IMPL_INLINE bool hd_impl_serial_names_cpu(const char *name) {
    name = hd_impl_serial_skip_spaces(name);
    for (const char *letter = "cpu"; *letter; letter++, name++)
        if (*name != *letter && *name != *letter - 'a' + 'A') return false;
    if (name[0] == ':' && name[1] == '0') name += 2;
    return !*hd_impl_serial_skip_spaces(name);
}

// A named device that is missing is an error here too, never a fallback.
HD_IMPL_INLINE bool hd_impl_serial_has_device(const char *file, int line) {
    if (__atomic_load_n(&hd_impl_process.setting_accepted, __ATOMIC_RELAXED)) return true;
    const char *name = getenv("HEDDLE_DEVICE");
    if (name && *hd_impl_serial_skip_spaces(name) && !hd_impl_serial_names_cpu(name)) {
        hd_impl_serial_fail(HD_ERROR_NO_DEVICE,
                            "HEDDLE_DEVICE names a device other than cpu, the only one of a HEDDLE_SERIAL program",
                            file, line);
        return false;
    }
    __atomic_store_n(&hd_impl_process.setting_accepted, true, __ATOMIC_RELAXED);
    return true;
}

#endif
