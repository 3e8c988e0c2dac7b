// What VkFFT's transforms need done to the work array (cosine.cl), whatever the pass.

#include "kernels/fft/vkfft/cosine.cl"

// Before the inverse, between walls.
kernel void unfold(global cplx* restrict work, global const cplx* restrict coefficients, int channels) {
    const size_t channel = get_global_id(0) / PLACES;
    const index_t index = get_global_id(0) % PLACES;
    if (channel >= channels) return;
    const uint x = index % ROW_PLACES;
    const uint y = index / ROW_PLACES % NY;
    const uint z = index / ROW_PLACES / NY % NZ;
    cplx sum = 0;
    FOR_FLIPS(flip) {
        if ((flipx && x == 0) || (flipy && y == 0) || (flipz && z == 0)) continue;
        const Mode mode = mode_of(flipped(x, NX, flipx), flipped(y, NY, flipy), flipped(z, NZ, flipz), 0);
        cplx term = coefficients[SHIFTS + channel * FIELD_MODES + mode.index];
        for (int turn = 0; turn < flipx + flipy + flipz; ++turn) term = (cplx)(term.y, -term.x);
        sum += term;
    }
    const cplx w =
        product(product(shift(coefficients, x, 0), shift(coefficients, y, 1)), shift(coefficients, z, 2));
    work[get_global_id(0)] = product(conjugate_if(true, w), sum);
}

// After the forward transform. The planes kx = 0 and NX/2 hold each mode and its conjugate, which round-off
// tells apart. The inverse would take that difference for part of the field, where nothing damps it.
kernel void pair_up(global cplx* work, int channels) {
    const index_t row = get_global_id(0) / 2;
    const uint x = get_global_id(0) % 2 * (NX / 2);
    const index_t channel = row / ((index_t)NY * NZ);
    const index_t other =
        (channel * NZ + flipped(row / NY % NZ, NZ, true)) * NY + flipped(row % NY, NY, true);
    if (channel >= channels || other < row || (get_global_id(0) % 2 == 1 && (NX % 2 == 1))) return;
    const cplx mean = REAL(0.5) * (work[row * ROW_PLACES + x] + conjugate(work[other * ROW_PLACES + x]));
    work[other * ROW_PLACES + x] = conjugate(mean);
    work[row * ROW_PLACES + x] = mean;
}
