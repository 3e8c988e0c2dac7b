// What the fused kernels share. A pass (engine/fft/pipeline.hpp) has its pointwise maps inside the
// transforms:
//
//     columns:  FFT along the last axis → visit_mode → inverse FFT
//     rows:     inverse FFT along x → map_cell → FFT
//     middle:   in 3D, a plain transform along y on either side of the rows
//
// Each is a program of its own, for the axis that LENGTH and WALL describe. Between them, `work` holds the
// spectra of the rows, in tiles of TILE_X × TILE_Y values, so that all touch whole memory sectors. `tables`
// has the axis's twiddles at place TABLE, and after them the shifts w^m of cosine.cl.

#include "kernels/fft/gpu/stockham.cl"
#include "kernels/fft/row_pairs.cl"

#define WORK global cplx *restrict work, global const cplx *restrict tables

// The planes of all fields follow each other.
INLINE index_t work_index(uint kx, uint y, uint plane) {
    return (index_t)plane * PLANE + kx / TILE_X * TILE_STRIDE_X + y / TILE_Y * TILE_STRIDE_Y +
           kx % TILE_X * TILE_Y + y % TILE_Y;
}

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
