#include "harness.h"

#include <string.h>

static void expect_failure(const char *text, enum ptx_load_status status, const char *part_of_log) {
    struct ptx_module *module;
    if (load_text(text, &module) != status || !strstr(load_log, part_of_log)) fail_msg("%s: %s", text, load_log);
    assert_null(module);
}

static void expect_invalid(const char *declarations, const char *body, const char *part_of_log) {
    g_autofree char *text = text_of(&(struct sample){.body = body, .declarations = declarations}, "6.0");
    expect_failure(text, PTX_INVALID, part_of_log);
}

TEST(versions_and_targets_have_their_own_failures) {
    expect_failure(".version 9.1 .target sm_70 .address_size 64", PTX_UNSUPPORTED_VERSION, "9.1");
    expect_failure(".version 9.0 .target sm_80 .address_size 64", PTX_UNSUPPORTED_TARGET, "sm_80");
    expect_failure(".version 6.0 .target sm_75 .address_size 64", PTX_INVALID, "needs .version 6.3");
    expect_failure(".version 6.0 .target sm_70 .address_size 64 .global .b8 v[9999];", PTX_OUT_OF_MEMORY, "'v'");
    expect_failure("", PTX_INVALID, "ends too soon");
}

TEST(nothing_unknown_is_ignored) {
    expect_invalid("", "frobnicate.b32 %r;", "line " G_STRINGIFY(FIRST_LINE_OF_BODY) ": unknown instruction");
    expect_invalid("", "add.fast.s32 %r, 1, 2;", ".fast");
    expect_invalid("", "add.ftz.f64 %d, 1.0, 2.0;", ".ftz");
    expect_invalid("", "add.b32 %r, 1, 2;", ".b32");
    expect_invalid("", "add.s32 %r, 1, 2, 3;", "expected ';'");
    expect_invalid("", "add.s32 %r, %d, 2;", "'%d'");
    expect_invalid("", "add.s32 %r10, 1, 2;", "'%r10'");
    expect_invalid("", "cvt.f32.s32 %r, 1;", "rn rz rm rp");
    expect_invalid("", "shfl.idx.b32 %r, 1, 0, 31;", "sync");
    expect_invalid("", "ld.acquire.global.u32 %r, [%memory];", "cta gpu sys");
    expect_invalid("", "bra nowhere;", "'nowhere'");
    expect_invalid(".const .u32 c;", "st.const.u32 [c], 1;", "read-only");
    expect_invalid(".shared .u32 s;", "ld.global.u32 %r, [s];", "another state space");
    expect_invalid(".func unused() { nonsense; }", "", "nonsense");
    expect_invalid(".extern .func missing();", "call missing, ();", "'missing'");
    expect_invalid(".func f() { call f, (); }", "call f, ();", "recursive");
    expect_invalid(".func f(.param .b32 a) { ret; }", ".param .b64 x; call f, (x);", "does not match");
}

TEST(later_features_need_their_version) {
    expect_invalid("", "activemask.b32 %r;", "6.2");
    expect_invalid("", "atom.global.cas.b16 %h, [%memory], 1, 2;", "6.3");
    expect_invalid("", "cvta.param.u64 %d, memory;", "7.7");
    expect_invalid(".global .u8 a; .global .u8 b[1] = {0xFF(a)};", "", "7.1");
    expect_invalid(".func f() .noreturn { trap; }", "", "6.4");
}

static const char described[] =
    ".version 7.1\n.target sm_70, debug\n.address_size 64\n"
    ".shared .align 8 .b8 used[24]; .shared .b8 unused[100]; /* a\n comment */\n"
    ".global .align 4 .u32 table[4] = {1, -2}; .const .f64 half = 0d3FE0000000000000;\n"
    ".global .u64 pointer = generic(table)+4;\n"
    ".global .u8 packed[3] = {7, 0xFF(generic(table)+5), 0xFF000000(table)};\n"
    ".func f() { .local .align 8 .b8 depot[16]; st.shared.u8 [used], 1; ret; }\n"
    ".visible .entry k(.param .u8 a, .param .align 16 .b8 b[32], .param .u64 .ptr .global .align 1 c)\n"
    ".maxntid 128, 2\n.minnctapersm 2\n{\n"
    ".local .align 8 .b8 depot[8];\n.loc 1 2 3\n.pragma \"nounroll\";\ncall.uni f, ();\n}\n"
    ".section .debug_str { name: .b8 1, 2 }\n.file 1 \"a // b.c\"\n";

TEST(an_entry_is_described) {
    struct ptx_module *module;
    assert_int_equal(load_text(described, &module), PTX_LOADED);
    assert_null(ptx_find_entry(module, "f"));
    const struct ptx_entry *entry = ptx_find_entry(module, "k");
    assert_int_equal(entry->parameter_count, 3);
    assert_memory_equal(entry->parameters, ((struct ptx_parameter[]){{0, 1}, {16, 32}, {48, 8}}), 24);
    assert_int_equal(entry->parameter_bytes, 56);
    assert_int_equal(entry->shared_bytes, 24);
    assert_int_equal(entry->local_bytes, 24);
    assert_memory_equal(entry->max_threads, ((uint32_t[]){128, 2, 1}), 12);
    ptx_unload(module);
}

TEST(variables_are_initialised) {
    struct ptx_module *module;
    assert_int_equal(load_text(described, &module), PTX_LOADED);
    struct ptx_range table, other;
    assert_true(ptx_find_variable(module, "table", &table));
    assert_memory_equal(table.host, ((int32_t[]){1, -2, 0, 0}), 16);
    assert_true(ptx_find_variable(module, "half", &other));
    assert_true(*(double *)other.host == 0.5);
    assert_true(ptx_find_variable(module, "pointer", &other));
    assert_int_equal(*(uint64_t *)other.host, table.address + 4);
    assert_true(ptx_find_variable(module, "packed", &other));
    assert_memory_equal(other.host, ((uint8_t[]){7, table.address + 5, table.address >> 24}), 3);
    assert_false(ptx_find_variable(module, "used", &other));
    ptx_unload(module);
}

TEST(text_that_ends_within_a_kernel_fails) {
    size_t start = strstr(described, ".visible") + 1 - described, end = strstr(described, "}\n.section") - described;
    for (size_t length = start; length <= end; length++) {
        g_autofree char *text = g_strndup(described, length);
        expect_failure(text, PTX_INVALID, "PTX line");
    }
}

int check_loading(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_and_targets_have_their_own_failures),
        cmocka_unit_test(nothing_unknown_is_ignored),
        cmocka_unit_test(later_features_need_their_version),
        cmocka_unit_test(an_entry_is_described),
        cmocka_unit_test(variables_are_initialised),
        cmocka_unit_test(text_that_ends_within_a_kernel_fails),
    };
    return cmocka_run_group_tests_name("loading", tests, NULL, NULL);
}
