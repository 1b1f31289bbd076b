// What all parts of the check device share.
//
// One lock guards all of its state, and is held while work runs. So there is one thread of one kernel at any time, and
// the same program gives the same result.
#pragma once

#include "../../backend.h"

#pragma GCC visibility push(default)
#include "../../../abi/check.h"
#pragma GCC visibility pop

extern hd_device check_device;

// No other lock of the runtime is taken inside this one.
void lock_check_device(void);
void unlock_check_device(void);
bool holds_check_device(void);

// A NaN as float and as double, and no address.
#define POISON UINT64_C(0x7ffadead7ffadead)
void poison(void *p, size_t bytes);

// A description of something, for a message.
struct words {
    char text[600];
};

__attribute__((format(printf, 1, 2))) struct words words_of(const char *format, ...);
// "1 byte" or "7 bytes".
struct words count_of_bytes(size_t bytes);

// Gives room for one more item in an array that malloc made, or NULL if there is none and the array is as it was.
void *with_room(void *items, size_t count, size_t *capacity, size_t item_bytes);

static inline size_t rounded_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }
