// NAS CG: finds an eigenvalue with conjugate gradients, and compares it with the published one.
//
//     hdcc -O2 *.c -o cg && ./cg [T|S|W|A|B]
#include "cg.h"

#include <heddle.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const struct problem *problem = find_problem(argc > 1 ? argv[1] : "S");
    if (!problem || argc > 2) {
        fputs("usage: cg [T|S|W|A|B]\n", stderr);
        return 2;
    }
    struct matrix on_host = make_matrix(problem), a = upload_matrix(on_host);
    printf("Class %c, %d rows and %d entries, on %s\n", problem->name, a.n, on_host.starts[a.n],
           hd_device_info(hd_current_device())->name);
    free_matrix(on_host);

    hd_event *start = hd_event_record();
    double zeta = find_zeta(problem, a);
    hd_event *end = hd_event_record();
    printf("zeta %.13f in %.3f s, off by %.1e: %s\n", zeta, hd_event_seconds(start, end), fabs(zeta - problem->zeta),
           is_right(problem, zeta) ? "right" : "WRONG");
    hd_event_free(start);
    hd_event_free(end);
    free_uploaded_matrix(a);
    return is_right(problem, zeta) ? 0 : 1;
}
