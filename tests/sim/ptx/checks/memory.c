#include "harness.h"

#include <math.h>
#include <string.h>

TEST(vectors_and_narrow_loads_move_the_right_bytes) {
    EXPECT_OK("st.global.v4.u32 [%memory+16], {1, 2, 0x8281, 4}; mov.b64 %d0, %memory;"
              "ld.v2.u64 {%d0, %d1}, [%d0+16]; st.v2.u64 [%memory], {%d1, %d0};"
              "ld.global.s8 %r0, [%memory+24]; ld.global.u8 %r1, [%memory+25];"
              "add.u64 %d, %memory, 40; st.global.v2.u32 [%d+-8], {%r0, %r1};");
    assert_memory_equal(words, ((uint32_t[]){0x8281, 4, 1, 2, 1, 2, 0x8281, 4, 0xffffff81, 0x82}), 40);
}

TEST(generic_addresses_reach_every_space) {
    EXPECT_OK(".local .u32 l; st.local.u32 [l], 1; st.shared.u32 [s], 2; mov.u32 %r, dynamic; st.shared.u32 [%r+4], 3;"
              "cvta.local.u64 %d0, l; cvta.shared.u64 %d1, s; cvta.shared.u64 %d2, dynamic; cvta.const.u64 %d3, c;"
              "ld.u32 %r0, [%d0]; ld.u32 %r1, [%d1]; ld.u32 %r2, [%d2+4]; ld.u32 %r3, [%d3];"
              "st.v4.u32 [%memory], {%r0, %r1, %r2, %r3};"
              "mov.u64 %d, memory; ld.param.u64 %d, [%d]; cvta.to.shared.u64 %d4, %d1; ld.shared.u32 %r, [%d4];"
              "st.u32 [%d+16], %r;"
              "isspacep.shared %p, %d1; @!%p trap; isspacep.global %p, %d1; @%p trap; isspacep.local %p, %d0;"
              "@!%p trap; isspacep.global %p, %memory; @!%p trap; isspacep.const %p, %d3; @!%p trap;",
              ".shared .u32 s; .extern .shared .align 4 .b8 dynamic[]; .const .u32 c = 4;", .dynamic_shared_bytes = 8);
    assert_memory_equal(words, ((uint32_t[]){1, 2, 3, 4, 2}), 20);
}

TEST(calls_pass_parameters_and_keep_the_callers_registers) {
    EXPECT_OK("add.u32 %r1, %t, 100; { .param .b32 x; .param .b32 y; st.param.b32 [x], %t; call (y), twice, (x);"
              "ld.param.b32 %r, [y]; } add.u32 %r, %r, %r1; st.u32 [%mine], %r;",
              ".func (.param .b32 out) next(.param .b32 in) { .reg .b32 %r; .reg .b64 %d; mov.b64 %d, in;"
              "ld.local.b32 %r, [%d]; bar.sync 0; add.u32 %r, %r, 1; st.param.b32 [out], %r; ret; }"
              ".func (.param .b32 out) twice(.param .b32 in) { .reg .b32 %r; .param .b32 a; .param .b32 b;"
              "ld.param.b32 %r, [in]; st.param.b32 [a], %r; call (b), next, (a); ld.param.b32 %r, [b];"
              "st.param.b32 [a], %r; call (b), next, (a); ld.param.b32 %r, [b]; st.param.b32 [out], %r; ret; }",
              .threads = 40);
    for (unsigned t = 0; t < 40; t++) assert_int_equal(words[t], 2 * t + 102);
}

TEST(accesses_outside_their_memory_fault) {
    const char *variables = ".shared .align 4 .b8 s[6]; .const .u32 c; .global .align 4 .b8 g[6];";
    EXPECT_OK("ld.global.u32 %r, [%memory+4092];");
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "not device memory", "ld.global.u32 %r, [%memory+4096];");
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "store", "st.u8 [%mine+-1], 0;", .threads = 64);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "end", "ld.global.u32 %r, [g+4];", variables);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "shared", "ld.shared.u32 %r, [s+8];", variables);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "local", ".local .u32 l; st.local.u32 [l+4], 0;");
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "param", "ld.param.u32 %r, [memory+8];");
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "read-only", "cvta.param.u64 %d, memory; st.u32 [%d], 0;");
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "read-only", "cvta.const.u64 %d, c; st.u32 [%d], 0;", variables);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "local", ".local .u32 l; cvta.local.u64 %d, l; red.add.u32 [%d], 1;");
}

TEST(an_address_in_the_wrong_space_faults) {
    const char *variables = ".shared .u32 s; .const .u32 c;";
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "generic", "mov.u64 %d, s; ld.u32 %r, [%d];", variables);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "global", "cvta.shared.u64 %d, s; ld.global.u32 %r, [%d];", variables);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "another state space", "mov.u64 %d, c; ld.global.u32 %r, [%d];", variables);
    EXPECT_FAULT(PTX_ILLEGAL_ADDRESS, "another state space", "ld.const.u32 %r, [%memory];");
}

TEST(misaligned_accesses_fault) {
    EXPECT_FAULT(PTX_MISALIGNED_ADDRESS, "8 bytes", "ld.global.u64 %d, [%mine];", .threads = 64);
    EXPECT_FAULT(PTX_MISALIGNED_ADDRESS, "16 bytes", "st.global.v4.u32 [%memory+8], {0, 0, 0, 0};");
    EXPECT_FAULT(PTX_MISALIGNED_ADDRESS, "", "atom.add.u32 %r, [%memory+2], 1;");
    EXPECT_FAULT(PTX_MISALIGNED_ADDRESS, "", ".shared .u64 s; ld.shared.u16 %h, [s+1];");
    EXPECT_FAULT(PTX_MISALIGNED_ADDRESS, "", "ld.param.u32 %r, [memory+2];");
}

TEST(a_fault_says_where) {
    EXPECT_FAULT(PTX_TRAP, "k, PTX line " G_STRINGIFY(FIRST_LINE_OF_BODY) ", block (2, 0, 0), thread (37, 0, 0)",
                 "setp.eq.u32 %p, %t, 137; @%p trap;", .threads = 50, .blocks = 4);
    EXPECT_FAULT(PTX_ILLEGAL_BRANCH, "index 1", "list: .branchtargets a; brx.idx %t, list; a: ret;", .threads = 2);
    EXPECT_FAULT(PTX_ILLEGAL_BRANCH, ".noreturn", "call f, ();", ".func f() .noreturn { }");
}

TEST(noncoherent_loads_exclude_stores) {
    EXPECT_OK("ld.global.nc.u32 %r, [%mine]; st.global.u32 [%mine+2048], %r;", .threads = 512);
    EXPECT_FAULT(PTX_STALE_READ, "", "ld.global.nc.u32 %r, [%mine]; st.u32 [%mine], %r;");
    EXPECT_FAULT(PTX_STALE_READ, "", "red.global.add.u32 [%mine], 1; ld.global.nc.u32 %r, [%mine];");
}

// Each thread reads and then overwrites, so that no later thread or block may see what an earlier one left.
TEST(registers_and_memory_start_as_poison) {
    const char *bodies[] = {
        "st.u32 [%mine], %r; mov.b32 %r, 0;",
        "setp.gt.u32 %p, %t, 9999; @%p mov.b32 %r, 0; st.u32 [%mine], %r;",
        ".local .u32 l; ld.local.u32 %r, [l]; st.local.u32 [l], 0; st.u32 [%mine], %r;",
        ".shared .u32 s; ld.shared.u32 %r, [s]; st.shared.u32 [s], 0; st.u32 [%mine], %r;",
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(bodies); i++) {
        EXPECT_OK(bodies[i], .blocks = 20);
        float values[20];
        memcpy(values, words, sizeof values);
        for (unsigned t = 0; t < 20; t++) assert_true(isnan(values[t]));
    }
}

int check_memory(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_and_narrow_loads_move_the_right_bytes),
        cmocka_unit_test(generic_addresses_reach_every_space),
        cmocka_unit_test(calls_pass_parameters_and_keep_the_callers_registers),
        cmocka_unit_test(accesses_outside_their_memory_fault),
        cmocka_unit_test(an_address_in_the_wrong_space_faults),
        cmocka_unit_test(misaligned_accesses_fault),
        cmocka_unit_test(a_fault_says_where),
        cmocka_unit_test(noncoherent_loads_exclude_stores),
        cmocka_unit_test(registers_and_memory_start_as_poison),
    };
    return cmocka_run_group_tests_name("memory", tests, NULL, NULL);
}
