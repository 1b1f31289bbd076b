// Which device a program gets, and what a device refuses when disguise.c has taken something from it.
#include <math.h>

#include "child.h"
#include "device.h"
#include "handler.h"

static void name_device(void) { puts(hd_device_info(hd_current_device())->backend); }

static void a_cpu_is_never_the_default(void) {
    unsetenv("HEDDLE_DEVICE");
    CHECK_CONTAINS(run_in_child(name_device).output, "cpu");
    setenv("DISGUISE_AS_GPU", "1", true);
    CHECK_CONTAINS(run_in_child(name_device).output, "opencl");
    unsetenv("DISGUISE_AS_GPU");
    setenv("HEDDLE_DEVICE", "opencl", true);
    CHECK_CONTAINS(run_in_child(name_device).output, "opencl");
}

static const char *setting, *value;

static void name_device_if_named(void) {
    setenv(setting, value, true);
    name_device();
}

static void name_default_device(void) {
    unsetenv("HEDDLE_DEVICE");
    setenv("DISGUISE_AS_GPU", "1", true);
    name_device_if_named();
}

static void an_unfit_device_is_left_out(const char *unfit_setting, const char *unfit_value, const char *words) {
    setting = unfit_setting, value = unfit_value;
    struct outcome outcome = run_in_child(name_device_if_named);
    CHECK(outcome.status != 0);
    CHECK_CONTAINS(outcome.errors, words);
    CHECK_CONTAINS(run_in_child(name_default_device).output, "cpu");
}

static void with_doubles(long *x) {
    hd_for(i, 1) *x = (long)sqrt((double)*x);
}
static void with_wide_atomics(long *x) {
    hd_for(i, 4) hd_atomic_add(x, i);
}
static void with_shuffles(long *x) {
    hd_launch(1, 32) x[hd_lane()] = hd_shfl_xor(hd_lane(), 1);
}
static void with_ballots(long *x) {
    hd_launch(1, 32) x[hd_lane()] = (long)hd_ballot(hd_lane() & 1);
}

static const struct need {
    const char *extension, *words;
    void (*launch)(long *x);
} needs[] =
    {
        {"cl_khr_fp64", "double precision", with_doubles},
        {"cl_khr_int64_base_atomics", "64-bit atomics", with_wide_atomics},
        {"cl_khr_subgroup_shuffle", "shuffles", with_shuffles},
        {"cl_khr_subgroup_ballot", "ballots", with_ballots},
        {"cl_intel_required_subgroup_size", "sub-groups of 32", with_ballots},
},
  *lacking;

// A reduction in the same file needs none of them.
static void refuse_one_kernel(void) {
    long *x = ZEROED(long, 32);
    struct caught caught;
    catch_errors(&caught);
    lacking->launch(x);
    CHECK_EQUAL(hd_wait(), HD_ERROR_NO_CODE);
    CHECK_CONTAINS(caught.message, lacking->extension);
    CHECK_CONTAINS(caught.message, lacking->words);
    CHECK_CONTAINS(caught.file, __FILE__);
    int sum = 0;
    hd_reduce(+, sum) hd_for(i, 1000) sum += (int)(i + x[0]);
    CHECK_EQUAL(sum, 499500);
    exit(verdict());
}

int main(void) {
    a_cpu_is_never_the_default();
    an_unfit_device_is_left_out("DISGUISE_HIDES", "SPIR-V", "lacks SPIR-V 1.2");
    an_unfit_device_is_left_out("DISGUISE_HIDES", "device-scope", "lacks atomics and fences");
    an_unfit_device_is_left_out("DISGUISE_SVM", "none", "lacks both shared virtual memory and");
    an_unfit_device_is_left_out("OCL_ICD_VENDORS", "/dev/null", "the OpenCL loader finds no driver");
    for (lacking = needs; lacking < needs + LENGTH(needs); lacking++) {
        setenv("DISGUISE_HIDES", lacking->extension, true);
        struct outcome outcome = run_in_child(refuse_one_kernel);
        check_context("%s: %.150s", lacking->extension, outcome.errors);
        CHECK_EQUAL(outcome.status, 0);
    }
    return verdict();
}
