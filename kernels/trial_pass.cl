// The pass that tuning times. It moves and computes what a step of u_t = Δ(u³ − u − Δu) does.

#define MODE_ARGUMENTS global cplx *restrict state, real4 unit
#define MODE_PASSED state, unit
#define CELL_ARGUMENTS real depth
#define CELL_PASSED depth

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return state[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, MODE_ARGUMENTS) {
    const real k2 = wavenumber_squared(mode, unit);
    return state[mode.index] = u - k2 / (1 + k2 * k2) * (df + k2 * u);
}

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    FOR_FIELDS(f) u[f] *= u[f] * u[f] - depth;
}
