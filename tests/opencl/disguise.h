// The parts of the layer of disguise.c.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(hidden)
extern const cl_icd_dispatch *real;

// Each adds its entry points to the layer.
void be_strict_about_svm(cl_icd_dispatch *layer, cl_device_svm_capabilities capabilities);
void act_as_arc(cl_icd_dispatch *layer);
// Changes an answer about a device to that of an Arc GPU.
void describe_arc(cl_device_info question, void *answer);
#pragma GCC visibility pop

// Ends the process if it has broken a rule that the real driver would let pass.
static inline void require(bool is_kept, const char *rule) {
    if (is_kept) return;
    fprintf(stderr, "disguise: %s\n", rule);
    abort();
}
