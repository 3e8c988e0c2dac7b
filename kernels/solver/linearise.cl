// The residual of a stage (stage.cl) at a guess u, with lag = u − base, as a pass:
//
//     r = −(lag/a + L û + FFT(N(u))).
//
// For the Jacobian it keeps N′(u), or with several fields u itself, which is smaller than their Hessian.

#include "kernels/solver/stage.cl"

#include "generated/local.cl"

#define MODE_ARGUMENTS                                                                            \
    global cplx *restrict guess, global const cplx *restrict lag, global cplx *restrict residual, \
        WAVE_ARGUMENTS
#define MODE_PASSED guess, lag, residual, WAVES_PASSED
#define CELL_ARGUMENTS global real *restrict kept, Locals locals
#define CELL_PASSED kept, locals

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return guess[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, MODE_ARGUMENTS) {
    if (first) return is_kept(mode, highest) ? u : (guess[mode.index] = 0);
    const Symbols symbols = symbols_of(mode, WAVES_PASSED);
    return residual[mode.index] =
               symbols.moves ? -(lag[mode.index] / symbols.a + symbols.symbol * u + df) : (cplx)(0, 0);
}

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    real slope[FIELDS] = {1};
    times_curvature(cell, u, slope, locals);
    FOR_FIELDS(f) kept[f * CELLS + cell] = FIELDS == 1 ? slope[0] : u[f];
    to_local_parts(cell, u, locals);
}
