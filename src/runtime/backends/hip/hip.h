// What the parts of the hip back end share.
#pragma once

#include "../../../abi/hip.h"
#include "declarations.h"

#define FUNCTION(function, result, ...) result (*function)(__VA_ARGS__);
#define VALUE(own, name, value) own = (value),
enum { HIP_VALUES(VALUE) };

// What bind_driver fills.
extern struct hip_functions {
    struct entry_points direct;
    HIP_FUNCTIONS(FUNCTION)
} hip;
#undef FUNCTION
#undef VALUE

// The whole table, once `hip` is bound.
struct entry_points hip_entry_points(void);

// Its name, without the features that follow it.
driver_result ask_for_chip(int ordinal, char chip[CHIP_BYTES]);
// NULL if there is none.
const struct hd_hip_object *object_for_chip(const struct hd_hip_module *module, const char *chip);
