// A work-item's place in the FFT of stockham.cl, and how values pass between items. All of this holds for any
// axis.

#include "kernels/device/fft/butterflies.cl"

#define ITEMS (LENGTH / VALUES)
#define POWER_OF_TWO ((LENGTH & (LENGTH - 1)) == 0)
#ifndef GROUP_ITEMS
#define GROUP_ITEMS (LINES * ITEMS)
#endif
#define IN_GROUPS __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1)))

// A program may hold the functions of several axes. Each name then ends in the AXIS that was last defined.
#define JOINED(name, axis) name##axis
#define WITH_AXIS(name, axis) JOINED(name, axis)
#define OF_AXIS(name) WITH_AXIS(name, AXIS)

typedef struct {
    uint line;
    uint t;
    bool idle;  // The group has more items than this axis needs.
    local cplx* scratch;
    global const cplx* twiddles;  // exp(−2πi j/TWIDDLES)
} Line;

// In a pass, an item has so many butterflies, of which the last may not exist. Point r of butterfly q is then
// its value q + r BUTTERFLIES.
#define BUTTERFLIES(radix) ((VALUES + (radix)-1) / (radix))
#define HAS_BUTTERFLY(q, radix) (VALUES % (radix) == 0 || line.t + (q)*ITEMS < LENGTH / (radix))

// Point r is multiplied by w^r, where w = exp(−2πi (butterfly mod done)/(done radix)). Only w and w⁴ come
// from the table.
#define TWIDDLE(v, q, done, radix)                                                        \
    {                                                                                     \
        const uint entry = (line.t + q * ITEMS) % (done) * (TWIDDLES / (radix) / (done)); \
        cplx w[radix];                                                                    \
        UNROLLED(r, radix) {                                                              \
            if (r == 0) continue;                                                         \
            w[r] = r == 1 || r == 4 ? line.twiddles[r * entry]                            \
                   : r < 4          ? product(w[r - 1], w[1])                             \
                   : r % 4 == 0     ? product(w[r - 4], w[4])                             \
                                    : product(w[r - r % 4], w[r % 4]);                        \
            v[q + r * BUTTERFLIES(radix)] = product(v[q + r * BUTTERFLIES(radix)], w[r]); \
        }                                                                                 \
    }

// A complex number crosses local memory whole, in halves, or in double precision in quarters.
typedef cplx whole;
typedef real halves;
typedef uint quarters;
#define GET_whole(z, p) z
#define SET_whole(z, p, part) z = part
#define GET_halves(z, p) (p == 0 ? z.x : z.y)
#define SET_halves(z, p, part) \
    if (p == 0)                \
        z.x = part;            \
    else                       \
        z.y = part
#define GET_quarters(z, p) (uint)(as_ulong(GET_halves(z, p / 2)) >> p % 2 * 32)
#define SET_quarters(z, p, part)                                               \
    SET_halves(z, p / 2,                                                       \
               as_double(p % 2 == 0 ? upsample(GET_quarters(z, (p + 1)), part) \
                                    : upsample(part, GET_quarters(z, (p - 1)))))

// For j below the count: where it `writes`, source[j] goes to place `to`, and where it `reads`, target[j]
// comes from place `from`.
#define CROSS_IN(parts, ...) CROSS_AS(parts, __VA_ARGS__)
#define CROSS_AS(parts, count, source, writes, to, target, reads, from)         \
    UNROLLED(p, sizeof(cplx) / sizeof(parts)) {                                 \
        local parts* memory = (local parts*)line.scratch + line.line;           \
        barrier(CLK_LOCAL_MEM_FENCE);                                           \
        UNROLLED(j, count) {                                                    \
            if (!line.idle && (writes)) memory[to] = GET_##parts(source[j], p); \
        }                                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                           \
        UNROLLED(j, count) {                                                    \
            if (reads) {                                                        \
                SET_##parts(target[j], p, memory[from]);                        \
            }                                                                   \
        }                                                                       \
    }
#define CROSS(target, to, from) CROSS_IN(PART, VALUES, v, true, to, target, true, from)
