// One iteration of preconditioned CG on K x = r (stage.cl), as a pass:
//
//     x ← x + α p,     r ← r − α q,     p ← P⁻¹ r + β p,     q ← K p.
//
// α and β come from the sums of the iteration before, at place `previous` of the log; −1 starts afresh.

#include "kernels/solver/stage.cl"
#if FIELDS > 1
#include "generated/local.cl"
#define CELL_ARGUMENTS global const real *restrict kept, Locals locals
#define CELL_PASSED kept, locals
#else
#define CELL_ARGUMENTS global const real* restrict kept
#define CELL_PASSED kept
#endif

#define MODE_ARGUMENTS                                                                \
    global cplx *restrict solution, global cplx *restrict r, global cplx *restrict p, \
        global cplx *restrict q, global const real4 *restrict sums, int previous, WAVE_ARGUMENTS
#define MODE_PASSED solution, r, p, q, sums, previous, WAVES_PASSED

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return p[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx direction, cplx curved, bool first, MODE_ARGUMENTS) {
    const index_t i = mode.index;
    const Symbols symbols = symbols_of(mode, WAVES_PASSED);
    if (!first) return q[i] = symbols.moves ? symbols.diagonal * direction + curved : (cplx)(0, 0);
    if (previous < 0) {
        solution[i] = 0;
        return p[i] = symbols.precondition * r[i];
    }
    const cplx alpha_beta = cg_coefficients(sums[2 * previous]);
    const cplx residual = r[i] - alpha_beta.x * q[i];
    r[i] = residual;
    solution[i] += alpha_beta.x * direction;
    return p[i] = symbols.precondition * residual + alpha_beta.y * direction;
}

// `kept` comes from linearise.cl.
INLINE void map_cell(index_t cell, real* direction, CELL_ARGUMENTS) {
#if FIELDS == 1
    direction[0] *= kept[cell];
#else
    real u[FIELDS];
    FOR_FIELDS(f) u[f] = kept[f * CELLS + cell];
    times_curvature(cell, u, direction, locals);
#endif
}
