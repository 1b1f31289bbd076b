// Generates the code of the deferred kernels.
#pragma once

#include "link/gather.h"

// Gives the paths of the objects to add to the link, which it writes in `folder`, or NULL on errors. If `folder` is
// NULL, it only looks for errors. With --hd-save-temps, `settings->stem` is not NULL.
GPtrArray *finish_kernels(const struct gathering *gathering, const struct settings *settings, bool is_shared_library,
                          const char *folder);
