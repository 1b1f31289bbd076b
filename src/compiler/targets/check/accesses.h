// Sends a function's accesses through the runtime, which checks them and gives the real address.
#pragma once

#include "targets/check/entry.h"

void check_accesses(const struct entry *entry);
