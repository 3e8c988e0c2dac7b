// The plain transforms, as the phases of one pass:
//
//     û(k) = Σ u(x) exp(−i k·x) / CELLS,     u(x) = Σ û(k) exp(i k·x).
//
// The trial is a step of u_t = Δ(a u³ − u − Δu), for tuning to time. With a = 0 it multiplies each mode by
// (1 + k²)/(1 + k⁴), which self_check.cl looks for.

#define PHASES 3
enum { TRIAL, FORWARD, INVERSE };

#include "kernels/device/fft/turn.cl"

#define MODE_ARGUMENTS global cplx *restrict spectrum, real4 unit
#define MODE_PASSED spectrum, unit
#define CELL_ARGUMENTS global real *restrict field, real cubic
#define CELL_PASSED field, cubic

INLINE cplx fetch_mode(Mode mode, Turn* turn, MODE_ARGUMENTS) {
    return turn->phase == FORWARD ? (cplx)(0, 0) : spectrum[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx transformed, Turn* turn, MODE_ARGUMENTS) {
    if (turn->phase == FORWARD) return spectrum[mode.index] = transformed;
    if (turn->phase == INVERSE) return u;
    const real k2 = wavenumber_squared(mode, unit);
    const cplx stepped = u - k2 / (1 + k2 * k2) * (transformed + k2 * u);
    if (!turn->first) spectrum[mode.index] = stepped;
    return turn->first ? u : stepped;
}

INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    if (turn->phase == TRIAL) {
        FOR_FIELDS(f) u[f] *= cubic * u[f] * u[f] - 1;
        return;
    }
    FOR_FIELDS(f) {
        const index_t i = f * CELLS + cell;
        if (turn->phase == FORWARD) u[f] = field[i];
        if (turn->phase == INVERSE) field[i] = u[f];
    }
}
