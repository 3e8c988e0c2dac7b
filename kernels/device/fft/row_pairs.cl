// Two real rows a and b travel as one complex row z = a + ib, so
//
//     Z[k] = A[k] + i B[k],     Z[NX − k] = conj A[k] + i conj B[k].
//
// Between walls, C[k] and C[N − k] of cosine.cl come from V[k] and V[N − k], with w the shift for k.

#include "kernels/core/grid.cl"
#include "kernels/device/fft/butterflies.cl"

#define ROWS (NY * NZ)
#define PAIRS ((ROWS + 1) / 2)

// The same mode of rows a and b, or two modes of z.
typedef struct {
    value a, b;
} Both;

INLINE Both both(value a, value b) {
    const Both two = {a, b};
    return two;
}

INLINE value conjugated(value a) {
    return (value)(a.lo, -a.hi);
}

// Z[k] and Z[NX − k], from A[k] and B[k]. Where these are one mode, A and B count as real.
INLINE Both merged(Both rows, bool alone) {
    const value z = alone ? (value)(rows.a.lo, rows.b.lo) : rows.a - times_minus_i(rows.b);
    return both(z, alone ? z : conjugated(rows.a + times_minus_i(rows.b)));
}

// 2A[k] and 2B[k]; the columns take the half.
INLINE Both parted(value z, value image) {
    return both(z + conjugated(image), times_minus_i(z - conjugated(image)));
}

INLINE value folded(value v, value image, cplx w) {
    return REAL(0.5) * (turned(v, w) + turned(image, conjugate(w)));
}

INLINE value unfolded(value c, value image, cplx w) {
    return turned(c + times_minus_i(image), conjugate(w));
}

// For real rows, the modes k and N − k of the cosines are the two parts of one number, conj(w V[k]).
INLINE Both folded_rows(Both rows, cplx w, bool image) {
    const value a = turned(rows.a, w);
    const value b = turned(rows.b, w);
    const value none = 0;
    return both((value)(image ? -a.hi : a.lo, none.hi), (value)(image ? -b.hi : b.lo, none.hi));
}

INLINE Both unfolded_rows(Both rows, Both images, cplx w) {
    return both(conjugated(turned((value)(rows.a.lo, images.a.lo), w)),
                conjugated(turned((value)(rows.b.lo, images.b.lo), w)));
}
