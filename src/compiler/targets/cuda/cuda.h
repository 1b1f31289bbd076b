// NVIDIA's GPUs: PTX, which the driver compiles for the card at hand.
#pragma once

#include "targets/target.h"

extern const struct target cuda_target;
