// A process that runs one side. Runtimes that would clash in one process are thus apart, a crash costs one result, and
// a worker is stopped between its turns, so that its spinning threads take nothing from the next.
#ifndef BENCH_CPU_WORKER_H
#define BENCH_CPU_WORKER_H

#include "harness/sample.h"
#include "module.h"
#include "sides.h"

#include <sys/types.h>

struct setting {
    const char *isa;
    int threads; // 0 leaves them to Heddle
};

struct request {
    enum { GREET, OFFER, LOAD, ROUND, LAST_ROUND, UNLOAD } action;
    const char *row;
    struct sample sample; // in memory that was shared before the worker began
    double seconds;       // of a round
};

struct reply {
    // GREET: the side can run. OFFER: it has the kernel. LOAD and LAST_ROUND: the result is right.
    bool yes;
    double seconds; // a call
    int threads;
    char note[NOTE_BYTES];
};

struct worker {
    const struct side *side;
    struct setting setting;
    const char *modules; // their folder
    pid_t process;       // 0 until it is needed
    int socket;
};

// Starts the process if there is none. Gives false, with the cause in the reply's note, if it dies or hangs.
bool worker_ask(struct worker *worker, struct request request, struct reply *reply);
void worker_end(struct worker *worker);

// The worker's own end, which answers requests until the socket closes.
void serve(const struct worker *worker);

#endif
