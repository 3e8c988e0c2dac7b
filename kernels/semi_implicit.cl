// One semi-implicit step, as a pass. With a = Δt M k^2s,
//
//     û ← û − a (FFT(f′(u)) + κk² û) / (1 + a (κk² + S)).
//
// Written as an increment, it leaves the mean of a conserved field untouched to the last bit.
// Modes beyond `highest` are dropped on the way into f′ and out of it. `terms` is (Δt M, s, κ, S).

#define MODE_ARGUMENTS global cplx *restrict state, real4 unit, int4 highest, real4 terms
#define MODE_PASSED state, unit, highest, terms
#define CELL_ARGUMENTS global const real* restrict parameters
#define CELL_PASSED parameters

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return state[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, MODE_ARGUMENTS) {
    const real k2 = wavenumber_squared(mode, unit);
    const real a = terms.x * laplacian_power(k2, terms.y);
    const real kappa = terms.z;
    const real stabilizer = terms.w;
    const cplx stepped = u - a / (1 + a * (kappa * k2 + stabilizer)) * (df + kappa * k2 * u);
    const cplx next = !is_kept(mode, highest) ? (cplx)(0, 0) : first ? u : stepped;
    if (!first) state[mode.index] = next;
    return next;
}

INLINE real map_cell(index_t cell, real u, CELL_ARGUMENTS) {
    return bulk_slope(u, parameters);
}
