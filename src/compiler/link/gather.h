// Finds what the deferred kernels can reach, and reads the units that hold it.
#pragma once

#include "kernel/kernel.h"
#include "link/program.h"
#include "settings.h"

struct loaded_unit {
    const struct unit *unit;
    LLVMModuleRef module; // outlined, for the device's side, with its statics' names qualified
    GPtrArray *kernels;   // those in the functions that have a deferred one; they refer to a module of their own
};

struct gathering {
    GPtrArray *units;    // of struct loaded_unit
    GHashTable *reached; // the definitions, in those units' modules
    GHashTable *taken;   // the part of the program's that a reached call may need
    GPtrArray *wanted;   // interned names that another run of the linker should be asked for
};

// Gives false on errors.
bool gather(const struct program *program, const struct settings *settings, struct gathering *gathering);

bool is_deferred_in(const struct unit *unit, const struct kernel *kernel);
