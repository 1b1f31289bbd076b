// The arrays of the workloads that need more than one random number for each element.
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include <stdint.h>

// SplitMix64's finaliser: a random number for each counter, and a hash.
static inline uint64_t scramble(uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// A sparse matrix by rows, as starts, columns and values, and then a vector.
long sparse_length(int input, long n);
void arrange_sparse(void *const in[], long n);

// Keys, and a hash table that holds half of them.
long search_length(int input, long n);
void arrange_search(void *const in[], long n);

long bodies_length(int input, long n), accelerations_length(long n);
long logits_length(int input, long n), softmax_length(long n);
long bins_length(long n);

#endif
