// Scheduling, warp instructions and barriers.
#include "harness.h"

#include <string.h>

#define KEEP "st.global.u32 [%mine], %r;"
#define ODD "and.b32 %r9, %t, 1; setp.ne.b32 %p9, %r9, 0;"

TEST(every_thread_of_a_grid_runs_once) {
    g_autofree char *text =
        text_of(&(struct sample){.body = "mov.u32 %r, %ctaid.z; mov.u32 %r0, %nctaid.y; mov.u32 %r1, %ctaid.y;"
                                         "mad.lo.u32 %r, %r, %r0, %r1; mov.u32 %r0, %ntid.z; mov.u32 %r1, %tid.z;"
                                         "mad.lo.u32 %r, %r, %r0, %r1; mov.u32 %r0, %ntid.y; mov.u32 %r1, %tid.y;"
                                         "mad.lo.u32 %r, %r, %r0, %r1; mad.lo.u32 %r, %r, 15, %t;"
                                         "mad.wide.u32 %d, %r, 4, %memory; red.add.u32 [%d], 1;"},
                "6.0");
    struct ptx_module *module;
    assert_int_equal(load_text(text, &module), PTX_LOADED);
    EACH_SEED(seed) {
        struct ptx_launch launch = {.grid = {3, 2, 3}, .block = {5, 4, 2}, .seed = seed};
        assert_int_equal(launch_entry(ptx_find_entry(module, "k"), launch), PTX_OK);
        for (unsigned i = 0; i < WORDS; i++) assert_int_equal(words[i], i < 18 * 40);
    }
    ptx_unload(module);
}

// The order in which 32 lanes, warps or blocks take a ticket.
static void check_order(unsigned threads, unsigned blocks) {
    const char *body = "atom.add.u32 %r, [%memory+4092], 1;" KEEP;
    unsigned stride = MAX(threads * blocks / 31, 1), first_leads = 0;
    uint32_t earlier[WORDS] = {0};
    EACH_SEED(seed) {
        EXPECT_OK(body, .threads = threads, .blocks = blocks, .seed = seed);
        assert_memory_not_equal(words, earlier, sizeof words);
        memcpy(earlier, words, sizeof words);
        EXPECT_OK(body, .threads = threads, .blocks = blocks, .seed = seed);
        assert_memory_equal(words, earlier, sizeof words);
        first_leads += words[0] < words[30 * stride];
    }
    assert_in_range(first_leads, 3, 17);
}

TEST(the_seed_decides_the_order) {
    check_order(31, 1);
    check_order(31 * 32, 1);
    check_order(1, 31);
}

TEST(threads_are_preempted_between_accesses) {
    const char *racing = "ld.volatile.u32 %r, [%memory]; add.u32 %r, %r, 1; st.volatile.u32 [%memory], %r;";
    EXPECT_OK(racing, .threads = 1024);
    assert_in_range(words[0], 1, 1023);
    EXPECT_OK(racing, .blocks = 1024);
    assert_in_range(words[0], 1, 1023);
    EXPECT_OK("again: ld.volatile.u32 %r, [%memory]; add.u32 %r1, %r, 1; atom.cas.b32 %r2, [%memory], %r, %r1;"
              "red.add.u32 [%memory+4], 1; setp.ne.b32 %p, %r, %r2; @%p bra again;",
              .threads = 1024);
    assert_int_equal(words[0], 1024);
    assert_true(words[1] > 1024);
}

TEST(a_lock_within_a_warp_makes_progress) {
    EXPECT_OK("again: atom.acquire.gpu.exch.b32 %r, [%memory], 1; setp.ne.b32 %p, %r, 0; @%p bra again;"
              "ld.u32 %r, [%memory+4]; add.u32 %r, %r, 1; st.u32 [%memory+4], %r; st.release.gpu.u32 [%memory], 0;",
              .threads = 64, .blocks = 4);
    assert_int_equal(words[1], 256);
}

static unsigned wrong_after_passing_values(const char *sync, unsigned distance) {
    g_autofree char *body = g_strdup_printf(
        ".shared .u32 s[64]; mov.u32 %%r0, s; mad.lo.u32 %%r1, %%t, 4, %%r0; st.shared.u32 [%%r1], %%t; %s"
        "xor.b32 %%r, %%t, %u; mad.lo.u32 %%r1, %%r, 4, %%r0; ld.shared.u32 %%r, [%%r1]; st.u32 [%%mine], %%r;",
        sync, distance);
    EXPECT_OK(body, .threads = 64);
    unsigned wrong = 0;
    for (unsigned t = 0; t < 64; t++) wrong += words[t] != (t ^ distance);
    return wrong;
}

TEST(nothing_is_in_lock_step) {
    assert_int_not_equal(wrong_after_passing_values("", 1), 0);
    assert_int_equal(wrong_after_passing_values("bar.warp.sync -1;", 1), 0);
    assert_int_not_equal(wrong_after_passing_values("bar.warp.sync -1;", 32), 0);
    assert_int_equal(wrong_after_passing_values("bar.sync 0;", 32), 0);
}

#define EXPECT_LANES(body, formula)                                                                                    \
    do {                                                                                                               \
        EXPECT_OK(body KEEP, .threads = 32);                                                                           \
        for (uint32_t t = 0; t < 32; t++) assert_int_equal(words[t], (uint32_t)(formula));                             \
    } while (0)

TEST(shuffles_follow_their_modes) {
    EXPECT_LANES("shfl.sync.up.b32 %r, %t, 3, 0, -1;", t < 3 ? t : t - 3);
    EXPECT_LANES("shfl.sync.up.b32 %r, %t, 3, 0x1800, -1;", t % 8 < 3 ? t : t - 3);
    EXPECT_LANES("shfl.sync.down.b32 %r, %t, 35, 0x181f, -1;", t % 8 < 5 ? t + 3 : t);
    EXPECT_LANES("shfl.sync.down.b32 %r1|%p, %t, 3, 20, -1; selp.b32 %r, %r1, 99, %p;", t <= 17 ? t + 3 : 99);
    EXPECT_LANES("shfl.sync.bfly.b32 %r, %t, 8, 0x181f, -1;", t & 8 ? t - 8 : t);
    EXPECT_LANES("mov.b32 %r, %t; shfl.sync.idx.b32 %r, %r, 10, 0x181f, -1;", t / 8 * 8 + 2);
}

TEST(votes_and_matches_count_their_members) {
    EXPECT_LANES(ODD "vote.sync.ballot.b32 %r, !%p9, -1;", 0x55555555);
    EXPECT_LANES(ODD
                 "vote.sync.any.pred %p0, %p9, -1; vote.sync.all.pred %p1, %p9, -1; vote.sync.uni.pred %p2, %p9, -1;"
                 "selp.b32 %r, 1, 0, %p0; @%p1 trap; @%p2 trap;",
                 1);
    EXPECT_LANES(ODD
                 "selp.b32 %r1, 0xaaaaaaaa, 0x55555555, %p9; vote.sync.all.pred %p, %p9, %r1; selp.b32 %r, 1, 0, %p;",
                 t % 2);
    EXPECT_LANES("shr.u32 %r1, %t, 2; match.any.sync.b32 %r, %r1, -1;", 0xfu << t / 4 * 4);
    EXPECT_LANES("mov.b64 %d, {%r9, %t}; match.all.sync.b64 %r|%p, %d, -1; @%p trap;", 0);
    EXPECT_LANES("match.all.sync.b32 %r|%p, 7, -1; @!%p trap;", -1);
    EXPECT_LANES("mov.u32 %r, %lanemask_ge;", UINT32_MAX << t);
    EXPECT_LANES("activemask.b32 %r;", 1u << t);
}

TEST(lanes_meet_across_instructions_and_excuse_those_that_exit) {
    EACH_SEED(seed) {
        EXPECT_OK(ODD "@%p9 shfl.sync.bfly.b32 %r, %t, 1, 31, -1; @!%p9 shfl.sync.bfly.b32 %r, 50, 1, 31, -1;" KEEP,
                  .threads = 32, .seed = seed);
        for (unsigned t = 0; t < 32; t++) assert_int_equal(words[t], t % 2 ? 50 : t + 1);
        EXPECT_OK(ODD "@%p9 exit; vote.sync.ballot.b32 %r, !%p9, -1;" KEEP, .threads = 32, .seed = seed);
        assert_int_equal(words[6], 0x55555555);
    }
}

TEST(a_shuffle_from_an_absent_lane_is_poison) {
    EXPECT_OK(ODD "@%p9 exit; shfl.sync.idx.b32 %r, 5, 1, 31, -1;" KEEP, .threads = 32);
    assert_true(words[0] > 0xff000000);
    EXPECT_OK("shl.b32 %r1, 1, %t; shfl.sync.idx.b32 %r, 5, 1, 31, %r1;" KEEP, .threads = 32);
    assert_true(words[0] > 0xff000000);
    assert_int_equal(words[1], 5);
}

TEST(wrong_masks_fault) {
    EACH_SEED(seed) {
        EXPECT_FAULT(PTX_BAD_MASK, "lane 31", "bar.warp.sync 0x7fffffff;", .threads = 32, .seed = seed);
        EXPECT_FAULT(PTX_BAD_MASK, "only the lanes 0x000000ff", "bar.warp.sync -1;", .threads = 40, .seed = seed);
        EXPECT_FAULT(PTX_DEADLOCK, "with the mask", ODD "selp.b32 %r, -1, 0x7fffffff, %p9; bar.warp.sync %r;",
                     .threads = 32, .seed = seed);
        EXPECT_FAULT(PTX_DEADLOCK, "another kind", ODD "@%p9 bar.warp.sync -1; @!%p9 vote.sync.any.pred %p, %p9, -1;",
                     .threads = 32, .seed = seed);
        EXPECT_FAULT(PTX_DEADLOCK, "barrier", ODD "@%p9 bar.warp.sync -1; barrier.sync 0;", .threads = 32,
                     .seed = seed);
    }
}

#define LATE "setp.ge.u32 %p8, %t, 32;"

TEST(barriers_reduce_and_excuse_those_that_exit) {
    EACH_SEED(seed) {
        EXPECT_OK(ODD "setp.ge.u32 %p, %t, 50; @%p exit; bar.red.popc.u32 %r, 0, %p9; bar.red.and.pred %p0, 1, %p9;"
                      "barrier.red.or.pred %p1, 0, !%p9; @%p0 trap; @!%p1 trap;" KEEP,
                  .threads = 100, .seed = seed);
        for (unsigned t = 0; t < 100; t++) assert_int_equal(words[t], t < 50 ? 25 : 0);
        EXPECT_OK(ODD "@%p9 barrier.sync 0; @!%p9 barrier.sync 0;", .threads = 70, .seed = seed);
        EXPECT_OK(LATE "@%p8 st.u32 [%mine], %t; @%p8 bar.arrive 1, 64; @%p8 exit; bar.sync 1, 64;"
                       "ld.u32 %r, [%mine+128];" KEEP,
                  .threads = 64, .seed = seed);
        for (unsigned t = 0; t < 32; t++) assert_int_equal(words[t], t + 32);
    }
}

TEST(wrong_barriers_fault) {
    EACH_SEED(seed) {
        EXPECT_FAULT(PTX_BAD_BARRIER, "aligned", ODD "@%p9 bar.sync 0; @!%p9 bar.sync 0;", .threads = 2, .seed = seed);
        EXPECT_FAULT(PTX_BAD_BARRIER, "aligned", LATE "@%p8 barrier.sync.aligned 0; @!%p8 barrier.sync 0;",
                     .threads = 64, .seed = seed);
        EXPECT_FAULT(PTX_BAD_BARRIER, "reduction", LATE "@%p8 barrier.sync 0; @!%p8 barrier.red.or.pred %p, 0, %p8;",
                     .threads = 64, .seed = seed);
        EXPECT_FAULT(PTX_BAD_BARRIER, "one barrier", "barrier.sync %t;", .threads = 2, .seed = seed);
        EXPECT_FAULT(PTX_DEADLOCK, "too few", "shr.u32 %r, %t, 5; barrier.sync %r;", .threads = 64, .seed = seed);
    }
    EXPECT_FAULT(PTX_BAD_BARRIER, "no barrier 16", "add.u32 %r, %t, 16; bar.sync %r;");
}

int check_threads(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_of_a_grid_runs_once),
        cmocka_unit_test(the_seed_decides_the_order),
        cmocka_unit_test(threads_are_preempted_between_accesses),
        cmocka_unit_test(a_lock_within_a_warp_makes_progress),
        cmocka_unit_test(nothing_is_in_lock_step),
        cmocka_unit_test(shuffles_follow_their_modes),
        cmocka_unit_test(votes_and_matches_count_their_members),
        cmocka_unit_test(lanes_meet_across_instructions_and_excuse_those_that_exit),
        cmocka_unit_test(a_shuffle_from_an_absent_lane_is_poison),
        cmocka_unit_test(wrong_masks_fault),
        cmocka_unit_test(barriers_reduce_and_excuse_those_that_exit),
        cmocka_unit_test(wrong_barriers_fault),
    };
    return cmocka_run_group_tests_name("threads", tests, NULL, NULL);
}
