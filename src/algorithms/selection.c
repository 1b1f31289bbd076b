// hd_unique, and the host's part in hd_copy_if.
#include <heddle.h>

#include "marks.h"

// What the first piece allocates is enough for the others.
struct __attribute__((may_alias)) state {
    long *offsets;
    void *spare;
    bool is_launched;
};
_Static_assert(sizeof(struct state) <= sizeof((struct hd_impl_selection){0}.state), "the state fits its room");

// Goes by way of `*spare` where the two overlap, and gives that `room` elements if it has none.
static bool gather_anywhere(struct hd_impl_work *work, struct marks marks, void *to, const void *from, void **spare,
                            long room) {
    size_t bytes = work->ranges[0].element_bytes;
    if (!marks.count || (to == from && marks.count == marks.n)) return true;
    if (!overlap(to, marks.count * bytes, from, marks.n * bytes)) {
        gather(work, marks, to, from, bytes);
        return true;
    }
    if (!*spare && !(*spare = hd_impl_temporary(work, room * bytes))) return false;
    gather(work, marks, *spare, from, bytes);
    hd_impl_memcpy(to, *spare, marks.count * bytes, work->file, work->line);
    return true;
}

static bool prepare_board(struct hd_impl_work *work, struct hd_impl_board *board) {
    size_t bytes = board_bytes(board->tiles, sizeof(uint32_t));
    if (!board->words && !(board->words = hd_impl_temporary(work, bytes))) return false;
    hd_impl_memset(board->words, 0, bytes, work->file, work->line);
    return true;
}

// They are cleared so that a kernel which fails marks no more than the destination has room for.
static bool prepare_marks(struct hd_impl_work *work, struct hd_impl_selection *selection) {
    if (!selection->marks) {
        struct marks marks;
        if (!hd_impl_new_marks(work, &marks)) return false;
        selection->marks = (uint16_t *)marks.words;
        ((struct state *)selection->state)->offsets = marks.offsets;
    }
    hd_impl_memset(selection->marks, 0, pieces_of(work->count, WORD) * sizeof(uint64_t), work->file, work->line);
    return true;
}

static void move_marked(struct hd_impl_work *work, struct hd_impl_selection *selection) {
    struct state *state = (struct state *)selection->state;
    struct marks marks = {(hd_impl_any64 *)selection->marks, state->offsets, work->count, 0};
    hd_impl_count_marks(work, &marks);
    long room = work->first + work->count == work->n ? marks.count : marks.n;
    if (marks.count > work->room || gather_anywhere(work, marks, work->at[0], work->at[1], &state->spare, room))
        work->appended = marks.count;
}

bool hd_impl_select(struct hd_impl_work *work, struct hd_impl_selection *selection) {
    struct state *state = (struct state *)selection->state;
    if (!state->is_launched) {
        selection->board.tiles = pieces_of(work->count, HD_IMPL_TILE);
        // A tile must not write where an earlier one may still read.
        size_t reach = work->n * work->ranges[0].element_bytes;
        bool needs_marks =
            selection->marks || work->is_on_cpu || overlap(work->ranges[0].start, reach, work->ranges[1].start, reach);
        return state->is_launched =
                   needs_marks ? prepare_marks(work, selection) : prepare_board(work, &selection->board);
    }
    if (selection->marks) {
        move_marked(work, selection);
    } else {
        long answer = 1;
        hd_impl_memcpy(&answer, selection->board.words, sizeof answer, work->file, work->line);
        if (!answer) return state->is_launched = prepare_marks(work, selection);
        work->appended = answer - 1;
    }
    return state->is_launched = false;
}

long hd_impl_unique(void *p, long n, int type, const char *file, int line) {
    long count = 0;
    HD_IMPL_EACH_PIECE(work, "hd_unique", file, line, n, HD_IMPL_ANSWERS, {p, type_bytes(type), HD_IMPL_UPDATES}) {
        struct marks marks;
        void *spare = NULL;
        if (hd_impl_mark_runs(&work, &marks, p, type) && gather_anywhere(&work, marks, p, p, &spare, marks.count))
            count = marks.count;
    }
    return count;
}
