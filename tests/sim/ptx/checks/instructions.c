// Each row's value is worked out from the PTX ISA. It is left in %d, %r, %h or %p, whichever the code sets last.
#include "harness.h"

#include <fenv.h>
#include <inttypes.h>
#include <string.h>

struct row {
    const char *code;
    uint64_t value;
};

static void check_rows(const struct row *rows, size_t count) {
    unsigned failures = 0;
    for (const struct row *row = rows; row < rows + count; row++) {
        const char *last = strrchr(row->code, ';');
        char kind = strchr(last ? last : row->code, '%')[1];
        g_autofree char *body = g_strdup_printf("%s; %s st.global.b%d [%%memory], %%%c;", row->code,
                                                kind == 'p' ? "selp.b32 %r, 1, 0, %p;" : "",
                                                kind == 'd'   ? 64
                                                : kind == 'h' ? 16
                                                              : 32,
                                                kind == 'p' ? 'r' : kind);
        EXPECT_OK(body);
        uint64_t value = words[0] | (uint64_t)words[1] << 32;
        if (value == row->value) continue;
        print_error("%s gives %#" PRIx64 ", not %#" PRIx64 "\n", row->code, value, row->value);
        failures++;
    }
    assert_int_equal(failures, 0);
}

#define ROWS(name, ...)                                                                                                \
    TEST(name) {                                                                                                       \
        static const struct row rows[] = {__VA_ARGS__};                                                                \
        check_rows(rows, G_N_ELEMENTS(rows));                                                                          \
    }

// clang-format off
ROWS(integers,
    {"add.s32 %r, 0x7fffffff, 1", 0x80000000},
    {"add.sat.s32 %r, 0x7fffffff, 1", 0x7fffffff},
    {"sub.sat.s32 %r, -2147483647, 5", 0x80000000},
    {"sub.u16 %h, 1, 2", 0xffff},
    {"mul.lo.s32 %r, -3, 5", 0xfffffff1},
    {"mul.hi.s32 %r, -3, 5", 0xffffffff},
    {"mul.hi.u32 %r, -3, 5", 4},
    {"mul.hi.u64 %d, -1, -1", 0xfffffffffffffffe},
    {"mul.hi.s64 %d, 0x8000000000000000, 6", 0xfffffffffffffffd},
    {"mul.hi.s16 %h, 0x4000, -8", 0xfffe},
    {"mul.wide.s16 %r, -2, 300", 0xfffffda8},
    {"mul.wide.u16 %r, 0xffff, 2", 0x1fffe},
    {"mul.wide.s32 %d, -2, 3", 0xfffffffffffffffa},
    {"mad.wide.u32 %d, -1, 2, 3", 0x200000001},
    {"mad.hi.u32 %r, 0x80000000, 4, 5", 7},
    {"mad.hi.sat.s32 %r, 0x40000000, 8, 0x7fffffff", 0x7fffffff},
    {"mul24.lo.s32 %r, 0x1ffffff, 3", 0xfffffffd},
    {"mad24.hi.u32 %r, 0x800000, 0x100, 1", 0x8001},
    {"sad.s32 %r, -3, 4, 10", 17},
    {"div.s32 %r, -7, 2", 0xfffffffd},
    {"div.u32 %r, -7, 2", 0x7ffffffc},
    {"div.s64 %d, 0x8000000000000000, -1", 0x8000000000000000},
    {"div.u64 %d, -1, 3", 0x5555555555555555},
    {"rem.s32 %r, -7, 2", 0xffffffff},
    {"rem.u16 %h, 0xffff, 10", 5},
    {"min.s32 %r, -1, 1", 0xffffffff},
    {"min.u32 %r, -1, 1", 1},
    {"max.s16 %h, 0x8000, 1", 1},
    {"max.u64 %d, -1, 1", UINT64_MAX},
    {"abs.s32 %r, -5", 5},
    {"abs.s16 %h, 0x8000", 0x8000},
    {"neg.s64 %d, 1", UINT64_MAX},
    {"add.cc.u32 %r1, -1, 1; addc.cc.u32 %r2, -1, 0; addc.u32 %r, 5, 0", 6},
    {"add.cc.u64 %d1, -1, 0; addc.u64 %d, 5, 0", 5},
    {"sub.cc.s64 %d1, 0, 1; subc.cc.s64 %d2, 0, 0; subc.s64 %d, 5, 1", 3},
    {"mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r, -1, -1, 0", 0xffffffff},
    {"add.u32 %r1, -1, 2; cvt.u64.u32 %d, %r1", 1})

ROWS(bits,
    {"not.b16 %h, 0xff", 0xff00},
    {"cnot.b32 %r, 0", 1},
    {"lop3.b32 %r, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
    {"shl.b32 %r, 1, 32", 0},
    {"shl.b64 %d, 1, 63", 0x8000000000000000},
    {"shl.b64 %d, 1, 256", 0},
    {"shr.u32 %r, -1, 31", 1},
    {"shr.u32 %r, -1, 32", 0},
    {"shr.s32 %r, 0x80000000, 99", 0xffffffff},
    {"shr.s16 %h, 0x8000, 4", 0xf800},
    {"shr.u16 %h, -1, 12", 0xf},
    {"shr.s64 %d, -8, 64", UINT64_MAX},
    {"shf.l.wrap.b32 %r, 0x12345678, 0x9abcdef0, 40", 0xbcdef012},
    {"shf.l.clamp.b32 %r, 0x12345678, 0x9abcdef0, 40", 0x12345678},
    {"shf.r.wrap.b32 %r, 0x12345678, 0x9abcdef0, 8", 0xf0123456},
    {"shf.r.clamp.b32 %r, 0x12345678, 0x9abcdef0, 40", 0x9abcdef0},
    {"popc.b32 %r, -1", 32},
    {"popc.b64 %r, -2", 63},
    {"clz.b32 %r, 0", 32},
    {"clz.b64 %r, 1", 63},
    {"bfind.u32 %r, 0x50", 6},
    {"bfind.s32 %r, -1", 0xffffffff},
    {"bfind.shiftamt.s64 %r, -3", 62},
    {"fns.b32 %r, 0xaaaaaaaa, 2, 2", 5},
    {"fns.b32 %r, 0xaaaaaaaa, 2, -1", 1},
    {"fns.b32 %r, 0xaaaaaaaa, 2, 0", 0xffffffff},
    {"brev.b32 %r, 0x13", 0xc8000000},
    {"brev.b64 %d, 6", 0x6000000000000000},
    {"bfe.u32 %r, 0xabcd, 4, 8", 0xbc},
    {"bfe.s32 %r, 0xabcd, 4, 8", 0xffffffbc},
    {"bfe.s32 %r, 0x80000000, 40, 1", 0xffffffff},
    {"bfe.s32 %r, -1, 4, 0", 0},
    {"bfe.u32 %r, -1, 28, 8", 0xf},
    {"bfi.b32 %r, 0x123, 0xffff, 4, 8", 0xf23f},
    {"bfi.b64 %d, -1, 0, 60, 8", 0xf000000000000000},
    {"prmt.b32 %r, 0x33221100, 0x77e65544, 0x7e40U", 0x77ff4400},
    {"prmt.b32.b4e %r, 0x33221100, 0x77665544, 1", 0x66770011},
    {"mov.b32 %r1, -1; mov.b32 %r2, 2; mov.b64 %d, {%r1, %r2}", 0x2ffffffff},
    {"mov.b64 %d, 0x1111222233334444; mov.b64 {%h0, %h1, %h2, _}, %d; mov.b32 %r, {%h2, %h0}", 0x44442222},
    {"mov.u32 %r, 017", 15},
    {"mov.u32 %r, 0b101", 5})

ROWS(floats,
    {"add.f32 %r, 1.0, 0f33800000", 0x3f800000},
    {"add.rp.f32 %r, 1.0, 0f33800000", 0x3f800001},
    {"sub.rm.f32 %r, 1.0, 1.0", 0x80000000},
    {"sub.rz.f64 %d, 1.0, 1e-30", 0x3fefffffffffffff},
    {"add.rp.f32 %r1, 1.0, 1.0; add.f32 %r, 1.0, 0f33800000", 0x3f800000},
    {"mul.f32 %r, 0f00800000, 0.5", 0x00400000},
    {"mul.ftz.f32 %r, 0f80800000, 0.5", 0x80000000},
    {"mul.ftz.f32 %r, 0f00400000, 4.0", 0},
    {"add.sat.f32 %r, 0.75, 0.75", 0x3f800000},
    {"add.sat.f32 %r, 0f7fc00000, 0.75", 0},
    {"add.f32 %r, 0fffc00001, 1.0", 0x7fffffff},
    {"fma.rn.f32 %r, 0f3f800001, 0f3f800001, 0fbf800002", 0x28800000},
    {"fma.rn.f64 %d, 0d3ff0000000000001, 0d3ff0000000000001, 0dbff0000000000002", 0x3970000000000000},
    {"fma.rp.f32 %r, 0f3f800001, 0f3f800001, 0.0", 0x3f800003},
    {"div.rn.f32 %r, 1.0, 3.0", 0x3eaaaaab},
    {"div.rz.f32 %r, 1.0, 3.0", 0x3eaaaaaa},
    {"div.full.f32 %r, 6.0, 3.0", 0x40000000},
    {"div.approx.f32 %r, 0f7f000000, 0f7f000000", 0},
    {"rcp.rn.f64 %d, 3.0", 0x3fd5555555555555},
    {"rcp.approx.f32 %r, 3.0", 0x3eaaaaaa},
    {"rcp.approx.ftz.f64 %d, 3.0", 0x3fd5555500000000},
    {"sqrt.rn.f32 %r, 2.0", 0x3fb504f3},
    {"sqrt.rp.f32 %r, 2.0", 0x3fb504f4},
    {"rsqrt.approx.f32 %r, 4.0", 0x3f000000},
    {"ex2.approx.f32 %r, 3.0", 0x41000000},
    {"ex2.approx.ftz.f32 %r, -130.0", 0},
    {"lg2.approx.f32 %r, 0.0", 0xff800000},
    {"sin.approx.f32 %r, 0f80000000", 0x80000000},
    {"cos.approx.f32 %r, 0.0", 0x3f800000},
    {"neg.f32 %r, 0.0", 0x80000000},
    {"abs.f64 %d, -2.0", 0x4000000000000000},
    {"copysign.f32 %r, -1.0, 2.0", 0xc0000000},
    {"min.f32 %r, 0.0, 0f80000000", 0x80000000},
    {"max.f32 %r, 0.0, 0f80000000", 0},
    {"min.f32 %r, 0f7fc00000, 2.0", 0x40000000},
    {"max.f64 %d, 2.0, 0d7ff8000000000000", 0x4000000000000000},
    {"testp.normal.f32 %p, 0.0", 1},
    {"testp.subnormal.f32 %p, 0f00000001", 1},
    {"testp.finite.f64 %p, 0d7ff0000000000000", 0},
    {"mov.b16 %h1, 0x3c01; mul.f16 %h, %h1, %h1", 0x3c02},
    {"mov.b16 %h1, 0x3c01; mov.b16 %h2, 0xbc02; fma.rn.f16 %h, %h1, %h1, %h2", 0x0010},
    {"mov.b32 %r1, 0x40003c00; add.rn.f16x2 %r, %r1, %r1", 0x44004000},
    {"mov.b32 %r1, 0x4000bc00; neg.f16x2 %r, %r1", 0xc0003c00})

ROWS(conversions,
    {"mov.b32 %r1, 0x180; cvt.s32.s8 %r, %r1", 0xffffff80},
    {"mov.b32 %r1, 0x180; cvt.s8.s32 %r, %r1", 0xffffff80},
    {"mov.b32 %r1, 0x180; cvt.u8.s32 %r, %r1", 0x80},
    {"cvt.u64.s16 %d, 0x8000", 0xffffffffffff8000},
    {"cvt.s64.u32 %d, -1", 0xffffffff},
    {"cvt.sat.u8.s32 %r, -5", 0},
    {"cvt.sat.s16.u32 %h, -5", 0x7fff},
    {"cvt.sat.s8.s64 %h, -500", 0xff80},
    {"cvt.rn.f32.s32 %r, 0x1000001", 0x4b800000},
    {"cvt.rp.f32.s32 %r, 0x1000001", 0x4b800001},
    {"cvt.rz.f32.u64 %r, -1", 0x5f7fffff},
    {"cvt.rn.f32.u64 %r, 0x8000008000000001", 0x5f000001},
    {"cvt.rm.f64.u64 %d, 0", 0},
    {"cvt.rn.f64.u32 %d, -1", 0x41efffffffe00000},
    {"cvt.rzi.s32.f32 %r, -2.75", 0xfffffffe},
    {"cvt.rni.s32.f32 %r, 2.5", 2},
    {"cvt.rmi.s32.f64 %r, -0.25", 0xffffffff},
    {"cvt.rpi.u32.f32 %r, 0f00000001", 1},
    {"cvt.rpi.ftz.u32.f32 %r, 0f00000001", 0},
    {"cvt.rzi.s32.f32 %r, 3e9", 0x7fffffff},
    {"cvt.rzi.u32.f32 %r, -3.0", 0},
    {"cvt.rzi.u64.f64 %d, 1e19", 10000000000000000000u},
    {"cvt.rzi.s64.f64 %d, 1e19", 0x7fffffffffffffff},
    {"cvt.rzi.s32.f32 %r, 0f7fc00000", 0},
    {"cvt.rzi.s32.f64 %r, 0d7ff8000000000000", 0x80000000},
    {"cvt.rzi.u64.f32 %d, 0f7fc00000", 0x8000000000000000},
    {"cvt.rni.f32.f32 %r, -0.5", 0x80000000},
    {"cvt.rpi.f64.f64 %d, 1.25", 0x4000000000000000},
    {"cvt.sat.f32.f32 %r, -3.0", 0},
    {"cvt.rz.f32.f64 %r, 1e300", 0x7f7fffff},
    {"cvt.f64.f32 %d, 0f00000001", 0x36a0000000000000},
    {"cvt.rn.f16.f32 %h, 65520.0", 0x7c00},
    {"cvt.rz.f16.f32 %h, 65520.0", 0x7bff},
    {"cvt.rn.f16.f64 %h, 0d3ff0020000000001", 0x3c01},
    {"mov.b16 %h, 1; cvt.f32.f16 %r, %h", 0x33800000})

ROWS(comparisons,
    {"setp.lt.s32 %p, -1, 0", 1},
    {"setp.lt.u32 %p, -1, 0", 0},
    {"setp.hs.u64 %p, 5, 5", 1},
    {"setp.gt.s16 %p, 0x8000, 1", 0},
    {"setp.eq.b32 %p, -1, 0xffffffff", 1},
    {"setp.ne.f32 %p, 0f7fc00000, 1.0", 0},
    {"setp.neu.f32 %p, 0f7fc00000, 1.0", 1},
    {"setp.geu.f64 %p, 1.0, 2.0", 0},
    {"setp.nan.f64 %p, 1.0, 0d7ff8000000000000", 1},
    {"setp.le.f32 %p, 0.0, 0f80000000", 1},
    {"setp.eq.ftz.f32 %p, 0f00000001, 0.0", 1},
    {"setp.lt.f32 %p1|%p2, 0f7fc00000, 1.0; mov.pred %p, %p2", 1},
    {"mov.pred %p1, -1; setp.lt.and.s32 %p, 1, 2, !%p1", 0},
    {"mov.pred %p1, -1; not.pred %p2, %p1; xor.pred %p, %p2, %p1", 1},
    {"mov.b32 %r1, 0x40003c00; mov.b32 %r2, 0x42003800; setp.lt.f16x2 %p1|%p2, %r1, %r2; xor.pred %p, %p1, %p2", 1},
    {"set.gt.u32.s32 %r, 2, 1", 0xffffffff},
    {"set.gt.f32.f64 %r, 2.0, 1.0", 0x3f800000},
    {"slct.b32.f32 %r, 1, 2, 0f80000000", 1},
    {"slct.b32.s32 %r, 1, 2, -1", 2})

ROWS(control,
    {"mov.b32 %r1, 1; setp.eq.b32 %p, %r1, 1; @%p add.s32 %r1, %r1, 2; @!%p add.s32 %r1, %r1, 4; mov.b32 %r, %r1", 3},
    {"mov.b32 %r1, 0; again: add.s32 %r1, %r1, 3; setp.lt.s32 %p, %r1, 1000; @%p bra again; mov.b32 %r, %r1", 1002},
    {"mov.b32 %r1, 1; { .reg .b32 %r1; mov.b32 %r1, 2; bra out; out: } { bra out; trap; out: } mov.b32 %r2, %r1; mov.b32 %r, %r2", 1},
    {"mov.b32 %r1, 1; list: .branchtargets a, b; brx.idx %r1, list; a: trap; b: mov.b32 %r2, 7; mov.b32 %r, %r2", 7})

#define ATOM(type, old, rest) "st.global." type " [%memory+8], " old "; atom.global." rest "; ld.global." type
ROWS(atomics,
    {ATOM("u32", "5", "inc.u32 %r1, [%memory+8], 5") " %r, [%memory+8]", 0},
    {ATOM("u32", "4", "inc.u32 %r1, [%memory+8], 5") " %r, [%memory+8]", 5},
    {ATOM("u32", "0", "dec.u32 %r1, [%memory+8], 5") " %r, [%memory+8]", 5},
    {ATOM("u32", "-1", "cas.b32 %r1, [%memory+8], -1, 9") " %r, [%memory+8]", 9},
    {ATOM("u32", "3", "cas.b32 %r1, [%memory+8], 4, 9") " %r, [%memory+8]", 3},
    {ATOM("u32", "-3", "min.s32 %r1, [%memory+8], 4") " %r, [%memory+8]", 0xfffffffd},
    {ATOM("u32", "-3", "min.u32 %r1, [%memory+8], -2") " %r, [%memory+8]", 0xfffffffd},
    {ATOM("u64", "-3", "max.s64 %d1, [%memory+8], 4") " %d, [%memory+8]", 4},
    {ATOM("u64", "6", "exch.b64 %d1, [%memory+8], 4") " %d, [%memory+8]; add.u64 %d, %d, %d1", 10},
    {ATOM("f64", "1.5", "add.f64 %d1, [%memory+8], 0.5") " %d, [%memory+8]", 0x4000000000000000},
    {ATOM("u32", "1", "add.f32 %r1, [%memory+8], 0f00000001") " %r, [%memory+8]", 0},
    {".shared .f32 s; st.shared.u32 [s], 1; red.add.f32 [s], 0f00000001; ld.shared.u32 %r, [s]", 2})
// clang-format on

TEST(the_callers_rounding_mode_is_not_the_kernels) {
    fesetround(FE_UPWARD);
    check_rows(&(struct row){"add.f32 %r, 0f3f800000, 0f33800000", 0x3f800000}, 1);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(mode, FE_UPWARD);
}

int check_instructions(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),    cmocka_unit_test(bits),
        cmocka_unit_test(floats),      cmocka_unit_test(conversions),
        cmocka_unit_test(comparisons), cmocka_unit_test(control),
        cmocka_unit_test(atomics),     cmocka_unit_test(the_callers_rounding_mode_is_not_the_kernels),
    };
    return cmocka_run_group_tests_name("instructions", tests, NULL, NULL);
}
