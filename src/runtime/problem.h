// Errors on their way to the handler. Code that may hold a lock fills in a problem, and the public function that called
// it reports the problem once no lock is held.
#pragma once

#include <heddle/devices.h>

// A place in the user's program.
struct place {
    const char *file;
    int line;
};

#define NOWHERE ((struct place){"", 0})

struct call {
    struct place place;
    hd_queue *queue; // takes the place of the thread's current one, unless NULL
    bool is_refused; // part of its work was, so the rest would only use what is missing
    bool has_waited; // one of its launches has, so it need not wait again
};

// The algorithm, copy or fill that this thread is submitting work for. It has no file outside one.
extern _Thread_local struct call served_call;

enum { PROBLEM_MESSAGE_BYTES = 2048 };

struct problem {
    hd_status status;
    struct place place; // NOWHERE stands for the place of the call that reports it
    char message[PROBLEM_MESSAGE_BYTES];
};

// Fills in `problem` and gives false, for `return fail(...)`.
__attribute__((cold, format(printf, 3, 4))) bool fail(struct problem *problem, hd_status status, const char *format,
                                                      ...);

// Adds to the message of a problem that is filled in.
__attribute__((cold, format(printf, 2, 3))) void append_to_problem(struct problem *problem, const char *format, ...);

// Leaves the status for this thread's next hd_wait, and calls the handler.
__attribute__((cold)) void report(const struct problem *problem, struct place place);
// The same for work that the calling thread did not ask about: the status goes to that queue's next hd_wait.
__attribute__((cold)) void report_for_queue(const struct problem *problem, hd_queue *queue);

// Whether the default handler has called exit().
bool error_ends_process(void);

// Gives whether `handle` is not NULL, and otherwise reports that `function` got NULL for `noun`.
bool given(const void *handle, const char *function, const char *noun, struct place place);
