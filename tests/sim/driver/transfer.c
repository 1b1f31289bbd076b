#include "transfer.h"

#include "allocation.h"
#include "monitor.h"
#include "stream.h"

struct place {
    struct allocation *allocation; // NULL for pageable memory
    char *bytes;
};

struct transfer {
    struct place to, from;
    size_t bytes;
    char *staging;
    unsigned value; // of a fill
    size_t element_bytes;
};

static bool is_pageable(struct place place) { return !place.allocation; }

static bool is_host(struct place place) { return is_pageable(place) || is_on_host(place.allocation); }

static bool is_gone(struct place place) { return place.allocation && place.allocation->is_freed; }

static CUresult find_place(CUdeviceptr address, size_t bytes, enum side side, struct place *place) {
    struct allocation *allocation = allocation_in(address, bytes);
    *place = (struct place){allocation, (char *)address};
    if (!allocation) return address && side != DEVICE_SIDE ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    if (address < start_of(allocation) || bytes > bytes_from(allocation, address)) return CUDA_ERROR_INVALID_VALUE;
    if (side == HOST_SIDE && !is_on_host(allocation) && !is_managed(allocation)) return CUDA_ERROR_INVALID_VALUE;
    place->bytes = allocation->mapping.backing + (address - start_of(allocation));
    return is_on_host(allocation) || is_managed(allocation) ? CUDA_SUCCESS : context_status(allocation->context);
}

static CUresult run_transfer(G_GNUC_UNUSED struct stream *stream, void *data) {
    const struct transfer *transfer = data;
    if (is_gone(transfer->to) || is_gone(transfer->from)) {
        complain("memory was freed before a copy or fill of %zu bytes in it had been waited for", transfer->bytes);
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    char *to = transfer->to.bytes;
    if (transfer->from.bytes) memcpy(to, transfer->staging ? transfer->staging : transfer->from.bytes, transfer->bytes);
    else if (transfer->element_bytes == 1) memset(to, (int)transfer->value, transfer->bytes);
    else
        for (size_t at = 0; at < transfer->bytes; at += transfer->element_bytes)
            memcpy(to + at, &transfer->value, transfer->element_bytes);
    return CUDA_SUCCESS;
}

static void free_transfer(void *data) {
    struct transfer *transfer = data;
    release_allocation(transfer->to.allocation);
    release_allocation(transfer->from.allocation);
    g_free(transfer->staging);
    g_free(transfer);
}

static struct work work_of(struct transfer transfer) {
    hold_allocation(transfer.to.allocation);
    hold_allocation(transfer.from.allocation);
    return (struct work){.run = run_transfer, .release = free_transfer, .data = g_memdup2(&transfer, sizeof transfer)};
}

CUresult copy(CUdeviceptr to, enum side to_side, CUdeviceptr from, enum side from_side, size_t bytes, CUstream handle,
              enum timing timing) {
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    if (!bytes) return CUDA_SUCCESS;
    struct transfer transfer = {.bytes = bytes};
    TRY(find_place(to, bytes, to_side, &transfer.to));
    TRY(find_place(from, bytes, from_side, &transfer.from));
    if (to - from < bytes || from - to < bytes) {
        complain("the two ends of a copy of %zu bytes overlap", bytes);
        return CUDA_ERROR_INVALID_VALUE;
    }

    bool to_host = is_host(transfer.to), from_host = is_host(transfer.from);
    bool stages = is_pageable(transfer.from) && !to_host && (timing == SYNCHRONOUS || settings.stages_pageable);
    bool waits = timing == SYNCHRONOUS
                     ? (to_host || from_host) && !stages
                     : (to_host && from_host) || (is_pageable(transfer.to) && settings.stages_pageable);
    struct work work = work_of(transfer);
    if (stages) {
        // If this finds a fault, the work is dropped.
        if (timing == SYNCHRONOUS) (void)wait_for_stream(stream);
        ((struct transfer *)work.data)->staging = g_memdup2(transfer.from.bytes, bytes);
    }
    struct mark end = submit(stream, work);
    return waits ? wait_for_mark(end) : context_status(stream->context);
}

CUresult fill(CUdeviceptr to, unsigned value, size_t element_bytes, size_t count, CUstream handle, enum timing timing) {
    struct stream *stream;
    TRY(find_stream(handle, &stream));
    if (!count) return CUDA_SUCCESS;
    if (to % element_bytes || count > SIZE_MAX / element_bytes) return CUDA_ERROR_INVALID_VALUE;
    struct transfer transfer = {.bytes = count * element_bytes, .value = value, .element_bytes = element_bytes};
    TRY(find_place(to, transfer.bytes, DEVICE_SIDE, &transfer.to));
    if (!can_reach(stream->context, transfer.to.allocation)) return CUDA_ERROR_INVALID_VALUE;
    bool waits = timing == SYNCHRONOUS && is_host(transfer.to);
    struct mark end = submit(stream, work_of(transfer));
    return waits ? wait_for_mark(end) : CUDA_SUCCESS;
}
