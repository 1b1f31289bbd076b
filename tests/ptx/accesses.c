// Each access names its memory, and is as wide as its alignment allows and no wider.
#include <heddle.h>

struct aligned {
    _Alignas(16) float x;
    float y, z, w;
};
struct loose {
    float x, y, z, w;
};

// CHECK-LABEL: .entry hd{{.*}}_wide
// CHECK: ld.global.{{v4.b32|v2.b64}}
// CHECK: st.global.{{v4.b32|v2.b64}}
void wide(struct aligned *to, const struct aligned *from) {
    hd_for(i, 99) {
        struct aligned a = from[i];
        to[i] = (struct aligned){a.x + 1, a.y + 2, a.z + 3, a.w + 4};
    }
}

// CHECK-LABEL: .entry hd{{.*}}_narrow
// CHECK-NOT: {{(ld|st).global.(v|b64)}}
// CHECK-COUNT-4: ld.global.b32
// CHECK-NOT: {{(ld|st).global.(v|b64)}}
void narrow(struct loose *to, const struct loose *from) {
    hd_for(i, 99) to[i] = from[i];
}

// CHECK-LABEL: .entry hd{{.*}}_through_a_table
// CHECK: ld.global.b64
// CHECK: st.global.b32
void through_a_table(float **rows) {
    hd_for(j, 9)
        hd_for(i, 99) rows[j][i] = 1;
}

// CHECK-LABEL: .entry hd{{.*}}_in_shared_memory
// CHECK: .maxntid 64
// CHECK: st.shared.b32
// CHECK: ld.shared.b32
void in_shared_memory(int *out) {
    hd_launch(1, 64) {
        hd_shared int tile[64];
        tile[hd_thread_idx().x] = hd_lane();
        hd_barrier();
        out[hd_thread_idx().x] = tile[63 - hd_thread_idx().x];
    }
}

// The second load passes the first store, and both use the read-only path.
// CHECK-LABEL: .entry hd{{.*}}_with_restrict
// CHECK: ld.global.nc.b32
// CHECK-NOT: ld.global
// CHECK-LABEL: .entry hd{{.*}}_batched
void with_restrict(float *restrict to, const float *const restrict from) {
    hd_for(i, 99) {
        to[2 * i] = from[i];
        to[2 * i + 1] = from[i];
    }
}

// `other` may have been derived from `from`.
// CHECK-LABEL: .entry hd{{.*}}_with_a_plain_pointer
// CHECK-COUNT-2: ld.global.b32
void with_a_plain_pointer(float *other, const float *restrict from) {
    hd_for(i, 99) {
        other[2 * i] = from[2 * i] + 1;
        other[2 * i + 1] = from[2 * i];
    }
}

// The driver may fuse a product and a sum unless they name their rounding.
// CHECK-LABEL: .entry hd{{.*}}_rounding
// CHECK-DAG: fma.rn.f32
// CHECK-DAG: mul.rn.f32
// CHECK-DAG: add.rn.f32
// CHECK-DAG: div.rn.f32
void rounding(float *x, float a) {
    hd_for(i, 99) {
        float product = x[i] * x[i];
        float sum = product + a;
        x[i] = (sum * a + 1) / a;
    }
}
