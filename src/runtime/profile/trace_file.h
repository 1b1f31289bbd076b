// The file of a trace. It is written as the program runs, and is whole JSON after every write, so a program that is
// killed leaves what it had. Everything but the opening needs LOCK_PROFILE.
#pragma once

#include "../problem.h"

#define TRACE_ENDING ".json"

// Works out the file's name from the setting, which ends in TRACE_ENDING, and from the rank.
bool name_trace_file(const char *setting, size_t length, struct problem *problem);

// A child, or a process that finds another writing that file, adds its process ID to the name.
bool open_trace_file(bool is_child, struct problem *problem);

const char *trace_file_path(void);

// Adds JSON, of at most 200 bytes. No format may depend on the locale.
__attribute__((format(printf, 1, 2))) void put_json(const char *format, ...);
// Adds any bytes as a string. Those that are not UTF-8 become U+FFFD.
void put_json_string(const char *text);
// Comes between events, and writes them out if there are many or with `now`. Gives false if the file takes no more.
bool write_events(bool now, struct problem *problem);

// Drops what has not been written.
void close_trace_file(void);
