// Optimising the wider copies and emitting them takes most of a build, so each instruction set gets a process.
#pragma once

#include "targets/cpu/copy.h"

// Starts those that are worth it, if the settings allow any. Gives the copies that are left.
GPtrArray *hand_out_copies(const struct generator *generator, GPtrArray *copies);
