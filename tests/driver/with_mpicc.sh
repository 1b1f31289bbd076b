#!/bin/sh
# Open MPI's wrapper runs hdcc, and each process runs its kernel.
# shellcheck source=tests/support/driver.sh
. "$(dirname "$0")/../support/driver.sh"

needs mpicc mpirun
mpicc --showme:version 2>&1 | grep -q 'Open MPI' || skip "This test needs Open MPI."
PATH=$(dirname "$HDCC"):$PATH
export OMPI_CC=hdcc OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Both processes are on this machine, which may have neither ssh nor a network.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo

cat >ranks.c <<'END'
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
END
is_silent mpicc --hd-targets=cpu --hd-cpu-isa=baseline -O2 -c ranks.c
is_silent mpicc ranks.o -o ranks
succeeds mpirun --oversubscribe -n 2 ./ranks
said '^total 19900$'
