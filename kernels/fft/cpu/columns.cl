// Along the last axis, on a CPU (lanes.cl):   FFT → visit_mode → inverse FFT.   The lanes are a tile's kx.

#include "kernels/fft/cpu/lanes.cl"

#include "generated/pass.cl"

INLINE void column_pass(WORK, local value* lines, bool stores, bool loads, bool first, MODE_ARGUMENTS) {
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
                visit_mode(mode, fetch_mode(mode, MODE_PASSED), transformed, first, MODE_PASSED);
            point[l] = next.x;
            point[LANES + l] = next.y;
        }
        for (uint l = count; l < LANES; ++l) point[l] = point[LANES + l] = 0;
    }
    if (loads) from_modes(lines, own, stride, tables + TABLE);
}

#define COLUMN_KERNEL(name, stores, loads, is_first)                            \
    kernel ALONE void name(WORK, int first, MODE_ARGUMENTS) {                   \
        local value lines[LENGTH];                                              \
        column_pass(work, tables, lines, stores, loads, is_first, MODE_PASSED); \
    }

#if ONCE
COLUMN_KERNEL(first_columns, false, true, true)
COLUMN_KERNEL(columns, true, false, false)
#else
COLUMN_KERNEL(columns, STORES > 0, LOADS > 0, first)
#endif
