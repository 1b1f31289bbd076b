// Each device's copy of the constants that hold host addresses.
#pragma once

#include "backend.h"

// The file that a copy's allocation names. It is no leak of the program's.
extern const char tables_origin[];

// Stores the copy's address in the launch's arguments. The first launch on a device makes the copy, and waits for it.
bool supply_tables(hd_queue *queue, const struct launch *launch, struct problem *problem);

// Frees the copies.
void forget_tables(const struct hd_tables *tables);
