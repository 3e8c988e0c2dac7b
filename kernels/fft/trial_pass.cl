// A step of u_t = Δ(a u³ − u − Δu), for tuning to time. With a = 0 it multiplies each mode by (1 + k²)/(1 +
// k⁴), which self_check.cl looks for.

#include "kernels/core/grid.cl"

#define MODE_ARGUMENTS global cplx *restrict state, real4 unit
#define MODE_PASSED state, unit
#define CELL_ARGUMENTS real cubic
#define CELL_PASSED cubic

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return state[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, MODE_ARGUMENTS) {
    const real k2 = wavenumber_squared(mode, unit);
    const cplx stepped = u - k2 / (1 + k2 * k2) * (df + k2 * u);
    if (!first) state[mode.index] = stepped;
    return first ? u : stepped;
}

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    FOR_FIELDS(f) u[f] *= cubic * u[f] * u[f] - 1;
}
