#include "fixtures.h"

TEST(device_memory_is_poisoned_lazy_and_out_of_the_hosts_reach) {
    use_gpu(0);
    long before = process_status("VmRSS:");
    CUdeviceptr words = device_words(1 << 30);
    assert_true(process_status("VmRSS:") - before < 16 << 10);
    assert_true(words % 512 == 256 && faults_on_host(words));
    assert_int_equal(word_at(words), POISON);
    OK(cuMemsetD32_v2(words + (100 << 20), 0x12341234, 1));
    assert_int_equal(word_at(words + (100 << 20)), 0x12341234);
    assert_int_equal(word_at(words + (101 << 20)), POISON);
}

TEST(memory_runs_out_on_one_gpu_and_comes_back) {
    set("MEMORY_MIB", "1");
    use_gpu(0);
    CUdeviceptr most = device_words(200000), more;
    size_t available, total;
    OK(cuMemGetInfo_v2(&available, &total));
    assert_true(total == 1 << 20 && available == total - 800000);
    FAILS(cuMemAlloc_v2(&more, available + 1), OUT_OF_MEMORY);
    FAILS(cuMemAlloc_v2(&more, SIZE_MAX), OUT_OF_MEMORY);
    FAILS(cuMemAlloc_v2(&more, 0), INVALID_VALUE);
    FAILS(cuMemFree_v2(most + 4), INVALID_VALUE);
    FAILS(cuMemFreeHost((void *)most), INVALID_VALUE);
    OK(cuMemFree_v2(most));
    FAILS(cuMemFree_v2(most), INVALID_VALUE);
    OK(cuMemAlloc_v2(&more, total));
    use_gpu(1);
    OK(cuMemAlloc_v2(&more, total));
}

TEST(synchronous_calls_wait_only_as_promised) {
    use_gpu(0);
    CUdeviceptr word = device_words(2);
    unsigned pageable = 1, *pinned = pinned_zeros(1);
    put(NULL, pinned, 5);
    OK(cuMemcpyHtoD_v2(word, &pageable, 4));
    assert_int_equal(*pinned, 5);
    pageable = 2;
    OK(cuMemcpyDtoD_v2(word + 4, word, 4));
    CUstream apart = new_stream(CU_STREAM_NON_BLOCKING);
    OK(cuMemcpyDtoHAsync_v2(pinned, word, 4, apart));
    OK(cuStreamSynchronize(apart));
    assert_int_equal(*pinned, POISON);
    assert_int_equal(word_at(word + 4), 1);

    OK(cuMemsetD8_v2((CUdeviceptr)pinned, 1, 4));
    assert_int_equal(*pinned, 0x01010101);
    OK(cuMemcpyHtoD_v2(word, pinned, 4));
    OK(cuStreamQuery(NULL));
    OK(cuMemcpyAsync((CUdeviceptr)&pageable, (CUdeviceptr)pinned, 4, apart));
    assert_int_equal(pageable, 0x01010101);
}

static void check_pageable_copies(bool are_staged) {
    set("STAGE_PAGEABLE", are_staged ? "1" : "0");
    use_gpu(0);
    CUdeviceptr word = device_words(1);
    unsigned in = 1, out = 0;
    OK(cuMemcpyHtoDAsync_v2(word, &in, 4, NULL));
    in = 2;
    OK(cuMemcpyDtoHAsync_v2(&out, word, 4, NULL));
    assert_int_equal(out, are_staged);
    OK(cuStreamSynchronize(NULL));
    assert_int_equal(out, are_staged ? 1 : 2);
}

TEST(asynchronous_copies_use_pageable_memory_late) { check_pageable_copies(false); }

TEST(staged_copies_use_pageable_memory_at_once) { check_pageable_copies(true); }

TEST(transfers_stay_within_their_allocations) {
    use_gpu(0);
    CUdeviceptr words = device_words(2);
    unsigned host[3] = {0};
    FAILS(cuMemcpyHtoD_v2(words, host, 9), INVALID_VALUE);
    FAILS(cuMemcpyHtoD_v2((CUdeviceptr)host, host + 1, 4), INVALID_VALUE);
    FAILS(cuMemcpyDtoH_v2((void *)words, words + 4, 4), INVALID_VALUE);
    FAILS(cuMemcpy(words - 1, (CUdeviceptr)host, 4), INVALID_VALUE);
    FAILS(cuMemsetD32_v2(words + 2, 0, 1), INVALID_VALUE);
    FAILS(cuMemsetD32_v2(words, 0, 3), INVALID_VALUE);
    use_gpu(1);
    FAILS(cuMemsetD32_v2(words, 0, 1), INVALID_VALUE);
}

TEST(a_peer_copy_names_the_owner_of_each_end) {
    CUcontext source = use_gpu(1);
    CUdeviceptr from = device_words(1);
    OK(cuMemsetD32_v2(from, 7, 1));
    OK(cuCtxSynchronize());
    CUcontext target = use_gpu(0);
    CUdeviceptr to = device_words(1);
    FAILS(cuMemcpyPeerAsync(to, source, from, target, 4, NULL), INVALID_VALUE);
    OK(cuMemcpyPeerAsync(to, target, from, source, 4, NULL));
    assert_int_equal(word_at(to), 7);
}

static void misuse_copies(void) {
    use_gpu(0);
    CUdeviceptr words = device_words(2);
    FAILS(cuMemcpyDtoD_v2(words + 1, words, 4), INVALID_VALUE);
    OK(cuMemsetD32_v2(words, 0, 1));
    OK(cuMemFree_v2(words));
    FAILS(cuCtxSynchronize(), ILLEGAL_ADDRESS);
}

TEST(overlap_and_an_early_free_are_reported) {
    struct outcome outcome = in_child(misuse_copies);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.errors, "overlap");
    assert_contains(outcome.errors, "was freed before");
}

static void check_pointer(CUdeviceptr address, unsigned type, unsigned is_managed, int device, CUdeviceptr start) {
    unsigned answers[] = {9, 9, 9, 9};
    CUdeviceptr found = 9;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR};
    OK(cuPointerGetAttributes(4, asked, (void *[]){&answers[2], &answers[1], &answers[0], &found}, address));
    assert_memory_equal(answers, ((unsigned[]){type, is_managed, device, 9}), sizeof answers);
    assert_int_equal(found, start);
}

TEST(pointers_are_known_at_every_byte) {
    use_gpu(1);
    CUdeviceptr device = device_words(2), pinned = (CUdeviceptr)pinned_zeros(2), managed, start;
    OK(cuMemAllocManaged(&managed, 8, CU_MEM_ATTACH_GLOBAL));
    size_t bytes;
    OK(cuMemGetAddressRange_v2(&start, &bytes, device + 7));
    assert_true(start == device && bytes == 8);
    use_gpu(0);
    check_pointer(device + 7, CU_MEMORYTYPE_DEVICE, false, 1, device);
    check_pointer(managed + 7, CU_MEMORYTYPE_DEVICE, true, 1, managed);
    check_pointer(pinned, CU_MEMORYTYPE_HOST, false, 1, pinned);
    check_pointer(device + 8, 0, false, 0, 0);
    FAILS(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, device), INVALID_VALUE);

    static char own[100];
    OK(cuMemHostRegister_v2(own + 50, 50, 0));
    FAILS(cuMemHostRegister_v2(own, 51, 0), HOST_MEMORY_ALREADY_REGISTERED);
    check_pointer((CUdeviceptr)own + 99, CU_MEMORYTYPE_HOST, false, 0, (CUdeviceptr)own + 50);
    FAILS(cuMemHostUnregister(own), HOST_MEMORY_NOT_REGISTERED);
    OK(cuMemHostUnregister(own + 50));
    FAILS(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)own + 50), INVALID_VALUE);
}
