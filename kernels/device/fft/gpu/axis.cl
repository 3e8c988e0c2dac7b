// The transforms of the fused kernels (work.cl) along one axis. A file such as generated/axis_of_rows.cl,
// which comes first, describes it with LENGTH, WALL and the rest.

#pragma each_time

#include "kernels/device/fft/gpu/stockham.cl"
#include "kernels/device/fft/gpu/work.cl"

#define along_y OF_AXIS(along_y)
#define mirror OF_AXIS(mirror)
#define to_modes OF_AXIS(to_modes)
#define from_modes OF_AXIS(from_modes)

// How far an item's value j lies from its first, along y.
INLINE uint along_y(uint j, Line line) {
    return ITEMS % TILE_Y == 0 ? work_index(0, j * ITEMS, 0)
                               : work_index(0, line.t + j * ITEMS, 0) - work_index(0, line.t, 0);
}

// Each item gets the points LENGTH − m to its own points m.
INLINE void mirror(const cplx* v, cplx* images, Line line) {
    UNROLLED(j, VALUES) images[j] = 0;
    CROSS(images, (line.t + j * ITEMS) * LINES, (LENGTH - line.t - j * ITEMS) % LENGTH * LINES)
}

INLINE void to_modes(cplx* v, Line line) {
    fft(v, line);
#if WALL
    cplx images[VALUES];
    mirror(v, images, line);
    UNROLLED(j, VALUES) v[j] = folded(v[j], images[j], line.twiddles[LENGTH + line.t + j * ITEMS]);
#endif
}

INLINE void from_modes(cplx* v, Line line) {
#if WALL
    cplx images[VALUES];
    mirror(v, images, line);
    if (line.t == 0) images[0] = 0;
    UNROLLED(j, VALUES) v[j] = unfolded(v[j], images[j], line.twiddles[LENGTH + line.t + j * ITEMS]);
#endif
    inverse_fft(v, line);
}
