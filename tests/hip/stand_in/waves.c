// Runs a twin's threads as coroutines, and gives it AMD's intrinsics. Each lane runs alone until it calls one at which
// lanes meet. It is a fault unless the whole wave then stands at that same call.
#undef _FORTIFY_SOURCE // whose longjmp refuses to change stacks
#include <setjmp.h>
#include <string.h>
#include <ucontext.h>

#include "stand_in.h"

#define INTRINSIC(name) __asm__("amdgcn." name)
#define POISON 0xfffa5a5a

enum { STACK_BYTES = 1 << 20, HALF = 32 };
enum stop { ENDED, VOTES, PERMUTES, READS, SWAPS, PAUSES, WAITS };

struct lane {
    jmp_buf context;
    bool has_stack;
    enum stop stop;
    const void *call;
    uint32_t value, source;
    uint64_t result;
};

static const struct dispatch *dispatch;
static struct lane lanes[MOST_THREADS];
static unsigned thread, group[3];
static jmp_buf scheduler;
static struct {
    uint32_t block_count[3];
    uint16_t group_size[3];
} hidden;

_Alignas(256) char hd_gpu_dynamic[SHARED_BYTES];

static uint64_t stop_at(const void *call, enum stop stop, uint32_t value, uint32_t source) {
    struct lane *lane = &lanes[thread];
    lane->call = call, lane->stop = stop, lane->value = value, lane->source = source;
    if (!_setjmp(lane->context)) _longjmp(scheduler, 1);
    return lanes[thread].result;
}

static void run_threads(void) {
    for (;;) {
        dispatch->kernel(dispatch->arguments[0], dispatch->arguments[1]);
        stop_at(NULL, ENDED, 0, 0);
    }
}

static void resume(void) {
    if (_setjmp(scheduler)) return;
    if (lanes[thread].has_stack) _longjmp(lanes[thread].context, 1);
    lanes[thread].has_stack = true;
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = g_malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    makecontext(&start, run_threads, 0);
    setcontext(&start);
}

static void exchange(struct lane *wave, unsigned count) {
    uint64_t votes = 0;
    for (unsigned k = 0; k < count; k++) votes |= (uint64_t)(wave[k].value & 1) << k;
    for (unsigned k = 0; k < count; k++) {
        unsigned source = wave->stop == SWAPS ? k ^ HALF : wave[k].source % dispatch->lanes;
        if (wave->stop == PERMUTES && dispatch->permutes_in_halves) source = (k & HALF) | source % HALF;
        wave[k].result = wave->stop == VOTES ? votes : source < count ? wave[source].value : POISON;
    }
}

// Until it ends or waits at a barrier. Gives which.
static enum stop run_wave(unsigned first, unsigned count) {
    for (struct lane *wave = &lanes[first];; exchange(wave, count)) {
        for (thread = first + count; thread-- > first;) resume();
        for (unsigned k = 1; k < count; k++)
            if (wave[k].call != wave->call) condemn("threads %u and %u of one wave have parted", first, first + k);
        if (wave->stop == ENDED || wave->stop == WAITS) return wave->stop;
    }
}

static void run_block(void) {
    unsigned threads = dispatch->block[0] * dispatch->block[1] * dispatch->block[2], width = dispatch->lanes;
    bool has_ended[MOST_THREADS / HALF] = {0};
    memset(hd_gpu_dynamic, 0x7b, dispatch->shared_bytes);
    for (const void *barrier = lanes; barrier;) {
        barrier = NULL;
        for (unsigned wave = (threads - 1) / width + 1; wave--;) {
            unsigned first = wave * width;
            if (has_ended[wave] || (has_ended[wave] = run_wave(first, MIN(width, threads - first)) == ENDED)) continue;
            if (barrier && barrier != lanes[first].call) condemn("the waves of a block wait at different barriers");
            barrier = lanes[first].call;
        }
    }
}

void run_dispatch(const struct dispatch *given) {
    dispatch = given;
    for (int axis = 0; axis < 3; axis++) {
        hidden.block_count[axis] = given->grid[axis];
        hidden.group_size[axis] = (uint16_t)given->block[axis];
    }
    for (group[2] = 0; group[2] < given->grid[2]; group[2]++)
        for (group[1] = 0; group[1] < given->grid[1]; group[1]++)
            for (group[0] = 0; group[0] < given->grid[0]; group[0]++) run_block();
}

// The estimates know no subnormal numbers, whatever the kernel's mode.
static float flushed(float x) { return __builtin_fabsf(x) < __FLT_MIN__ ? __builtin_copysignf(0, x) : x; }

#define DEFINE(result, function, name, parameters, value)                                                              \
    result function parameters INTRINSIC(name);                                                                        \
    result function parameters { return (result)(value); }
#define STOP(...) stop_at(__builtin_return_address(0), __VA_ARGS__)

DEFINE(uint32_t, thread_x, "workitem.id.x", (void), thread % dispatch->block[0])
DEFINE(uint32_t, thread_y, "workitem.id.y", (void), thread / dispatch->block[0] % dispatch->block[1])
DEFINE(uint32_t, thread_z, "workitem.id.z", (void), thread / dispatch->block[0] / dispatch->block[1])
DEFINE(uint32_t, group_x, "workgroup.id.x", (void), group[0])
DEFINE(uint32_t, group_y, "workgroup.id.y", (void), group[1])
DEFINE(uint32_t, group_z, "workgroup.id.z", (void), group[2])
DEFINE(void *, hidden_arguments, "implicitarg.ptr", (void), &hidden)
DEFINE(float, exp2_instruction, "exp2.f32", (float x), flushed(__builtin_exp2f(x)))
DEFINE(float, rcp_instruction, "rcp.f32", (float x), flushed(1 / flushed(x)))
DEFINE(uint32_t, ballot32, "ballot.i32", (uint8_t vote), STOP(VOTES, vote, 0))
DEFINE(uint64_t, ballot64, "ballot.i64", (uint8_t vote), STOP(VOTES, vote, 0))
DEFINE(uint32_t, permute, "ds.bpermute", (uint32_t address, uint32_t value), STOP(PERMUTES, value, address / 4))
DEFINE(uint32_t, read_lane, "readlane.i32", (uint32_t value, uint32_t lane), STOP(READS, value, lane))
DEFINE(uint32_t, swap_halves, "permlane64.i32", (uint32_t value), STOP(SWAPS, value, 0))
DEFINE(int, wave_barrier, "wave.barrier", (void), STOP(PAUSES, 0, 0))
DEFINE(int, barrier, "s.barrier", (void), STOP(WAITS, 0, 0))
