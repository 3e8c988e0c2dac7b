// The types and grid conventions that every kernel shares. Spectra hold Fourier coefficients:
//
//     u(x) = Σ û(k) exp(i k·x),     k = 2π (mx/Lx, my/Ly, mz/Lz).
//
// The host defines DOUBLE, index_t, the sizes NX, NY, NZ, and the layout of a spectrum: MODES_X (NX/2 + 1,
// or NX where both halves are stored) and STRIDE_X, STRIDE_Y, STRIDE_Z.

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 cplx;
typedef double4 real4;
#define REAL(literal) literal
#define REAL_MIN DBL_MIN
#else
typedef float real;
typedef float2 cplx;
typedef float4 real4;
#define REAL(literal) literal##f
#define REAL_MIN FLT_MIN
#endif

#define INLINE static inline __attribute__((always_inline))
#define CELLS ((index_t)NX * NY * NZ)
#define MODES ((index_t)MODES_X * NY * NZ)

typedef struct {
    index_t index;  // Its place in a spectrum.
    int x, y, z;    // Signed mode numbers.
} Mode;

INLINE int signed_mode(uint i, uint n) {
    return 2 * i <= n ? (int)i : (int)i - (int)n;
}

INLINE Mode mode_of(uint ix, uint iy, uint iz) {
    const Mode mode = {(index_t)ix * STRIDE_X + (index_t)iy * STRIDE_Y + (index_t)iz * STRIDE_Z,
                       signed_mode(ix, NX), signed_mode(iy, NY), signed_mode(iz, NZ)};
    return mode;
}

INLINE Mode mode_at(index_t index) {
    return mode_of(index / STRIDE_X % MODES_X, index / STRIDE_Y % NY, index / STRIDE_Z % NZ);
}

// How many modes of the whole spectrum a stored one stands for: itself, and perhaps its conjugate.
INLINE real multiplicity(Mode mode) {
    return MODES_X == NX || mode.x == 0 || 2 * mode.x == NX ? 1 : 2;
}

// `unit` is 2π/L along each axis.
INLINE real wavenumber_squared(Mode mode, real4 unit) {
    const real kx = mode.x * unit.x;
    const real ky = mode.y * unit.y;
    const real kz = NZ > 1 ? mode.z * unit.z : 0;
    return kx * kx + ky * ky + kz * kz;
}

// Out of line, so that the unrolled transforms around it stay small.
__attribute__((noinline)) real fractional_power(real k2, real order) {
    return pow(k2, order);
}

// k^2s
INLINE real laplacian_power(real k2, real order) {
    return order == 1 ? k2 : order == 0 ? 1 : fractional_power(k2, order);
}

// Whether dealiasing keeps it.
INLINE bool is_kept(Mode mode, int4 highest) {
    return abs(mode.x) <= highest.x && abs(mode.y) <= highest.y && abs(mode.z) <= highest.z;
}

INLINE real inner(cplx a, cplx b) {
    return a.x * b.x + a.y * b.y;
}

INLINE real norm_squared(cplx a) {
    return inner(a, a);
}

INLINE cplx product(cplx a, cplx b) {
    return (cplx)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
