// Divides each mode by a small matrix, 1 − h J(k), where J is a Jacobian with its coefficients frozen. That
// is the implicit part of a semi-implicit step, and the preconditioner of every other solve.

#include "kernels/solver/conjugates.cl"
#include "kernels/solver/steps.cl"
#if MODE_NOISE
#include "kernels/solver/noise.cl"
#endif

typedef struct {
    cplx matrix[FIELDS][COUPLED ? FIELDS : 1];  // The diagonal alone, unless COUPLED.
    real variance[FIELDS];                      // Of the thermal noise, which is added first.
    real conserved[FIELDS];                     // 1 where the mean must not change.
} Divisor;

// Defines find_divisor().
#include "generated/divisor.cl"

INLINE cplx quotient(cplx a, cplx b) {
    if (b.y == 0) return a / b.x;
    const real scale = 1 / fmax(fabs(b.x), fabs(b.y));
    return product(a, conjugate(scale * b)) * (scale / norm_squared(scale * b));
}

#if COUPLED
INLINE void swap_if(bool condition, cplx* a, cplx* b) {
    const cplx first = *a;
    *a = condition ? *b : first;
    *b = condition ? first : *b;
}

// Gauss-Jordan elimination, with the largest pivot of each column.
INLINE void solve(Divisor* d, cplx* x) {
    FOR_FIELDS(i) {
        FOR_FIELDS(row) {
            if (row <= i) continue;
            const bool is_larger = norm_squared(d->matrix[row][i]) > norm_squared(d->matrix[i][i]);
            FOR_FIELDS(j) swap_if(is_larger, &d->matrix[row][j], &d->matrix[i][j]);
            swap_if(is_larger, x + row, x + i);
        }
        FOR_FIELDS(row) {
            if (row == i) continue;
            const cplx factor = quotient(d->matrix[row][i], d->matrix[i][i]);
            FOR_FIELDS(j) d->matrix[row][j] -= j > i ? product(factor, d->matrix[i][j]) : (cplx)(0, 0);
            x[row] -= product(factor, x[i]);
        }
    }
}

#endif

// The quotient of x, for that mode and its conjugate, replaces `result` or is added to it.
INLINE void write_quotient(Mode mode, index_t other, cplx* x, bool adds, STEP_ARGUMENTS) {
    Divisor d;
    find_divisor(&d, mode, STEP_PASSED);
    FOR_FIELDS(f) {
#if MODE_NOISE
        mode.field = f;
        x[f] += mode_noise(mode, d.variance[f], draw);
#endif
        // Growth is left out, so that no divisor comes near 0.
        if (!COUPLED) d.matrix[f][0].x = fmax(d.matrix[f][0].x, 1);
    }
#if COUPLED
    solve(&d, x);
#endif
    FOR_FIELDS(f) {
        const bool moves = is_kept(mode, highest) && !(is_mean(mode) && d.conserved[f] != 0);
        write_pair((global cplx*)result + f * FIELD_MODES, mode, other,
                   moves ? quotient(x[f], d.matrix[f][COUPLED ? f : 0]) : (cplx)(0, 0), adds);
    }
}

// Divides the spectra in `result`.
kernel void divide(STEP_ARGUMENTS) {
    const Mode mode = mode_at(get_global_id(0));
    const index_t other = conjugate_place(mode);
    if (get_global_id(0) >= FIELD_MODES || other < mode.index) return;
    cplx x[FIELDS];
    FOR_FIELDS(f) x[f] = read_pair((global cplx*)result + f * FIELD_MODES, mode, other);
    write_quotient(mode, other, x, false, STEP_PASSED);
}

// The last step of a schedule and the division in one, which saves storing the dividend.
#define DIVIDED_STEP(n)                                                     \
    kernel void divided_step(int adds, STEP_ARGUMENTS) {                    \
        const Mode mode = mode_at(get_global_id(0));                        \
        const index_t other = conjugate_place(mode);                        \
        if (get_global_id(0) >= FIELD_MODES || other < mode.index) return;  \
        cplx x[FIELDS];                                                     \
        work_##n(mode, x, STEP_PASSED);                                     \
        if (other < MODES) {                                                \
            cplx images[FIELDS];                                            \
            work_##n(mode_at(other), images, STEP_PASSED);                  \
            FOR_FIELDS(f) x[f] = REAL(0.5) * (x[f] + conjugate(images[f])); \
        }                                                                   \
        write_quotient(mode, other, x, adds, STEP_PASSED);                  \
    }

// Removes from `result` what no quotient has: conserved means, and the differences between conjugates.
kernel void remove_fixed_parts(STEP_ARGUMENTS) {
    const Mode mode = mode_at(get_global_id(0));
    const index_t other = conjugate_place(mode);
    if (get_global_id(0) >= FIELD_MODES || other < mode.index || other >= MODES) return;
    Divisor d;
    find_divisor(&d, mode, STEP_PASSED);
    FOR_FIELDS(f) {
        global cplx* spectrum = (global cplx*)result + f * FIELD_MODES;
        const cplx value = read_pair(spectrum, mode, other);
        write_pair(spectrum, mode, other, is_mean(mode) && d.conserved[f] != 0 ? (cplx)(0, 0) : value, false);
    }
}
