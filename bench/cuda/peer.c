// CUDA C++ and CUB on the GPU that Heddle chooses. Both sides use its primary context and the legacy default stream.
#include "harness/peer.h"
#include "peers.h"

#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool start(void) {
    const hd_device_properties *device = hd_device_info(hd_current_device());
    if (strcmp(device->backend, "cuda") != 0) {
        fprintf(stderr, "heddle-bench: this needs a cuda device, but the chosen one is %s; heddle-info says why\n",
                device->backend);
        exit(EXIT_FAILURE);
    }
    const char *obstacle = cuda_start ? cuda_start(device->index) : "this program was built without nvcc";
    if (obstacle) printf("The CUDA peers are left out: %s.\n", obstacle);
    printf("%s, %d multiprocessors\n", device->name, device->compute_units);
    return !obstacle;
}

const struct peer peer = {.name = "CUDA", .goal = "target", .start = start, .wait = cuda_wait};
