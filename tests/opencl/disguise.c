// A layer for the OpenCL loader that makes a real device look like another. It hides the word that DISGUISE_HIDES names
// from every list, and with DISGUISE_AS_GPU calls the device a GPU.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static const cl_icd_dispatch *real;
static cl_icd_dispatch disguised;

static cl_int describe(cl_device_id device, cl_device_info question, size_t room, void *answer, size_t *bytes) {
    const char *hidden = getenv("DISGUISE_HIDES");
    if (hidden && question == CL_DEVICE_SUB_GROUP_SIZES_INTEL && strcmp(hidden, "cl_intel_required_subgroup_size") == 0)
        return CL_INVALID_VALUE;
    if (hidden && question == CL_DEVICE_IL_VERSION && strcmp(hidden, "SPIR-V") == 0) return CL_INVALID_VALUE;
    cl_int result = real->clGetDeviceInfo(device, question, room, answer, bytes);
    if (result || !answer) return result;
    if (question == CL_DEVICE_TYPE && getenv("DISGUISE_AS_GPU")) *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU;
    if (hidden && question == CL_DEVICE_EXTENSIONS)
        for (char *at = answer; (at = strstr(at, hidden)); at++)
            if (at[strlen(hidden)] == ' ' || !at[strlen(hidden)]) *at = 'x';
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
    real = target_dispatch;
    disguised.clGetDeviceInfo = describe;
    *num_entries_ret =
        num_entries < sizeof disguised / sizeof(void *) ? num_entries : sizeof disguised / sizeof(void *);
    *layer_dispatch_ret = &disguised;
    return CL_SUCCESS;
}
