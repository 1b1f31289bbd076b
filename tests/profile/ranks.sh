#!/bin/sh
# Usage: ranks.sh HEDDLE_INFO ON|OFF, with the simulated driver on the library path. ON if hdcc has the cuda target.
set -eu
info=$1 has_cuda_target=$2
for name in $(env | sed -n 's/^\(\(OMPI\|MV2\|MPI\|PMI\|SLURM\)_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
unset HEDDLE_THREADS HEDDLE_PROFILE
export HEDDLE_DEVICE=cuda HEDDLE_SIM_GPUS=4

# gives PATTERN SETTING...
gives() {
    pattern=$1
    shift
    env "$@" "$info" | grep -q "$pattern" || { echo "no '$pattern' with $*" && env "$@" "$info" && exit 1; }
}

open_mpi() { echo "OMPI_COMM_WORLD_LOCAL_RANK=$1 OMPI_COMM_WORLD_LOCAL_SIZE=$2"; }
slurm() { echo "SLURM_LOCALID=$1 SLURM_NODEID=$2 SLURM_STEP_TASKS_PER_NODE=$3"; }

alone=$("$info" | sed -n 's/^  threads: \([0-9]*\).*/\1/p')
# shellcheck disable=SC2046 # each gives several settings
{
    gives 'chosen: cuda:0'
    gives 'chosen: cuda:3' $(open_mpi 3 4)
    if [ "$has_cuda_target" = ON ]; then gives 'chosen: cuda:3' $(open_mpi 3 4) HEDDLE_DEVICE=; fi
    gives 'chosen: cuda:1' $(open_mpi 5 8)
    gives 'chosen: cuda:2' MPI_LOCALRANKID=2 MPI_LOCALNRANKS=3
    gives 'chosen: cuda:1' MV2_COMM_WORLD_LOCAL_RANK=1 MV2_COMM_WORLD_LOCAL_SIZE=2
    gives 'chosen: cuda:2' $(slurm 2 3 '2(x3),3')
    gives 'chosen: cuda:0' $(slurm 2 2 '2(x3),3')
    gives 'chosen: cuda:0' $(slurm 1 0 '(x')
    gives 'chosen: cuda:0' $(open_mpi one 2)
    gives 'chosen: cuda:3' $(slurm 0 0 1) $(open_mpi 3 4)
    gives 'chosen: cuda:0' $(open_mpi 3 4) HEDDLE_SIM_GPUS=1
    gives 'chosen: cuda:0' $(open_mpi 3 4) HEDDLE_DEVICE=cuda:0
    gives 'chosen: cpu:0' $(open_mpi 3 4) HEDDLE_DEVICE=cpu

    gives 'threads: 1 ' $(open_mpi 0 100000)
    gives 'threads: 1 ' $(slurm 0 4 '1(x4),100000')
    gives 'threads: 5 ' $(open_mpi 0 100000) HEDDLE_THREADS=5
    # A batch script is not a rank.
    gives "threads: $alone " SLURM_LOCALID=0 SLURM_PROCID=0 SLURM_NTASKS=64 SLURM_TASKS_PER_NODE=64
}

command -v mpirun >/dev/null || exit 77
chosen=$(OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe mpirun -np 3 "$info" | sed -n 's/^chosen: //p' | sort | xargs)
[ "$chosen" = 'cuda:0 cuda:1 cuda:2' ] || { echo "mpirun's ranks chose $chosen" && exit 1; }
