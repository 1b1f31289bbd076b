// Decides whether host code may touch memory of the check device, and reports it if not.
#pragma once

#include <stdint.h>

// Afterwards the instruction can be run again. Takes the lock.
void judge_fault(uintptr_t address, uintptr_t instruction);

// If an error handler returns, the touch goes to stand-in pages. This makes them fault again. Needs the lock.
void close_forgiven_pages(void);
