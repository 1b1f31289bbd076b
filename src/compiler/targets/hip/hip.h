// AMD's GPUs: a code object for each chip that is named.
#pragma once

#include "targets/target.h"

extern const struct target hip_target;
