// A layer for the OpenCL loader that makes a real device look like another, by these settings:
//
//   DISGUISE_HIDES   an extension that the device is to lack, or SPIR-V, or device-scope
//   DISGUISE_AS_GPU  calls the device a GPU
//   DISGUISE_AS_ARC  gives it the limits of Intel's Arc A-series, as in arc.c
//   DISGUISE_SVM     hides unified shared memory, and leaves shared virtual memory up to none, coarse, fine or atomic.
//                    strict_svm.c then checks its use
#include "disguise.h"

#include <string.h>

const cl_icd_dispatch *real;

static bool is_set_to(const char *setting, const char *value) {
    const char *set = getenv(setting);
    return set && strcmp(set, value) == 0;
}

static void hide(char *list, const char *word) {
    for (char *at = list; word && (at = strstr(at, word)); at++)
        if (at[strlen(word)] == ' ' || !at[strlen(word)]) *at = 'x';
}

static cl_device_svm_capabilities svm_capabilities(void) {
    cl_device_svm_capabilities fine = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    if (is_set_to("DISGUISE_SVM", "atomic")) return fine | CL_DEVICE_SVM_ATOMICS;
    if (is_set_to("DISGUISE_SVM", "fine")) return fine;
    return is_set_to("DISGUISE_SVM", "coarse") ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0;
}

static cl_int describe(cl_device_id device, cl_device_info question, size_t room, void *answer, size_t *bytes) {
    if ((question == CL_DEVICE_SUB_GROUP_SIZES_INTEL &&
         is_set_to("DISGUISE_HIDES", "cl_intel_required_subgroup_size")) ||
        (question == CL_DEVICE_IL_VERSION && is_set_to("DISGUISE_HIDES", "SPIR-V")))
        return CL_INVALID_VALUE;
    cl_int result = real->clGetDeviceInfo(device, question, room, answer, bytes);
    if (result || !answer) return result;
    if (question == CL_DEVICE_TYPE && getenv("DISGUISE_AS_GPU")) *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU;
    if (question == CL_DEVICE_SVM_CAPABILITIES && getenv("DISGUISE_SVM"))
        *(cl_device_svm_capabilities *)answer = svm_capabilities();
    if (question == CL_DEVICE_ATOMIC_FENCE_CAPABILITIES && is_set_to("DISGUISE_HIDES", "device-scope"))
        *(cl_device_atomic_capabilities *)answer &= ~CL_DEVICE_ATOMIC_SCOPE_DEVICE;
    if (question == CL_DEVICE_EXTENSIONS) {
        hide(answer, getenv("DISGUISE_HIDES"));
        if (getenv("DISGUISE_SVM")) hide(answer, "cl_intel_unified_shared_memory");
        if (getenv("DISGUISE_AS_ARC")) hide(answer, "cl_khr_fp64");
    }
    if (getenv("DISGUISE_AS_ARC")) describe_arc(question, answer);
    return result;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    static cl_icd_dispatch layer = {.clGetDeviceInfo = describe};
    real = target_dispatch;
    if (getenv("DISGUISE_SVM")) be_strict_about_svm(&layer, svm_capabilities());
    if (getenv("DISGUISE_AS_ARC")) act_as_arc(&layer);
    *num_entries_ret = num_entries < sizeof layer / sizeof(void *) ? num_entries : sizeof layer / sizeof(void *);
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
