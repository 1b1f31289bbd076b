// The part of --hd-report that says what slows an hd_launch on the CPU, apart from its accesses and barriers.
#pragma once

#include "targets/cpu/plans.h"

// Takes the form that most launches run.
void report_block_shape(const struct kernel *kernel, struct form form);

// The innermost place that is not in one of Heddle's headers.
struct place place_in_program(LLVMMetadataRef location);
// Whether the place is somewhere, and `reported` did not yet have it under that topic.
bool is_first_at(GHashTable *reported, struct place place, const char *topic);
