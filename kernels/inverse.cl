// The plain inverse transform, as a pass:   u(x) = Σ û(k) exp(i k·x).

#define ARGUMENTS global const cplx *restrict spectrum, global real *restrict field
#define PASSED spectrum, field

INLINE cplx fetch_mode(Mode mode, ARGUMENTS) {
    return spectrum[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx held, cplx transformed, bool first, ARGUMENTS) {
    return held;
}

INLINE real map_cell(index_t cell, real u, ARGUMENTS) {
    return field[cell] = u;
}
