// hd_inclusive_scan and hd_exclusive_scan from the host.
#include "scans.h"

#include <heddle.h>

void hd_impl_scan(bool is_exclusive, void *to, int to_type, const void *from, int from_type, long n, const char *file,
                  int line) {
    size_t to_bytes = type_bytes(to_type), from_bytes = type_bytes(from_type);
    struct hd_impl_board board = {.tiles = n / HD_IMPL_TILE + 1};
    HD_IMPL_EACH_PIECE(work, is_exclusive ? "hd_exclusive_scan" : "hd_inclusive_scan", file, line, n, HD_IMPL_QUEUES,
                       {to, to_bytes, HD_IMPL_WRITES}, {from, from_bytes, HD_IMPL_READS}) {
        struct scan scan = {work.at[0], work.at[1], work.first, work.count, to_type, from_type, is_exclusive};
        if (work.is_on_cpu) {
            (is_floating_type(to_type) ? hd_impl_cpu_scan_floating : hd_impl_cpu_scan_integers)(scan,
                                                                                                work.compute_units);
        } else {
            if (!board.words) {
                size_t bytes = board_bytes(board.tiles, is_scan_of(scan, 4) ? 4 : to_bytes > 8 ? 16 : 8);
                if (!(board.words = hd_impl_temporary(&work, bytes))) continue;
                hd_impl_memset(board.words, 0, bytes, file, line);
            }
            hd_impl_gpu_scan(scan, board);
        }
    }
}

void hd_impl_make_offsets(const struct hd_impl_work *work, long *counts, long n) {
    struct scan scan = {counts, counts, 0, n, HD_IMPL_TYPE(*counts), HD_IMPL_TYPE(*counts), true};
    if (work->is_on_cpu) {
        hd_impl_cpu_scan_integers(scan, work->compute_units);
        return;
    }
    struct hd_impl_board board = {(uint64_t *)(counts + n), pieces_of(n, HD_IMPL_TILE)};
    hd_impl_memset(board.words, 0, board_bytes(board.tiles, sizeof(long)), work->file, work->line);
    hd_impl_gpu_scan(scan, board);
}
