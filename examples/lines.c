// Counts the lines of files twice: with an algorithm, and with a kernel whose warps vote.
// As for `wc -l`, a line is what ends in a newline. The name - stands for standard input.
//
//     hdcc -O2 lines.c -o lines && ./lines FILE...
#include <errno.h>
#include <heddle.h>
#include <stdio.h>
#include <string.h>

// A file is read in pieces until it ends, so it may be larger than memory, or have no size, like a pipe.
enum { PIECE_BYTES = 4 << 20, BLOCK_THREADS = 256 };

static long count_by_ballots(const char *text, long n) {
    long lines = 0;
    hd_reduce(+, lines) hd_launch((n + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS) {
        long i = hd_global_idx().x;
        hd_mask newlines = hd_ballot(i < n && text[i] == '\n');
        if (hd_lane() == 0) lines += hd_mask_count(newlines);
    }
    return lines;
}

static bool complain(const char *name, const char *cause) {
    fprintf(stderr, "lines: %s: %s\n", name, cause);
    return false;
}

static bool count_stream(FILE *stream, const char *name, char *device_piece) {
    static char piece[PIECE_BYTES];
    long by_algorithm = 0, by_ballots = 0;
    while (!feof(stream)) {
        long n = (long)fread(piece, 1, sizeof piece, stream);
        if (ferror(stream)) return complain(name, strerror(errno));
        hd_copy(device_piece, piece, n);
        by_algorithm += hd_count(device_piece, n, '\n');
        by_ballots += count_by_ballots(device_piece, n);
    }
    printf("%ld by hd_count, %ld by ballots: %s\n", by_algorithm, by_ballots, name);
    return by_algorithm == by_ballots || complain(name, "the two counts differ");
}

static bool count_file(const char *name, char *device_piece) {
    if (strcmp(name, "-") == 0) return count_stream(stdin, name, device_piece);
    FILE *file = fopen(name, "rb");
    if (!file) return complain(name, strerror(errno));
    bool counted = count_stream(file, name, device_piece);
    fclose(file);
    return counted;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: lines FILE...\n", stderr);
        return 2;
    }
    char *device_piece = hd_new(char, PIECE_BYTES);
    if (!device_piece) {
        fputs("lines: out of device memory\n", stderr);
        return 1;
    }
    bool counted = true;
    for (int k = 1; k < argc; k++) counted &= count_file(argv[k], device_piece);
    hd_free(device_piece);
    return counted ? 0 : 1;
}
