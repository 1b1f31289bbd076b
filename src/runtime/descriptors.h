// The descriptors, with their functions marked for export: every other name of the runtime is hidden by default.
#pragma once

#pragma GCC visibility push(default)
#include "../abi/descriptor.h"
#pragma GCC visibility pop
