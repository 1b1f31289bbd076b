// What the parts of the profiler share.
#pragma once

#include <stdbool.h>

// HEDDLE_PROFILE asks for times. Otherwise only an NVTX tool is listening.
extern bool profile_measures;

// Takes LOCK_PROFILE. Gives false, without it, once the profile is finished.
bool enter_profile(void);
void leave_profile(void);
