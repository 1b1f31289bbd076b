// The check device's queues. Work stays in them until the host waits, and then only the awaited work runs.
//
// Some work runs ahead of its wait: to bound the memory that queues hold, or to learn which bytes it uses. The host
// still must not touch those, and its errors still come at the wait.
#pragma once

#include "check.h"

enum work_kind { WORK_KERNEL, WORK_COPY, WORK_FILL, WORK_AWAIT, WORK_RECORD };

struct stamp {
    struct stream *stream;
    uint64_t number;
    int64_t time;       // once it has run
    atomic_int holders; // the event, and the work that records it
};

struct work {
    struct work *next;
    enum work_kind kind;
    struct stream *stream;
    uint64_t number; // from 1, in order of submission to any stream
    int64_t submitted;
    struct place place; // of the program's kernel, algorithm, copy or fill
    size_t data_bytes;
    bool is_ahead, has_run;
    struct problem *failure;
    struct stamp *start, *end; // the profiler's, or NULL
    union {
        struct launch launch;
        struct {
            char *to;
            const char *from;
            int byte;
            size_t bytes;
        } transfer;
        struct stamp awaited;
        struct stamp *recorded;
    };
    _Alignas(HD_MAX_ALIGNMENT) char data[]; // a kernel's arguments, or what a copy takes from ordinary host memory
};

struct work_list {
    struct work *first, *last;
};

// Never freed, since events and other streams refer to it.
struct stream {
    struct stream *next;
    bool is_used;
    struct work_list queued;
    struct work_list unseen; // what ran ahead and still matters to a wait
    uint64_t run_through, waited_through;
    int64_t time; // when its work so far would have ended, had each started as early as it could
};

// NULL if the host is out of memory.
struct stream *open_check_stream(void);
struct stream *first_check_stream(void);

// Where the device itself reaches what the program knows by this address.
char *real_address(const char *p);

uint64_t next_work_number(void);

// Gives NULL, and fills in `problem`, if the host is out of memory.
struct work *new_work(enum work_kind kind, struct stream *stream, const void *data, size_t bytes,
                      struct problem *problem);
void enqueue(struct work *work);
// Runs and frees work whose stream is empty.
bool run_at_once(struct work *work, struct problem *problem);

// Runs a stream's work through that number. Lets go of the lock to report each failure, whose status stays with the
// queue that it came from.
void wait_through(struct stream *stream, uint64_t number);
// The same until the stream is empty, except that the status of the stream's own failures goes to the calling thread.
void wait_for_all_of(struct stream *stream);
void run_ahead(struct stream *stream);
void run_all_ahead(void);

// Gives back freed memory that no work can use, and runs ahead if the queues hold too much.
void tidy_up(void);
void let_go_of_stamp(struct stamp *stamp);
// Drops the errors that no wait has collected.
void forget_failures(void);
