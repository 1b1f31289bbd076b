#include "choice.h"

#include <glib.h>

// Each runtime ignores the other's settings.
void choose_runtime(const struct module_setup *setup) {
    g_autofree char *vendors = g_build_filename(PEERS_FOLDER, setup->runtime, "etc/OpenCL/vendors", NULL);
    setenv("OCL_ICD_VENDORS", vendors, 1);
    g_autofree char *threads = g_strdup_printf("%d", setup->threads);
    setenv("CL_CONFIG_CPU_TBB_NUM_WORKERS", threads, 1);
    setenv("POCL_CPU_MAX_CU_COUNT", threads, 1);
#ifdef __x86_64__
    // Left alone, each makes code for the very processor.
    if (g_str_equal(setup->isa, "avx2") && __builtin_cpu_supports("avx512f")) {
        setenv("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2", 1);
        setenv("POCL_KERNELLIB_NAME", "avx2", 1);
        setenv("POCL_LLVM_CPU_NAME", "haswell", 1);
    }
#endif
}
