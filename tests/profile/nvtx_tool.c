// Stands in for a tool that listens to NVTX, and prints the ranges. With the toolkit it uses NVIDIA's own declarations.
#include <stdint.h>
#include <stdio.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#else
enum { NVTX_ETID_CALLBACKS = 1, NVTX_CB_MODULE_CORE = 1, NVTX_CBID_CORE_RangePushA = 9, NVTX_CBID_CORE_RangePop = 11 };
typedef void (*NvtxFunctionPointer)(void);
typedef struct {
    size_t struct_size;
    int (*GetModuleFunctionTable)(int module, NvtxFunctionPointer ***table, unsigned *size);
} NvtxExportTableCallbacks;
#endif

static int push(const char *name) { return printf("[%s", name); }
static int pop(void) { return printf("]"); }

int InitializeInjectionNvtx2(const void *(*export_table)(uint32_t id)) {
    const NvtxExportTableCallbacks *callbacks = export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionPointer **table;
    unsigned size;
    if (!callbacks || callbacks->struct_size < sizeof *callbacks ||
        !callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) || size <= NVTX_CBID_CORE_RangePop)
        return 0;
    *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
