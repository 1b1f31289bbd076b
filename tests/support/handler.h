// An error handler that keeps the first error and returns.
#ifndef TESTS_HANDLER_H
#define TESTS_HANDLER_H

#include <heddle.h>

#include "check.h"

struct caught {
    int count, status, line;
    char message[1000], file[1000];
};

static inline void keep_error(const hd_error *error, void *context) {
    struct caught *caught = (struct caught *)context;
    if (caught->count++) return;
    caught->status = (int)error->status;
    caught->line = error->line;
    snprintf(caught->message, sizeof caught->message, "%s", error->message);
    snprintf(caught->file, sizeof caught->file, "%s", error->file ? error->file : "");
}

// Forgets what `caught` holds, and sends errors there.
static inline void catch_errors(struct caught *caught) {
    memset(caught, 0, sizeof *caught);
    hd_set_error_handler(keep_error, caught);
}

// The next wait gives an error from this line of the calling file, whose message has `word`. The wait after is clean.
#define CHECK_CAUGHT(caught, at_line, word)                                                                            \
    do {                                                                                                               \
        int waited = (int)hd_wait();                                                                                   \
        CHECK(waited != HD_OK);                                                                                        \
        CHECK_EQUAL((caught).status, waited);                                                                          \
        CHECK_CONTAINS((caught).message, word);                                                                        \
        CHECK_CONTAINS((caught).file, __FILE__);                                                                       \
        CHECK_EQUAL((caught).line, at_line);                                                                           \
        CHECK_EQUAL(hd_wait(), HD_OK);                                                                                 \
    } while (0)

#endif
