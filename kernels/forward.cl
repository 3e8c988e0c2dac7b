// The plain forward transform, as a pass:   û(k) = Σ u(x) exp(−i k·x) / CELLS.

#define ARGUMENTS global const real *restrict field, global cplx *restrict spectrum
#define PASSED field, spectrum

INLINE real map_cell(index_t cell, real u, ARGUMENTS) {
    return field[cell];
}

INLINE cplx fetch_mode(Mode mode, ARGUMENTS) {
    return 0;
}

INLINE cplx visit_mode(Mode mode, cplx held, cplx transformed, bool first, ARGUMENTS) {
    return spectrum[mode.index] = transformed;
}
