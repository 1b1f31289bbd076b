// Catches the host's touches of the arena, and passes every other SIGSEGV on.
#pragma once

// Puts the handler in front of whichever the program has now. Needs the lock.
void watch_for_faults(void);
