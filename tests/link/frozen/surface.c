// All that objects share with later releases of hdcc and the runtime. frozen.sh adds a pointer to each function.
#include <heddle.h>

#include "abi/check.h"
#include "abi/hip.h"
#include "abi/opencl.h"
#include "abi/print.h"
#include "link/unit.h"
#include "settings.h"

enum { VALUE_OF_SHORTS_TYPE = HD_IMPL_TYPE((short)0), VALUE_OF_PRINT_OVERFLOW = (int64_t)HD_PRINT_OVERFLOW };
