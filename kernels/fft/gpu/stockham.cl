// An FFT of LENGTH points inside a work-group:   X[k] = Σ x[j] exp(−2πi jk/LENGTH).
//
// ITEMS work-items share a line, and item t holds points t, t + ITEMS, t + 2 ITEMS, … in registers, before
// and after. Each of Stockham's passes has a radix that divides VALUES. Between passes the values cross local
// memory: whole, or in PARTS of the type PART, one after the other, which need less space. A group works on
// LINES lines, interleaved. The host defines all of these from a GroupFft.

#pragma each_time

#include "kernels/fft/gpu/line.cl"

#define own_line OF_AXIS(own_line)
#define slot OF_AXIS(slot)
#define result_slot OF_AXIS(result_slot)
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

// For a power of two, an item's slots are a constant apart.
INLINE uint result_slot(uint t, uint j, uint done, uint radix) {
    const uint later = j % (VALUES / radix) * ITEMS;
    const uint butterfly = POWER_OF_TWO ? t : t + later;
    return slot(butterfly / done * done * radix + butterfly % done, done, radix) +
           slot((POWER_OF_TWO ? later * radix : 0) + j / (VALUES / radix) * done, done, radix);
}

// Hands the results of a pass that merged transforms of length `done` to the items that need them next.
INLINE void exchange(cplx* v, Line line, uint done, uint radix){
    CROSS(v, result_slot(line.t, j, done, radix), slot(line.t, done, radix) + slot(j * ITEMS, done, radix))}

// PASSES lists them as PASS(done, radix).
INLINE void fft(cplx* v, Line line) {
#define PASS(done, radix)              \
    if (done > 1) TWIDDLE(done, radix) \
    UNROLLED(q, VALUES / radix)        \
    DFT(radix, v + q, VALUES / radix) if (done * radix < LENGTH) exchange(v, line, done, radix);
    PASSES
}

// Swapping real and imaginary parts before and after turns the transform into its unscaled inverse.
INLINE void inverse_fft(cplx* v, Line line) {
    UNROLLED(j, VALUES) v[j] = swapped(v[j]);
    fft(v, line);
    UNROLLED(j, VALUES) v[j] = swapped(v[j]);
}
