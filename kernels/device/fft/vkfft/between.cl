// What VkFFT's transforms need done to the work array (cosine.cl), whatever the pass.

#include "kernels/device/fft/vkfft/cosine.cl"

// Before the inverse, between walls.
kernel void unfold(global cplx* restrict work, global const cplx* restrict coefficients, int channels) {
    const size_t channel = get_global_id(0) / FOURIER_PLACES;
    const index_t index = get_global_id(0) % FOURIER_PLACES;
    if (channel >= channels) return;
    const uint x = SLAB ? FIRST_COLUMN + index / NY / NZ : index % ROW_PLACES;
    const index_t row = SLAB ? index : index / ROW_PLACES;
    const uint y = row % NY;
    const uint z = row / NY % NZ;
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
    const uint y = row % NY;
    const uint z = row / NY % NZ;
    if (channel >= channels || x - FIRST_COLUMN >= OWN_COLUMNS || (get_global_id(0) % 2 == 1 && NX % 2 == 1))
        return;
    const index_t own = channel * FOURIER_PLACES + fourier_place(x, y, z);
    const index_t other =
        channel * FOURIER_PLACES + fourier_place(x, flipped(y, NY, true), flipped(z, NZ, true));
    if (other < own) return;
    const cplx mean = REAL(0.5) * (work[own] + conjugate(work[other]));
    work[other] = conjugate(mean);
    work[own] = mean;
}
