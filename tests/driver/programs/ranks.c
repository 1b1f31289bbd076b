// Each MPI process adds up its own hundred numbers in a kernel.
#include <heddle.h>
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int rank;
    long own = 0, total = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hd_reduce(+, own) hd_for(i, 100) own += rank * 100L + i;
    MPI_Reduce(&own, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("total %ld\n", total);
    return MPI_Finalize();
}
