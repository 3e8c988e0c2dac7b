// Along the last axis, on a CPU (lanes.cl):   FFT → visit_mode → inverse FFT.   The lanes are a tile's kx.

#include "kernels/device/fft/cpu/lanes.cl"

#include "kernels/device/fft/control.cl"

kernel ALONE void columns(TOLD, WORK, MODE_ARGUMENTS) {
    local value lines[LENGTH];
    Turn turn = turn_of(control_block, job, false);
    const bool stores = VISIT_STORES(turn);
    const uint tile = get_group_id(0) % TILES;
    const uint ky = NZ > 1 ? get_group_id(0) / TILES % NY : 0;
    const uint field = FIELDS > 1 ? get_group_id(0) / (TILES * (NZ > 1 ? NY : 1)) : 0;
    global value* own = work + work_index(tile, ky, field * NZ);
    const size_t stride = NZ > 1 ? work_index(0, 0, 1) : 1;
    if (stores) to_modes(lines, own, stride, tables + TABLE);
    const uint count = min(MODES_X - tile * LANES, (uint)LANES);
    for (uint m = 0; m < LENGTH; ++m) {
        local real* point = (local real*)(lines + place_of(m));
        const Mode start = mode_of(tile * LANES, NZ > 1 ? ky : m, NZ > 1 ? m : 0, field);
        for (size_t l = 0; l < count; ++l) {
            const Mode mode = {start.index + l * STRIDE_X, start.x + (int)l, start.y, start.z, field};
            const cplx transformed =
                stores ? (cplx)(point[l], point[LANES + l]) * (REAL(0.5) / CELLS) : (cplx)(0, 0);
            const cplx next =
                visit_mode(mode, fetch_mode(mode, &turn, MODE_PASSED), transformed, &turn, MODE_PASSED);
            point[l] = next.x;
            point[LANES + l] = next.y;
        }
        for (uint l = count; l < LANES; ++l) point[l] = point[LANES + l] = 0;
    }
    if (VISIT_LOADS(turn)) from_modes(lines, own, stride, tables + TABLE);
    hand_in(&turn, control_block, get_group_id(0), (local real*)lines, 1);
}
