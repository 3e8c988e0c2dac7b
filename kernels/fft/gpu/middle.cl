// The plain transforms along y of a 3D grid (axis.cl).

#include "kernels/fft/gpu/axis.cl"

// With the padding of the tiles, so that a group's lines start where a tile does.
#define ACROSS ((MODES_X + TILE_X - 1) / TILE_X * TILE_X)

INLINE void middle_pass(global cplx* work, Line line, uint planes, bool forward) {
    const uint column = get_group_id(0) * LINES + line.line;
    const bool spare = column >= ACROSS * planes || column % ACROSS >= MODES_X;
    global cplx* own = work + work_index(column % ACROSS, line.t, column / ACROSS);
    cplx v[VALUES];
    UNROLLED(j, VALUES) v[j] = spare ? (cplx)(0, 0) : own[along_y(j, line)];
    forward ? to_modes(v, line) : from_modes(v, line);
    if (!spare) UNROLLED(j, VALUES) own[along_y(j, line)] = v[j];
}

kernel IN_GROUPS void middle_forward(WORK, int planes) {
    local cplx scratch[SCRATCH];
    middle_pass(work, own_line(scratch, tables + TABLE), planes, true);
}

kernel IN_GROUPS void middle_inverse(WORK, int planes) {
    local cplx scratch[SCRATCH];
    middle_pass(work, own_line(scratch, tables + TABLE), planes, false);
}
