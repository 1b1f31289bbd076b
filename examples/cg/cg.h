// The CG problem of the NAS Parallel Benchmarks: an eigenvalue of a sparse random matrix, by inverse iteration.
#ifndef CG_H
#define CG_H

#include <math.h>
#include <stdbool.h>

enum { CG_STEPS = 25 }; // of conjugate gradients, for each linear system

struct problem {
    char name;
    int n, vector_entries, iterations;
    double shift, zeta;
};

// Row r has the entries from starts[r] up to starts[r + 1].
struct matrix {
    int n;
    int *starts, *columns;
    double *values;
};

// The class of that letter, or NULL.
const struct problem *find_problem(const char *name);

// In host memory.
struct matrix make_matrix(const struct problem *problem);
void free_matrix(struct matrix a);

// In the current device's memory.
struct matrix upload_matrix(struct matrix a);
void free_uploaded_matrix(struct matrix a);
double find_zeta(const struct problem *problem, struct matrix a);

// Ends the program if an allocation gave NULL.
void *checked(void *memory);

static inline bool is_right(const struct problem *problem, double zeta) { return fabs(zeta - problem->zeta) <= 1e-10; }

#endif
