// The end of the process. A driver shuts down in an exit handler that it registers when it starts.
#pragma once

#include <stdbool.h>

// Call after the driver may have registered a handler. What has to use the GPU at exit will then run before it.
void finish_before_driver_exits(void);

bool process_is_exiting(void);
