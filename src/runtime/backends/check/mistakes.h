// Ends the running kernel with a report.
#pragma once

#include "check.h"

// The message is the cause, the running index or thread, the kernel's place, and then the remedy unless that is NULL.
__attribute__((cold, noreturn, format(printf, 3, 4))) void stop_at_mistake(uint32_t site, const char *remedy,
                                                                           const char *format, ...);
// Only fills in the problem.
__attribute__((cold)) void describe_mistake(uint32_t site, const char *remedy, const char *cause);
__attribute__((cold, noreturn)) void stop_for_lack_of_memory(void);

// "app.c:7".
struct words describe_site(uint32_t site);
// "a read", "an atomic write", ...
const char *describe_access(uint32_t site);
// "index 7", or "block (1, 0, 0), thread (7, 0, 0)".
struct words describe_thread(const int64_t *index);
