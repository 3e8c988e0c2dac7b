// Noise in Fourier space, from the numbers of random.cl.

#include "kernels/core/grid.cl"
#include "kernels/core/random.cl"

// A mode of a real field, each of whose modes has that variance.
INLINE cplx mode_noise(Mode mode, real variance, int4 draw) {
    if (variance <= 0) return 0;

    // A mode and its conjugate share their numbers.
    const long4 size = (long4)(NX, NY, NZ, 1);
    const long4 m = (long4)(mode.x, mode.y, mode.z, 0);
    const long4 own = (size + m) % size;
    const long4 other = (size + m * (long4)(WALL_X ? 1 : -1, WALL_Y ? 1 : -1, WALL_Z ? 1 : -1, 0)) % size;
    const long own_place = (own.z * NY + own.y) * NX + own.x;
    const long other_place = (other.z * NY + other.y) * NX + other.x;
    const cplx normal = normal_pair(min(own_place, other_place), mode.field, draw);
    const cplx unit_noise =
        own_place == other_place
            ? (cplx)(normal.x, 0)
            : sqrt(REAL(0.5)) * (cplx)(normal.x, own_place < other_place ? normal.y : -normal.y);
    return sqrt(variance / mirror_images(mode)) * unit_noise;
}
