// One semi-implicit step, as a pass. With a = Δt M k^2s,
//
//     û ← û − a (FFT(f′(u)) + κk² û) / (1 + a (κk² + S)).
//
// Written as an increment, it leaves the mean of a conserved field untouched to the last bit.
// Modes beyond `highest` are dropped on the way into f′ and out of it.

#define ARGUMENTS                                                                                  \
    global cplx *restrict state, global const real *restrict parameters, real4 unit, int4 highest, \
        real kappa, real order, real stabilizer, real dt_mobility
#define PASSED state, parameters, unit, highest, kappa, order, stabilizer, dt_mobility

INLINE cplx fetch_mode(Mode mode, ARGUMENTS) {
    return state[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, ARGUMENTS) {
    const real k2 = wavenumber_squared(mode, unit);
    const real a = dt_mobility * laplacian_power(k2, order);
    const cplx stepped = u - a / (1 + a * (kappa * k2 + stabilizer)) * (df + kappa * k2 * u);
    const cplx next = !is_kept(mode, highest) ? (cplx)(0, 0) : first ? u : stepped;
    if (!first) state[mode.index] = next;
    return next;
}

INLINE real map_cell(index_t cell, real u, ARGUMENTS) {
    return bulk_slope(u, parameters);
}
