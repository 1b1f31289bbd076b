// printf in a kernel formats as the host's does, and its output appears by the next wait.
#include <limits.h>
#include <unistd.h>

#include "child.h"
#include "device.h"

static char printed[1 << 20];
static FILE *capture;
static int real_output;

static void start_capture(void) {
    fflush(stdout);
    capture = tmpfile();
    real_output = dup(STDOUT_FILENO);
    if (!capture || real_output < 0 || dup2(fileno(capture), STDOUT_FILENO) < 0) abort();
}

static void end_capture(void) {
    WAIT();
    fflush(stdout);
    dup2(real_output, STDOUT_FILENO);
    close(real_output);
    read_and_close(capture, printed, sizeof printed);
}

static void print_everything(int one, const char *text, const void *pointer) {
    char own[] = "private";
    own[one] = 'R';
    printf("plain\n");
    printf("%c", 'x');
    printf("%s\n", text);
    printf("%d %i %u %x %#X %o %%\n", -one, INT_MIN, UINT_MAX, 255U * one, 255U, 8U);
    printf("%hhd %hu %ld %llu %zu %td %jd\n", (signed char)-one, (unsigned short)65535, LONG_MIN, ULLONG_MAX,
           sizeof own, (ptrdiff_t)-3, (intmax_t)1 << 40);
    printf("%f %.2e %g %a %+08.3f %G\n", 1.5f * (float)one, 12345.678, 1e-10, 0.75, -2.5, __builtin_inf());
    printf("[%5d|%-5d|%*d|%.*f|%-*.*s]\n", one, one, 4 * one, 7, 2, 0.125, 6, 3, text);
    printf("%s %s %.3s %p\n", own, one ? "yes" : "no", text + 1, pointer);
    printf(one ? "chosen %d\n" : "other %d\n", one);
    printf("%d %g %d %g %d %g %d %g %d %g %d %g %d %g %d %g %d %g %d %g\n", 1, 1.0, 2, 2.0, 3, 3.0, 4, 4.0, 5, 5.0, 6,
           6.0, 7, 7.0, 8, 8.0, 9, 9.0, 10, 10.0);
}

static void formats_match_the_host(void) {
    char *text = ZEROED(char, 600), expected[2000];
    memset(text, 't', 599);
    start_capture();
    print_everything(1, text, text);
    end_capture();
    memcpy(expected, printed, sizeof expected);
    start_capture();
    hd_for(i, 1, 2) print_everything((int)i, text, text);
    end_capture();
    CHECK_CONTAINS(expected, "pRivate yes ttt");
    CHECK_SAME(printed, expected, (long)strlen(expected) + 1);
    hd_free(text);
}

// Threads print in any order, but each call is whole and one thread's calls keep their order.
static void each_active_lane_prints_once(void) {
    enum { N = 3000 };
    start_capture();
    hd_for(i, N) {
        for (int k = 0; k < i % 3; k++) printf("index %ld call %d\n", i, k);
        if (i % 100 == 0) printf("same\n");
    }
    end_capture();
    int calls[N] = {0}, same = 0;
    for (char *line = strtok(printed, "\n"); line; line = strtok(NULL, "\n")) {
        unsigned index, call;
        if (sscanf(line, "index %u call %u", &index, &call) == 2 && index < N) CHECK_EQUAL(call, calls[index]++);
        else same += strcmp(line, "same") == 0 ? 1 : N;
    }
    for (int i = 0; i < N; i++) CHECK_EQUAL(calls[i], i % 3);
    CHECK_EQUAL(same, N / 100);
}

static void output_keeps_its_place_among_the_hosts(void) {
    start_capture();
    printf("before ");
    hd_launch(1, 1) printf("first ");
    hd_launch(1, 1) printf("second ");
    WAIT();
    printf("after");
    end_capture();
    CHECK_CONTAINS(printed, "before first second after");
}

int main(void) {
    formats_match_the_host();
    each_active_lane_prints_once();
    output_keeps_its_place_among_the_hosts();
    return verdict();
}
