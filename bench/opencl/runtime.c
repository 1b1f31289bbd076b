#include "runtime.h"

#include "choice.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <glib.h>
#include <stdio.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static GHashTable *programs; // by file
static int sub_group;

int warp_lanes(void) { return sub_group ? sub_group : 32; }

static void check(cl_int status, const char *call) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "heddle-bench: %s gives OpenCL's error %d\n", call, status);
    exit(EXIT_FAILURE);
}

int module_start(const struct module_setup *setup, char note[NOTE_BYTES]) {
    choose_runtime(setup);
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL)) {
        snprintf(note, NOTE_BYTES, "its runtime is not installed, or has no device here. `make bench` installs it");
        return 0;
    }
    cl_int status;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "clCreateCommandQueueWithProperties");
    programs = g_hash_table_new(g_str_hash, g_str_equal);
    sub_group = setup->lanes;

    char name[64] = "", version[64] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    if (sub_group) snprintf(note, NOTE_BYTES, "%s %s, in sub-groups of %d", name, version, sub_group);
    else snprintf(note, NOTE_BYTES, "%s %s", name, version);
    return 1;
}

static char *read_source(const char *file) {
    g_autofree char *path = g_build_filename(SOURCES, file, NULL);
    char *text;
    GError *error = NULL;
    if (g_file_get_contents(path, &text, NULL, &error)) return text;
    fprintf(stderr, "heddle-bench: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static cl_program build(const char *file) {
    g_autofree char *formulas = read_source("../formulas.h"), *common = read_source("common.cl");
    g_autofree char *kernels = read_source(file);
    g_autofree char *flags = sub_group ? g_strdup_printf("-w -cl-std=CL3.0 -DSUB_GROUP=%d", sub_group) : NULL;
    cl_int status;
    cl_program program =
        clCreateProgramWithSource(context, 3, (const char *[]){formulas, common, kernels}, NULL, &status);
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program, 1, &device, flags ? flags : "-w -cl-std=CL3.0", NULL, NULL);
    if (status != CL_SUCCESS) {
        size_t bytes = 0;
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
        g_autofree char *log = g_malloc0(bytes + 1);
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
        fprintf(stderr, "%s\n", log);
    }
    check(status, "clBuildProgram");
    return program;
}

void run_kernel(void **built, const struct job *job, const struct launch *launch) {
    if (!*built) {
        if (!g_hash_table_contains(programs, launch->file))
            g_hash_table_insert(programs, (void *)launch->file, build(launch->file));
        cl_int status;
        *built = clCreateKernel(g_hash_table_lookup(programs, launch->file), launch->name, &status);
        check(status, "clCreateKernel");
    }
    cl_uint argument = 0, dimensions = 1;
    for (; launch->arrays[argument]; argument++)
        check(clSetKernelArgSVMPointer(*built, argument, launch->arrays[argument]), "clSetKernelArgSVMPointer");
    check(clSetKernelArg(*built, argument, sizeof job->n, &job->n), "clSetKernelArg");
    while (dimensions < 3 && launch->global[dimensions]) dimensions++;
    check(clEnqueueNDRangeKernel(queue, *built, dimensions, NULL, launch->global, *launch->local ? launch->local : NULL,
                                 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clFinish(queue), "clFinish");
}
