// NVTX 3 has no library. Each of its clients loads the tool that the environment names, and hands it tables of
// pointers, through which the tool installs its functions. The numbers are those of nvtx3/nvtxDetail/nvtxTypes.h.
#include "nvtx.h"

#include <stdint.h>
#include <stdlib.h>

#include "../loader.h"

enum { NVTX_VERSION = 3, EXPORT_CALLBACKS = 1, EXPORT_VERSION = 3 };
enum { MODULE_CORE = 1, MODULE_COUNT = 7, MOST_FUNCTIONS = 16, CORE_RANGE_PUSH = 9, CORE_RANGE_POP = 11 };

typedef void (*function)(void);
typedef int tool_entry(const void *(*export_table)(uint32_t id));

// A tool may insist on every module: core, CUDA, OpenCL, the CUDA runtime, domains and synchronisation.
static const unsigned table_sizes[MODULE_COUNT] = {0, 16, 9, 15, 7, 16, 7};
static function functions[MODULE_COUNT][MOST_FUNCTIONS], *tables[MODULE_COUNT][MOST_FUNCTIONS + 1];
static int (*push)(const char *name), (*pop)(void);

static int module_table(int module, function ***table, unsigned *size) {
    if (module < MODULE_CORE || module >= MODULE_COUNT) return 0;
    for (unsigned k = 1; k < table_sizes[module]; k++) tables[module][k] = &functions[module][k];
    if (table) *table = tables[module];
    if (size) *size = table_sizes[module];
    return 1;
}

static void ignore_tools_version(uint32_t version) { (void)version; }

static const void *export_table(uint32_t id) {
    static const struct {
        size_t bytes;
        __typeof__(module_table) *module_table;
    } callbacks = {sizeof callbacks, module_table};
    static const struct {
        size_t bytes;
        uint32_t version, reserved;
        __typeof__(ignore_tools_version) *set_tools_version;
    } version = {sizeof version, NVTX_VERSION, 0, ignore_tools_version};
    if (id == EXPORT_CALLBACKS) return &callbacks;
    return id == EXPORT_VERSION ? &version : NULL;
}

// As in NVTX itself, a tool that cannot be loaded is no error.
bool attach_nvtx_tool(void) {
    const char *path = secure_getenv("NVTX_INJECTION64_PATH");
    loader *open_library = path && *path ? find_loader() : NULL;
    void *tool = open_library ? open_library(path, RTLD_LAZY) : NULL;
    tool_entry *entry = tool ? (tool_entry *)dlsym(tool, "InitializeInjectionNvtx2") : NULL;
    if (!entry || !entry(export_table)) return false;
    if (!functions[MODULE_CORE][CORE_RANGE_PUSH] || !functions[MODULE_CORE][CORE_RANGE_POP]) return false;
    push = (__typeof__(push))functions[MODULE_CORE][CORE_RANGE_PUSH];
    pop = (__typeof__(pop))functions[MODULE_CORE][CORE_RANGE_POP];
    return true;
}

void push_nvtx_range(const char *name) {
    if (push) push(name);
}

void pop_nvtx_range(void) {
    if (pop) pop();
}
