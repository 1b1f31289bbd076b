// The back end's declarations agree with the toolkit's.

// With these, its handles are the very types of cuda.h.
#define driver_context CUctx_st
#define driver_event CUevent_st
#define driver_function CUfunc_st
#define driver_module CUmod_st
#define driver_stream CUstream_st

#if __has_include(<cuda.h>)
#include <cuda.h>
#endif

#include "check.h"
#include "runtime/backends/cuda/declarations.h"
#include "runtime/backends/gpu/driver.h"

#if CUDA_VERSION >= 12080

#define TEXT(name) #name
#define EXPANDED(name) TEXT(name)

static void check_symbol(const char *ours, const char *toolkits) {
    check_context("%s is %s", ours, toolkits);
    // The second version came with CUDA 12.8, has the same parameters, and would shut out every older driver.
    CHECK(strcmp(ours, toolkits) == 0 || strcmp(toolkits, "cuEventElapsedTime_v2") == 0);
}

#define ENTRY_POINT(field, function, version)                                                                          \
    check_symbol(#function version, EXPANDED(function));                                                               \
    CHECK(__builtin_types_compatible_p(__typeof__((struct entry_points){0}.field), __typeof__(&function)));            \
    entry_points++;
#define CONSTANT(field, name, value) CHECK_EQUAL(name, value);
#define RESULT(name, value, kind, cause) CHECK_EQUAL(CUDA_ERROR_##name, value);

int main(void) {
    size_t entry_points = 0;
    CUDA_ENTRY_POINTS(ENTRY_POINT)
    CHECK_EQUAL(entry_points, sizeof(struct entry_points) / sizeof(void *));
    CUDA_CONSTANTS(CONSTANT)
    CUDA_RESULTS(RESULT)
    return verdict();
}

#else

int main(void) {
    puts("This test needs the cuda.h of CUDA 12.8 or later.");
    return SKIPPED;
}

#endif
