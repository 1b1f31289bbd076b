// What a kernel's pointer points into.
#pragma once

#include "allocations.h"

// A variable of the running thread, or an allocation, or with neither nothing.
struct object {
    uintptr_t start;
    size_t bytes;
    const struct hd_check_variable *variable;
    const struct hd_check_code *code; // that the variable belongs to
    struct allocation *allocation;
};

static inline bool is_object(const struct object *object) { return object->variable || object->allocation; }

struct object variable_object(const struct hd_check_code *code, uint64_t index);

// The object that an access is meant for: the one that `base` points into, or else the one at or near `address`.
struct object object_for(uintptr_t base, uintptr_t address);

struct words describe_object(const struct object *object);

// A kernel may leave the address of a constant for a later one to follow. These two start and end that.
void remember_constants(void);
void forget_constants(void);
