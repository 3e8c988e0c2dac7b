// A spectrum may hold both a mode and its conjugate. Their difference is round-off that no transform sees,
// and that a linear instability would grow without end. So one work-item takes both, and keeps them
// conjugate.

#include "kernels/core/grid.cl"

INLINE index_t conjugate_place(Mode mode) {
    if (!WALL_X && mode.x != 0 && 2 * mode.x != NX) return MODES;  // It is not stored.
    return mode_of(mode.x, WALL_Y ? mode.y : (NY - mode.y) % NY, WALL_Z ? mode.z : (NZ - mode.z) % NZ, 0)
        .index;
}

INLINE cplx read_pair(global const cplx* spectrum, Mode mode, index_t other) {
    return other < MODES ? REAL(0.5) * (spectrum[mode.index] + conjugate(spectrum[other]))
                         : spectrum[mode.index];
}

INLINE void write_pair(global cplx* spectrum, Mode mode, index_t other, cplx value, bool adds) {
    if (other == mode.index) value.y = 0;
    if (other < MODES && other != mode.index)
        spectrum[other] = adds ? spectrum[other] + conjugate(value) : conjugate(value);
    spectrum[mode.index] = adds ? spectrum[mode.index] + value : value;
}
