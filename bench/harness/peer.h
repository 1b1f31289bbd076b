// What Heddle is compared with on a GPU. Such a program is the harness, heddle/, and one folder that defines all this.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "workload.h"

#include <stdbool.h>
#include <stddef.h>

enum waiting { WAIT_FOR_EACH, WAIT_FOR_ALL };

struct row {
    const char *name, *size;
    const struct workload *workload;
    kernel *peer; // NULL if it is left out of this program
    long n;
    double goal;          // the least that Heddle's speed over the peer's should be, or 0
    enum waiting waiting; // for the calls of a round
};

struct peer {
    const char *name;
    const char *goal; // what the table calls a row's goal
    // Makes the device current and prints what is compared on it. Gives false, having said why, if Heddle must run
    // alone. Ends the process if there is no such device.
    bool (*start)(void);
    void (*wait)(void); // for the peer's kernels
};

extern const struct peer peer;
extern const struct row rows[];
extern const int row_count;

#endif
