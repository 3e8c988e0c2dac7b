// An FFT of LENGTH points inside a work-group:   X[k] = Σ x[j] exp(−2πi jk/LENGTH).
//
// ITEMS work-items share a line, and item t holds points t, t + ITEMS, t + 2 ITEMS, … in registers, before
// and after. Each of Stockham's passes has a radix that divides VALUES. Between passes the values cross local
// memory: whole, or in PARTS one after the other, which need less space. A
// group works on LINES lines, interleaved. The host defines all of these from a GroupFft.

#include "kernels/fft/butterflies.cl"

#define ITEMS (LENGTH / VALUES)
#define POWER_OF_TWO ((LENGTH & (LENGTH - 1)) == 0)
#define IN_GROUPS __attribute__((reqd_work_group_size(LINES * ITEMS, 1, 1)))

typedef struct {
    uint line;
    uint t;
    local cplx* scratch;
    global const cplx* twiddles;  // exp(−2πi j/TWIDDLES)
} Line;

INLINE Line own_line(local cplx* scratch, global const cplx* twiddles) {
    const uint item = get_local_id(0) % (LINES * ITEMS);
    const Line line = {item % LINES, item / LINES, scratch, twiddles};
    return line;
}

// Point r of each butterfly is multiplied by w^r, where w = exp(−2πi (butterfly mod done)/(done radix)). Only
// w and w⁴ come from the table.
#define TWIDDLE(done, radix)                                                              \
    UNROLLED(q, VALUES / (radix)) {                                                       \
        const uint entry = (line.t + q * ITEMS) % (done) * (TWIDDLES / (radix) / (done)); \
        cplx w[radix];                                                                    \
        UNROLLED(r, radix) {                                                              \
            if (r == 0) continue;                                                         \
            w[r] = r == 1 || r == 4 ? line.twiddles[r * entry]                            \
                   : r < 4          ? product(w[r - 1], w[1])                             \
                   : r % 4 == 0     ? product(w[r - 4], w[4])                             \
                                    : product(w[r - r % 4], w[r % 4]);                        \
            v[q + r * (VALUES / (radix))] = product(v[q + r * (VALUES / (radix))], w[r]); \
        }                                                                                 \
    }

// Where point i waits in local memory. The gaps keep the scattered writes of a pass free of bank conflicts.
INLINE uint slot(uint i, uint done, uint radix) {
    const uint per_bank_row = 128 * PARTS / sizeof(cplx) / LINES;
    const uint period = per_bank_row > done * radix ? per_bank_row : done * radix;
    return (POWER_OF_TWO && done < per_bank_row ? i + i / period * done : i) * LINES;
}

// A complex number crosses local memory whole, in halves, or in double precision in quarters.
typedef cplx whole;
typedef real halves;
typedef uint quarters;
#define GET_whole(z, p) z
#define SET_whole(z, p, part) z = part
#define GET_halves(z, p) (p == 0 ? z.x : z.y)
#define SET_halves(z, p, part) \
    if (p == 0)                \
        z.x = part;            \
    else                       \
        z.y = part
#define GET_quarters(z, p) (uint)(as_ulong(GET_halves(z, p / 2)) >> p % 2 * 32)
#define SET_quarters(z, p, part)                                               \
    SET_halves(z, p / 2,                                                       \
               as_double(p % 2 == 0 ? upsample(GET_quarters(z, (p + 1)), part) \
                                    : upsample(part, GET_quarters(z, (p - 1)))))

// Where it `writes`, source[j] goes to place `to`. Where it `reads`, target[j] comes from place `from`.
#define CROSS_IN(parts, source, writes, to, target, reads, from)      \
    UNROLLED(p, sizeof(cplx) / sizeof(parts)) {                       \
        local parts* memory = (local parts*)line.scratch + line.line; \
        barrier(CLK_LOCAL_MEM_FENCE);                                 \
        UNROLLED(j, VALUES) {                                         \
            if (writes) memory[to] = GET_##parts(source[j], p);       \
        }                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                 \
        UNROLLED(j, VALUES) {                                         \
            if (reads) {                                              \
                SET_##parts(target[j], p, memory[from]);              \
            }                                                         \
        }                                                             \
    }
#if PARTS == 1
#define CROSS(target, to, from) CROSS_IN(whole, v, true, to, target, true, from)
#elif PARTS == 2
#define CROSS(target, to, from) CROSS_IN(halves, v, true, to, target, true, from)
#else
#define CROSS(target, to, from) CROSS_IN(quarters, v, true, to, target, true, from)
#endif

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
