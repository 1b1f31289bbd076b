// Ranks swap their outermost rows by way of pinned memory, which suits any MPI and any device.
#include "thermal.h"

#include <mpi.h>

void open_halos(struct slab *slab, int rank, int ranks) {
    slab->below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    slab->above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    slab->halo_queue = hd_queue_new(hd_current_device());
    slab->outgoing = hd_array_new(field, "outgoing", HD_PINNED, 2 * HALO, QUANTITIES, slab->state.extent[2]);
    slab->incoming = hd_array_new(field, "incoming", HD_PINNED, 2 * HALO, QUANTITIES, slab->state.extent[2]);
}

void close_halos(struct slab *slab) {
    hd_queue_free(slab->halo_queue);
    hd_array_release(slab->outgoing);
    hd_array_release(slab->incoming);
}

static field band(field q, long first) {
    return hd_array_slice(field, q, hd_span(first, first + HALO), HD_ALL, HD_ALL);
}

void exchange_halos(const struct slab *slab, field q) {
    hd_region("halos");
    const struct side {
        int rank;
        field edge, outgoing, incoming, halo;
    } sides[2] = {
        {slab->below, band(q, slab->first), band(slab->outgoing, 0), band(slab->incoming, 0),
         band(q, slab->first - HALO)},
        {slab->above, band(q, slab->end - HALO), band(slab->outgoing, HALO), band(slab->incoming, HALO),
         band(q, slab->end)},
    };
    if (slab->below == MPI_PROC_NULL && slab->above == MPI_PROC_NULL) return;

    for (int k = 0; k < 2; k++)
        if (sides[k].rank != MPI_PROC_NULL) hd_array_copy(sides[k].outgoing, sides[k].edge);
    hd_wait(); // for this queue alone, so the other goes on working

    int count = (int)hd_array_size(sides[0].edge);
    for (int k = 0; k < 2; k++) {
        const struct side *to = &sides[k], *from = &sides[1 - k];
        MPI_Sendrecv(to->outgoing.data, count, MPI_DOUBLE, to->rank, 0, from->incoming.data, count, MPI_DOUBLE,
                     from->rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (from->rank != MPI_PROC_NULL) hd_array_copy(from->halo, from->incoming);
    }
}
