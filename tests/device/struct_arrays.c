// Stores that fill neighbouring structs, which a target may make together, and the accesses between them.
#include "device.h"

enum { N = 203 };

struct triple {
    float x;
    int y;
    float z;
};

// Both loads fall on a member that has just been stored, or on none.
static void loads_see_earlier_stores(long distance) {
    CHECK_WRITES(int, 6 * N + 2, N, {
        int *own = out + 3 * i, *seen = own + distance;
        own[1] = (int)i + 5;
        own[0] = seen[0] * 3 + 1;
        own[2] = seen[-1] + 2 * seen[0];
    });
}

static void a_store_between_keeps_its_place(long distance) {
    CHECK_WRITES(short, 4 * N, N, {
        out[2 * i] = 1;
        out[2 * i + distance] = (short)i;
        out[2 * i + 1] = 3;
    });
}

// The index wraps between the members of one element.
static void narrow_indices_wrap(unsigned char start) {
    CHECK_WRITES(double, 256, 64, {
        unsigned char k = (unsigned char)(start + 4 * i);
        for (int member = 0; member < 4; member++) out[(unsigned char)(k + member)] = (double)(10 * i + member);
    });
}

static void whole_structs(long gap) {
    struct triple *made = ZEROED(struct triple, N + 1), *copied = ZEROED(struct triple, N + 1);
    hd_launch(4, 64) {
        int i = (int)hd_global_idx().x;
        if (i < N && i != gap) made[i] = (struct triple){(float)i, -i, 0.5f};
    }
    hd_for(i, N) copied[i] = made[i];
    hd_for(i, N - 50) memset(&made[i], 0, sizeof *made);
    WAIT();
    for (int k = 0; k <= N; k++) {
        struct triple zero = {0}, expected = k < N && k != gap ? (struct triple){(float)k, -k, 0.5f} : zero;
        CHECK_SAME(&copied[k], &expected, 1);
        CHECK_SAME(&made[k], k < N - 50 ? &zero : &expected, 1);
    }
    hd_free(made), hd_free(copied);
}

int main(void) {
    for (long distance = 1; distance <= 3 * N + 1; distance += 3 * N) loads_see_earlier_stores(distance);
    for (long distance = 0; distance <= 2 * N; distance += distance ? 2 * N - 1 : 1)
        a_store_between_keeps_its_place(distance);
    for (unsigned char start = 0; start < 130; start += 43) narrow_indices_wrap(start);
    whole_structs(-1);
    whole_structs(70);
    return verdict();
}
