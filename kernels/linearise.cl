// The residual of a stage (stage.cl) at a guess u, with lag = u − base, as a pass:
//
//     r = −(lag/a + κk² û + FFT(f′(u))).
//
// It keeps f″(u) for the Jacobian.

#define MODE_ARGUMENTS \
    global cplx *restrict guess, global const cplx *restrict lag, global cplx *restrict residual, STAGE
#define MODE_PASSED guess, lag, residual, STAGE_PASSED
#define CELL_ARGUMENTS global real *restrict curvature, global const real *restrict parameters
#define CELL_PASSED curvature, parameters

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return guess[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, MODE_ARGUMENTS) {
    if (first) return is_kept(mode, highest) ? u : (guess[mode.index] = 0);
    const Symbols symbols = symbols_of(mode, STAGE_PASSED);
    return residual[mode.index] =
               symbols.moves ? -(lag[mode.index] / symbols.a + symbols.gradient * u + df) : (cplx)(0, 0);
}

INLINE real map_cell(index_t cell, real u, CELL_ARGUMENTS) {
    curvature[cell] = bulk_curvature(u, parameters);
    return bulk_slope(u, parameters);
}
