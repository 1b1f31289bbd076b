// Every macro that needs no kernel, in the common subset of C and C++.
#include <heddle.h>

long use_host_macros(const unsigned char *bytes, size_t n, double *real, unsigned long *word) {
    float *device = hd_new(float, n), *unified = hd_new_unified(float, 8);
    hd_copy(unified, device, 8);
    long result = hd_count(bytes, n, -1) + hd_count(word, hd_count(device, n, 1), -1) + hd_count(real, 1, 0.5f);
    result += hd_find(bytes, n, 'a') + hd_lower_bound(word, n, hd_upper_bound(real, n, 1)) + hd_equal(bytes, word, n);
    result += hd_mismatch(real, device, n) + hd_compare(bytes, n, word, 2) + hd_sum(bytes, hd_sum(word, n));
    result += hd_min_element(bytes, hd_max_element(real, n));
    hd_fill(real, n, hd_sum(real, n));
    hd_iota(word, n, -1);
    hd_iota(device, n, 0.5);
    hd_reverse(real, n);
    hd_inclusive_scan(word, bytes, hd_unique(word, hd_unique(real, n)));
    hd_exclusive_scan(real, real, hd_reduce_by_key(word, real, word, real, n));
    hd_sort(real, n);
    hd_sort_by_key(word, device, n);
    hd_atomic_add(real, hd_atomic_sub(real, 1));
    hd_atomic_min(real, hd_atomic_max(real, 1));
    hd_atomic_cas(word, hd_atomic_exchange(word, 1), 2);
    hd_atomic_and(word, hd_atomic_or(word, hd_atomic_xor(word, 1)));
    hd_fence();
    if (n > 1) hd_host_only result++;
    else hd_device_only result--;
    hd_free(device);
    hd_free(unified);
    return result + hd_on_host() + hd_on_device() + hd_warp_size() + hd_mask_count(3) + hd_mask_first(2) +
           hd_dim(1, 2, n).z;
}
