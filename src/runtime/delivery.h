// hd_reduce_into: reductions whose variables lie behind pointers.
#pragma once

#include "backend.h"

// Checks the destinations of an HD_KERNEL_DELIVERS launch, and sets its result_bytes.
bool check_destinations(struct launch *launch, struct problem *problem);

// Runs such a launch, which is not empty.
bool launch_and_deliver(hd_queue *queue, struct launch *launch, struct problem *problem);
