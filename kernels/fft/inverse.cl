// The plain inverse transform, as a pass:   u(x) = Σ û(k) exp(i k·x).

#include "kernels/core/grid.cl"

#define MODE_ARGUMENTS global const cplx* restrict spectrum
#define MODE_PASSED spectrum
#define CELL_ARGUMENTS global real* restrict field
#define CELL_PASSED field

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return spectrum[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx held, cplx transformed, bool first, MODE_ARGUMENTS) {
    return held;
}

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    FOR_FIELDS(f) field[f * CELLS + cell] = u[f];
}
