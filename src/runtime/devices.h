// Finding and choosing devices.
#pragma once

#include "backend.h"

// The device that HEDDLE_DEVICE chooses, or NULL.
hd_device *chosen_device(struct problem *problem);

// The device that runs on the host's own cores, or NULL if a setting is wrong.
hd_device *host_device(struct problem *problem);

// That device of the back end at that place in the table, or NULL.
hd_device *device_of(int backend, int index);

// The start of a list linked by `next`, which only grows, at this end. Needs no lock.
hd_device *first_open_device(void);
