// Runs pieces of PTX in a small simulated memory.
#pragma once

#include "ptx.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <glib.h>

// The body of a kernel `k`, which may use the registers %p, %h, %r and %d (each also with 0 to 9 after it) of 1, 16, 32
// and 64 bits. %t is the thread's number in a one-dimensional grid, %memory the address of `words`, and %mine that of
// words[%t].
struct sample {
    const char *body, *declarations;
    unsigned threads, blocks, dynamic_shared_bytes; // no threads or blocks means one
    uint64_t seed;
};

#define FIRST_LINE_OF_BODY 8
enum { WORDS = 1024 };
extern uint32_t words[WORDS];
extern struct ptx_result outcome;
extern char load_log[PTX_MESSAGE_BYTES];

// Accepts up to PTX 9.0 and sm_75.
enum ptx_load_status load_text(const char *text, struct ptx_module **module);
char *text_of(const struct sample *sample, const char *version);
enum ptx_fault launch_entry(const struct ptx_entry *entry, struct ptx_launch launch);

// Clears `words` first. Fails the test if the sample does not load.
void expect_outcome(struct sample sample, enum ptx_fault fault, const char *part_of_message);
#define EXPECT_OK(...) expect_outcome((struct sample){.body = __VA_ARGS__}, PTX_OK, "")
#define EXPECT_FAULT(fault, message, ...) expect_outcome((struct sample){.body = __VA_ARGS__}, fault, message)

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define EACH_SEED(seed) for (uint64_t seed = 0; seed < 20; seed++)

int check_instructions(void), check_loading(void), check_memory(void), check_threads(void);
