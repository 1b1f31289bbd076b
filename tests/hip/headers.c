// The back end's declarations agree with AMD's headers. Those of HIP 5, which Debian 12 has, differ in two records
// and in the kinds of memory, so with them these are left out.

// With these, its handles are the very types of hip_runtime_api.h.
#define driver_event ihipEvent_t
#define driver_function ihipModuleSymbol_t
#define driver_module ihipModule_t
#define driver_stream ihipStream_t
#define __HIP_PLATFORM_AMD__

#if __has_include(<hip/hip_runtime_api.h>)
#include <hip/hip_runtime_api.h>
#endif
#include <stddef.h>

#include "check.h"
#include "runtime/backends/hip/declarations.h"

#if HIP_VERSION_MAJOR >= 5

#if HIP_VERSION_MAJOR >= 6
#define SAME_FIELD(ours, theirs, field)                                                                                \
    CHECK_EQUAL(offsetof(ours, field), offsetof(theirs, field));                                                       \
    CHECK_EQUAL(sizeof((ours){0}.field), sizeof((theirs){0}.field))

static void check_records(void) {
    CHECK_EQUAL(sizeof(struct hip_properties), sizeof(hipDeviceProp_tR0600));
    CHECK_EQUAL(_Alignof(struct hip_properties), _Alignof(hipDeviceProp_tR0600));
    SAME_FIELD(struct hip_properties, hipDeviceProp_tR0600, gcnArchName);
    CHECK_EQUAL(sizeof(struct hip_pointer_facts), sizeof(hipPointerAttribute_t));
    SAME_FIELD(struct hip_pointer_facts, hipPointerAttribute_t, type);
    SAME_FIELD(struct hip_pointer_facts, hipPointerAttribute_t, device);
    SAME_FIELD(struct hip_pointer_facts, hipPointerAttribute_t, isManaged);
}
#else
#define hipDeviceProp_tR0600 hipDeviceProp_t
#define hipGetDevicePropertiesR0600 hipGetDeviceProperties
static void check_records(void) { puts("These headers are of HIP 5."); }
#endif

#define hip_properties hipDeviceProp_tR0600
#define hip_pointer_facts hipPointerAttribute_t

#define SAME_TYPE(function, type)                                                                                      \
    check_context(#function);                                                                                          \
    CHECK(__builtin_types_compatible_p(type, __typeof__(&function)));
#define ENTRY_POINT(field, function) SAME_TYPE(function, __typeof__((struct entry_points){0}.field))
#define FUNCTION(function, result, ...) SAME_TYPE(function, __typeof__(result (*)(__VA_ARGS__)))
#define CONSTANT(field, name, value)                                                                                   \
    if (HIP_VERSION_MAJOR >= 6 || !strstr(#name, "hipMemoryType")) CHECK_EQUAL(name, value);
#define RESULT(name, value, kind, cause) CHECK_EQUAL(hipError##name, value);

int main(void) {
    check_records();
    HIP_CONSTANTS(CONSTANT)
    HIP_VALUES(CONSTANT)
    HIP_RESULTS(RESULT)
#ifdef hipStreamLegacy
    CHECK_EQUAL(hipStreamLegacy, HIP_LEGACY_STREAM);
#endif
    CHECK_EQUAL(HIP_VERSION / 100000, HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR);
    HIP_ENTRY_POINTS(ENTRY_POINT)
    HIP_FUNCTIONS(FUNCTION)
    return verdict();
}

#else

int main(void) {
    puts("This test needs the headers of HIP, from libamdhip64-dev or ROCm.");
    return SKIPPED;
}

#endif
