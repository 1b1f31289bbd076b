// How an algorithm that host code calls gets to the device that owns its ranges:
//
//     HD_IMPL_EACH_PIECE(work, "hd_name", file, line, n, HD_IMPL_ANSWERS, {p, sizeof *p, HD_IMPL_READS}) {
//         const int *piece = work.at[0];
//         hd_reduce(+, total) hd_for(i, work.count) total += piece[i];
//     }
//
// In the body, the current queue is one whose device can reach every `work.at`. The body does not run if `n` is 0 or an
// argument is wrong. Only the loop's own test gives the queue back, so the body leaves early by setting `is_done`.
#ifndef HEDDLE_IMPL_WORK_H
#define HEDDLE_IMPL_WORK_H

#include "../sides.h"

// Objects hold these values and layouts, so they never change.
enum { HD_IMPL_MOST_RANGES = 4 };

enum hd_impl_access {
    HD_IMPL_READS = 1,
    HD_IMPL_WRITES = 2,   // every element; it is an error to overlap one that is read, unless they are the same
    HD_IMPL_UPDATES = 3,  // both
    HD_IMPL_APPENDS = 4,  // each piece writes `appended` elements, at most `count`, after those of the pieces before
    HD_IMPL_TABULATES = 8 // the range has `table_length` elements, and every piece sees and may write them all
};

enum hd_impl_manner {
    HD_IMPL_QUEUES = 0,      // may return before the device has done the work
    HD_IMPL_ANSWERS = 1,     // gives a value, so it waits for the queue even if it launches nothing
    HD_IMPL_SEARCHES = 3,    // the same, in pieces that start small, so that little is read past an early answer
    HD_IMPL_AT_ONCE = 4,     // added to the others: one piece, even if a whole range must be brought to the device
    HD_IMPL_SHORT_PIECES = 8 // added to the others: at most 2^30 elements in a piece, as in a search
};

struct hd_impl_range {
    const void *start;
    size_t element_bytes; // 0 for a range that is not used
    int access;
};

struct hd_impl_work {
    const char *name, *file;
    int line, manner;
    long n, table_length;
    struct hd_impl_range ranges[HD_IMPL_MOST_RANGES];

    // The piece. There are several only if the manner says so, or if a range is out of the device's reach and passes
    // through a buffer. In the second case, all but the last have one length, a power of two.
    long first, count;
    void *at[HD_IMPL_MOST_RANGES];
    // Whether the device is the host's own processor, where a block is a loop in one thread. Otherwise it has many
    // threads, and warps of any size.
    bool is_on_cpu;
    int compute_units;
    long room; // how many more elements may be appended; `appended` beyond that is an error

    // The body may set these.
    bool is_done;
    long appended;

    void *state[24]; // the runtime's
};

#ifndef HEDDLE_SERIAL
// Finishes the last piece and prepares the next. Gives false, with the thread's own queue current, if there is none.
HD_IMPL_API bool hd_impl_next_piece(struct hd_impl_work *work);

// Memory of the work's device, freed when the work ends; a work may ask up to eight times. If there is not enough,
// reports that, ends the work with nothing of this piece copied back, and gives NULL.
HD_IMPL_API void *hd_impl_temporary(struct hd_impl_work *work, size_t bytes);

// Whether one device reaches both without a buffer.
HD_IMPL_API bool hd_impl_share_device(const void *a, const void *b);
#else
#define hd_impl_share_device(a, b) true
#endif

#define HD_IMPL_EACH_PIECE(work, title, in_file, at_line, length, how, ...)                                            \
    for (struct hd_impl_work work =                                                                                    \
             {.name = title, .file = in_file, .line = at_line, .manner = how, .n = length, .ranges = {__VA_ARGS__}};   \
         hd_impl_next_piece(&work);)

#define HD_IMPL_RANGE(p, access) {(const void *)(p), sizeof(__typeof__(*(p))), access}

// What a search makes of the index that it found.
#define HD_IMPL_INDEX(index, n) (index)
#define HD_IMPL_FOUND(index, n) ((bool)((index) != (n)))
#define HD_IMPL_ABSENT(index, n) ((bool)((index) == (n)))

// The three places of an algorithm are written
//
//     HD_IMPL_UNLESS_NEGATIVE("hd_name", n) HD_IMPL_ON_HOST(statement) else statement
//
// The second statement runs in the calling thread: in a kernel, and always under HEDDLE_SERIAL. An hd_for in the first
// draws no warning inside a kernel if the name of its index starts with hd_impl_.
#define HD_IMPL_UNLESS_NEGATIVE(title, n)                                                                              \
    if ((n) < 0) hd_impl_invalid(title ": the count is negative", HD_IMPL_HERE);                                       \
    else

#ifdef HEDDLE_SERIAL
#define HD_IMPL_ON_HOST(...)                                                                                           \
    if (0) {                                                                                                           \
    }
#else
#define HD_IMPL_ON_HOST(...)                                                                                           \
    if (hd_on_host()) {                                                                                                \
        __VA_ARGS__;                                                                                                   \
    }
#endif

#endif
