// Word and byte statistics of files, with algorithms and a kernel whose warps vote. The name - is standard input.
//
//     hdcc -O2 words.c -o words && ./words FILE...
//
// As in POSIX, a line ends in a newline and a word is a run of bytes between ASCII white space. Some versions of wc
// count only the words that have a printable character, so that count is given too.
#include <errno.h>
#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// A file is read in pieces until it ends, so it may be larger than memory, or have no size, like a pipe.
enum { PIECE_BYTES = 1 << 20, BLOCK_THREADS = 256, BYTE_VALUES = 256 };

typedef unsigned char byte;
typedef hd_array(byte, 1) bytes;

struct words {
    long count;
    bool is_in_word; // at the end of the last piece
};

struct statistics {
    long bytes, lines, occurrences[BYTE_VALUES];
    struct words words, printable_words;
};

static bool is_space(byte c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool is_printable(byte c) { return c > ' ' && c <= '~'; }

static void count_words(struct words *words, const byte *text, long n) {
    if (n == 0) return;
    long starts = 0;
    bool was_in_word = words->is_in_word;
    hd_reduce(+, starts) hd_launch((n + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS) {
        long i = hd_global_idx().x;
        hd_mask votes = hd_ballot(i < n && !is_space(text[i]) && (i == 0 ? !was_in_word : is_space(text[i - 1])));
        if (hd_lane() == 0) starts += hd_mask_count(votes);
    }
    words->count += starts;
    words->is_in_word = hd_eval(!is_space(text[n - 1]));
}

// Overwrites the text.
static void add_piece(struct statistics *total, byte *text, long n) {
    long occurrences[BYTE_VALUES] = {0};
    hd_histogram(occurrences, BYTE_VALUES, text, n, c, c);
    for (int c = 0; c < BYTE_VALUES; c++) total->occurrences[c] += occurrences[c];
    total->bytes += n;
    total->lines += hd_count(text, n, '\n');
    count_words(&total->words, text, n);
    long kept = hd_copy_if(text, text, n, c, is_space(c) || is_printable(c));
    count_words(&total->printable_words, text, kept);
}

static void print(const struct statistics *total, const char *name) {
    printf("%ld lines, %ld words (%ld printable), %ld bytes: %s\n", total->lines, total->words.count,
           total->printable_words.count, total->bytes, name);
    if (total->bytes == 0) return;
    double entropy = 0;
    for (int c = 0; c < BYTE_VALUES; c++) {
        double share = (double)total->occurrences[c] / (double)total->bytes;
        if (share > 0) entropy -= share * log2(share);
    }
    long commonest = hd_max_element(total->occurrences, BYTE_VALUES);
    printf("  %ld byte values, entropy %.3f bits a byte, commonest 0x%02lx (%ld times)\n",
           BYTE_VALUES - hd_count(total->occurrences, BYTE_VALUES, 0), entropy, commonest,
           total->occurrences[commonest]);
}

static bool complain(const char *name, const char *cause) {
    fprintf(stderr, "words: %s: %s\n", name, cause);
    return false;
}

static bool count_stream(FILE *stream, const char *name) {
    static byte piece[PIECE_BYTES];
    hd_scoped bytes on_device = hd_array_new(bytes, "piece", HD_DEVICE, PIECE_BYTES);
    struct statistics total = {0};
    while (!feof(stream)) {
        long n = (long)fread(piece, 1, sizeof piece, stream);
        if (ferror(stream)) return complain(name, strerror(errno));
        hd_copy(on_device.data, piece, n);
        add_piece(&total, on_device.data, n);
    }
    print(&total, name);
    return (total.occurrences['\n'] == total.lines && hd_sum(total.occurrences, BYTE_VALUES) == total.bytes) ||
           complain(name, "the histogram disagrees with the counts");
}

static bool count_file(const char *name) {
    if (strcmp(name, "-") == 0) return count_stream(stdin, name);
    FILE *file = fopen(name, "rb");
    if (!file) return complain(name, strerror(errno));
    bool counted = count_stream(file, name);
    fclose(file);
    return counted;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: words FILE..., with - for standard input\n", stderr);
        return 2;
    }
    bool counted = true;
    for (int k = 1; k < argc; k++) counted &= count_file(argv[k]);
    if (fflush(stdout) != 0) counted = complain("standard output", strerror(errno));
    return counted ? 0 : 1;
}
