// Code for the host alone, and code for devices alone.
#ifndef HEDDLE_SIDES_H
#define HEDDLE_SIDES_H

#include "impl/base.h"

#if defined(HD_IMPL_HDCC)
__attribute__((nothrow)) bool hd_impl_on_host(void);
// Only `if … else` leaves `break`, `continue` and a following `else` their meanings.
#define HD_IMPL_UNLESS(condition)                                                                                      \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wdangling-else\"") if (condition) {}         \
    else _Pragma("clang diagnostic pop")
#define HD_IMPL_HOST_ONLY HD_IMPL_UNLESS(hd_on_device())
#define HD_IMPL_DEVICE_ONLY HD_IMPL_UNLESS(hd_on_host())
#elif defined(HEDDLE_SERIAL)
#include "impl/serial_kernels.h"
#else
#define hd_impl_on_host() 1
#define HD_IMPL_HOST_ONLY
#define HD_IMPL_DEVICE_ONLY while (0)
#endif

// Opposite constants in each compiled copy of a function. A kernel on the cpu device is device code.
#define hd_on_host() ((bool)hd_impl_on_host())
#define hd_on_device() ((bool)!hd_impl_on_host())

// Run the statement that follows on one side only. The other side's copy is removed before anything is checked.
#define hd_host_only HD_IMPL_HOST_ONLY
#define hd_device_only HD_IMPL_DEVICE_ONLY

#endif
