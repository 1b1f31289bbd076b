// Errors. One that has no return value to carry it goes to the handler, once.
#ifndef HEDDLE_ERRORS_H
#define HEDDLE_ERRORS_H

#include "impl/base.h"

// What went wrong. The values never change, and later versions may add others.
typedef enum hd_status {
    HD_OK = 0,
    HD_ERROR_INVALID = 1,       // a wrong argument, launch geometry or setting
    HD_ERROR_NO_DEVICE = 2,     // the device that was asked for is missing
    HD_ERROR_NO_CODE = 3,       // the kernel has no code that this runtime can run on this device
    HD_ERROR_OUT_OF_MEMORY = 4, // the runtime could not get memory for its own needs
    HD_ERROR_KERNEL = 5,        // a kernel stopped, at a failed assert for example
    HD_ERROR_DEVICE = 6         // the vendor's driver refused, or the device can no longer be used
} hd_status;

// Valid only while the handler runs. No pointer in it is NULL. Later versions add fields at the end.
typedef struct hd_error {
    hd_status status;
    const char *message; // the cause, without the place
    const char *file;    // "" if the call was made through a function pointer
    int line;            // 0 likewise
} hd_error;

// Runs in the thread that met the error, with no lock held and the program's own queue current, so it may call the
// runtime. If it returns, the failed work is skipped, and the next hd_wait() in its queue gives the status.
typedef void hd_error_handler(const hd_error *error, void *context);

// Sets the handler of the whole process. NULL restores the default, which prints "heddle: FILE:LINE: cause" to stderr
// and exits with status 1.
HD_IMPL_API void hd_set_error_handler(hd_error_handler *handler, void *context);

#endif
