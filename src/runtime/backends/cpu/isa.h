// The choice among a kernel's copies.
#pragma once

#include "../../backend.h"

extern const char *const isa_names[HD_CPU_ISA_COUNT];

// The best instruction set that this processor and its operating system support.
enum hd_cpu_isa supported_isa(void);

// The same, capped by HEDDLE_CPU_ISA.
bool choose_isa(enum hd_cpu_isa *isa, struct problem *problem);

// The processor's model name.
void name_processor(char *name, size_t bytes);

// Whether non-temporal stores help so many cores.
bool streaming_pays(int cores);
