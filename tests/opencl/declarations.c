// The back end's declarations agree with Khronos's headers.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "check.h"
#include "runtime/backends/opencl/declarations.h"

#define FUNCTION(function, result, ...)                                                                                \
    CHECK(__builtin_types_compatible_p(result (*)(__VA_ARGS__), __typeof__(&(function))));
#define CONSTANT(name, value) CHECK_EQUAL(CL_##name, OPENCL_##name);
#define RESULT(name, value, kind, cause) CHECK_EQUAL(CL_##name, OPENCL_##name);

int main(void) {
    OPENCL_FUNCTIONS(FUNCTION)
    OPENCL_USM_FUNCTIONS(FUNCTION)
    OPENCL_CONSTANTS(CONSTANT)
    OPENCL_RESULTS(RESULT)
    return verdict();
}
