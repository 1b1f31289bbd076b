#include "variables.h"

#include "run.h"

enum { STATE_WORD = 2 };

// The kernels that have run. Each has `generation` in its word of state.
static const struct hd_check_code **codes;
static size_t code_count, code_capacity;
static uint64_t generation = 1;

void remember_constants(void) {
    uint64_t *state = &running.launch->kernel->state[STATE_WORD];
    if (*state == generation) return;
    const struct hd_check_code **grown = with_room(codes, code_count, &code_capacity, sizeof *codes);
    if (!grown) return;
    codes = grown;
    codes[code_count++] = running.code;
    *state = generation;
}

void forget_constants(void) {
    code_count = 0;
    generation++;
}

struct object variable_object(const struct hd_check_code *code, uint64_t index) {
    const struct hd_check_variable *variable = &code->variables[index];
    const struct hd_check_thread *thread = running.thread;
    const void *origins[] = {[HD_CHECK_LOCAL] = thread->frame,          [HD_CHECK_SHARED] = thread->shared,
                             [HD_CHECK_LAUNCH_SHARED] = thread->shared, [HD_CHECK_CAPTURED] = thread->arguments,
                             [HD_CHECK_PARTIAL] = thread->partial,      [HD_CHECK_CONSTANT] = NULL};
    size_t bytes =
        variable->storage == HD_CHECK_LAUNCH_SHARED ? running.launch->shared_bytes - variable->start : variable->bytes;
    if (variable->storage == HD_CHECK_PARTIAL && !bytes) bytes = running.launch->result_bytes - variable->start;
    return (struct object){(uintptr_t)origins[variable->storage] + variable->start, bytes, variable, code, NULL};
}

static bool holds(const struct object *object, uintptr_t address) { return address - object->start < object->bytes; }

static struct object object_near(uintptr_t address) {
    if (in_arena(address)) {
        struct allocation *allocation = allocation_near(address);
        return allocation ? (struct object){allocation->start, allocation->bytes, .allocation = allocation}
                          : (struct object){0};
    }
    struct object ending = {0};
    for (uint64_t k = 0; k < running.code->variable_count; k++) {
        struct object object = variable_object(running.code, k);
        if (holds(&object, address)) return object;
        if (address == object.start + object.bytes) ending = object;
    }
    for (size_t other = 0; other < code_count && !is_object(&ending); other++)
        for (uint64_t k = 0; k < codes[other]->variable_count; k++) {
            if (codes[other]->variables[k].storage != HD_CHECK_CONSTANT) continue;
            struct object object = variable_object(codes[other], k);
            if (holds(&object, address)) return object;
        }
    return ending;
}

// The end of one variable may be the start of the next, so an access inside an object is tried first.
struct object object_for(uintptr_t base, uintptr_t address) {
    struct object target = object_near(address);
    if (holds(&target, address) && base - target.start <= target.bytes) return target;
    struct object origin = object_near(base);
    bool is_inside = base - origin.start <= origin.bytes;
    return is_object(&origin) && (is_inside || !holds(&target, address)) ? origin : target;
}

struct words describe_object(const struct object *object) {
    static const char *const kinds[] = {[HD_CHECK_LOCAL] = "local variable",
                                        [HD_CHECK_SHARED] = "hd_shared variable",
                                        [HD_CHECK_CAPTURED] = "captured variable",
                                        [HD_CHECK_PARTIAL] = "reduction variable",
                                        [HD_CHECK_CONSTANT] = "constant"};
    if (object->allocation) return describe_allocation(object->allocation, false);
    const struct hd_check_variable *variable = object->variable;
    struct words bytes = count_of_bytes(object->bytes);
    if (variable->storage == HD_CHECK_LAUNCH_SHARED) return words_of("the launch's %s of shared memory", bytes.text);
    if (!variable->name) return words_of("the %s of an unnamed %s", bytes.text, kinds[variable->storage]);
    return words_of("the %s of the %s '%s' declared at %s:%d", bytes.text, kinds[variable->storage], variable->name,
                    object->code->files[variable->file], (int)variable->line);
}
