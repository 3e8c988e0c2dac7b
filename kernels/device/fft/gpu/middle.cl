// The plain transforms along y of a 3D grid (work.cl).

#include "generated/axis_of_middle.cl"

#include "kernels/device/fft/gpu/axis.cl"

// With the padding of the tiles, so that a group's lines start where a tile does.
#define ACROSS ((WORK_X + TILE_X - 1) / TILE_X * TILE_X)

// The forward transform comes after the control, so it is left out where the next visit is a first one.
INLINE void middle_pass(TOLD, SHARE, uint planes, bool forward) {
    if ((job & JOB_ASKS) != 0 &&
        (real_job(control_block, job) & (forward ? JOB_OVER | JOB_FIRST : JOB_OVER)) != 0)
        return;
    const Line line = own_line(scratch, tables + TABLE);
    const uint column = group * LINES + line.line;
    const bool spare = line.idle || column >= ACROSS * planes || column % ACROSS >= WORK_X;
    global cplx* own = work + work_index(column % ACROSS, line.t, column / ACROSS);
    cplx v[VALUES];
    UNROLLED(j, VALUES) v[j] = spare ? (cplx)(0, 0) : own[along_y(j, line)];
    forward ? to_modes(v, line) : from_modes(v, line);
    if (!spare) UNROLLED(j, VALUES) own[along_y(j, line)] = v[j];
}

#ifndef CHAINED
kernel IN_GROUPS void middle_forward(TOLD, WORK, int planes) {
    local cplx scratch[SCRATCH];
    middle_pass(control_block, job, work, tables, scratch, get_group_id(0), planes, true);
}

kernel IN_GROUPS void middle_inverse(TOLD, WORK, int planes) {
    local cplx scratch[SCRATCH];
    middle_pass(control_block, job, work, tables, scratch, get_group_id(0), planes, false);
}
#endif
