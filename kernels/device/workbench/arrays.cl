// The complex arrays and the twiddles of the workbench's kernels. The host defines:
//
//     PLANES    all real parts come first, and then all imaginary ones
//     IMAGES    the arrays are images of IMAGE_WIDTH columns, with the bits of one number to a pixel
//     COMPUTED  twiddles are worked out, and not read from the table

#include "kernels/core/precision.cl"

// The transforms have 2^bits points each, and `points` together. An array holds `capacity` numbers. The table
// is exp(−2πi j/2^table_bits) over half a turn. `sign` is −1 for the inverse.
#define JOB global const cplx *restrict table, int bits, int points, int capacity, int table_bits, real sign
#define JOB_PASSED table, bits, points, capacity, table_bits, sign

#if IMAGES
#define SOURCE read_only image2d_t
#define TARGET write_only image2d_t
#define PIXEL(i) (int2)((i) % IMAGE_WIDTH, (i) / IMAGE_WIDTH)
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#if DOUBLE
#define LOAD(array, i) as_double2(read_imageui(array, exact, PIXEL(i)))
#define STORE(array, i, z) write_imageui(array, PIXEL(i), as_uint4(z))
#else
#define LOAD(array, i) as_float2(read_imageui(array, exact, PIXEL(i)).xy)
#define STORE(array, i, z) write_imageui(array, PIXEL(i), as_uint2(z).xyxy)
#endif
#elif PLANES
#define SOURCE global const real*
#define TARGET global real*
#define LOAD(array, i) (cplx)((array)[i], (array)[capacity + (i)])
#define STORE(array, i, z) ((array)[i] = (z).x, (array)[capacity + (i)] = (z).y)
#else
#define SOURCE global const cplx*
#define TARGET global cplx*
#define LOAD(array, i) (array)[i]
#define STORE(array, i, z) ((array)[i] = (z))
#endif

// exp(∓2πi k/2^turn_bits)
INLINE cplx twiddle_at(uint k, int turn_bits, JOB) {
#if COMPUTED
    const real half_turns = k * (REAL(2.0) / (1 << turn_bits));
    return (cplx)(cospi(half_turns), -sign * sinpi(half_turns));
#else
    return table[k << (table_bits - turn_bits)] * (cplx)(1, sign);
#endif
}

// From and to plain buffers of `count` numbers. These two are not timed.
kernel void bring_in(global const cplx* plain, TARGET array, int count, JOB) {
    const uint i = get_global_id(0);
    if (i < count) STORE(array, i, plain[i]);
}

kernel void bring_out(SOURCE array, global cplx* plain, int count, JOB) {
    const uint i = get_global_id(0);
    if (i < count) plain[i] = LOAD(array, i);
}

// 2m real numbers travel as m complex ones, z = even + i odd. With w = exp(−2πi/2m), their m + 1 modes are
//
//     X[k] = ½ (Z[k] + conj Z[m − k]) − ½ i w^k (Z[k] − conj Z[m − k]),
//
// and the same with conj w, +i and no halves leads back from X to 2Z.
kernel void real_pass(SOURCE source, TARGET target, JOB) {
    const uint m = 1 << bits;
    const bool forward = sign > 0;
    const uint line = get_global_id(0) / (m + forward);
    const uint k = get_global_id(0) % (m + forward);
    if (line >= points >> bits) return;
    const uint start = line * (m + !forward);
    const uint wrap = forward ? m - 1 : UINT_MAX;
    const cplx a = LOAD(source, start + (k & wrap));
    const cplx b = LOAD(source, start + ((m - k) & wrap)) * (cplx)(1, -1);
    const cplx odd = product(twiddle_at(k, bits + 1, JOB_PASSED), a - b);
    const cplx result = (a + b + sign * (cplx)(odd.y, -odd.x)) * (forward ? REAL(0.5) : 1);
    STORE(target, (uint)get_global_id(0), result);
}
