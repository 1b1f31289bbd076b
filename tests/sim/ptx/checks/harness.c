#include "harness.h"

#include <string.h>

_Alignas(16) uint32_t words[WORDS];
struct ptx_result outcome;
char load_log[PTX_MESSAGE_BYTES];

enum { WORDS_ADDRESS = 0x70000000, VARIABLES_ADDRESS = 0x60000000, MAX_VARIABLES = 16, VARIABLE_BYTES = 256 };
static _Alignas(16) char variable_memory[MAX_VARIABLES][VARIABLE_BYTES];
static struct ptx_range variables[MAX_VARIABLES];
static unsigned variable_count;

static bool allocate(void *context, uint64_t bytes, uint64_t alignment, struct ptx_range *range) {
    (void)context;
    if (bytes > VARIABLE_BYTES || alignment > VARIABLE_BYTES || variable_count == MAX_VARIABLES) return false;
    void *host = memset(variable_memory[variable_count], 0x55, VARIABLE_BYTES);
    *range = (struct ptx_range){VARIABLES_ADDRESS + variable_count * VARIABLE_BYTES, bytes, host};
    variables[variable_count++] = *range;
    return true;
}

static bool resolve(void *context, uint64_t address, struct ptx_range *range) {
    (void)context;
    *range = (struct ptx_range){WORDS_ADDRESS, sizeof words, words};
    for (unsigned i = 0; i < variable_count && address - range->address >= range->bytes; i++) *range = variables[i];
    return address - range->address < range->bytes;
}

enum ptx_load_status load_text(const char *text, struct ptx_module **module) {
    variable_count = 0;
    return ptx_load(text, &(struct ptx_load_options){90, 75, allocate, NULL}, module, load_log);
}

char *text_of(const struct sample *sample, const char *version) {
    return g_strdup_printf(".version %s\n.target sm_70\n.address_size 64\n%s\n"
                           ".visible .entry k(.param .u64 memory) {\n"
                           ".reg .pred %%p, %%p<10>; .reg .b16 %%h, %%h<10>; .reg .b32 %%t, %%r, %%r<10>, %%i<3>;"
                           ".reg .b64 %%memory, %%mine, %%d, %%d<10>;\n"
                           "mov.u32 %%i0, %%ctaid.x; mov.u32 %%i1, %%ntid.x; mov.u32 %%i2, %%tid.x;"
                           "mad.lo.u32 %%t, %%i0, %%i1, %%i2; ld.param.u64 %%memory, [memory];"
                           "mad.wide.u32 %%mine, %%t, 4, %%memory;\n"
                           "%s\n}\n",
                           version, sample->declarations ? sample->declarations : "", sample->body);
}

enum ptx_fault launch_entry(const struct ptx_entry *entry, struct ptx_launch launch) {
    static const uint64_t address = WORDS_ADDRESS;
    launch.parameters = &address;
    launch.resolve = resolve;
    memset(words, 0, sizeof words);
    return ptx_run(entry, &launch, &outcome);
}

static enum ptx_fault run_sample(struct sample sample) {
    g_autofree char *text = text_of(&sample, "7.7");
    struct ptx_module *module;
    if (load_text(text, &module) != PTX_LOADED) fail_msg("%s: %s", sample.body, load_log);
    launch_entry(ptx_find_entry(module, "k"), (struct ptx_launch){.grid = {MAX(sample.blocks, 1), 1, 1},
                                                                  .block = {MAX(sample.threads, 1), 1, 1},
                                                                  .dynamic_shared_bytes = sample.dynamic_shared_bytes,
                                                                  .seed = sample.seed});
    ptx_unload(module);
    return outcome.fault;
}

void expect_outcome(struct sample sample, enum ptx_fault fault, const char *part_of_message) {
    if (run_sample(sample) != fault || !strstr(outcome.message, part_of_message))
        fail_msg("%s: fault %d, not %d: %s", sample.body, outcome.fault, fault, outcome.message);
}

int main(void) { return check_loading() + check_instructions() + check_memory() + check_threads() != 0; }
