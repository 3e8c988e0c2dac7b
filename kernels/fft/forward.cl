// The plain forward transform, as a pass:   û(k) = Σ u(x) exp(−i k·x) / CELLS.

#include "kernels/core/grid.cl"

#define MODE_ARGUMENTS global cplx* restrict spectrum
#define MODE_PASSED spectrum
#define CELL_ARGUMENTS global const real* restrict field
#define CELL_PASSED field

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    FOR_FIELDS(f) u[f] = field[f * CELLS + cell];
}

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return 0;
}

INLINE cplx visit_mode(Mode mode, cplx held, cplx transformed, bool first, MODE_ARGUMENTS) {
    return spectrum[mode.index] = transformed;
}
