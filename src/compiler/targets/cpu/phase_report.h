// The part of --hd-report that says what a kernel's barriers cost.
#pragma once

#include "targets/cpu/kept_values.h"

// Takes what cut_into_phases and keep_live_values gave.
void report_phases(GPtrArray *starts, GHashTable *barriers, GHashTable *live, const Agreement *agreement,
                   unsigned width);
