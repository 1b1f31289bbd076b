// Votes, shuffles and barriers. The compiler has seen to it that every work-item of the sub-group, or with `block` in
// the name of the work-group, makes each call. It passes a work-item's own numbers too: LLVM would merge a question
// asked here with the kernel's, and forget the limits of the answer.
#include "abi/opencl.h"
#include "builtins.h"

#define MEETING __attribute__((convergent))

MEETING void control_barrier(int scope, int memory_scope, int semantics) SPIRV("ControlBarrier");
MEETING uint32_t group_shuffle(int scope, uint32_t value, uint32_t lane) SPIRV("GroupNonUniformShuffle");
// The compiler takes the first of its four words.
MEETING uint32_t group_ballot(int scope, bool vote) SPIRV("GroupNonUniformBallot");

extern SHARED uint32_t hd_opencl_exchange[];
static SHARED uint32_t last_round_with_vote[2] __attribute__((loader_uninitialized));

MEETING static void meet(enum spirv_scope scope, int memory) {
    control_barrier(scope, scope, SPIRV_SEQUENTIAL | memory);
}

MEETING void hd_opencl_block_barrier(void) { meet(SPIRV_WORK_GROUP, SPIRV_LOCAL_MEMORY | SPIRV_GLOBAL_MEMORY); }
MEETING void hd_opencl_warp_sync(void) { meet(SPIRV_SUB_GROUP, SPIRV_LOCAL_MEMORY | SPIRV_GLOBAL_MEMORY); }

MEETING uint32_t hd_opencl_shuffle(uint32_t value, uint32_t source, uint32_t lanes, int warp, int lane) {
    if (!spirv_specialisation(HD_OPENCL_SHUFFLE_IN_MEMORY, 0))
        return group_shuffle(SPIRV_SUB_GROUP, value, source % lanes);
    SHARED uint32_t *words = hd_opencl_exchange + (int64_t)warp * lanes;
    words[lane] = value;
    meet(SPIRV_SUB_GROUP, SPIRV_LOCAL_MEMORY);
    value = words[source % lanes];
    meet(SPIRV_SUB_GROUP, SPIRV_LOCAL_MEMORY);
    return value;
}

MEETING uint32_t hd_opencl_ballot(bool vote) { return group_ballot(SPIRV_SUB_GROUP, vote); }

// A block's votes are numbered from 1. Two in a row use different words, so one barrier is enough for each.
MEETING void hd_opencl_block_prepare_votes(uint64_t x, uint64_t y, uint64_t z) {
    if (!(x | y | z)) last_round_with_vote[0] = last_round_with_vote[1] = 0;
    meet(SPIRV_WORK_GROUP, SPIRV_LOCAL_MEMORY);
}

MEETING void hd_opencl_block_vote(uint32_t round, bool vote) {
    if (vote) last_round_with_vote[round % 2] = round;
    meet(SPIRV_WORK_GROUP, SPIRV_LOCAL_MEMORY);
}

bool hd_opencl_block_any_voted(uint32_t round) { return last_round_with_vote[round % 2] == round; }
