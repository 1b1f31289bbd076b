// The tables that HEDDLE_PROFILE=1 prints.
#pragma once

#include <stdbool.h>

// The run's time counts from here.
void start_summary(void);

// To stderr, once the profile is finished.
void print_summary(bool is_child);
