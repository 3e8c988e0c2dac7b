// What the kernels of a right-hand side share (engine/solver/right_hand_side.hpp). They do one of these
// tasks:
//
//     EVALUATE    h u̇ = −h A(u) μ(u) + noise
//     LINEARISE   the same, keeping what the Jacobian needs
//     APPLY       J x = x + h A (f″ + L) x + h δA(x) μ
//     DAMP        x + h A (S + L) x, the operator of a semi-implicit step
//
// A is −∇·M∇, or M alone for a field of order 0. A negative M counts as 0. VARIES(f) says whether the
// mobility of field f is a formula of the fields; for the others it is 1 here, and the rest is in `rate`.

#include "kernels/solver/model.cl"

enum { EVALUATE, LINEARISE, APPLY, DAMP };

// Replaces the values of the fields in one place by their part of μ. Arrays have `stride` places to a field.
INLINE void local_potential(int task, index_t place, index_t stride, real* x, global real* restrict kept,
                            global real* restrict mobility, global real* restrict mobility_change,
                            global const real* restrict parameters) {
    if (task == APPLY) {
        real u[FIELDS];
        FOR_FIELDS(f) u[f] = kept[f * stride + place];
        FOR_FIELDS(f) {
            const index_t i = f * stride + place;
            if (VARIES(f)) mobility_change[i] = mobility[i] > 0 ? change_of_mobility(f, u, x, parameters) : 0;
        }
        times_curvature(u, x, parameters);
        return;
    }
    FOR_FIELDS(f) {
        if (task == LINEARISE) kept[f * stride + place] = x[f];
        if (VARIES(f)) mobility[f * stride + place] = fmax(mobility_of(f, x, parameters), 0);
    }
    to_derivatives(x, parameters);
}

// `totals` holds the sum and the maximum of each field's mobility, as reduce.cl leaves them.
INLINE real typical_mobility(int field, bool largest, global const real* totals) {
    return !VARIES(field) ? 1 : largest ? totals[8 * field + 4] : totals[8 * field] / POINTS;
}
