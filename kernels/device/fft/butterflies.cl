// Small transforms in registers, of the points v[0], v[stride], v[2 stride], …:
//
//     X[k] = Σ x[j] exp(−2πi jk/radix).
//
// The radix is 16 or 32, or else 1, 2, 4 or 8, times 3 or not, times 5 or not. It and the strides are known
// at compile time.

#include "kernels/core/precision.cl"

// A complex number, or one for each of several lanes: the real parts in `lo`, and the imaginary ones in `hi`.
#ifndef LANES
typedef cplx value;
#elif LANES == 4
typedef REALS(8) value;
#else
typedef REALS(16) value;
#endif

#define ROOT_HALF REAL(0.70710678118654752440)
#define COS_16TH REAL(0.92387953251128675613)
#define SIN_16TH REAL(0.38268343236508977173)
#define SIN_3RD REAL(0.86602540378443864676)
#define COS_5TH REAL(0.30901699437494742410)
#define SIN_5TH REAL(0.95105651629515357212)
#define COS_2_5THS REAL(-0.80901699437494742410)
#define SIN_2_5THS REAL(0.58778525229247312917)

INLINE value turned(value a, cplx w) {
    return (value)(a.lo * w.x - a.hi * w.y, a.lo * w.y + a.hi * w.x);
}

INLINE value swapped(value a) {
    return (value)(a.hi, a.lo);
}

INLINE value times_minus_i(value a) {
    return (value)(a.hi, -a.lo);
}

// a · exp(−2πi/8)
INLINE value eighth_turn(value a) {
    return ROOT_HALF * (value)(a.lo + a.hi, a.hi - a.lo);
}

INLINE void dft2(value* v, uint stride) {
    const value a = v[0];
    v[0] = a + v[stride];
    v[stride] = a - v[stride];
}

INLINE void dft3(value* v, uint stride) {
    const value sum = v[stride] + v[2 * stride];
    const value even = v[0] - REAL(0.5) * sum;
    const value odd = SIN_3RD * times_minus_i(v[stride] - v[2 * stride]);
    v[0] += sum;
    v[stride] = even + odd;
    v[2 * stride] = even - odd;
}

INLINE void dft4(value* v, uint stride) {
    const value even_sum = v[0] + v[2 * stride];
    const value even_difference = v[0] - v[2 * stride];
    const value odd_sum = v[stride] + v[3 * stride];
    const value odd_difference = times_minus_i(v[stride] - v[3 * stride]);
    v[0] = even_sum + odd_sum;
    v[stride] = even_difference + odd_difference;
    v[2 * stride] = even_sum - odd_sum;
    v[3 * stride] = even_difference - odd_difference;
}

INLINE void dft5(value* v, uint stride) {
    const value sum1 = v[stride] + v[4 * stride];
    const value sum2 = v[2 * stride] + v[3 * stride];
    const value turn1 = times_minus_i(v[stride] - v[4 * stride]);
    const value turn2 = times_minus_i(v[2 * stride] - v[3 * stride]);
    const value even1 = v[0] + COS_5TH * sum1 + COS_2_5THS * sum2;
    const value even2 = v[0] + COS_2_5THS * sum1 + COS_5TH * sum2;
    const value odd1 = SIN_5TH * turn1 + SIN_2_5THS * turn2;
    const value odd2 = SIN_2_5THS * turn1 - SIN_5TH * turn2;
    v[0] += sum1 + sum2;
    v[stride] = even1 + odd1;
    v[2 * stride] = even2 + odd2;
    v[3 * stride] = even2 - odd2;
    v[4 * stride] = even1 - odd1;
}

INLINE void dft8(value* v, uint stride) {
    dft4(v, 2 * stride);
    dft4(v + stride, 2 * stride);
    const value even[4] = {v[0], v[2 * stride], v[4 * stride], v[6 * stride]};
    const value odd[4] = {v[stride], eighth_turn(v[3 * stride]), times_minus_i(v[5 * stride]),
                          times_minus_i(eighth_turn(v[7 * stride]))};
    UNROLLED(k, 4) {
        v[k * stride] = even[k] + odd[k];
        v[(k + 4) * stride] = even[k] - odd[k];
    }
}

// These two take points that lie side by side.
INLINE void dft16(value* v) {
    UNROLLED(j, 4) dft4(v + j, 4);
    const cplx w1 = (cplx)(COS_16TH, -SIN_16TH);
    const cplx w3 = (cplx)(SIN_16TH, -COS_16TH);
    // clang-format off
    const value terms[16] = {
        v[0], v[4],             v[8],                              v[12],
        v[1], turned(v[5], w1), eighth_turn(v[9]),                 turned(v[13], w3),
        v[2], eighth_turn(v[6]), times_minus_i(v[10]),             times_minus_i(eighth_turn(v[14])),
        v[3], turned(v[7], w3), times_minus_i(eighth_turn(v[11])), turned(v[15], -w1)};
    // clang-format on
    UNROLLED(j, 16) v[j] = terms[j];
    UNROLLED(j, 4) dft4(v + j, 4);
}

INLINE void dft32(value* v) {
    const real cosines[9] = {1,         REAL(0.98078528040323044913), COS_16TH, REAL(0.83146961230254523708),
                             ROOT_HALF, REAL(0.55557023301960222474), SIN_16TH, REAL(0.19509032201612826785),
                             0};
    value halves[2][16];
    UNROLLED(j, 32) halves[j % 2][j / 2] = v[j];
    UNROLLED(side, 2) dft16(halves[side]);
    UNROLLED(k, 16) {
        value odd = k < 8 ? halves[1][k] : times_minus_i(halves[1][k]);
        if (k % 8 != 0) odd = turned(odd, (cplx)(cosines[k % 8], -cosines[8 - k % 8]));
        v[k] = halves[0][k] + odd;
        v[k + 16] = halves[0][k] - odd;
    }
}

// The factors of a radix have no common divisor, so by Good's mapping the points form a box, along whose
// sides the transforms need no twiddles.
#define DFT(radix, v, stride)                                                                              \
    {                                                                                                      \
        enum { twos = (radix) & -(radix), threes = (radix) % 3 ? 1 : 3, fives = (radix) % 5 ? 1 : 5 };     \
        enum { odd = threes * fives };                                                                     \
        value box[radix];                                                                                  \
        UNROLLED(i, radix) {                                                                               \
            box[i] = (v)[(i / odd * odd + i / fives % threes * twos * fives + i % fives * twos * threes) % \
                         (radix) * (stride)];                                                              \
        }                                                                                                  \
        if (fives == 5) UNROLLED(i, (radix) / 5) dft5(box + 5 * i, 1);                                     \
        if (threes == 3) UNROLLED(i, (radix) / 3) dft3(box + i / fives * odd + i % fives, fives);          \
        if (twos == 2) UNROLLED(i, odd) dft2(box + i, odd);                                                \
        if (twos == 4) UNROLLED(i, odd) dft4(box + i, odd);                                                \
        if (twos == 8) UNROLLED(i, odd) dft8(box + i, odd);                                                \
        if (twos == 16) dft16(box);                                                                        \
        if (twos == 32) dft32(box);                                                                        \
        UNROLLED(k, radix)(v)[k * (stride)] = box[k % twos * odd + k % threes * fives + k % fives];        \
    }
