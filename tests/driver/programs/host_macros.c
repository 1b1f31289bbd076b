// Every macro that needs no kernel, in the common subset of C and C++.
#include <heddle.h>

long use_host_macros(const unsigned char *bytes, size_t n, double *real, unsigned long *word) {
    float *device = hd_new(float, n), *unified = hd_new_unified(float, 8);
    hd_copy(unified, device, 8);
    long result = hd_count(bytes, n, -1) + hd_count(word, hd_count(device, n, 1), -1) + hd_count(real, 1, 0.5f);
    result += hd_find(bytes, n, 'a') + hd_lower_bound(word, n, hd_upper_bound(real, n, 1)) + hd_equal(bytes, word, n);
    result += hd_mismatch(real, device, n) + hd_compare(bytes, n, word, 2) + hd_sum(bytes, hd_sum(word, n));
    result += hd_min_element(bytes, hd_max_element(real, n));
    result += hd_count(&real, 1, NULL) + hd_find(&word, 1, 0);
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

typedef hd_array(float, 1) vector;
typedef hd_fortran_array(float, 2) matrix;
typedef hd_strided_array(const float, 1) line;

double use_arrays(float *values, size_t n, unsigned char k) {
    hd_scoped matrix a = hd_array_new(matrix, "a", HD_HOST, hd_bounds(-1, n), n);
    vector v = hd_array_clone(vector, hd_array_slice(line, a, k, hd_span(1, n, 2)), HD_PINNED);
    line kept = hd_array_retain(hd_array_as(line, hd_array_reshape(vector, a, hd_array_size(a))));
    hd_array_copy(hd_array_wrap(vector, hd_array_label(a), values, n), hd_array_slice(line, a, HD_ALL, 1));
    hd_at(a, (long)hd_at(kept, n), k) = hd_random_normalf(1, k, n) + hd_random_uniformf(1, k, n);
    hd_array_resize(v, hd_array_end(a, 1) + hd_array_append(v, values, n) + hd_array_is_contiguous(a));
    hd_array_read(from, count, kept) hd_array_update(to, unused, v) hd_copy(to, from, count);
    hd_array_release(v);
    hd_array_release(kept);
    return hd_random_normal(hd_random_bits(1, 2, 3), 0, 0) + (double)hd_array_references(a);
}
