// The numbers of every kernel. The host defines DOUBLE, and HUGE_GRID where an index needs 64 bits.

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 cplx;
typedef double4 real4;
#define REALS(count) double##count
#define REAL(literal) literal
#define REAL_MIN DBL_MIN
#else
typedef float real;
typedef float2 cplx;
typedef float4 real4;
#define REALS(count) float##count
#define REAL(literal) literal##f
#define REAL_MIN FLT_MIN
#endif

#if HUGE_GRID
typedef ulong index_t;
#else
typedef uint index_t;
#endif

// Where only the kernels' arguments are wanted, this leaves the compiler nearly no code to work on.
#ifdef ONLY_SIGNATURES
#define INLINE static inline __attribute__((noreturn))
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLLED(i, count) _Pragma("unroll") for (uint i = 0; i < (count); ++i)

INLINE real inner(cplx a, cplx b) {
    return a.x * b.x + a.y * b.y;
}

INLINE real norm_squared(cplx a) {
    return inner(a, a);
}

INLINE cplx product(cplx a, cplx b) {
    return (cplx)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE cplx conjugate(cplx a) {
    return (cplx)(a.x, -a.y);
}
