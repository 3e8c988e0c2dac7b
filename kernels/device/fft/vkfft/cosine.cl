// Cosine transforms from an FFT of the same size (Makhoul, IEEE Trans. ASSP 28, 1980). Along an axis with
// walls, the FFT's input is the even points and then the odd ones backwards. With w = exp(−iπ/2N) and C[N] =
// 0,
//
//     C[m] = ½ (w^m V[m] + w^−m V[N − m]),     V[m] = w^−m (C[m] − i C[N − m]).
//
// Both hold for complex data, so they apply to one axis after another. VkFFT's own cosine transforms are
// silently wrong at large sizes on some GPUs. A row of the work array V has ROW_PLACES complex numbers.

#include "kernels/core/grid.cl"

#define ROW_PLACES (NX / 2 + 1)
#define PLACES ((index_t)ROW_PLACES * OWN_ROWS)
#define FOURIER_PLACES ((index_t)OWN_COLUMNS * NY * NZ)
#define SHIFTS (WALL_X * NX + WALL_Y * NY + WALL_Z * NZ)

// Runs over the choices of m or N − m along the axes with walls; `flip` is 1 for the latter.
#define FOR_FLIPS(flip)                                                       \
    _Pragma("unroll") for (int flip##z = 0; flip##z <= WALL_Z; ++flip##z)     \
        _Pragma("unroll") for (int flip##y = 0; flip##y <= WALL_Y; ++flip##y) \
            _Pragma("unroll") for (int flip##x = 0; flip##x <= WALL_X; ++flip##x)

INLINE uint flipped(uint i, uint n, bool flip) {
    return flip && i > 0 ? n - i : i;
}

// w^m, or 1 along a periodic axis. The tables for x, y and z come before the coefficients.
INLINE cplx shift(global const cplx* coefficients, uint m, int axis) {
    const bool wall = axis == 0 ? WALL_X : axis == 1 ? WALL_Y : WALL_Z;
    return wall ? coefficients[(axis > 0) * WALL_X * NX + (axis > 1) * WALL_Y * NY + m] : (cplx)(1, 0);
}

INLINE cplx conjugate_if(bool condition, cplx a) {
    return condition ? conjugate(a) : a;
}

// In one channel of the work array, after the FFT.
INLINE index_t fourier_place(uint x, uint y, uint z) {
    return SLAB ? ((index_t)(x - FIRST_COLUMN) * NZ + z) * NY + y : ((index_t)z * NY + y) * ROW_PLACES + x;
}

INLINE cplx fourier_value(global const cplx* work, uint x, uint y, uint z) {
    const bool other_half = x >= ROW_PLACES;
    return conjugate_if(other_half, work[fourier_place(flipped(x, NX, other_half), flipped(y, NY, other_half),
                                                       flipped(z, NZ, other_half))]);
}

INLINE cplx fold(global const cplx* work, global const cplx* coefficients, Mode mode) {
    const uint x = (mode.x + NX) % NX;
    const uint y = (mode.y + NY) % NY;
    const uint z = (mode.z + NZ) % NZ;
    const cplx wx = shift(coefficients, x, 0);
    const cplx wy = shift(coefficients, y, 1);
    const cplx wz = shift(coefficients, z, 2);
    cplx sum = 0;
    FOR_FLIPS(flip) {
        const cplx w =
            product(product(conjugate_if(flipx, wx), conjugate_if(flipy, wy)), conjugate_if(flipz, wz));
        sum += product(w, fourier_value(work + mode.field * FOURIER_PLACES, flipped(x, NX, flipx),
                                        flipped(y, NY, flipy), flipped(z, NZ, flipz)));
    }
    return sum / (1 << (WALL_X + WALL_Y + WALL_Z));
}
