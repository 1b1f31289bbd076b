// Finding and choosing devices.
#pragma once

#include "backend.h"

// The device that HEDDLE_DEVICE chooses, or NULL.
hd_device *chosen_device(struct problem *problem);

// The device that runs on the host's own cores, or NULL if a setting is wrong.
hd_device *host_device(struct problem *problem);

// The start of a list linked by `next`, which only grows, at this end. Needs no lock.
hd_device *first_open_device(void);
