// An FFT of n points inside a work-group:   X[k] = Σ x[j] exp(−2πi jk/n).
//
// T = n/VALUES work-items share a line, and item t holds points t, t + T, t + 2T, … in registers, before and
// after. Stockham's passes are of radix VALUES, but for a smaller first one that takes the remainder and
// needs no twiddles. Between passes the values cross local memory: whole, or with SPLIT the real and the
// imaginary parts one after the other, in half the space. A group works on several lines, interleaved.
//
// The host defines VALUES (4, 8 or 16), SPLIT, and TWIDDLES, the length of the table exp(−2πi j/TWIDDLES).

typedef struct {
    uint n;  // Known at compile time, as are the next two.
    uint first_radix;
    uint lines;
    uint line;
    uint t;
    local cplx* scratch;
    global const cplx* twiddles;
} Line;

#define ROOT_HALF REAL(0.70710678118654752440)
#define COS_16TH REAL(0.92387953251128675613)
#define SIN_16TH REAL(0.38268343236508977173)

INLINE cplx times_minus_i(cplx a) {
    return (cplx)(a.y, -a.x);
}

// a · exp(−2πi/8)
INLINE cplx eighth_turn(cplx a) {
    return ROOT_HALF * (cplx)(a.x + a.y, a.y - a.x);
}

INLINE void dft2(cplx* v, uint stride) {
    const cplx a = v[0];
    v[0] = a + v[stride];
    v[stride] = a - v[stride];
}

INLINE void dft4(cplx* v, uint stride) {
    const cplx even_sum = v[0] + v[2 * stride];
    const cplx even_difference = v[0] - v[2 * stride];
    const cplx odd_sum = v[stride] + v[3 * stride];
    const cplx odd_difference = times_minus_i(v[stride] - v[3 * stride]);
    v[0] = even_sum + odd_sum;
    v[stride] = even_difference + odd_difference;
    v[2 * stride] = even_sum - odd_sum;
    v[3 * stride] = even_difference - odd_difference;
}

INLINE void dft8(cplx* v, uint stride) {
    dft4(v, 2 * stride);
    dft4(v + stride, 2 * stride);
    const cplx even[4] = {v[0], v[2 * stride], v[4 * stride], v[6 * stride]};
    const cplx odd[4] = {v[stride], eighth_turn(v[3 * stride]), times_minus_i(v[5 * stride]),
                         times_minus_i(eighth_turn(v[7 * stride]))};
#pragma unroll
    for (uint k = 0; k < 4; ++k) {
        v[k * stride] = even[k] + odd[k];
        v[(k + 4) * stride] = even[k] - odd[k];
    }
}

INLINE void dft16(cplx* v) {
#pragma unroll
    for (uint j = 0; j < 4; ++j) dft4(v + j, 4);
    const cplx w1 = (cplx)(COS_16TH, -SIN_16TH);
    const cplx w3 = (cplx)(SIN_16TH, -COS_16TH);
    // clang-format off
    const cplx turned[16] = {
        v[0], v[4],              v[8],                              v[12],
        v[1], product(v[5], w1), eighth_turn(v[9]),                 product(v[13], w3),
        v[2], eighth_turn(v[6]), times_minus_i(v[10]),              times_minus_i(eighth_turn(v[14])),
        v[3], product(v[7], w3), times_minus_i(eighth_turn(v[11])), product(v[15], -w1)};
    // clang-format on
#pragma unroll
    for (uint j = 0; j < 16; ++j) v[j] = turned[j];
#pragma unroll
    for (uint j = 0; j < 4; ++j) dft4(v + j, 4);
}

// VALUES/radix transforms of length `radix`, interleaved.
INLINE void butterflies(cplx* v, uint radix) {
    if (radix == 2) {
#pragma unroll
        for (uint q = 0; q < VALUES / 2; ++q) dft2(v + q, VALUES / 2);
    } else if (radix == 4) {
#pragma unroll
        for (uint q = 0; q < VALUES / 4; ++q) dft4(v + q, VALUES / 4);
    } else if (radix == 8) {
#pragma unroll
        for (uint q = 0; q < VALUES / 8; ++q) dft8(v + q, VALUES / 8);
    } else if (VALUES == 16) {
        dft16(v);
    }
}

// v[r] ← v[r] w^r, where w = exp(−2πi (t mod done)/(done VALUES)). Only w and w⁴ come from the table.
INLINE void twiddle(cplx* v, Line line, uint done) {
    const uint entry = line.t % done * (TWIDDLES / VALUES / done);
    cplx w[VALUES];
    w[1] = line.twiddles[entry];
    w[2] = product(w[1], w[1]);
    w[3] = product(w[2], w[1]);
#pragma unroll
    for (uint r = 4; r < VALUES; ++r) {
        w[r] = r == 4       ? line.twiddles[4 * entry]
               : r % 4 == 0 ? product(w[r - 4], w[4])
                            : product(w[r - r % 4], w[r % 4]);
    }
#pragma unroll
    for (uint r = 1; r < VALUES; ++r) v[r] = product(v[r], w[r]);
}

// Where point i waits in local memory. The gaps keep the scattered writes of a pass free of bank conflicts.
INLINE uint slot(uint i, Line line, uint done, uint radix) {
    const uint per_bank_row = 128 / (SPLIT ? sizeof(real) : sizeof(cplx)) / line.lines;
    const uint period = per_bank_row > done * radix ? per_bank_row : done * radix;
    return (done < per_bank_row ? i + i / period * done : i) * line.lines;
}

// Hands the results of a pass that merged transforms of length `done` to the items that need them next.
INLINE void exchange(cplx* v, Line line, uint done, uint radix) {
    const uint items = line.n / VALUES;
    const uint batch = VALUES / radix;
    const uint to = slot(line.t / done * done * radix + line.t % done, line, done, radix) + line.line;
    const uint from = slot(line.t, line, done, radix) + line.line;
#define CROSS(memory, part)                                                                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
    _Pragma("unroll") for (uint j = 0; j < VALUES; ++j) {                                                 \
        (memory)[to + slot(j % batch * items * radix + j / batch * done, line, done, radix)] = v[j] part; \
    }                                                                                                     \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
    _Pragma("unroll") for (uint j = 0; j < VALUES; ++j) {                                                 \
        v[j] part = (memory)[from + slot(j * items, line, done, radix)];                                  \
    }
#if SPLIT
    CROSS((local real*)line.scratch, .x)
    CROSS((local real*)line.scratch, .y)
#else
    CROSS(line.scratch, .xy)
#endif
}

INLINE void later_pass(cplx* v, Line line, uint done, uint last_radix) {
    exchange(v, line, done / last_radix, last_radix);
    twiddle(v, line, done);
    butterflies(v, VALUES);
}

// Up to four passes.
INLINE void fft(cplx* v, Line line) {
    const uint first = line.first_radix;
    butterflies(v, first);
    if (first < line.n) later_pass(v, line, first, first);
    if (first * VALUES < line.n) later_pass(v, line, first * VALUES, VALUES);
    if (first * VALUES * VALUES < line.n) later_pass(v, line, first * VALUES * VALUES, VALUES);
}

// Swapping real and imaginary parts before and after turns the transform into its unscaled inverse.
INLINE void inverse_fft(cplx* v, Line line) {
#pragma unroll
    for (uint j = 0; j < VALUES; ++j) v[j] = v[j].yx;
    fft(v, line);
#pragma unroll
    for (uint j = 0; j < VALUES; ++j) v[j] = v[j].yx;
}
