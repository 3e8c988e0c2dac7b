// The sum and the maximum of one field's mobility (rhs.cl).

#include "kernels/core/reduce.cl"
#include "kernels/solver/rhs.cl"

kernel void total_mobility(global Totals* groups, global const real* restrict mobility, int field) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, POINTS)
    add_to(&tally, mobility[(index_t)field * POINTS + i], mobility[(index_t)field * POINTS + i]);
    finish_group(tally, shared, groups);
}

// Divides by the operator at a uniform mobility M̄ and a uniform f″ = S, which is 1 + a M̄ (L + S). For a mask,
// k² is that of finite volumes, whose spacing is `step`.
kernel void precondition(global cplx* restrict r, global const real* restrict totals, int largest, real4 step,
                         real4 unit, Terms terms) {
    const index_t i = get_global_id(0);
    if (i >= MODES) return;
    const Mode mode = mode_at(i);
    Wave wave = wave_of(mode, unit, terms);
#if MASKED
    const real4 k = 2 * sin((real4)(mode.x, mode.y, mode.z, 0) * unit * step / 2) / step;
    wave.a = wave.own.rate * laplacian_power(dot(k, k), wave.own.order);
    wave.symbol = wave.own.kappa * dot(k, k);
#endif
    r[i] /= 1 + wave.a * typical_mobility(mode.field, largest, totals) * (wave.symbol + wave.own.damping);
}
