// The sums of conjugate gradients on an implicit stage (stage.cl). Inner products are means over the box:
//
//     a·b = Σ Re(conj(â) b̂).

#include "kernels/core/reduce.cl"
#include "kernels/solver/stage.cl"

kernel void total_cg(global Totals* groups, global const cplx* restrict r, global const cplx* restrict p,
                     global const cplx* restrict q, WAVE_ARGUMENTS) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, MODES) {
        const Mode mode = mode_at(i);
        const real precondition = symbols_of(mode, WAVES_PASSED).precondition;
        const cplx z = precondition * r[i];
        const real4 products =
            (real4)(inner(r[i], z), inner(p[i], q[i]), inner(z, q[i]), inner(q[i], precondition * q[i]));
        add_to(&tally, multiplicity(mode) * products, 0);
    }
    finish_group(tally, shared, groups);
}

// Takes CG's last step, and adds x to the guess and the lag. Sums: x·x, u·u, and u·u without conserved means.
kernel void apply_correction(global Totals* groups, global cplx* restrict x, global const cplx* restrict p,
                             global cplx* restrict guess, global cplx* restrict lag,
                             global const real4* restrict sums, int last, real4 unit, Waves waves) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    const real alpha = cg_coefficients(sums[2 * last]).x;
    FOR_SHARE(i, MODES) {
        const cplx correction = x[i] + alpha * p[i];
        const cplx u = guess[i] + correction;
        x[i] = correction;
        guess[i] = u;
        lag[i] += correction;
        const Mode mode = mode_at(i);
        const real power = norm_squared(u);
        const bool conserved = is_mean(mode) && wave_of(mode, unit, waves).a == 0;
        add_to(&tally,
               multiplicity(mode) * (real4)(norm_squared(correction), power, conserved ? 0 : power, 0), 0);
    }
    finish_group(tally, shared, groups);
}

// From a residual with no lag, h du/dt = a r.
kernel void residual_to_change(global cplx* restrict change, global const cplx* restrict r, WAVE_ARGUMENTS) {
    const index_t i = get_global_id(0);
    if (i < MODES) change[i] = symbols_of(mode_at(i), WAVES_PASSED).a * r[i];
}
