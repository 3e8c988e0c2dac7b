// What the fused kernels share. A pass (engine/device/fft/pass.hpp) has its pointwise maps inside the
// transforms:
//
//     columns:  FFT along the last axis → visit_mode → inverse FFT
//     rows:     inverse FFT along x → map_cell → FFT
//     middle:   in 3D, a plain transform along y on either side of the rows
//
// Between them, `work` holds the spectra of the rows, in tiles of TILE_X × TILE_Y values, so that all touch
// whole memory sectors. `tables` has an axis's twiddles at place TABLE, and after them the shifts w^m of
// cosine.cl.
//
// With walls all round, every mode is real. The work array is then PACKED: modes kx and NX − kx are the two
// parts of one number, and the later transforms keep them apart.

#include "kernels/device/fft/control_block.cl"
#include "kernels/device/fft/row_pairs.cl"

#define WORK_X (PACKED ? NX / 2 + 1 : MODES_X)
#define WORK global cplx *restrict work, global const cplx *restrict tables
// What the work of one group takes.
#define SHARE global cplx *work, global const cplx *tables, local cplx *scratch, uint group

// The planes of all fields follow each other.
INLINE index_t work_index(uint kx, uint y, uint plane) {
    return (index_t)plane * PLANE + kx / TILE_X * TILE_STRIDE_X + y / TILE_Y * TILE_STRIDE_Y +
           kx % TILE_X * TILE_Y + y % TILE_Y;
}

// Whether to make a transform. PoCL miscompiles a barrier in a branch, so a CPU makes them all, and drops
// what is not wanted.
#define MAKES(wanted) (ON_A_CPU || (wanted))
