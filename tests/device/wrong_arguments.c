// A wrong step, geometry or count is reported with its place, and the work is skipped.
#include "device.h"
#include "handler.h"

static struct caught caught;

static void steps(int *ran, long step) {
    check_context("step %ld", step);
    catch_errors(&caught);
    hd_for(i, 0, 10, step) *ran = 1;
    CHECK_CAUGHT(caught, __LINE__ - 1, "step");

    catch_errors(&caught);
    long total = 5;
    hd_reduce(+, total) hd_for(j, 3) hd_for(i, 0, 10, step) total++;
    CHECK_CAUGHT(caught, __LINE__ - 1, "step");
    CHECK_EQUAL(total, 5);
}

enum { INNER_LINE = __LINE__ + 2 };
static void stepped(int *ran, long step) {
    hd_for(i, 0, 10, step) *ran = 1;
}

static void a_step_in_device_code(int *ran) {
    catch_errors(&caught);
    hd_launch(1, 1) stepped(ran, *ran);
    CHECK_CAUGHT(caught, INNER_LINE, "step");
}

static void geometry(int *ran, hd_dim3 grid, hd_dim3 block, long bytes, const char *word) {
    check_context("block %ldx%ldx%ld, %ld bytes", block.x, block.y, block.z, bytes);
    catch_errors(&caught);
    hd_launch(grid, block, bytes) *ran = 1;
    CHECK_CAUGHT(caught, __LINE__ - 1, word);
}

static void warp_calls_in_host_code(void) {
    check_context("host code");
    catch_errors(&caught);
    (void)hd_thread_idx();
    CHECK_CAUGHT(caught, __LINE__ - 1, "hd_thread_idx");
    catch_errors(&caught);
    hd_barrier();
    CHECK_CAUGHT(caught, __LINE__ - 1, "hd_launch");
    catch_errors(&caught);
    (void)hd_shfl(1.0, 0);
    CHECK_CAUGHT(caught, __LINE__ - 1, "hd_shfl");
}

int main(void) {
    int *ran = ZEROED(int, 1);
    steps(ran, 0);
    steps(ran, -1);
    a_step_in_device_code(ran);
    hd_dim3 one = hd_dim(1, 1);
    geometry(ran, one, hd_dim(1025, 1), 0, "block");
    geometry(ran, one, hd_dim(16, 16, 5), 0, "block");
    geometry(ran, one, hd_dim(1L << 32, 1L << 32), 0, "block");
    geometry(ran, one, hd_dim(0, 1), 0, "block");
    geometry(ran, one, hd_dim(-1, -1), 0, "block");
    geometry(ran, hd_dim(-1, 1), one, 0, "grid");
    geometry(ran, one, one, (long)hd_device_info(hd_current_device())->shared_bytes + 1, "shared");
    geometry(ran, one, one, -1, "shared");
    warp_calls_in_host_code();
    CHECK_EQUAL(*ran, 0);
    hd_free(ran);
    return verdict();
}
