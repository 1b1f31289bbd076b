// Heddle: write a loop once in plain C, run it on CPUs and GPUs.
#ifndef HEDDLE_H
#define HEDDLE_H

#include "heddle/algorithms.h"
#include "heddle/arrays.h"
#include "heddle/atomics.h"
#include "heddle/collectives.h"
#include "heddle/devices.h"
#include "heddle/errors.h"
#include "heddle/kernels.h"
#include "heddle/memory.h"
#include "heddle/profiling.h"
#include "heddle/random.h"
#include "heddle/sides.h"
#include "heddle/sorting.h"
#include "heddle/warps.h"

#ifdef HEDDLE_SERIAL
#include "heddle/impl/array_copies.h"
#include "heddle/impl/serial_runtime.h"
#endif

#endif
