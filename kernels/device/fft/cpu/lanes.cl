// The fused kernels for a CPU. One work-item transforms LANES lines at once, in local memory, with a vector
// for each point. Passes work in place: forward by decimation in frequency, which leaves mode m at
// place_of(m), and back by decimation in time, so nothing is ever sorted.
//
// The host defines LENGTH, WALL, TABLE and PASSES as for gpu/axis.cl, and PASSES_BACKWARDS. `work` holds
// the spectra of the rows as [plane][kx / LANES][y], with kx % LANES as the lane and room for HEIGHT rows.

#include "kernels/device/fft/row_pairs.cl"

#define WORK global value *restrict work, global const cplx *restrict tables
#define ALONE __attribute__((reqd_work_group_size(1, 1, 1)))
#define TILES ((MODES_X + LANES - 1) / LANES)

INLINE size_t work_index(uint tile, uint y, uint plane) {
    return ((size_t)plane * TILES + tile) * HEIGHT + y;
}

// The digits of m, backwards.
INLINE uint place_of(uint m) {
    uint place = 0;
#define PASS(done, radix) place += m / (LENGTH / done / radix) % radix * done;
    PASSES
#undef PASS
    return place;
}

#define BUTTERFLIES(done, radix, forward)                                                    \
    for (size_t block = 0; block < LENGTH; block += done * radix) {                          \
        _Pragma("unroll 1") for (size_t k = 0; k < done; ++k) {                              \
            local value* first = lines + block + k;                                          \
            const size_t entry = k * (LENGTH / done / radix);                                \
            value v[radix];                                                                  \
            UNROLLED(r, radix) {                                                             \
                v[r] = forward ? first[r * done] : swapped(first[r * done]);                 \
                if (!forward && done > 1 && r > 0) v[r] = turned(v[r], twiddles[r * entry]); \
            }                                                                                \
            DFT(radix, v, 1)                                                                 \
            UNROLLED(r, radix) {                                                             \
                if (forward && done > 1 && r > 0) v[r] = turned(v[r], twiddles[r * entry]);  \
                first[r * done] = forward ? v[r] : swapped(v[r]);                            \
            }                                                                                \
        }                                                                                    \
    }

INLINE void fft(local value* lines, global const cplx* twiddles){
#define PASS(done, radix) BUTTERFLIES(done, radix, true)
    PASSES_BACKWARDS
#undef PASS
}

INLINE void inverse_fft(local value* lines, global const cplx* twiddles){
#define PASS(done, radix) BUTTERFLIES(done, radix, false)
    PASSES
#undef PASS
}

// Between the FFT's modes and the cosines', each with its mirror image.
INLINE void fold_lines(local value* lines, global const cplx* twiddles, bool forward) {
    for (uint m = 1; WALL && 2 * m <= LENGTH; ++m) {
        const value a = lines[place_of(m)];
        const value b = lines[place_of(LENGTH - m)];
        const cplx w = twiddles[LENGTH + m];
        const cplx w_image = twiddles[2 * LENGTH - m];
        lines[place_of(LENGTH - m)] = forward ? folded(b, a, w_image) : unfolded(b, a, w_image);
        lines[place_of(m)] = forward ? folded(a, b, w) : unfolded(a, b, w);
    }
}

// From an array whose points are `stride` apart, to modes; and back.
INLINE void to_modes(local value* lines, global const value* first, size_t stride,
                     global const cplx* twiddles) {
    for (size_t i = 0; i < LENGTH; ++i) lines[i] = first[i * stride];
    fft(lines, twiddles);
    fold_lines(lines, twiddles, true);
}

INLINE void from_modes(local value* lines, global value* first, size_t stride, global const cplx* twiddles) {
    fold_lines(lines, twiddles, false);
    inverse_fft(lines, twiddles);
    for (size_t i = 0; i < LENGTH; ++i) first[i * stride] = lines[i];
}
