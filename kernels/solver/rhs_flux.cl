// The pass of a spectral right-hand side (rhs.cl) along one axis. With D the derivative and M̄ the mean
// mobility,
//
//     A μ = M̄ k² μ̂ + Σ Dᵀ (M − M̄) D μ.
//
// The first term is exact for the modes that D cannot see, such as Nyquist's. It goes with the first axis,
// and so does all of a field of order 0, for which D is 1.
//
// Between walls D μ is a series of sines, and sin πm(i + ½)/N = (−1)^i cos π(N − m)(i + ½)/N. The signs
// cancel between D and Dᵀ, so the cosine transform serves, with the modes in reverse.

#include "kernels/solver/rhs.cl"

#define MODE_ARGUMENTS                                                                            \
    int task, int axis, global const cplx *restrict input, global const cplx *restrict potential, \
        global cplx *restrict output, global const real *restrict totals, int4 draw, TERM_ARGUMENTS
#define MODE_PASSED task, axis, input, potential, output, totals, draw, TERMS_PASSED
#define CELL_ARGUMENTS                                                                                     \
    int task, int axis, global const real *restrict mobility, global const real *restrict mobility_change, \
        global real *restrict kept_gradient, global const real *restrict totals, int4 draw, Terms terms
#define CELL_PASSED task, axis, mobility, mobility_change, kept_gradient, totals, draw, terms

// Mode `mode` of D μ is `factor` times mode `from` of μ.
typedef struct {
    Mode from;
    cplx factor;
} Derivative;

INLINE Derivative derivative_at(Mode mode, int axis, real4 unit, real order) {
    const int n = axis == 0 ? NX : axis == 1 ? NY : NZ;
    const int m = axis == 0 ? mode.x : axis == 1 ? mode.y : mode.z;
    const real k = axis == 0 ? unit.x : axis == 1 ? unit.y : unit.z;
    const bool wall = axis == 0 ? WALL_X : axis == 1 ? WALL_Y : WALL_Z;
    Derivative derivative = {mode, (cplx)(0, 0)};
    if (!VARIES(mode.field)) return derivative;
    if (order == 0) {
        derivative.factor.x = axis == 0 ? 1 : 0;
    } else if (!wall) {
        derivative.factor.y = 2 * m == n ? 0 : m * k;
    } else if (m > 0) {
        derivative.from = mode_at(mode.index + (long)(n - 2 * m) * (axis == 0   ? STRIDE_X
                                                                    : axis == 1 ? STRIDE_Y
                                                                                : STRIDE_Z));
        derivative.factor.x = (n - m) * k;
    }
    return derivative;
}

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return 0;
}

INLINE cplx visit_mode(Mode mode, cplx unused, cplx flux, bool first, MODE_ARGUMENTS) {
    const Wave wave = wave_of(mode, unit, terms);
    const Derivative d = derivative_at(mode, axis, unit, wave.own.order);
    const real sign = task == APPLY ? 1 : -1;
    if (!first) {
        if (norm_squared(d.factor) > 0 && is_kept(d.from, highest))
            output[d.from.index] += sign * product((cplx)(d.factor.x, -d.factor.y), flux);
        return 0;
    }
    if (axis == 0) {
        cplx start = sign * wave.a * typical_mobility(mode.field, false, totals) * potential[mode.index];
        if (task == APPLY) start += input[mode.index];
#if NOISY
        if (!VARIES(mode.field)) start += mode_noise(mode, wave, draw);
#endif
        output[mode.index] = is_kept(mode, highest) ? start : (cplx)(0, 0);
    }
    return product(d.factor, potential[d.from.index]);
}

INLINE void map_cell(index_t cell, real* gradient, CELL_ARGUMENTS) {
    FOR_FIELDS(f) {
        if (!VARIES(f)) continue;
        const index_t i = f * CELLS + cell;
        const size_t kept = (size_t)axis * FIELDS * CELLS + i;
        if (task == LINEARISE) kept_gradient[kept] = gradient[f];
        real flux = (mobility[i] - typical_mobility(f, false, totals)) * gradient[f];
        if (task == APPLY) flux += mobility_change[i] * kept_gradient[kept];
        gradient[f] = terms.of[f].rate * flux;
#if NOISY
        gradient[f] += place_noise(cell, f, axis, terms.of[f].rate * mobility[i], terms.of[f], draw);
#endif
    }
}
