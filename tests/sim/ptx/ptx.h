// An interpreter of PTX that behaves as the least forgiving GPU that the PTX ISA allows. Link with heddle_ptx.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PTX_MESSAGE_BYTES = 512 };

// Generic addresses from here on mean shared, local or parameter memory. Global memory must lie below.
#define PTX_WINDOWS_START UINT64_C(0xff00000000000000)

// Some global memory: the device addresses [address, address + bytes) are kept at `host`, which is aligned as
// `address` is, up to 16 bytes.
struct ptx_range {
    uint64_t address, bytes;
    void *host;
};

struct ptx_module;

struct ptx_load_options {
    unsigned max_version; // the latest .version to accept: 90 for 9.0
    unsigned max_target;  // the latest .target to accept: 75 for sm_75
    // Gives device memory to one .global or .const variable, or returns false. The caller frees it after ptx_unload,
    // and after a load that failed.
    bool (*allocate)(void *context, uint64_t bytes, uint64_t alignment, struct ptx_range *range);
    void *context;
};

enum ptx_load_status { PTX_LOADED, PTX_INVALID, PTX_UNSUPPORTED_VERSION, PTX_UNSUPPORTED_TARGET, PTX_OUT_OF_MEMORY };

// Keeps nothing of `text`. After a failure *module is NULL and `log` holds the line and the cause.
enum ptx_load_status ptx_load(const char *text, const struct ptx_load_options *options, struct ptx_module **module,
                              char log[PTX_MESSAGE_BYTES]);
void ptx_unload(struct ptx_module *module);

// Finds a .global or .const variable.
bool ptx_find_variable(const struct ptx_module *module, const char *name, struct ptx_range *range);

struct ptx_parameter {
    uint32_t offset, bytes;
};

// A kernel. It lives as long as its module.
struct ptx_entry {
    const char *name;
    const struct ptx_parameter *parameters;
    uint32_t parameter_count, parameter_bytes;
    uint32_t shared_bytes;        // static, of the kernel and all that it calls
    uint32_t local_bytes;         // for each thread, of the kernel and all that it calls
    uint32_t max_threads[3];      // .maxntid, or zeros. Only the product binds.
    uint32_t required_threads[3]; // .reqntid, or zeros
    uint32_t max_registers;       // .maxnreg, or zero
    unsigned target;              // the module's
};

const struct ptx_entry *ptx_find_entry(const struct ptx_module *module, const char *name);

// The caller has checked the sizes against the device's limits and the entry's, and none is zero.
struct ptx_launch {
    uint32_t grid[3], block[3];
    uint32_t dynamic_shared_bytes;
    const void *parameters; // parameter_bytes of them, packed
    uint64_t seed;          // decides the order of blocks and threads, and the poison
    // Finds the memory that holds `address`, or returns false. Answers are remembered until the launch ends. It is
    // asked about the module's variables too.
    bool (*resolve)(void *context, uint64_t address, struct ptx_range *range);
    void *context;
};

enum ptx_fault {
    PTX_OK,
    PTX_ILLEGAL_ADDRESS,    // outside all memory or its state space, or a store to what is read-only
    PTX_MISALIGNED_ADDRESS, // not a multiple of the size of the access
    PTX_TRAP,               // the trap instruction
    PTX_BAD_MASK,           // a member mask without its own lane, or with a lane that the block never had
    PTX_BAD_BARRIER,        // threads disagree about a barrier
    PTX_DEADLOCK,           // every thread of a block waits, as when member masks differ
    PTX_STALE_READ,         // one launch both stored to an address and read it by ld.global.nc
    PTX_ILLEGAL_BRANCH,     // brx.idx beyond its list, or the end of a function that must not return
};

struct ptx_result {
    enum ptx_fault fault;
    uint64_t instructions;           // run by all threads together; a few kinds count more than once
    char message[PTX_MESSAGE_BYTES]; // the kernel, the PTX line, the block, the thread and the cause
};

// Runs a grid on the calling thread, to its end or its first fault. Several host threads may run grids at once, of one
// module or of several, and atomics are atomic between them.
enum ptx_fault ptx_run(const struct ptx_entry *entry, const struct ptx_launch *launch, struct ptx_result *result);
