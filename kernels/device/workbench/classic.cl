// The two classic FFTs of radix 2. Pass p = 0 … bits − 1 merges pairs of transforms of 2^p points:
//
//     out[j] = a + w^k b,     out[j + 2^p] = a − w^k b,     w = exp(−2πi/2^(p+1)),  k = j mod 2^p.
//
// Cooley-Tukey finds a and b in the two places that it writes, so it works in place, but must first put the
// points in bit-reversed order. Stockham finds them half a transform apart, which sorts the points as it
// goes, but needs a second array.

#include "kernels/device/workbench/arrays.cl"

typedef struct {
    uint a, b;  // Where it reads,
    uint j, k;  // and as above.
} Butterfly;

// Within its own transform.
INLINE uint bit_reversed(uint i, int bits) {
    uint r = (i & 0x55555555) << 1 | (i >> 1 & 0x55555555);
    r = (r & 0x33333333) << 2 | (r >> 2 & 0x33333333);
    r = (r & 0x0F0F0F0F) << 4 | (r >> 4 & 0x0F0F0F0F);
    r = rotate(r & 0x00FF00FF, 24U) | rotate(r & 0xFF00FF00, 8U);
    return i >> bits << bits | r >> (32 - bits);
}

// Butterflies are numbered through the whole batch. `unsorted` stands for the bit reversal.
INLINE Butterfly butterfly_at(bool stockham, uint number, int pass, int bits, bool unsorted) {
    const uint apart = 1 << (bits - 1);
    const uint k = number & ((1 << pass) - 1);
    const uint j = 2 * number - k;
    const uint a = stockham ? 2 * number - (number & (apart - 1)) : unsorted ? bit_reversed(j, bits) : j;
    const Butterfly butterfly = {a, a + (stockham || unsorted ? apart : 1 << pass), j, k};
    return butterfly;
}

INLINE void cross_global(bool stockham, SOURCE source, TARGET target, uint number, int pass, JOB) {
    const Butterfly at = butterfly_at(stockham, number, pass, bits, pass == 0);
    const cplx a = LOAD(source, at.a);
    const cplx b = product(twiddle_at(at.k, pass + 1, JOB_PASSED), LOAD(source, at.b));
    STORE(target, at.j, a + b);
    STORE(target, at.j + (1 << pass), a - b);
}

// A work-group takes one transform, or as many short ones as keep its items busy.
INLINE uint group_points(int bits) {
    return max(1U << bits, 2 * (uint)get_local_size(0));
}

INLINE void passes_in_local(bool stockham, SOURCE source, TARGET target, local cplx* scratch, JOB) {
    const uint count = group_points(bits);
    const uint start = get_group_id(0) * count;
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        scratch[stockham ? i : bit_reversed(i, bits)] = LOAD(source, min(start + i, (uint)points - 1));
    for (int pass = 0; pass < bits; ++pass) {
        barrier(CLK_LOCAL_MEM_FENCE);
        local const cplx* from = scratch + (stockham ? pass % 2 * count : 0);
        local cplx* to = scratch + (stockham ? (pass + 1) % 2 * count : 0);
        for (uint number = get_local_id(0); number < count / 2; number += get_local_size(0)) {
            const Butterfly at = butterfly_at(stockham, number, pass, bits, false);
            const cplx a = from[at.a];
            const cplx b = product(twiddle_at(at.k, pass + 1, JOB_PASSED), from[at.b]);
            to[at.j] = a + b;
            to[at.j + (1 << pass)] = a - b;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count && start + i < points; i += get_local_size(0))
        STORE(target, start + i, scratch[(stockham ? bits % 2 * count : 0) + i]);
}

#define KERNELS(name, stockham)                                                         \
    kernel void name##_local(SOURCE source, TARGET target, local cplx* scratch, JOB) {  \
        passes_in_local(stockham, source, target, scratch, JOB_PASSED);                 \
    }                                                                                   \
    kernel void name##_multi(SOURCE source, TARGET target, int pass, JOB) {             \
        if (get_global_id(0) < points / 2)                                              \
            cross_global(stockham, source, target, get_global_id(0), pass, JOB_PASSED); \
    }
KERNELS(cooley_tukey, false)
KERNELS(stockham, true)

// No kernel may both read and write one image.
#if !IMAGES
// Passes first … end − 1. They write `target` and `spare` in turn, and the very last writes `target`.
INLINE void passes_in_global(bool stockham, SOURCE source, TARGET target, TARGET spare, int first, int end,
                             JOB) {
    const uint start = get_group_id(0) * group_points(bits) / 2;
    const uint stop = min(start + group_points(bits) / 2, (uint)points / 2);
    for (int pass = first; pass < end; ++pass) {
        const bool odd = (bits - pass) % 2;
        SOURCE from = pass == 0 ? source : odd ? spare : target;
        for (uint number = start + get_local_id(0); number < stop; number += get_local_size(0))
            cross_global(stockham, from, odd ? target : spare, number, pass, JOB_PASSED);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void cooley_tukey_global(SOURCE source, TARGET target, TARGET spare, int first, int end, JOB) {
    passes_in_global(false, source, target, spare, first, end, JOB_PASSED);
}

kernel void stockham_global(SOURCE source, TARGET target, TARGET spare, int first, int end, JOB) {
    passes_in_global(true, source, target, spare, first, end, JOB_PASSED);
}
#endif
