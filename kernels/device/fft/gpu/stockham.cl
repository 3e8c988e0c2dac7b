// An FFT of LENGTH points inside a work-group:   X[k] = Σ x[j] exp(−2πi jk/LENGTH).
//
// ITEMS work-items share a line, and item t holds points t, t + ITEMS, t + 2 ITEMS, … in registers, before
// and after. Each of Stockham's passes deals its butterflies out to the items. Between passes the values
// cross local memory: whole, or in PARTS of the type PART, one after the other, which need less space. A
// group works on LINES lines, interleaved. The host defines all of these from a GroupFft.

#pragma each_time

#include "kernels/device/fft/gpu/line.cl"

#define own_line OF_AXIS(own_line)
#define slot OF_AXIS(slot)
#define result_slot OF_AXIS(result_slot)
#define source_slot OF_AXIS(source_slot)
#define holds OF_AXIS(holds)
#define exchange OF_AXIS(exchange)
#define fft OF_AXIS(fft)
#define inverse_fft OF_AXIS(inverse_fft)

INLINE Line own_line(local cplx* scratch, global const cplx* twiddles) {
    const uint item = get_local_id(0) % (LINES * ITEMS);
    const Line line = {item % LINES, item / LINES, GROUP_ITEMS > LINES * ITEMS && item != get_local_id(0),
                       scratch, twiddles};
    return line;
}

// Where point i waits in local memory. The gaps keep the scattered writes of a pass free of bank conflicts.
INLINE uint slot(uint i, uint done, uint radix) {
    const uint per_bank_row = 128 * PARTS / sizeof(cplx) / LINES;
    const uint period = per_bank_row > done * radix ? per_bank_row : done * radix;
    return (POWER_OF_TWO && done < per_bank_row ? i + i / period * done : i) * LINES;
}

// Where value j goes after a pass. For a power of two, an item's slots are a constant apart.
INLINE uint result_slot(uint t, uint j, uint done, uint radix) {
    const uint later = j % BUTTERFLIES(radix) * ITEMS;
    const uint butterfly = POWER_OF_TWO ? t : t + later;
    return slot(butterfly / done * done * radix + butterfly % done, done, radix) +
           slot((POWER_OF_TWO ? later * radix : 0) + j / BUTTERFLIES(radix) * done, done, radix);
}

// Where value j of the pass after that comes from.
INLINE uint source_slot(uint t, uint j, uint done, uint radix, uint next) {
    return slot(t, done, radix) +
           slot(j % BUTTERFLIES(next) * ITEMS + j / BUTTERFLIES(next) * (LENGTH / next), done, radix);
}

INLINE bool holds(Line line, uint j, uint radix) {
    return j < BUTTERFLIES(radix) * radix && HAS_BUTTERFLY(j % BUTTERFLIES(radix), radix);
}

// Hands the results of a pass that merged transforms of length `done` to the items that need them next.
INLINE void exchange(cplx* v, Line line, uint done, uint radix, uint next) {
    if (done * radix == LENGTH && VALUES % radix == 0) return;
    CROSS_IN(PART, MOST_HELD, v, holds(line, j, radix), result_slot(line.t, j, done, radix), v,
             holds(line, j, next), source_slot(line.t, j, done, radix, next))
}

// PASSES lists them as PASS(done, radix, the next radix). The first radix divides VALUES, and VALUES follows
// the last.
// PoCL miscompiles the branch round a butterfly that does not exist, so a CPU works on those too.
INLINE void fft(cplx* v, Line line) {
    cplx held[MOST_HELD];
    UNROLLED(j, MOST_HELD) held[j] = j < VALUES ? v[j] : (cplx)(0, 0);
#define PASS(done, radix, next)                                                \
    UNROLLED(q, BUTTERFLIES(radix)) if (ON_A_CPU || HAS_BUTTERFLY(q, radix)) { \
        if (done > 1) TWIDDLE(held, q, done, radix)                            \
        DFT(radix, held + q, BUTTERFLIES(radix))                               \
    }                                                                          \
    exchange(held, line, done, radix, next);
    PASSES
    UNROLLED(j, VALUES) v[j] = held[j];
}

// Swapping real and imaginary parts before and after turns the transform into its unscaled inverse.
INLINE void inverse_fft(cplx* v, Line line) {
    UNROLLED(j, VALUES) v[j] = swapped(v[j]);
    fft(v, line);
    UNROLLED(j, VALUES) v[j] = swapped(v[j]);
}
