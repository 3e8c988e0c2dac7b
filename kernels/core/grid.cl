// The grid conventions that every kernel shares. Spectra hold Fourier coefficients:
//
//     u(x) = Σ û(k) exp(i k·x),     k = 2π (mx/Lx, my/Ly, mz/Lz).
//
// Between walls, these are the coefficients of the field joined to its mirror image: k = πm/L, and mode m > 0
// stands for −m too, so that it adds 2 û cos(kx), with x counted from the wall.
//
// The host defines HUGE_GRID, FIELDS, the sizes NX, NY, NZ, the flags WALL_X, WALL_Y, WALL_Z, and the layout
// of a spectrum: MODES_X (NX/2 + 1, or NX between walls) and STRIDE_X, STRIDE_Y, STRIDE_Z.
//
// Arrays hold the cells and the modes of one slab (engine/device/fft/slab.hpp), which is the whole box unless
// SLAB is set. It has OWN_ROWS from FIRST_ROW on. Its MODES_X are OWN_COLUMNS from FIRST_COLUMN on, and the
// rest from FIRST_MIRROR on.

#include "kernels/core/precision.cl"

#define CELLS ((index_t)NX * OWN_ROWS)
#define FIRST_CELL ((ulong)NX * FIRST_ROW)
#define BOX_CELLS ((real)((ulong)NX * NY * NZ))
#define FIELD_MODES ((index_t)MODES_X * NY * NZ)
#define MODES (FIELD_MODES * FIELDS)
#define WALLS (WALL_X || WALL_Y || WALL_Z)
#define FOR_FIELDS(f) _Pragma("unroll") for (int f = 0; f < FIELDS; ++f)

typedef struct {
    index_t index;  // Its place in the spectra.
    int x, y, z;    // Signed mode numbers.
    int field;
} Mode;

INLINE int signed_mode(uint i, uint n, bool wall) {
    return wall || 2 * i <= n ? (int)i : (int)i - (int)n;
}

// How many of the slab's mode numbers along x lie below that one; and back.
INLINE uint own_below(int ix) {
    return !SLAB ? ix
                 : min(max(ix - FIRST_COLUMN, 0), OWN_COLUMNS) +
                       min(max(ix - FIRST_MIRROR, 0), MODES_X - OWN_COLUMNS);
}

INLINE uint own_mode_x(uint i) {
    return !SLAB ? i : i < OWN_COLUMNS ? FIRST_COLUMN + i : FIRST_MIRROR + i - OWN_COLUMNS;
}

INLINE Mode mode_of(uint ix, uint iy, uint iz, int field) {
    const Mode mode = {field * FIELD_MODES + (index_t)own_below(ix) * STRIDE_X + (index_t)iy * STRIDE_Y +
                           (index_t)iz * STRIDE_Z,
                       signed_mode(ix, NX, WALL_X), signed_mode(iy, NY, WALL_Y), signed_mode(iz, NZ, WALL_Z),
                       field};
    return mode;
}

INLINE Mode mode_at(index_t index) {
    return mode_of(own_mode_x(index / STRIDE_X % MODES_X), index / STRIDE_Y % NY, index / STRIDE_Z % NZ,
                   FIELDS > 1 ? index / FIELD_MODES : 0);
}

INLINE bool is_mean(Mode mode) {
    return mode.x == 0 && mode.y == 0 && mode.z == 0;
}

// How many modes a stored one stands for: itself and its mirror images,
INLINE real mirror_images(Mode mode) {
    return (WALL_X && mode.x > 0 ? 2 : 1) * (WALL_Y && mode.y > 0 ? 2 : 1) * (WALL_Z && mode.z > 0 ? 2 : 1);
}

// and perhaps their conjugates.
INLINE real multiplicity(Mode mode) {
    return (WALL_X || mode.x == 0 || 2 * mode.x == NX ? 1 : 2) * mirror_images(mode);
}

// `unit` is the wavenumber of mode 1 along each axis.
INLINE real wavenumber_squared(Mode mode, real4 unit) {
    const real kx = mode.x * unit.x;
    const real ky = mode.y * unit.y;
    const real kz = NZ > 1 ? mode.z * unit.z : 0;
    return kx * kx + ky * ky + kz * kz;
}

// Whether it lies on the Nyquist plane of a periodic axis, or is the last of a series of sines.
INLINE bool is_nyquist(Mode mode, int axis) {
    return axis == 0   ? (WALL_X ? 1 : 2) * mode.x == NX
           : axis == 1 ? (WALL_Y ? 1 : 2) * mode.y == NY
                       : (WALL_Z ? 1 : 2) * mode.z == NZ;
}

// Whether dealiasing keeps it.
INLINE bool is_kept(Mode mode, int4 highest) {
    return abs(mode.x) <= highest.x && abs(mode.y) <= highest.y && abs(mode.z) <= highest.z;
}

INLINE uint index_along(index_t cell, int axis) {
    const index_t row = FIRST_ROW + cell / NX;
    return axis == 0 ? cell % NX : axis == 1 ? row % NY : row / NY;
}

// The point that the FFT has at place i: between walls the even ones, and then the odd ones backwards.
INLINE uint point_at(uint i, uint n, bool wall) {
    return !wall ? i : 2 * i < n ? 2 * i : 2 * (n - i) - 1;
}

// The first cell of the row that the FFT has at that place.
INLINE index_t row_start(index_t row) {
    if (SLAB || (!WALL_Y && !WALL_Z)) return row * NX;
    return ((index_t)point_at(row / NY, NZ, WALL_Z) * NY + point_at(row % NY, NY, WALL_Y)) * NX;
}
