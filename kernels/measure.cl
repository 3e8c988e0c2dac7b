// What is reported about a state:
//
//     F = ΔV Σ f(u) + V (κ/2) Σ k² |û|²,     the mean and the extremes of u,
//     the mean of |û|² over each shell  s − ½ ≤ |k|/Δk < s + ½,   s = 1, 2, …

// Sums: f, |f|, u. Maxima: u, −u.
kernel void total_cells(global Totals* groups, global const real* restrict field,
                        global const real* restrict parameters) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS) {
        const real u = field[i];
        const real f = bulk_energy(u, parameters);
        add_to(&tally, (real4)(f, fabs(f), u, 0), (real4)(u, -u, 0, 0));
    }
    finish_group(tally, shared, groups);
}

// Sum: k² |û|². Maximum: |û|² away from k = 0.
kernel void total_modes(global Totals* groups, global const cplx* restrict spectrum, real4 unit) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, MODES) {
        const Mode mode = mode_at(i);
        const real power = i == 0 ? 0 : norm_squared(spectrum[i]);
        add_to(&tally, (real4)(multiplicity(mode) * wavenumber_squared(mode, unit) * power, 0, 0, 0), power);
    }
    finish_group(tally, shared, groups);
}

// The first mx ≥ 0 in a shell or beyond it, on a row whose other components contribute `rest` to (k/Δk)².
// Neighbouring shells get their common edge from this one function, so each mode is in exactly one.
INLINE uint shell_start(uint shell, real rest, real spacing) {
    const real radius = shell - REAL(0.5);
    return (uint)fmin(ceil(sqrt(fmax(fma(radius, radius, -rest), 0)) / spacing), NX / 2 + 1);
}

// A group per shell walks the rows, so no atomics are needed. `spacing` is 2π/L over Δk along each axis.
// Writes the sum of |û|² and the number of modes.
kernel void total_shells(global cplx* shells, global const cplx* restrict spectrum, real4 spacing) {
    local Totals shared[GROUP];
    const uint shell = get_group_id(0) + 1;
    const int reach_y = (int)fmin((shell + REAL(0.5)) / spacing.y, NY);
    const int reach_z = (int)fmin((shell + REAL(0.5)) / spacing.z, NZ);
    const uint rows_y = min(2 * reach_y + 1, NY);
    const uint rows_z = min(2 * reach_z + 1, NZ);
    Tally tally = empty_tally();
    for (index_t row = get_local_id(0); row < (index_t)rows_y * rows_z; row += GROUP) {
        const uint iy = (row % rows_y + NY - rows_y / 2) % NY;
        const uint iz = (row / rows_y + NZ - rows_z / 2) % NZ;
        const real rest = wavenumber_squared(mode_of(0, iy, iz), spacing);
        const uint end = shell_start(shell + 1, rest, spacing.x);
        for (uint ix = shell_start(shell, rest, spacing.x); ix < end; ++ix) {
            const real modes = ix == 0 || 2 * ix == NX ? 1 : 2;
            add_to(&tally, (real4)(modes * norm_squared(spectrum[mode_of(ix, iy, iz).index]), modes, 0, 0),
                   0);
        }
    }
    const Totals totals = group_totals(tally, shared);
    if (get_local_id(0) == 0) shells[shell - 1] = totals.sum.xy;
}
