// ======== kernels/solver/step_kernels.cl ========
#define AXES 2
#define CHAINED 0
#define CUT_CELLS 0
#define DOMAIN_CELLS 1048576
#define DOMAIN_WEIGHT (real) DOMAIN_CELLS
#define DOUBLE 0
#define EDGES 0
#define FIELDS 6
#define FIRST_COLUMN 0
#define FIRST_CROSSING 0
#define FIRST_INSIDE 0
#define FIRST_MAP 0
#define FIRST_MIRROR 0
#define FIRST_ROW 0
#define GHOST_PLANES 2
#define GROUP 256
#define HUGE_GRID 0
#define MAPS 6
#define MASKED 0
#define MODES_X 513
#define NOISY 0
#define NX 1024
#define NY 1024
#define NZ 1
#define ON_SURFACE 0
#define OWN_COLUMNS 513
#define OWN_ROWS 1024
#define SLAB 0
#define STENCILS 1
#define STRIDE_X 1
#define STRIDE_Y 513
#define STRIDE_Z 525312
#define WALL_X 0
#define WALL_Y 0
#define WALL_Z 0
#define WEIGHTED 0
#define WIDEST_TILE 64
#line 1 "kernels/solver/step_kernels.cl"
// The steps of a Schedule (steps.cl) that have no transforms. Each becomes the kernel step_N.

#line 1 "kernels/core/add_up.cl"
// Combines the groups of a reduction, for totals that stay on the device.

#line 1 "kernels/core/reduce.cl"
// Four sums and four maxima over many values, in an order that depends on the grid and the device alone.
//
// A kernel of GROUP items per group gathers its share into a Tally and ends with finish_group(). The host
// (engine/device/fft/reduction.hpp) then combines the groups.

#line 1 "kernels/core/grid.cl"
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

#line 1 "kernels/core/precision.cl"
// The numbers of every kernel. The host defines DOUBLE.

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

#define INLINE static inline __attribute__((always_inline))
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
#line 16 "kernels/core/grid.cl"

#if HUGE_GRID
typedef ulong index_t;
#else
typedef uint index_t;
#endif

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
#line 7 "kernels/core/reduce.cl"

typedef struct {
    real4 sum;
    real4 top;
} Totals;

typedef struct {
    Totals totals;
    real4 lost;  // Kahan's compensation, which keeps long sums accurate in single precision.
} Tally;

// Member by member, since Mesa's rusticl drops a constant initialiser of a nested struct.
INLINE Tally empty_tally(void) {
    Tally tally;
    tally.totals.sum = 0;
    tally.totals.top = -INFINITY;
    tally.lost = 0;
    return tally;
}

INLINE void add_to(Tally* tally, real4 terms, real4 candidates) {
    const real4 corrected = terms - tally->lost;
    const real4 sum = tally->totals.sum + corrected;
    tally->lost = (sum - tally->totals.sum) - corrected;
    tally->totals.sum = sum;
    tally->totals.top = select(tally->totals.top, candidates, isgreater(candidates, tally->totals.top));
}

// This work-item's share of 0 … count − 1. Each of so many groups takes one stretch.
#define FOR_SHARE_OF(i, count, group, groups)                                     \
    for (index_t stretch = ((count) + (groups)-1) / (groups),                     \
                 end = min((index_t)(count), (index_t)(((group) + 1) * stretch)), \
                 i = (group)*stretch + get_local_id(0);                           \
         i < end; i += GROUP)
#define FOR_SHARE(i, count) FOR_SHARE_OF(i, count, get_group_id(0), get_num_groups(0))

// Adds this work-item's share to a tally. `figures` is a statement that sets four `terms` and four
// `candidates` for the value i.
#if GROUP > 1
#define TALLY_SHARE_OF(tally, i, count, group, groups, figures) \
    FOR_SHARE_OF(i, count, group, groups) {                     \
        real terms[4], candidates[4];                           \
        figures;                                                \
        add_to(tally, vload4(0, terms), vload4(0, candidates)); \
    }
#else
// A CPU works out a block of values in its vectors, and then adds them up.
#define BLOCK 128
#define TALLY_SHARE_OF(tally, i, count, group, groups, figures)                                             \
    FOR_SHARE_OF(block, ((count) + BLOCK - 1) / BLOCK, group, groups) {                                     \
        const size_t block_start = (size_t)block * BLOCK;                                                   \
        const int size = (count) % BLOCK == 0 ? BLOCK : min((size_t)BLOCK, (count)-block_start);            \
        real found[8][BLOCK];                                                                               \
        _Pragma("clang loop vectorize(assume_safety) interleave_count(1)") for (int j = 0; j < size; ++j) { \
            const size_t i = block_start + j;                                                               \
            real terms[4], candidates[4];                                                                   \
            figures;                                                                                        \
            UNROLLED(k, 4) found[k][j] = terms[k], found[4 + k][j] = candidates[k];                         \
        }                                                                                                   \
        real terms[4], candidates[4];                                                                       \
        UNROLLED(k, 4)                                                                                      \
        terms[k] = sum_of(found[k], size), candidates[k] = largest_of(found[4 + k], size, false);           \
        add_to(tally, vload4(0, terms), vload4(0, candidates));                                             \
    }

INLINE real sum_of(const real* values, int count) {
    REALS(8) lanes = 0;
    for (int i = 0; i < count / 8; ++i) lanes += vload8(i, values);
    const real4 folded = lanes.lo + lanes.hi;
    real sum = (folded.x + folded.y) + (folded.z + folded.w);
    for (int i = count / 8 * 8; i < count; ++i) sum += values[i];
    return sum;
}

// NaN is never the greater.
INLINE real largest_of(const real* values, int count, bool by_size) {
    REALS(8) lanes = -INFINITY;
    for (int i = 0; i < count / 8; ++i) {
        const REALS(8) next = vload8(i, values);
        lanes = next > lanes ? next : lanes;
        if (by_size) lanes = -next > lanes ? -next : lanes;
    }
    const real4 folded = lanes.lo > lanes.hi ? lanes.lo : lanes.hi;
    real largest = fmax(fmax(folded.x, folded.y), fmax(folded.z, folded.w));
    for (int i = count / 8 * 8; i < count; ++i)
        largest = fmax(largest, by_size ? fabs(values[i]) : values[i]);
    return largest;
}
#endif

// The result is meant for item 0.
INLINE Totals group_totals(Tally tally, local Totals* shared) {
    const uint item = get_local_id(0);
    shared[item] = tally.totals;
    for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < distance) {
            shared[item].sum += shared[item + distance].sum;
            shared[item].top = fmax(shared[item].top, shared[item + distance].top);
        }
    }
    return shared[item];
}

INLINE void finish_group(Tally tally, local Totals* shared, global Totals* groups) {
    const Totals totals = group_totals(tally, shared);
    if (get_local_id(0) == 0) groups[get_group_id(0)] = totals;
}
#line 4 "kernels/core/add_up.cl"

kernel void add_up_groups(global const Totals* groups, int count, global Totals* results, int place) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, count) add_to(&tally, groups[i].sum, groups[i].top);
    finish_group(tally, shared, results + place);
}
#line 1 "kernels/solver/steps.cl"
// What the steps of a Schedule (engine/compiler/schedule/schedule.hpp) share. Their formulas come from
// engine/compiler/codegen/schedule_code.cpp.
//
// Between walls a flux is a series of sines, and sin πm(i + ½)/N = (−1)^i cos π(N − m)(i + ½)/N. So the
// cosine transform serves, with the modes in reverse. `odd` has a bit for each axis with sines.

#line 1 "kernels/device/stencil/places.cl"
// What generated formulas may ask about a cell or a mode. Its macros come from space_macros() in
// engine/solver/problem/space.cpp. With a mask or maps, `mesh` is that of engine/device/stencil/mesh.hpp.
//
// A `point` is the number of a cell in this rank's slab. A slab gets the GHOST_PLANES on either side of it
// from its neighbours, in an array of their own.

#line 8 "kernels/device/stencil/places.cl"

#ifndef GHOST_PLANES
#define GHOST_PLANES 1
#endif
#define ALL_AXES 7
#define LAST_AXIS (AXES == 3 ? 2 : 1)
#define PLANE_CELLS ((index_t)NX * (AXES == 3 ? NY : 1))
#define OWN_PLANES ((int)(CELLS / PLANE_CELLS))
#define FIRST_PLANE ((int)(FIRST_CELL / PLANE_CELLS))
#define SIZE_ALONG(axis) ((axis) == 0 ? NX : (axis) == 1 ? NY : NZ)
#define WALL_ALONG(axis) ((axis) == 0 ? WALL_X : (axis) == 1 ? WALL_Y : WALL_Z)

// In an array with a row of cells for each field or slot.
#define VALUE(array, row, point) array[(size_t)(row)*CELLS + (point)]
// The flags of a cell have a field for each face and one for the cell. Each is 0 where that is closed or
// outside.
#if CUT_CELLS
typedef uint flags_t;
#define FACE_BITS (AXES == 3 ? 4 : 6)
#define CELL_FIELD(flags) ((uint)(flags) >> 24)
#else
typedef uchar flags_t;
#define FACE_BITS 1
#define CELL_FIELD(flags) ((flags)&64)
#endif
#define FACE_FIELD(flags, side) ((flags) >> FACE_BITS * (side) & (1 << FACE_BITS) - 1)
#define FLAGS_OF(cell) ((global const flags_t*)mesh)[cell]
#define IS_INSIDE(point) (!MASKED || CELL_FIELD(FLAGS_OF(FIRST_CELL + (point))) != 0)

// The maps follow the flags and the crossings, and then come the weights of the cells and the tables.
#define MAP_OF(number, cell) \
    ((global const real*)((global const uint*)mesh + FIRST_MAP))[(number) * ((ulong)NX * NY * NZ) + (cell)]
#define TABLE_ENTRY(place) MAP_OF(MAPS + WEIGHTED, (int)(place))
#define WEIGHT_OF(point) (WEIGHTED ? MAP_OF(MAPS, FIRST_CELL + (point)) : 1)

// A cell, by its indices in the box. One in the halo of a tile may lie beyond the box.
typedef struct {
    int x, y, z;
    uint may_leave;  // A bit for each axis along which it may do so.
    int flags;       // Of a mask.
} Place;

INLINE Place place_of_point(index_t point, global const uchar* mesh) {
    const Place at = {index_along(point, 0), index_along(point, 1), index_along(point, 2), 0,
                      MASKED ? FLAGS_OF(FIRST_CELL + point) : 0};
    return at;
}

INLINE int index_of(Place at, int axis) {
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

// The index so many cells further on, within one period of the box, which between walls includes its mirror
// image. A halo is at most 24 cells wide, and the index for any place beyond that only has to be valid.
INLINE int in_period(Place at, int axis, int cells) {
    const int period = (WALL_ALONG(axis) ? 2 : 1) * SIZE_ALONG(axis);
    const int i = index_of(at, axis) + cells;
    const bool in_halo = (at.may_leave >> axis & 1) != 0;
    if (period == 1) return 0;
    if (!in_halo && cells == 0) return i;
    if (period < 32) return (i + 32 * period) % period;
    if ((in_halo || cells < 0) && i < 0) return i + period;
    if (!in_halo && (cells < 0 || (WALL_ALONG(axis) && SIZE_ALONG(axis) >= 32))) return i;
    return i < period ? i : in_halo ? min(i - period, period - 1) : i - period;
}

// The index of the cell that stands for that one, or of the face that stands for its upper face.
INLINE int source_index(Place at, int axis, int cells, bool is_flux) {
    const int i = in_period(at, axis, cells);
    const int size = SIZE_ALONG(axis);
    if (!WALL_ALONG(axis) || ((at.may_leave >> axis & 1) == 0 && cells == 0)) return i;
    return is_flux ? max(min(i, 2 * size - 2 - i), 0) : min(i, 2 * size - 1 - i);
}

INLINE ulong cell_in_box(Place at) {
    return ((ulong)source_index(at, 2, 0, false) * NY + source_index(at, 1, 0, false)) * NX +
           source_index(at, 0, 0, false);
}

// The value of an array so many cells further on is a sign times that at an address. `flux_axes` has a bit
// for each axis along which it is a flux, which is reversed beyond a wall and 0 on it.
INLINE real sign_at(Place at, int axis, int cells, uint flux_axes) {
    real sign = 1;
    UNROLLED(each, 3) {
        const int i = in_period(at, each, each == axis ? cells : 0);
        if ((flux_axes >> each & 1) != 0 && i >= SIZE_ALONG(each))
            sign *= i < 2 * SIZE_ALONG(each) - 1 ? -1 : 0;
    }
    return sign;
}

INLINE global const real* address_of(global const real* values, global const real* ghosts, Place at, int axis,
                                     int cells, uint flux_axes) {
    int index[3];
    UNROLLED(each, 3)
    index[each] = source_index(at, each, each == axis ? cells : 0, (flux_axes >> each & 1) != 0);
    if (!SLAB) return values + (((index_t)index[2] * NY + index[1]) * NX + index[0]);
    // The ranks pass their planes round a periodic axis.
    const int plane = (WALL_ALONG(LAST_AXIS) ? index[LAST_AXIS]
                                             : index_of(at, LAST_AXIS) + (axis == LAST_AXIS ? cells : 0)) -
                      FIRST_PLANE;
    const int ghost = clamp(GHOST_PLANES + (plane < 0 ? plane : plane - OWN_PLANES), 0, 2 * GHOST_PLANES - 1);
    const index_t within = (AXES == 3 ? (index_t)index[1] * NX : 0) + index[0];
    return (plane >= 0 && plane < OWN_PLANES ? values + plane * PLANE_CELLS : ghosts + ghost * PLANE_CELLS) +
           within;
}

INLINE real value_at(global const real* values, global const real* ghosts, Place at, int axis, int cells,
                     uint flux_axes) {
    return sign_at(at, axis, cells, flux_axes) * *address_of(values, ghosts, at, axis, cells, flux_axes);
}

// A side is twice its axis, plus 1 for the upper one.
INLINE bool is_open(Place at, int side) {
    if (MASKED) return FACE_FIELD(at.flags, side) != 0;
    return index_of(at, side / 2) != (side % 2 == 0 ? 0 : SIZE_ALONG(side / 2) - 1);
}

INLINE real face_weight(Place at, int side) {
    return CUT_CELLS ? FACE_FIELD(at.flags, side) * (REAL(2.0) / (1 << FACE_BITS)) : 1;
}

INLINE real per_cell_weight(Place at) {
    return CUT_CELLS ? 128 / (real)max((int)CELL_FIELD(at.flags), 1) : 1;
}

// The reach and the area of a closed face of a mask.
INLINE cplx crossing_of(Place at, int side, global const uchar* mesh) {
    if (!EDGES) return (cplx)(REAL(0.5), 1);
    const ulong cells = (ulong)NX * NY * NZ;
    const uint bits = ((global const uint*)mesh)[FIRST_CROSSING + side * cells + cell_in_box(at)];
    return (cplx)(bits & 0xffff, bits >> 16) * REAL(0x1p-14);
}

INLINE real map_value(Place at, int number, global const uchar* mesh) {
    return MAP_OF(number, cell_in_box(at));
}

// From the sums and the largest sizes that reduce.cl leaves in `totals`, four to a result.
#define MEAN(slot) (totals[(slot) / 4 * 8 + (slot) % 4] / DOMAIN_WEIGHT)
#define LARGEST(slot) copysign(totals[(slot) / 4 * 8 + (slot) % 4 + 4], MEAN(slot))

// (−1)^i along each of the axes, which are bits.
INLINE real alternation(index_t cell, uint axes) {
    uint sum = 0;
    UNROLLED(axis, 3) sum += (axes >> axis & 1) * index_along(cell, axis);
    return sum % 2 == 0 ? 1 : -1;
}

// Out of line, so that the unrolled transforms around it stay small.
__attribute__((noinline)) real slow_power(real base, real exponent) {
    return pow(base, exponent);
}

INLINE real power_of_wave(real base, real exponent) {
    return exponent == 0 ? 1 : exponent == 1 ? base : slow_power(base, exponent);
}
#line 1 "kernels/solver/state.cl"
// A state is the spectra of the fields or, with STENCILS, their values in the cells, which are 0 outside a
// mask. Either way it has ENTRIES of type `entry`, and the inner product of two states is the mean over the
// domain, summed over the fields.

#line 6 "kernels/solver/state.cl"

#if STENCILS
typedef real entry;
#define ENTRIES (CELLS * FIELDS)

INLINE real entry_product(index_t i, entry a, entry b, global const uchar* mesh) {
    return a * b * (WEIGHT_OF(i) * (REAL(1.0) / DOMAIN_WEIGHT));
}
#else
typedef cplx entry;
#define ENTRIES MODES

INLINE real entry_product(index_t i, entry a, entry b, global const uchar* mesh) {
    return multiplicity(mode_at(i)) * inner(a, b);
}
#endif
#line 9 "kernels/solver/steps.cl"
#if NOISY
#line 1 "kernels/core/random.cl"
// Random numbers. A number depends on the seed, the step and its place alone, so a
// run repeats however its steps are grouped. `draw` holds the low and high words of the seed and of the step.

#line 1 "kernels/core/philox.cl"
// The counter-based generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC 2011), which turns a counter
// and a key into random bits. This is both OpenCL and C++, where engine/support/philox.hpp supplies mul_hi().

typedef struct {  // NOLINT(modernize-use-using)
    unsigned x, y, z, w;
} Words;

static inline Words philox(Words words, unsigned low_key, unsigned high_key) {
    const unsigned first = 0xd2511f53U;
    const unsigned second = 0xcd9e8d57U;
    for (int round = 0; round < 10; ++round) {
        const Words next = {mul_hi(second, words.z) ^ words.y ^ low_key, second * words.z,
                            mul_hi(first, words.x) ^ words.w ^ high_key, first * words.x};
        words = next;
        low_key += 0x9e3779b9U;
        high_key += 0xbb67ae85U;
    }
    return words;
}
#line 6 "kernels/core/random.cl"

// Two independent numbers of the standard normal distribution (Box and Muller).
__attribute__((noinline)) cplx normal_pair(ulong place, uint stream, int4 draw) {
    // The top bit keeps these apart from those of noise() in the initial condition.
    const Words counter = {(uint)place, (uint)(place >> 32) | stream << 16, draw.z, draw.w | 1U << 31};
    const Words bits = philox(counter, draw.x, draw.y);
    const float radius = sqrt(-2 * log((bits.x + 0.5f) * 0x1p-32f));
    const float angle = bits.y * 0x1p-31f;
    return (cplx)(radius * cospi(angle), radius * sinpi(angle));
}

// For engine/solver/problem/noise_check.cpp.
kernel void draw_normals(global cplx* normals, int count, int4 draw) {
    const int i = get_global_id(0);
    if (i < count) normals[i] = normal_pair((ulong)i << i % 40, i % 5, draw);
}
#line 11 "kernels/solver/steps.cl"
#endif
#line 12 "kernels/solver/steps.cl"

// Defines the type Uniforms.
#line 1 "generated/uniforms.cl"
typedef struct {
    real at[15];
} Uniforms;
#define uniforms_at(i) uniforms.at[i]
#line 15 "kernels/solver/steps.cl"

#define STEP_ARGUMENTS                                                                                      \
    global entry *state, global const entry *direction, global const entry *solutions, global real *result, \
        global real *kept_cells, global cplx *kept_modes, global const real *totals,                        \
        global const uchar *mesh, global const real *ghosts, int4 draw, real4 unit, int4 highest,           \
        Uniforms uniforms
#define STEP_PASSED                                                                                         \
    state, direction, solutions, result, kept_cells, kept_modes, totals, mesh, ghosts, draw, unit, highest, \
        uniforms

// The ghost planes of a step's input with that number.
#define GHOSTS(number) (ghosts + (size_t)(number)*2 * GHOST_PLANES * PLANE_CELLS)

// In an array of spectra, for a mode of field 0.
#define SPECTRUM(array, number, mode) array[(size_t)(number)*FIELD_MODES + (mode).index]

// Sines have no mode 0, and keep their mode N in its place.
INLINE Mode as_series(Mode mode, uint odd) {
    if ((odd & 1) != 0 && mode.x == 0) mode.x = NX;
    if ((odd & 2) != 0 && mode.y == 0) mode.y = NY;
    if ((odd & 4) != 0 && mode.z == 0) mode.z = NZ;
    return mode;
}

// The mode of a series that a transform has at that place, as one of field 0.
INLINE Mode series_mode(Mode place, uint odd) {
    const int x = (odd & 1) != 0 ? -place.x : place.x;
    const int y = (odd & 2) != 0 ? -place.y : place.y;
    const int z = (odd & 4) != 0 ? -place.z : place.z;
    return as_series(mode_of(x < 0 ? x + NX : x, y < 0 ? y + NY : y, z < 0 ? z + NZ : z, 0), odd);
}

// The value, or 0 where dealiasing drops it. Mode N of the sines goes with mode N − 1.
INLINE cplx if_held(Mode mode, uint odd, int4 highest, cplx value) {
    mode.x -= (odd & 1) != 0 && mode.x == NX ? 1 : 0;
    mode.y -= (odd & 2) != 0 && mode.y == NY ? 1 : 0;
    mode.z -= (odd & 4) != 0 && mode.z == NZ ? 1 : 0;
    return is_kept(mode, highest) ? value : (cplx)(0, 0);
}
#line 5 "kernels/solver/step_kernels.cl"
#ifdef DIVIDES
#line 1 "kernels/solver/divide.cl"
// Divides each mode by a small matrix, 1 − h J(k), where J is a Jacobian with its coefficients frozen. That
// is the implicit part of a semi-implicit step, and the preconditioner of every other solve.

#line 1 "kernels/solver/conjugates.cl"
// A spectrum may hold both a mode and its conjugate. Their difference is round-off that no transform sees,
// and that a linear instability would grow without end. So one work-item takes both, and keeps them
// conjugate.

#line 6 "kernels/solver/conjugates.cl"

INLINE index_t conjugate_place(Mode mode) {
    if (!WALL_X && mode.x != 0 && 2 * mode.x != NX) return MODES;  // It is not stored.
    return mode_of(mode.x, WALL_Y ? mode.y : (NY - mode.y) % NY, WALL_Z ? mode.z : (NZ - mode.z) % NZ, 0)
        .index;
}

INLINE cplx read_pair(global const cplx* spectrum, Mode mode, index_t other) {
    return other < MODES ? REAL(0.5) * (spectrum[mode.index] + conjugate(spectrum[other]))
                         : spectrum[mode.index];
}

INLINE void write_pair(global cplx* spectrum, Mode mode, index_t other, cplx value, bool adds) {
    if (other == mode.index) value.y = 0;
    if (other < MODES && other != mode.index)
        spectrum[other] = adds ? spectrum[other] + conjugate(value) : conjugate(value);
    spectrum[mode.index] = adds ? spectrum[mode.index] + value : value;
}
#line 6 "kernels/solver/divide.cl"
#if MODE_NOISE
#line 1 "kernels/solver/noise.cl"
// Noise in Fourier space, from the numbers of random.cl.

#line 5 "kernels/solver/noise.cl"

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
#line 8 "kernels/solver/divide.cl"
#endif
#line 9 "kernels/solver/divide.cl"

typedef struct {
    cplx matrix[FIELDS][COUPLED ? FIELDS : 1];  // The diagonal alone, unless COUPLED.
    real variance[FIELDS];                      // Of the thermal noise, which is added first.
    real conserved[FIELDS];                     // 1 where the mean must not change.
} Divisor;

// Defines find_divisor().
#error generated/divisor.cl is missing
#line 18 "kernels/solver/divide.cl"

INLINE cplx quotient(cplx a, cplx b) {
    if (b.y == 0) return a / b.x;
    const real scale = 1 / fmax(fabs(b.x), fabs(b.y));
    return product(a, conjugate(scale * b)) * (scale / norm_squared(scale * b));
}

#if COUPLED
INLINE void swap_if(bool condition, cplx* a, cplx* b) {
    const cplx first = *a;
    *a = condition ? *b : first;
    *b = condition ? first : *b;
}

// Gauss-Jordan elimination, with the largest pivot of each column.
INLINE void solve(Divisor* d, cplx* x) {
    FOR_FIELDS(i) {
        FOR_FIELDS(row) {
            if (row <= i) continue;
            const bool is_larger = norm_squared(d->matrix[row][i]) > norm_squared(d->matrix[i][i]);
            FOR_FIELDS(j) swap_if(is_larger, &d->matrix[row][j], &d->matrix[i][j]);
            swap_if(is_larger, x + row, x + i);
        }
        FOR_FIELDS(row) {
            if (row == i) continue;
            const cplx factor = quotient(d->matrix[row][i], d->matrix[i][i]);
            FOR_FIELDS(j) d->matrix[row][j] -= j > i ? product(factor, d->matrix[i][j]) : (cplx)(0, 0);
            x[row] -= product(factor, x[i]);
        }
    }
}

#endif

// The quotient of x, for that mode and its conjugate, replaces `result` or is added to it.
INLINE void write_quotient(Mode mode, index_t other, cplx* x, bool adds, STEP_ARGUMENTS) {
    Divisor d;
    find_divisor(&d, mode, STEP_PASSED);
    FOR_FIELDS(f) {
#if MODE_NOISE
        mode.field = f;
        x[f] += mode_noise(mode, d.variance[f], draw);
#endif
        // Growth is left out, so that no divisor comes near 0.
        if (!COUPLED) d.matrix[f][0].x = fmax(d.matrix[f][0].x, 1);
    }
#if COUPLED
    solve(&d, x);
#endif
    FOR_FIELDS(f) {
        const bool moves = is_kept(mode, highest) && !(is_mean(mode) && d.conserved[f] != 0);
        write_pair((global cplx*)result + f * FIELD_MODES, mode, other,
                   moves ? quotient(x[f], d.matrix[f][COUPLED ? f : 0]) : (cplx)(0, 0), adds);
    }
}

// Divides the spectra in `result`.
kernel void divide(STEP_ARGUMENTS) {
    const Mode mode = mode_at(get_global_id(0));
    const index_t other = conjugate_place(mode);
    if (get_global_id(0) >= FIELD_MODES || other < mode.index) return;
    cplx x[FIELDS];
    FOR_FIELDS(f) x[f] = read_pair((global cplx*)result + f * FIELD_MODES, mode, other);
    write_quotient(mode, other, x, false, STEP_PASSED);
}

// The last step of a schedule and the division in one, which saves storing the dividend.
#define DIVIDED_STEP(n)                                                     \
    kernel void divided_step(int adds, STEP_ARGUMENTS) {                    \
        const Mode mode = mode_at(get_global_id(0));                        \
        const index_t other = conjugate_place(mode);                        \
        if (get_global_id(0) >= FIELD_MODES || other < mode.index) return;  \
        cplx x[FIELDS];                                                     \
        work_##n(mode, x, STEP_PASSED);                                     \
        if (other < MODES) {                                                \
            cplx images[FIELDS];                                            \
            work_##n(mode_at(other), images, STEP_PASSED);                  \
            FOR_FIELDS(f) x[f] = REAL(0.5) * (x[f] + conjugate(images[f])); \
        }                                                                   \
        write_quotient(mode, other, x, adds, STEP_PASSED);                  \
    }

// Removes from `result` what no quotient has: conserved means, and the differences between conjugates.
kernel void remove_fixed_parts(STEP_ARGUMENTS) {
    const Mode mode = mode_at(get_global_id(0));
    const index_t other = conjugate_place(mode);
    if (get_global_id(0) >= FIELD_MODES || other < mode.index || other >= MODES) return;
    Divisor d;
    find_divisor(&d, mode, STEP_PASSED);
    FOR_FIELDS(f) {
        global cplx* spectrum = (global cplx*)result + f * FIELD_MODES;
        const cplx value = read_pair(spectrum, mode, other);
        write_pair(spectrum, mode, other, is_mean(mode) && d.conserved[f] != 0 ? (cplx)(0, 0) : value, false);
    }
}
#line 7 "kernels/solver/step_kernels.cl"
#endif
#line 1 "kernels/device/stencil/tiles.cl"
// Stencils on tiles in local memory, as a TilePlan (engine/compiler/schedule/tile_plan.hpp) lays them out.
//
// On a GPU, the GROUP items of a work-group share a tile, and each takes a run of rows. On a CPU one
// work-item has the whole tile, and its loops along x become vectors.

#line 7 "kernels/device/stencil/tiles.cl"

typedef struct {
    int x, y, z;  // Its first cell, in the box.
    local real* scratch;
} Tile;

// A shape is a tile's size along each axis. A region is an array in local memory: its first cell counted from
// the tile's, its place in the scratch, and its size along each axis.
typedef int4 Shape;
typedef int8 Region;

#define IN_TILES __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define PARTS(count, each) (((count) + (each)-1) / (each))
#define END_Y (AXES == 3 ? NY : FIRST_PLANE + OWN_PLANES)
#define END_Z (AXES == 3 ? FIRST_PLANE + OWN_PLANES : 1)
#define IN_TILE(region, dx, dy, dz)                                                                    \
    tile.scratch[region.s3 + ((z + (dz)-region.s2) * region.s5 + y + (dy)-region.s1) * region.s4 + x + \
                 (dx)-region.s0]

// The flags of a mask travel as the bits of a real number.
#if DOUBLE
#define FLAGS_AS_REAL(flags) as_double((long)(flags))
#define REAL_AS_FLAGS(value) (int)as_long(value)
#else
#define FLAGS_AS_REAL(flags) as_float((int)(flags))
#define REAL_AS_FLAGS(value) as_int(value)
#endif

INLINE uint tile_count(Shape shape) {
    return PARTS(NX, shape.x) * PARTS(AXES == 3 ? NY : OWN_PLANES, shape.y) *
           PARTS(AXES == 3 ? OWN_PLANES : 1, shape.z);
}

// They are numbered along x first.
INLINE Tile tile_of(uint number, Shape shape, local real* scratch) {
    const uint row = number / PARTS(NX, shape.x);
    Tile tile;
    tile.x = number % PARTS(NX, shape.x) * shape.x;
    tile.y = AXES == 3 ? row % PARTS(NY, shape.y) * shape.y : FIRST_PLANE + row * shape.y;
    tile.z = AXES == 3 ? FIRST_PLANE + row / PARTS(NY, shape.y) * shape.z : 0;
    tile.scratch = scratch;
    return tile;
}

INLINE Place place_in(Tile tile, int x, int y, int z, uint may_leave) {
    const Place at = {tile.x + x, tile.y + y, tile.z + z, may_leave, 0};
    return at;
}

// Some results that a work-item stores together: on a GPU all fields in a run of rows, and on a CPU a row of
// one field.
typedef struct {
    size_t first;
    int size;
    int fields;
    int rows;  // That lie within the slab.
} Batch;

// The cell x, y0, z that the counter k stands for, among the runs of a region.
#define RUNS_OF(region, run) (region.s4 * (region.s5 / (run)) * region.s6)
#define CELL_OF(k, region, run)                                                           \
    const int x = region.s0 + (k) % (uint)region.s4;                                      \
    const int y0 = region.s1 + (k) / (uint)region.s4 % (uint)(region.s5 / (run)) * (run); \
    const int z = region.s2 + (region.s6 == 1 ? 0 : (k) / (uint)(region.s4 * (region.s5 / (run))))

// Each kind of device has three loops:
//
// - COPY_INTO fills a region from an `address` of the place `at`, with a `conversion` of the value there. -
// WORK_OUT fills `count` arrays that follow each other and have the same region. - FINISH_TILE works out
// `count` results in the tile's own cells, and hands each batch to `finish`. - OPEN_TILE comes first. On a
// GPU it lets `before_finish` load what `finish` will need, so that a tile waits for
//   global memory only once.
#if GROUP > 1
typedef index_t point_t;
#define TILE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define FOR_BATCH(i) UNROLLED(i, batch.size) if ((int)i / batch.fields < batch.rows)
#define PLACE_IN_BATCH(i) (batch.first + i / batch.fields * (size_t)NX + i % batch.fields * (size_t)CELLS)

#define COPY_CELLS(region, address, conversion, may_leave)                                          \
    UNROLLED(turn, PARTS(RUNS_OF(region, 1), GROUP)) {                                              \
        const uint k = min(turn * GROUP + (uint)get_local_id(0), (uint)RUNS_OF(region, 1) - 1);     \
        CELL_OF(k, region, 1), y = y0;                                                              \
        const Place at = place_in(tile, x, y, z, may_leave);                                        \
        const real copied = conversion(*address);                                                   \
        if (turn * GROUP + get_local_id(0) < RUNS_OF(region, 1)) IN_TILE(region, 0, 0, 0) = copied; \
    }
#define COPY_INTO(region, address, conversion)            \
    if (!leaves_box(tile, region, ALL_AXES)) {            \
        COPY_CELLS(region, address, conversion, 0)        \
    } else {                                              \
        COPY_CELLS(region, address, conversion, ALL_AXES) \
    }

#define WORK_OUT(level, count, region, run)                                                      \
    _Pragma("unroll 1") for (uint k = get_local_id(0); k < RUNS_OF(region, run); k += GROUP) {   \
        CELL_OF(k, region, run);                                                                 \
        real found[run][count];                                                                  \
        UNROLLED(i, run) level(x, y0 + (int)i, z, found[i], tile, STEP_PASSED);                  \
        UNROLLED(i, run) {                                                                       \
            const int y = y0 + (int)i;                                                           \
            UNROLLED(n, count)(&IN_TILE(region, 0, 0, 0))[n * RUNS_OF(region, 1)] = found[i][n]; \
        }                                                                                        \
    }

#define FINISH_TILE(level, count, shape, run, finish)                                                   \
    _Pragma("unroll 1") for (uint k = get_local_id(0); k < shape.x * (shape.y / run) * shape.z;         \
                             k += GROUP) {                                                              \
        CELL_OF(k, ((Region)(0, 0, 0, 0, shape.x, shape.y, shape.z, 0)), run);                          \
        if ((NX % shape.x != 0 && tile.x + x >= NX) || (shape.z > 1 && tile.z + z >= END_Z)) continue;  \
        const Batch batch = {point_of(place_in(tile, x, y0, z, 0)), run * count, max(count, 1),         \
                             (AXES == 3 ? NY : OWN_PLANES) % shape.y == 0 ? run : END_Y - tile.y - y0}; \
        real found[run * count + 1];                                                                    \
        UNROLLED(i, run) {                                                                              \
            if ((int)i < batch.rows) level(x, y0 + (int)i, z, found + i * count, tile, STEP_PASSED);    \
        }                                                                                               \
        finish(ending, batch, found, state, result, mesh);                                              \
    }
#else
typedef size_t point_t;
#define TILE_BARRIER()
// Eight values at a time, which is what rows are padded to.
#if DOUBLE
#define EIGHT_AT_ONCE _Pragma("clang loop vectorize(assume_safety) vectorize_width(4) interleave_count(2)")
#else
#define EIGHT_AT_ONCE _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#endif
#define IN_VECTORS(x, first, end) EIGHT_AT_ONCE for (int x = (first); x < (end); ++x)
#define FOR_BATCH(i) IN_VECTORS(i, 0, batch.size)
#define PLACE_IN_BATCH(i) (batch.first + i)
#define FOR_ROWS(first_y, end_y, first_z, end_z)                  \
    _Pragma("unroll 1") for (int z = (first_z); z < (end_z); ++z) \
        _Pragma("unroll 1") for (int y = (first_y); y < (end_y); ++y)
#define FOR_ROWS_OF(region) FOR_ROWS(region.s1, region.s1 + region.s5, region.s2, region.s2 + region.s6)

// Only the ends of a row that lie beyond the box are copied cell by cell.
#define COPY_INTO(region, address, conversion)                                                 \
    FOR_ROWS_OF(region) {                                                                      \
        const int first = max(region.s0, -tile.x);                                             \
        const int end = min(region.s0 + region.s4, NX - tile.x);                               \
        _Pragma("unroll 1") for (int k = 0; k < region.s4 - (end - first); ++k) {              \
            const int x = region.s0 + k < first ? region.s0 + k : region.s0 + k + end - first; \
            const Place at = place_in(tile, x, y, z, ALL_AXES);                                \
            IN_TILE(region, 0, 0, 0) = conversion(*address);                                   \
        }                                                                                      \
        const Place at = place_in(tile, 0, y, z, ALL_AXES - 1);                                \
        IN_VECTORS(x, first, end) IN_TILE(region, 0, 0, 0) = conversion(address[x]);           \
    }

#define WORK_OUT(level, count, region, run)                                               \
    FOR_ROWS_OF(region) IN_VECTORS(x, region.s0, region.s0 + region.s4) {                 \
        real found[count];                                                                \
        level(x, y, z, found, tile, STEP_PASSED);                                         \
        UNROLLED(n, count)(&IN_TILE(region, 0, 0, 0))[n * RUNS_OF(region, 1)] = found[n]; \
    }

#define FINISH_TILE(level, count, shape, run, finish)                                                    \
    FOR_ROWS(0, min(shape.y, END_Y - tile.y), 0, min(shape.z, END_Z - tile.z)) {                         \
        const int width = NX % shape.x == 0 ? shape.x : min(shape.x, NX - tile.x);                       \
        real rows[count + 1][WIDEST_TILE];                                                               \
        IN_VECTORS(x, 0, width) {                                                                        \
            real found[count + 1];                                                                       \
            level(x, y, z, found, tile, STEP_PASSED);                                                    \
            UNROLLED(n, count) rows[n][x] = found[n];                                                    \
        }                                                                                                \
        _Pragma("unroll 1") for (int n = 0; n < count; ++n) {                                            \
            const Batch batch = {(size_t)n * CELLS + point_of(place_in(tile, 0, y, z, 0)), width, 1, 1}; \
            finish(ending, batch, rows[n], state, result, mesh);                                         \
        }                                                                                                \
    }
#endif

INLINE point_t point_of(Place at) {
    return ((point_t)at.z * NY + at.y - FIRST_ROW) * NX + at.x;
}

// Whether some of a region lies beyond the box, along any of the axes, which are bits.
INLINE bool leaves_box(Tile tile, Region region, uint axes) {
    return ((axes & 1) != 0 && (tile.x + region.s0 < 0 || tile.x + region.s0 + region.s4 > NX)) ||
           ((axes & 2) != 0 && (tile.y + region.s1 < 0 || tile.y + region.s1 + region.s5 > NY)) ||
           ((axes & 4) != 0 && (tile.z + region.s2 < 0 || tile.z + region.s2 + region.s6 > NZ));
}

INLINE bool meets_wall(Tile tile, Region region) {
    return leaves_box(tile, region, WALL_X + 2 * WALL_Y + 4 * WALL_Z);
}

#define SIGNED(value) sign_at(at, 0, 0, flux_axes) * (value)

INLINE void copy_values(Tile tile, Region region, global const real* values, global const real* ghosts,
                        uint flux_axes) {
    COPY_INTO(region, address_of(values, ghosts, at, 0, 0, flux_axes), SIGNED);
}

INLINE void copy_flags(Tile tile, Region region, global const uchar* mesh) {
    COPY_INTO(region, (&FLAGS_OF(cell_in_box(at))), FLAGS_AS_REAL);
}

// Replaces the values beyond the walls by their mirror images. One whose image lies outside the region is
// never read.
INLINE void mirror_region(Tile tile, Region region, uint flux_axes) {
    _Pragma("unroll 1") for (uint k = get_local_id(0); k < RUNS_OF(region, 1); k += GROUP) {
        CELL_OF(k, region, 1), y = y0;
        const Place at = place_in(tile, x, y, z, ALL_AXES);
        int to[3];
        bool is_image = false;
        bool has_source = true;
        UNROLLED(axis, 3) {
            const int index = index_of(at, axis);
            const bool is_beyond = WALL_ALONG(axis) && (index < 0 || index >= SIZE_ALONG(axis));
            to[axis] = is_beyond ? source_index(at, axis, 0, (flux_axes >> axis & 1) != 0) - index : 0;
            const int within = to[axis] + (axis == 0   ? x - region.s0
                                           : axis == 1 ? y - region.s1
                                                       : z - region.s2);
            is_image |= is_beyond;
            has_source &= within >= 0 && within < (axis == 0 ? region.s4 : axis == 1 ? region.s5 : region.s6);
        }
        if (is_image && has_source)
            IN_TILE(region, 0, 0, 0) = sign_at(at, 0, 0, flux_axes) * IN_TILE(region, to[0], to[1], to[2]);
        // A CPU skips the middle of a row within the box.
        if (GROUP == 1 && !is_image)
            k += max(0, min(WALL_X ? NX - tile.x : INT_MAX, region.s0 + region.s4) - x - 1);
    }
}
#line 9 "kernels/solver/step_kernels.cl"

INLINE void store_results(int ending, Batch batch, real* values, global const entry* state,
                          global real* result, global const uchar* mesh) {
    FOR_BATCH(i) result[PLACE_IN_BATCH(i)] = values[i];
}

// A launch may start at any tile, and wraps round after the last.
#define TILES_STEP(n, values, shape)                                                             \
    kernel IN_TILES void step_##n(int first_tile, STEP_ARGUMENTS) {                              \
        local real scratch[values];                                                              \
        work_##n(tile_of((first_tile + get_group_id(0)) % tile_count(shape), shape, scratch), 0, \
                 STEP_PASSED);                                                                   \
    }

#define POINTS_STEP(n)                                                            \
    kernel void step_##n(STEP_ARGUMENTS) {                                        \
        if (get_global_id(0) < CELLS) work_##n(get_global_id(0), 0, STEP_PASSED); \
    }

// It works out all values before it writes any, so that a preconditioner can work in place.
#define MODES_STEP(n, count)                                                      \
    kernel void step_##n(STEP_ARGUMENTS) {                                        \
        if (get_global_id(0) >= FIELD_MODES) return;                              \
        const Mode mode = mode_at(get_global_id(0));                              \
        cplx values[count];                                                       \
        work_##n(mode, values, STEP_PASSED);                                      \
        UNROLLED(i, count) SPECTRUM(((global cplx*)result), i, mode) = values[i]; \
    }

// The sums and the largest sizes of up to four values.
#define TOTALS_STEP(n)                                                             \
    kernel void step_##n(global Totals* groups, STEP_ARGUMENTS) {                  \
        local Totals shared[GROUP];                                                \
        Tally tally = empty_tally();                                               \
        TALLY_SHARE_OF(&tally, point, CELLS, get_group_id(0), get_num_groups(0), { \
            UNROLLED(k, 4) terms[k] = 0;                                           \
            work_##n(point, terms, STEP_PASSED);                                   \
            UNROLLED(k, 4) candidates[k] = fabs(terms[k]);                         \
        })                                                                         \
        finish_group(tally, shared, groups);                                       \
    }

INLINE void tally_results(Tally* tally, Batch batch, real* values, global const entry* state,
                          global real* result, global const uchar* mesh) {
#if GROUP > 1
    UNROLLED(row, batch.size / batch.fields) {
        real terms[4];
        UNROLLED(k, 4)
        terms[k] = k < batch.fields && (int)row < batch.rows ? values[row * batch.fields + k] : 0;
        const real weight = (int)row < batch.rows ? WEIGHT_OF(batch.first + row * NX) : 0;
        add_to(tally, weight * vload4(0, terms), fabs(vload4(0, terms)));
    }
#else
    const real4 own = (real4)(0, 1, 2, 3) == (real)(batch.first / CELLS) ? (real4)(1) : (real4)(0);
    const real largest = largest_of(values, batch.size, true);
    if (WEIGHTED) FOR_BATCH(i) values[i] *= WEIGHT_OF(batch.first % CELLS + i);
    add_to(tally, own != 0 ? (real4)(sum_of(values, batch.size)) : own, own != 0 ? (real4)(largest) : own);
#endif
}

// The same for stencils. Each group takes some tiles, and at the end its scratch serves the sums.
#define TILE_TOTALS_STEP(n, values, shape)                                                       \
    kernel IN_TILES void step_##n(global Totals* groups, STEP_ARGUMENTS) {                       \
        local Totals scratch[PARTS(values, 8) > GROUP ? PARTS(values, 8) : GROUP];               \
        Tally tally = empty_tally();                                                             \
        for (uint tile = get_group_id(0); tile < tile_count(shape); tile += get_num_groups(0)) { \
            work_##n(tile_of(tile, shape, (local real*)scratch), &tally, STEP_PASSED);           \
            TILE_BARRIER();                                                                      \
        }                                                                                        \
        finish_group(tally, scratch, groups);                                                    \
    }

#if STENCILS
#pragma clang fp contract(fast)
#endif
#line 1 "kernels/solver/chebyshev.cl"
// The stages of a stabilised explicit step of second order (engine/solver/stepping/chebyshev.hpp). With
// f = h du/dt, they are
//
//     Y₁ = Y₀ + μ₁ f(Y₀),     Yⱼ = Yⱼ₋₁ + κⱼ (Yⱼ₋₁ − Yⱼ₋₂) + μⱼ f(Yⱼ₋₁) + γⱼ f(Y₀).
//
// Substeps follow each other, and their stages are numbered on. Each stage overwrites the last but one, so
// they alternate between two arrays. The error is the sum of the third differences y₃ − 3y₂ + 3y₁ − y₀ of
// each three substeps.
//
// Without stages, the same formula makes the power iteration  W ← Y₀ + f(W) − f(Y₀),  after f(Y₀) itself.

typedef struct {
    global const real* older;
    global real* first_rates;
    global real* error;
    real4 weights;  // κ, μ, γ, and that of its result in the error.
    bool opens_substep;
    bool opens_error;
    bool has_result;
} Stage;

// `plan` has the stages of a substep, the substeps whose error is summed up or 0, and the first stage of this
// launch and the one after its last. `table` has κ, μ and γ of each stage, for each count of stages in turn.
#define STAGE_ARGUMENTS                                                                                     \
    int4 plan, global const real4 *restrict table, global real *start, global real *even, global real *odd, \
        global real *first_rates, global real *error
#define STAGE_PASSED plan, table, start, even, odd, first_rates, error
#define INPUT_OF(n) ((n) == 0 ? start : (n) % 2 == 0 ? odd : even)
#define OUTPUT_OF(n) ((n) % 2 == 0 ? even : odd)

INLINE Stage stage_of(int n, STAGE_ARGUMENTS) {
    const int stages = max(plan.x, 1);
    const int j = plan.x == 0 ? n : n % stages;
    const int substep = n / stages;
    Stage stage;
    stage.older = n == 1 || plan.x == 0 ? start : OUTPUT_OF(n);
    stage.first_rates = first_rates;
    stage.error = error;
    stage.weights = plan.x == 0 ? (real4)(-1, 1, -1, 0) : table[stages * (stages - 1) / 2 + j];
    // The end of one triple is the start of the next, and the two weights cancel.
    if (j == stages - 1 && plan.y > 0)
        stage.weights.w = substep % 3 == 0 ? 3 : substep % 3 == 1 ? -3 : substep + 1 == plan.y ? 1 : 0;
    stage.opens_substep = j == 0;
    stage.opens_error = n == 0 && plan.y > 0;
    stage.has_result = plan.x > 0 || n > 0;
    return stage;
}

// Takes the rates at `state`, and stores the next stage.
INLINE void finish_stage(Stage stage, Batch batch, real* values, global const entry* state,
                         global real* result, global const uchar* mesh) {
    global const real* own = (global const real*)state;
    if (stage.opens_substep) {
        FOR_BATCH(i) stage.first_rates[PLACE_IN_BATCH(i)] = values[i];
        if (!stage.has_result) return;
        FOR_BATCH(i) values[i] = own[PLACE_IN_BATCH(i)] + stage.weights.y * values[i];
        if (stage.opens_error) FOR_BATCH(i) stage.error[PLACE_IN_BATCH(i)] = -own[PLACE_IN_BATCH(i)];
    } else {
        FOR_BATCH(i) {
            const size_t place = PLACE_IN_BATCH(i);
            values[i] =
                own[place] + (stage.weights.x * (own[place] - stage.older[place]) +
                              (stage.weights.y * values[i] + stage.weights.z * stage.first_rates[place]));
        }
    }
    FOR_BATCH(i) result[PLACE_IN_BATCH(i)] = values[i];
    if (stage.weights.w != 0) FOR_BATCH(i) stage.error[PLACE_IN_BATCH(i)] += stage.weights.w * values[i];
}

// A stage whose rates are stored already.
kernel void stage_from_rates(STAGE_ARGUMENTS, global const real* rates) {
    const Batch batch = {get_global_id(0), 1, 1, 1};
    if (batch.first >= (size_t)ENTRIES * (sizeof(entry) / sizeof(real))) return;
    real value = rates[batch.first];
    finish_stage(stage_of(plan.z, STAGE_PASSED), batch, &value, (global const entry*)INPUT_OF(plan.z),
                 OUTPUT_OF(plan.z), 0);
}

// The last step of a schedule and its stage in one. With a chain, which needs kernels/core/tickets.cl, a
// launch makes many stages.
#define RUN_STAGE(n, number, tile, shape) \
    state = INPUT_OF(number);             \
    result = OUTPUT_OF(number);           \
    work_##n(tile_of(tile, shape, scratch), stage_of(number, STAGE_PASSED), STEP_PASSED)
#if CHAINED
#define STAGE_STEP(n, values, shape)                                                                     \
    kernel IN_TILES void stage(STAGE_ARGUMENTS, global uint* counters, int first_tile, STEP_ARGUMENTS) { \
        local real scratch[values];                                                                      \
        local uint drawn;                                                                                \
        const uint tiles = tile_count(shape);                                                            \
        const uint end = (plan.w - plan.z) * tiles;                                                      \
        const bool leads = get_local_id(0) == 0;                                                         \
        uint next = leads ? atomic_inc(counters + DRAWN) : 0;                                            \
        while (true) {                                                                                   \
            while (leads && next < end && count_of(counters + DONE) < next / tiles * tiles) continue;    \
            if (leads) drawn = next;                                                                     \
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                         \
            const uint ticket = drawn;                                                                   \
            if (ticket >= end) break;                                                                    \
            RUN_STAGE(n, (int)(plan.z + ticket / tiles), ticket % tiles, shape);                         \
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                         \
            if (leads) count_up(counters + DONE, 1);                                                     \
            if (leads) next = atomic_inc(counters + DRAWN);                                              \
        }                                                                                                \
        if (leads) leave(counters);                                                                      \
    }
#else
// Every other stage takes the tiles backwards, and so starts with what the cache still holds. That does not
// pay for a state far larger than any cache.
#define GROUP_IN_TURN                                                        \
    (plan.z % 2 == 0 || ENTRIES > (1 << 26) / sizeof(real) ? get_group_id(0) \
                                                           : get_num_groups(0) - 1 - get_group_id(0))
#define STAGE_STEP(n, values, shape)                                                                     \
    kernel IN_TILES void stage(STAGE_ARGUMENTS, global uint* counters, int first_tile, STEP_ARGUMENTS) { \
        local real scratch[values];                                                                      \
        RUN_STAGE(n, plan.z, (first_tile + GROUP_IN_TURN) % tile_count(shape), shape);                   \
    }
#endif

// The state plus noise of each field's amplitude, which starts a power iteration.
kernel void perturb(global real* restrict perturbed, global const real* restrict state,
                    global const real* restrict amplitudes, global const uchar* restrict mesh) {
    const size_t each = (size_t)ENTRIES / FIELDS * (sizeof(entry) / sizeof(real));
    const size_t i = get_global_id(0);
    if (i >= each * FIELDS) return;
    // Two rounds of multiplying and folding mix the bits well enough.
    ulong bits = ((FIRST_CELL + i % each) * FIELDS + i / each + 1) * 0x9e3779b97f4a7c15UL;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9UL;
    const real noise = (int)(bits >> 32) * REAL(0x1p-31) / (STENCILS ? 1 : sqrt(BOX_CELLS));
    perturbed[i] = !STENCILS || IS_INSIDE(i % each) ? state[i] + amplitudes[i / each] * noise : 0;
}
#line 2 "generated/steps.cl"
INLINE void work_0_last(int x, int y, int z, real* u, Tile tile, STEP_ARGUMENTS) {
    Place at = place_in(tile, x, y, z, 0);
    const point_t point = point_of(at);
    if (MASKED) at.flags = FLAGS_OF(FIRST_CELL + point);
    const real t1 = VALUE(state, 0, point);
    const real t2 = VALUE(state, 1, point);
    const real t3 = VALUE(state, 2, point);
    const real t4 = VALUE(state, 3, point);
    const real t5 = VALUE(state, 4, point);
    const real t6 = VALUE(state, 5, point);
    const real t7 = map_value(at, 0, mesh);
    const real t8 = t1 * t1;
    const real t9 = t2 * t2;
    const real t10 = t3 * t3;
    const real t11 = t4 * t4;
    const real t12 = t5 * t5;
    const real t13 = t6 * t6;
    const real t14 = t8 + t9;
    const real t15 = t10 + t14;
    const real t16 = t11 + t15;
    const real t17 = t12 + t16;
    const real t18 = t13 + t17;
    const real t19 = t1 * REAL(2.0);
    const real t20 = t1 * t8;
    const real t21 = REAL(4.0) * t20;
    const real t22 = t20 - t1;
    const real t23 = t1 * t18;
    const real t24 = REAL(4.0) * t23;
    const real t25 = t24 - t21;
    const real t26 = REAL(0.75) * t25;
    const real t27 = t22 + t26;
    const real t28 = t7 > 0 ? 1 : 0;
    const real t29 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 0, -2, 0);
    const real t30 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 0, 2, 0);
    const real t31 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 0, -1, 0);
    const real t32 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 0, 1, 0);
    const real t33 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 1, -2, 0);
    const real t34 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 1, 2, 0);
    const real t35 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 1, -1, 0);
    const real t36 = value_at(&VALUE(state, 0, 0), GHOSTS(0), at, 1, 1, 0);
    const real t37 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 0, -2, 0);
    const real t38 = t7 == t37 ? 1 : 0;
    const real t39 = t38 != 0 ? t29 : 0;
    const real t40 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 0, -2, 0);
    const real t41 = t7 == t40 ? 1 : 0;
    const real t42 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 0, -2, 0);
    const real t43 = t41 != 0 ? t42 : 0;
    const real t44 = t39 + t43;
    const real t45 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 0, -2, 0);
    const real t46 = t7 == t45 ? 1 : 0;
    const real t47 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 0, -2, 0);
    const real t48 = t46 != 0 ? t47 : 0;
    const real t49 = t44 + t48;
    const real t50 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 0, -2, 0);
    const real t51 = t7 == t50 ? 1 : 0;
    const real t52 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 0, -2, 0);
    const real t53 = t51 != 0 ? t52 : 0;
    const real t54 = t49 + t53;
    const real t55 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 0, -2, 0);
    const real t56 = t7 == t55 ? 1 : 0;
    const real t57 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 0, -2, 0);
    const real t58 = t56 != 0 ? t57 : 0;
    const real t59 = t54 + t58;
    const real t60 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 0, -2, 0);
    const real t61 = t7 == t60 ? 1 : 0;
    const real t62 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 0, -2, 0);
    const real t63 = t61 != 0 ? t62 : 0;
    const real t64 = t59 + t63;
    const real t65 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 0, 2, 0);
    const real t66 = t7 == t65 ? 1 : 0;
    const real t67 = t66 != 0 ? t30 : 0;
    const real t68 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 0, 2, 0);
    const real t69 = t7 == t68 ? 1 : 0;
    const real t70 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 0, 2, 0);
    const real t71 = t69 != 0 ? t70 : 0;
    const real t72 = t67 + t71;
    const real t73 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 0, 2, 0);
    const real t74 = t7 == t73 ? 1 : 0;
    const real t75 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 0, 2, 0);
    const real t76 = t74 != 0 ? t75 : 0;
    const real t77 = t72 + t76;
    const real t78 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 0, 2, 0);
    const real t79 = t7 == t78 ? 1 : 0;
    const real t80 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 0, 2, 0);
    const real t81 = t79 != 0 ? t80 : 0;
    const real t82 = t77 + t81;
    const real t83 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 0, 2, 0);
    const real t84 = t7 == t83 ? 1 : 0;
    const real t85 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 0, 2, 0);
    const real t86 = t84 != 0 ? t85 : 0;
    const real t87 = t82 + t86;
    const real t88 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 0, 2, 0);
    const real t89 = t7 == t88 ? 1 : 0;
    const real t90 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 0, 2, 0);
    const real t91 = t89 != 0 ? t90 : 0;
    const real t92 = t87 + t91;
    const real t93 = t64 + t92;
    const real t94 = t93 - t19;
    const real t95 = REAL(0.08333333333333333) * t94;
    const real t96 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 0, -1, 0);
    const real t97 = t7 == t96 ? 1 : 0;
    const real t98 = t97 != 0 ? t31 : 0;
    const real t99 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 0, -1, 0);
    const real t100 = t7 == t99 ? 1 : 0;
    const real t101 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 0, -1, 0);
    const real t102 = t100 != 0 ? t101 : 0;
    const real t103 = t98 + t102;
    const real t104 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 0, -1, 0);
    const real t105 = t7 == t104 ? 1 : 0;
    const real t106 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 0, -1, 0);
    const real t107 = t105 != 0 ? t106 : 0;
    const real t108 = t103 + t107;
    const real t109 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 0, -1, 0);
    const real t110 = t7 == t109 ? 1 : 0;
    const real t111 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 0, -1, 0);
    const real t112 = t110 != 0 ? t111 : 0;
    const real t113 = t108 + t112;
    const real t114 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 0, -1, 0);
    const real t115 = t7 == t114 ? 1 : 0;
    const real t116 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 0, -1, 0);
    const real t117 = t115 != 0 ? t116 : 0;
    const real t118 = t113 + t117;
    const real t119 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 0, -1, 0);
    const real t120 = t7 == t119 ? 1 : 0;
    const real t121 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 0, -1, 0);
    const real t122 = t120 != 0 ? t121 : 0;
    const real t123 = t118 + t122;
    const real t124 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 0, 1, 0);
    const real t125 = t7 == t124 ? 1 : 0;
    const real t126 = t125 != 0 ? t32 : 0;
    const real t127 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 0, 1, 0);
    const real t128 = t7 == t127 ? 1 : 0;
    const real t129 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 0, 1, 0);
    const real t130 = t128 != 0 ? t129 : 0;
    const real t131 = t126 + t130;
    const real t132 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 0, 1, 0);
    const real t133 = t7 == t132 ? 1 : 0;
    const real t134 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 0, 1, 0);
    const real t135 = t133 != 0 ? t134 : 0;
    const real t136 = t131 + t135;
    const real t137 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 0, 1, 0);
    const real t138 = t7 == t137 ? 1 : 0;
    const real t139 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 0, 1, 0);
    const real t140 = t138 != 0 ? t139 : 0;
    const real t141 = t136 + t140;
    const real t142 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 0, 1, 0);
    const real t143 = t7 == t142 ? 1 : 0;
    const real t144 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 0, 1, 0);
    const real t145 = t143 != 0 ? t144 : 0;
    const real t146 = t141 + t145;
    const real t147 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 0, 1, 0);
    const real t148 = t7 == t147 ? 1 : 0;
    const real t149 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 0, 1, 0);
    const real t150 = t148 != 0 ? t149 : 0;
    const real t151 = t146 + t150;
    const real t152 = t123 + t151;
    const real t153 = t152 - t19;
    const real t154 = REAL(1.3333333333333335) * t153;
    const real t155 = t154 - t95;
    const real t156 = uniforms_at(3) * t155;
    const real t157 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 1, -2, 0);
    const real t158 = t7 == t157 ? 1 : 0;
    const real t159 = t158 != 0 ? t33 : 0;
    const real t160 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 1, -2, 0);
    const real t161 = t7 == t160 ? 1 : 0;
    const real t162 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 1, -2, 0);
    const real t163 = t161 != 0 ? t162 : 0;
    const real t164 = t159 + t163;
    const real t165 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 1, -2, 0);
    const real t166 = t7 == t165 ? 1 : 0;
    const real t167 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 1, -2, 0);
    const real t168 = t166 != 0 ? t167 : 0;
    const real t169 = t164 + t168;
    const real t170 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 1, -2, 0);
    const real t171 = t7 == t170 ? 1 : 0;
    const real t172 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 1, -2, 0);
    const real t173 = t171 != 0 ? t172 : 0;
    const real t174 = t169 + t173;
    const real t175 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 1, -2, 0);
    const real t176 = t7 == t175 ? 1 : 0;
    const real t177 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 1, -2, 0);
    const real t178 = t176 != 0 ? t177 : 0;
    const real t179 = t174 + t178;
    const real t180 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 1, -2, 0);
    const real t181 = t7 == t180 ? 1 : 0;
    const real t182 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 1, -2, 0);
    const real t183 = t181 != 0 ? t182 : 0;
    const real t184 = t179 + t183;
    const real t185 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 1, 2, 0);
    const real t186 = t7 == t185 ? 1 : 0;
    const real t187 = t186 != 0 ? t34 : 0;
    const real t188 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 1, 2, 0);
    const real t189 = t7 == t188 ? 1 : 0;
    const real t190 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 1, 2, 0);
    const real t191 = t189 != 0 ? t190 : 0;
    const real t192 = t187 + t191;
    const real t193 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 1, 2, 0);
    const real t194 = t7 == t193 ? 1 : 0;
    const real t195 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 1, 2, 0);
    const real t196 = t194 != 0 ? t195 : 0;
    const real t197 = t192 + t196;
    const real t198 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 1, 2, 0);
    const real t199 = t7 == t198 ? 1 : 0;
    const real t200 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 1, 2, 0);
    const real t201 = t199 != 0 ? t200 : 0;
    const real t202 = t197 + t201;
    const real t203 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 1, 2, 0);
    const real t204 = t7 == t203 ? 1 : 0;
    const real t205 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 1, 2, 0);
    const real t206 = t204 != 0 ? t205 : 0;
    const real t207 = t202 + t206;
    const real t208 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 1, 2, 0);
    const real t209 = t7 == t208 ? 1 : 0;
    const real t210 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 1, 2, 0);
    const real t211 = t209 != 0 ? t210 : 0;
    const real t212 = t207 + t211;
    const real t213 = t184 + t212;
    const real t214 = t213 - t19;
    const real t215 = REAL(0.08333333333333333) * t214;
    const real t216 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 1, -1, 0);
    const real t217 = t7 == t216 ? 1 : 0;
    const real t218 = t217 != 0 ? t35 : 0;
    const real t219 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 1, -1, 0);
    const real t220 = t7 == t219 ? 1 : 0;
    const real t221 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 1, -1, 0);
    const real t222 = t220 != 0 ? t221 : 0;
    const real t223 = t218 + t222;
    const real t224 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 1, -1, 0);
    const real t225 = t7 == t224 ? 1 : 0;
    const real t226 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 1, -1, 0);
    const real t227 = t225 != 0 ? t226 : 0;
    const real t228 = t223 + t227;
    const real t229 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 1, -1, 0);
    const real t230 = t7 == t229 ? 1 : 0;
    const real t231 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 1, -1, 0);
    const real t232 = t230 != 0 ? t231 : 0;
    const real t233 = t228 + t232;
    const real t234 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 1, -1, 0);
    const real t235 = t7 == t234 ? 1 : 0;
    const real t236 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 1, -1, 0);
    const real t237 = t235 != 0 ? t236 : 0;
    const real t238 = t233 + t237;
    const real t239 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 1, -1, 0);
    const real t240 = t7 == t239 ? 1 : 0;
    const real t241 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 1, -1, 0);
    const real t242 = t240 != 0 ? t241 : 0;
    const real t243 = t238 + t242;
    const real t244 = value_at(&VALUE((&MAP_OF(0, 0)), 0, 0), GHOSTS(6), at, 1, 1, 0);
    const real t245 = t7 == t244 ? 1 : 0;
    const real t246 = t245 != 0 ? t36 : 0;
    const real t247 = value_at(&VALUE((&MAP_OF(0, 0)), 1, 0), GHOSTS(7), at, 1, 1, 0);
    const real t248 = t7 == t247 ? 1 : 0;
    const real t249 = value_at(&VALUE(state, 1, 0), GHOSTS(1), at, 1, 1, 0);
    const real t250 = t248 != 0 ? t249 : 0;
    const real t251 = t246 + t250;
    const real t252 = value_at(&VALUE((&MAP_OF(0, 0)), 2, 0), GHOSTS(8), at, 1, 1, 0);
    const real t253 = t7 == t252 ? 1 : 0;
    const real t254 = value_at(&VALUE(state, 2, 0), GHOSTS(2), at, 1, 1, 0);
    const real t255 = t253 != 0 ? t254 : 0;
    const real t256 = t251 + t255;
    const real t257 = value_at(&VALUE((&MAP_OF(0, 0)), 3, 0), GHOSTS(9), at, 1, 1, 0);
    const real t258 = t7 == t257 ? 1 : 0;
    const real t259 = value_at(&VALUE(state, 3, 0), GHOSTS(3), at, 1, 1, 0);
    const real t260 = t258 != 0 ? t259 : 0;
    const real t261 = t256 + t260;
    const real t262 = value_at(&VALUE((&MAP_OF(0, 0)), 4, 0), GHOSTS(10), at, 1, 1, 0);
    const real t263 = t7 == t262 ? 1 : 0;
    const real t264 = value_at(&VALUE(state, 4, 0), GHOSTS(4), at, 1, 1, 0);
    const real t265 = t263 != 0 ? t264 : 0;
    const real t266 = t261 + t265;
    const real t267 = value_at(&VALUE((&MAP_OF(0, 0)), 5, 0), GHOSTS(11), at, 1, 1, 0);
    const real t268 = t7 == t267 ? 1 : 0;
    const real t269 = value_at(&VALUE(state, 5, 0), GHOSTS(5), at, 1, 1, 0);
    const real t270 = t268 != 0 ? t269 : 0;
    const real t271 = t266 + t270;
    const real t272 = t243 + t271;
    const real t273 = t272 - t19;
    const real t274 = REAL(1.3333333333333335) * t273;
    const real t275 = t274 - t215;
    const real t276 = uniforms_at(4) * t275;
    const real t277 = t156 + t276;
    const real t278 = uniforms_at(1) * t277;
    const real t279 = t27 - t278;
    const real t280 = uniforms_at(2) * t279;
    const real t281 = -(t280);
    const real t282 = t28 != 0 ? t281 : 0;
    const real t283 = uniforms_at(0) * t282;
    u[0] = t283;
    const real t284 = map_value(at, 1, mesh);
    const real t285 = t2 * REAL(2.0);
    const real t286 = t2 * t9;
    const real t287 = REAL(4.0) * t286;
    const real t288 = t286 - t2;
    const real t289 = t2 * t18;
    const real t290 = REAL(4.0) * t289;
    const real t291 = t290 - t287;
    const real t292 = REAL(0.75) * t291;
    const real t293 = t288 + t292;
    const real t294 = t284 > 0 ? 1 : 0;
    const real t295 = t284 == t37 ? 1 : 0;
    const real t296 = t295 != 0 ? t29 : 0;
    const real t297 = t284 == t40 ? 1 : 0;
    const real t298 = t297 != 0 ? t42 : 0;
    const real t299 = t296 + t298;
    const real t300 = t284 == t45 ? 1 : 0;
    const real t301 = t300 != 0 ? t47 : 0;
    const real t302 = t299 + t301;
    const real t303 = t284 == t50 ? 1 : 0;
    const real t304 = t303 != 0 ? t52 : 0;
    const real t305 = t302 + t304;
    const real t306 = t284 == t55 ? 1 : 0;
    const real t307 = t306 != 0 ? t57 : 0;
    const real t308 = t305 + t307;
    const real t309 = t284 == t60 ? 1 : 0;
    const real t310 = t309 != 0 ? t62 : 0;
    const real t311 = t308 + t310;
    const real t312 = t284 == t65 ? 1 : 0;
    const real t313 = t312 != 0 ? t30 : 0;
    const real t314 = t284 == t68 ? 1 : 0;
    const real t315 = t314 != 0 ? t70 : 0;
    const real t316 = t313 + t315;
    const real t317 = t284 == t73 ? 1 : 0;
    const real t318 = t317 != 0 ? t75 : 0;
    const real t319 = t316 + t318;
    const real t320 = t284 == t78 ? 1 : 0;
    const real t321 = t320 != 0 ? t80 : 0;
    const real t322 = t319 + t321;
    const real t323 = t284 == t83 ? 1 : 0;
    const real t324 = t323 != 0 ? t85 : 0;
    const real t325 = t322 + t324;
    const real t326 = t284 == t88 ? 1 : 0;
    const real t327 = t326 != 0 ? t90 : 0;
    const real t328 = t325 + t327;
    const real t329 = t284 == t96 ? 1 : 0;
    const real t330 = t329 != 0 ? t31 : 0;
    const real t331 = t284 == t99 ? 1 : 0;
    const real t332 = t331 != 0 ? t101 : 0;
    const real t333 = t330 + t332;
    const real t334 = t284 == t104 ? 1 : 0;
    const real t335 = t334 != 0 ? t106 : 0;
    const real t336 = t333 + t335;
    const real t337 = t284 == t109 ? 1 : 0;
    const real t338 = t337 != 0 ? t111 : 0;
    const real t339 = t336 + t338;
    const real t340 = t284 == t114 ? 1 : 0;
    const real t341 = t340 != 0 ? t116 : 0;
    const real t342 = t339 + t341;
    const real t343 = t284 == t119 ? 1 : 0;
    const real t344 = t343 != 0 ? t121 : 0;
    const real t345 = t342 + t344;
    const real t346 = t284 == t124 ? 1 : 0;
    const real t347 = t346 != 0 ? t32 : 0;
    const real t348 = t284 == t127 ? 1 : 0;
    const real t349 = t348 != 0 ? t129 : 0;
    const real t350 = t347 + t349;
    const real t351 = t284 == t132 ? 1 : 0;
    const real t352 = t351 != 0 ? t134 : 0;
    const real t353 = t350 + t352;
    const real t354 = t284 == t137 ? 1 : 0;
    const real t355 = t354 != 0 ? t139 : 0;
    const real t356 = t353 + t355;
    const real t357 = t284 == t142 ? 1 : 0;
    const real t358 = t357 != 0 ? t144 : 0;
    const real t359 = t356 + t358;
    const real t360 = t284 == t147 ? 1 : 0;
    const real t361 = t360 != 0 ? t149 : 0;
    const real t362 = t359 + t361;
    const real t363 = t284 == t157 ? 1 : 0;
    const real t364 = t363 != 0 ? t33 : 0;
    const real t365 = t284 == t160 ? 1 : 0;
    const real t366 = t365 != 0 ? t162 : 0;
    const real t367 = t364 + t366;
    const real t368 = t284 == t165 ? 1 : 0;
    const real t369 = t368 != 0 ? t167 : 0;
    const real t370 = t367 + t369;
    const real t371 = t284 == t170 ? 1 : 0;
    const real t372 = t371 != 0 ? t172 : 0;
    const real t373 = t370 + t372;
    const real t374 = t284 == t175 ? 1 : 0;
    const real t375 = t374 != 0 ? t177 : 0;
    const real t376 = t373 + t375;
    const real t377 = t284 == t180 ? 1 : 0;
    const real t378 = t377 != 0 ? t182 : 0;
    const real t379 = t376 + t378;
    const real t380 = t284 == t185 ? 1 : 0;
    const real t381 = t380 != 0 ? t34 : 0;
    const real t382 = t284 == t188 ? 1 : 0;
    const real t383 = t382 != 0 ? t190 : 0;
    const real t384 = t381 + t383;
    const real t385 = t284 == t193 ? 1 : 0;
    const real t386 = t385 != 0 ? t195 : 0;
    const real t387 = t384 + t386;
    const real t388 = t284 == t198 ? 1 : 0;
    const real t389 = t388 != 0 ? t200 : 0;
    const real t390 = t387 + t389;
    const real t391 = t284 == t203 ? 1 : 0;
    const real t392 = t391 != 0 ? t205 : 0;
    const real t393 = t390 + t392;
    const real t394 = t284 == t208 ? 1 : 0;
    const real t395 = t394 != 0 ? t210 : 0;
    const real t396 = t393 + t395;
    const real t397 = t284 == t216 ? 1 : 0;
    const real t398 = t397 != 0 ? t35 : 0;
    const real t399 = t284 == t219 ? 1 : 0;
    const real t400 = t399 != 0 ? t221 : 0;
    const real t401 = t398 + t400;
    const real t402 = t284 == t224 ? 1 : 0;
    const real t403 = t402 != 0 ? t226 : 0;
    const real t404 = t401 + t403;
    const real t405 = t284 == t229 ? 1 : 0;
    const real t406 = t405 != 0 ? t231 : 0;
    const real t407 = t404 + t406;
    const real t408 = t284 == t234 ? 1 : 0;
    const real t409 = t408 != 0 ? t236 : 0;
    const real t410 = t407 + t409;
    const real t411 = t284 == t239 ? 1 : 0;
    const real t412 = t411 != 0 ? t241 : 0;
    const real t413 = t410 + t412;
    const real t414 = t284 == t244 ? 1 : 0;
    const real t415 = t414 != 0 ? t36 : 0;
    const real t416 = t284 == t247 ? 1 : 0;
    const real t417 = t416 != 0 ? t249 : 0;
    const real t418 = t415 + t417;
    const real t419 = t284 == t252 ? 1 : 0;
    const real t420 = t419 != 0 ? t254 : 0;
    const real t421 = t418 + t420;
    const real t422 = t284 == t257 ? 1 : 0;
    const real t423 = t422 != 0 ? t259 : 0;
    const real t424 = t421 + t423;
    const real t425 = t284 == t262 ? 1 : 0;
    const real t426 = t425 != 0 ? t264 : 0;
    const real t427 = t424 + t426;
    const real t428 = t284 == t267 ? 1 : 0;
    const real t429 = t428 != 0 ? t269 : 0;
    const real t430 = t427 + t429;
    const real t431 = t311 + t328;
    const real t432 = t431 - t285;
    const real t433 = REAL(0.08333333333333333) * t432;
    const real t434 = t345 + t362;
    const real t435 = t434 - t285;
    const real t436 = REAL(1.3333333333333335) * t435;
    const real t437 = t436 - t433;
    const real t438 = uniforms_at(3) * t437;
    const real t439 = t379 + t396;
    const real t440 = t439 - t285;
    const real t441 = REAL(0.08333333333333333) * t440;
    const real t442 = t413 + t430;
    const real t443 = t442 - t285;
    const real t444 = REAL(1.3333333333333335) * t443;
    const real t445 = t444 - t441;
    const real t446 = uniforms_at(4) * t445;
    const real t447 = t438 + t446;
    const real t448 = uniforms_at(5) * t447;
    const real t449 = t293 - t448;
    const real t450 = uniforms_at(6) * t449;
    const real t451 = -(t450);
    const real t452 = t294 != 0 ? t451 : 0;
    const real t453 = uniforms_at(0) * t452;
    u[1] = t453;
    const real t454 = map_value(at, 2, mesh);
    const real t455 = t3 * REAL(2.0);
    const real t456 = t3 * t10;
    const real t457 = REAL(4.0) * t456;
    const real t458 = t456 - t3;
    const real t459 = t3 * t18;
    const real t460 = REAL(4.0) * t459;
    const real t461 = t460 - t457;
    const real t462 = REAL(0.75) * t461;
    const real t463 = t458 + t462;
    const real t464 = t454 > 0 ? 1 : 0;
    const real t465 = t454 == t37 ? 1 : 0;
    const real t466 = t465 != 0 ? t29 : 0;
    const real t467 = t454 == t40 ? 1 : 0;
    const real t468 = t467 != 0 ? t42 : 0;
    const real t469 = t466 + t468;
    const real t470 = t454 == t45 ? 1 : 0;
    const real t471 = t470 != 0 ? t47 : 0;
    const real t472 = t469 + t471;
    const real t473 = t454 == t50 ? 1 : 0;
    const real t474 = t473 != 0 ? t52 : 0;
    const real t475 = t472 + t474;
    const real t476 = t454 == t55 ? 1 : 0;
    const real t477 = t476 != 0 ? t57 : 0;
    const real t478 = t475 + t477;
    const real t479 = t454 == t60 ? 1 : 0;
    const real t480 = t479 != 0 ? t62 : 0;
    const real t481 = t478 + t480;
    const real t482 = t454 == t65 ? 1 : 0;
    const real t483 = t482 != 0 ? t30 : 0;
    const real t484 = t454 == t68 ? 1 : 0;
    const real t485 = t484 != 0 ? t70 : 0;
    const real t486 = t483 + t485;
    const real t487 = t454 == t73 ? 1 : 0;
    const real t488 = t487 != 0 ? t75 : 0;
    const real t489 = t486 + t488;
    const real t490 = t454 == t78 ? 1 : 0;
    const real t491 = t490 != 0 ? t80 : 0;
    const real t492 = t489 + t491;
    const real t493 = t454 == t83 ? 1 : 0;
    const real t494 = t493 != 0 ? t85 : 0;
    const real t495 = t492 + t494;
    const real t496 = t454 == t88 ? 1 : 0;
    const real t497 = t496 != 0 ? t90 : 0;
    const real t498 = t495 + t497;
    const real t499 = t454 == t96 ? 1 : 0;
    const real t500 = t499 != 0 ? t31 : 0;
    const real t501 = t454 == t99 ? 1 : 0;
    const real t502 = t501 != 0 ? t101 : 0;
    const real t503 = t500 + t502;
    const real t504 = t454 == t104 ? 1 : 0;
    const real t505 = t504 != 0 ? t106 : 0;
    const real t506 = t503 + t505;
    const real t507 = t454 == t109 ? 1 : 0;
    const real t508 = t507 != 0 ? t111 : 0;
    const real t509 = t506 + t508;
    const real t510 = t454 == t114 ? 1 : 0;
    const real t511 = t510 != 0 ? t116 : 0;
    const real t512 = t509 + t511;
    const real t513 = t454 == t119 ? 1 : 0;
    const real t514 = t513 != 0 ? t121 : 0;
    const real t515 = t512 + t514;
    const real t516 = t454 == t124 ? 1 : 0;
    const real t517 = t516 != 0 ? t32 : 0;
    const real t518 = t454 == t127 ? 1 : 0;
    const real t519 = t518 != 0 ? t129 : 0;
    const real t520 = t517 + t519;
    const real t521 = t454 == t132 ? 1 : 0;
    const real t522 = t521 != 0 ? t134 : 0;
    const real t523 = t520 + t522;
    const real t524 = t454 == t137 ? 1 : 0;
    const real t525 = t524 != 0 ? t139 : 0;
    const real t526 = t523 + t525;
    const real t527 = t454 == t142 ? 1 : 0;
    const real t528 = t527 != 0 ? t144 : 0;
    const real t529 = t526 + t528;
    const real t530 = t454 == t147 ? 1 : 0;
    const real t531 = t530 != 0 ? t149 : 0;
    const real t532 = t529 + t531;
    const real t533 = t454 == t157 ? 1 : 0;
    const real t534 = t533 != 0 ? t33 : 0;
    const real t535 = t454 == t160 ? 1 : 0;
    const real t536 = t535 != 0 ? t162 : 0;
    const real t537 = t534 + t536;
    const real t538 = t454 == t165 ? 1 : 0;
    const real t539 = t538 != 0 ? t167 : 0;
    const real t540 = t537 + t539;
    const real t541 = t454 == t170 ? 1 : 0;
    const real t542 = t541 != 0 ? t172 : 0;
    const real t543 = t540 + t542;
    const real t544 = t454 == t175 ? 1 : 0;
    const real t545 = t544 != 0 ? t177 : 0;
    const real t546 = t543 + t545;
    const real t547 = t454 == t180 ? 1 : 0;
    const real t548 = t547 != 0 ? t182 : 0;
    const real t549 = t546 + t548;
    const real t550 = t454 == t185 ? 1 : 0;
    const real t551 = t550 != 0 ? t34 : 0;
    const real t552 = t454 == t188 ? 1 : 0;
    const real t553 = t552 != 0 ? t190 : 0;
    const real t554 = t551 + t553;
    const real t555 = t454 == t193 ? 1 : 0;
    const real t556 = t555 != 0 ? t195 : 0;
    const real t557 = t554 + t556;
    const real t558 = t454 == t198 ? 1 : 0;
    const real t559 = t558 != 0 ? t200 : 0;
    const real t560 = t557 + t559;
    const real t561 = t454 == t203 ? 1 : 0;
    const real t562 = t561 != 0 ? t205 : 0;
    const real t563 = t560 + t562;
    const real t564 = t454 == t208 ? 1 : 0;
    const real t565 = t564 != 0 ? t210 : 0;
    const real t566 = t563 + t565;
    const real t567 = t454 == t216 ? 1 : 0;
    const real t568 = t567 != 0 ? t35 : 0;
    const real t569 = t454 == t219 ? 1 : 0;
    const real t570 = t569 != 0 ? t221 : 0;
    const real t571 = t568 + t570;
    const real t572 = t454 == t224 ? 1 : 0;
    const real t573 = t572 != 0 ? t226 : 0;
    const real t574 = t571 + t573;
    const real t575 = t454 == t229 ? 1 : 0;
    const real t576 = t575 != 0 ? t231 : 0;
    const real t577 = t574 + t576;
    const real t578 = t454 == t234 ? 1 : 0;
    const real t579 = t578 != 0 ? t236 : 0;
    const real t580 = t577 + t579;
    const real t581 = t454 == t239 ? 1 : 0;
    const real t582 = t581 != 0 ? t241 : 0;
    const real t583 = t580 + t582;
    const real t584 = t454 == t244 ? 1 : 0;
    const real t585 = t584 != 0 ? t36 : 0;
    const real t586 = t454 == t247 ? 1 : 0;
    const real t587 = t586 != 0 ? t249 : 0;
    const real t588 = t585 + t587;
    const real t589 = t454 == t252 ? 1 : 0;
    const real t590 = t589 != 0 ? t254 : 0;
    const real t591 = t588 + t590;
    const real t592 = t454 == t257 ? 1 : 0;
    const real t593 = t592 != 0 ? t259 : 0;
    const real t594 = t591 + t593;
    const real t595 = t454 == t262 ? 1 : 0;
    const real t596 = t595 != 0 ? t264 : 0;
    const real t597 = t594 + t596;
    const real t598 = t454 == t267 ? 1 : 0;
    const real t599 = t598 != 0 ? t269 : 0;
    const real t600 = t597 + t599;
    const real t601 = t481 + t498;
    const real t602 = t601 - t455;
    const real t603 = REAL(0.08333333333333333) * t602;
    const real t604 = t515 + t532;
    const real t605 = t604 - t455;
    const real t606 = REAL(1.3333333333333335) * t605;
    const real t607 = t606 - t603;
    const real t608 = uniforms_at(3) * t607;
    const real t609 = t549 + t566;
    const real t610 = t609 - t455;
    const real t611 = REAL(0.08333333333333333) * t610;
    const real t612 = t583 + t600;
    const real t613 = t612 - t455;
    const real t614 = REAL(1.3333333333333335) * t613;
    const real t615 = t614 - t611;
    const real t616 = uniforms_at(4) * t615;
    const real t617 = t608 + t616;
    const real t618 = uniforms_at(7) * t617;
    const real t619 = t463 - t618;
    const real t620 = uniforms_at(8) * t619;
    const real t621 = -(t620);
    const real t622 = t464 != 0 ? t621 : 0;
    const real t623 = uniforms_at(0) * t622;
    u[2] = t623;
    const real t624 = map_value(at, 3, mesh);
    const real t625 = t4 * REAL(2.0);
    const real t626 = t4 * t11;
    const real t627 = REAL(4.0) * t626;
    const real t628 = t626 - t4;
    const real t629 = t4 * t18;
    const real t630 = REAL(4.0) * t629;
    const real t631 = t630 - t627;
    const real t632 = REAL(0.75) * t631;
    const real t633 = t628 + t632;
    const real t634 = t624 > 0 ? 1 : 0;
    const real t635 = t624 == t37 ? 1 : 0;
    const real t636 = t635 != 0 ? t29 : 0;
    const real t637 = t624 == t40 ? 1 : 0;
    const real t638 = t637 != 0 ? t42 : 0;
    const real t639 = t636 + t638;
    const real t640 = t624 == t45 ? 1 : 0;
    const real t641 = t640 != 0 ? t47 : 0;
    const real t642 = t639 + t641;
    const real t643 = t624 == t50 ? 1 : 0;
    const real t644 = t643 != 0 ? t52 : 0;
    const real t645 = t642 + t644;
    const real t646 = t624 == t55 ? 1 : 0;
    const real t647 = t646 != 0 ? t57 : 0;
    const real t648 = t645 + t647;
    const real t649 = t624 == t60 ? 1 : 0;
    const real t650 = t649 != 0 ? t62 : 0;
    const real t651 = t648 + t650;
    const real t652 = t624 == t65 ? 1 : 0;
    const real t653 = t652 != 0 ? t30 : 0;
    const real t654 = t624 == t68 ? 1 : 0;
    const real t655 = t654 != 0 ? t70 : 0;
    const real t656 = t653 + t655;
    const real t657 = t624 == t73 ? 1 : 0;
    const real t658 = t657 != 0 ? t75 : 0;
    const real t659 = t656 + t658;
    const real t660 = t624 == t78 ? 1 : 0;
    const real t661 = t660 != 0 ? t80 : 0;
    const real t662 = t659 + t661;
    const real t663 = t624 == t83 ? 1 : 0;
    const real t664 = t663 != 0 ? t85 : 0;
    const real t665 = t662 + t664;
    const real t666 = t624 == t88 ? 1 : 0;
    const real t667 = t666 != 0 ? t90 : 0;
    const real t668 = t665 + t667;
    const real t669 = t624 == t96 ? 1 : 0;
    const real t670 = t669 != 0 ? t31 : 0;
    const real t671 = t624 == t99 ? 1 : 0;
    const real t672 = t671 != 0 ? t101 : 0;
    const real t673 = t670 + t672;
    const real t674 = t624 == t104 ? 1 : 0;
    const real t675 = t674 != 0 ? t106 : 0;
    const real t676 = t673 + t675;
    const real t677 = t624 == t109 ? 1 : 0;
    const real t678 = t677 != 0 ? t111 : 0;
    const real t679 = t676 + t678;
    const real t680 = t624 == t114 ? 1 : 0;
    const real t681 = t680 != 0 ? t116 : 0;
    const real t682 = t679 + t681;
    const real t683 = t624 == t119 ? 1 : 0;
    const real t684 = t683 != 0 ? t121 : 0;
    const real t685 = t682 + t684;
    const real t686 = t624 == t124 ? 1 : 0;
    const real t687 = t686 != 0 ? t32 : 0;
    const real t688 = t624 == t127 ? 1 : 0;
    const real t689 = t688 != 0 ? t129 : 0;
    const real t690 = t687 + t689;
    const real t691 = t624 == t132 ? 1 : 0;
    const real t692 = t691 != 0 ? t134 : 0;
    const real t693 = t690 + t692;
    const real t694 = t624 == t137 ? 1 : 0;
    const real t695 = t694 != 0 ? t139 : 0;
    const real t696 = t693 + t695;
    const real t697 = t624 == t142 ? 1 : 0;
    const real t698 = t697 != 0 ? t144 : 0;
    const real t699 = t696 + t698;
    const real t700 = t624 == t147 ? 1 : 0;
    const real t701 = t700 != 0 ? t149 : 0;
    const real t702 = t699 + t701;
    const real t703 = t624 == t157 ? 1 : 0;
    const real t704 = t703 != 0 ? t33 : 0;
    const real t705 = t624 == t160 ? 1 : 0;
    const real t706 = t705 != 0 ? t162 : 0;
    const real t707 = t704 + t706;
    const real t708 = t624 == t165 ? 1 : 0;
    const real t709 = t708 != 0 ? t167 : 0;
    const real t710 = t707 + t709;
    const real t711 = t624 == t170 ? 1 : 0;
    const real t712 = t711 != 0 ? t172 : 0;
    const real t713 = t710 + t712;
    const real t714 = t624 == t175 ? 1 : 0;
    const real t715 = t714 != 0 ? t177 : 0;
    const real t716 = t713 + t715;
    const real t717 = t624 == t180 ? 1 : 0;
    const real t718 = t717 != 0 ? t182 : 0;
    const real t719 = t716 + t718;
    const real t720 = t624 == t185 ? 1 : 0;
    const real t721 = t720 != 0 ? t34 : 0;
    const real t722 = t624 == t188 ? 1 : 0;
    const real t723 = t722 != 0 ? t190 : 0;
    const real t724 = t721 + t723;
    const real t725 = t624 == t193 ? 1 : 0;
    const real t726 = t725 != 0 ? t195 : 0;
    const real t727 = t724 + t726;
    const real t728 = t624 == t198 ? 1 : 0;
    const real t729 = t728 != 0 ? t200 : 0;
    const real t730 = t727 + t729;
    const real t731 = t624 == t203 ? 1 : 0;
    const real t732 = t731 != 0 ? t205 : 0;
    const real t733 = t730 + t732;
    const real t734 = t624 == t208 ? 1 : 0;
    const real t735 = t734 != 0 ? t210 : 0;
    const real t736 = t733 + t735;
    const real t737 = t624 == t216 ? 1 : 0;
    const real t738 = t737 != 0 ? t35 : 0;
    const real t739 = t624 == t219 ? 1 : 0;
    const real t740 = t739 != 0 ? t221 : 0;
    const real t741 = t738 + t740;
    const real t742 = t624 == t224 ? 1 : 0;
    const real t743 = t742 != 0 ? t226 : 0;
    const real t744 = t741 + t743;
    const real t745 = t624 == t229 ? 1 : 0;
    const real t746 = t745 != 0 ? t231 : 0;
    const real t747 = t744 + t746;
    const real t748 = t624 == t234 ? 1 : 0;
    const real t749 = t748 != 0 ? t236 : 0;
    const real t750 = t747 + t749;
    const real t751 = t624 == t239 ? 1 : 0;
    const real t752 = t751 != 0 ? t241 : 0;
    const real t753 = t750 + t752;
    const real t754 = t624 == t244 ? 1 : 0;
    const real t755 = t754 != 0 ? t36 : 0;
    const real t756 = t624 == t247 ? 1 : 0;
    const real t757 = t756 != 0 ? t249 : 0;
    const real t758 = t755 + t757;
    const real t759 = t624 == t252 ? 1 : 0;
    const real t760 = t759 != 0 ? t254 : 0;
    const real t761 = t758 + t760;
    const real t762 = t624 == t257 ? 1 : 0;
    const real t763 = t762 != 0 ? t259 : 0;
    const real t764 = t761 + t763;
    const real t765 = t624 == t262 ? 1 : 0;
    const real t766 = t765 != 0 ? t264 : 0;
    const real t767 = t764 + t766;
    const real t768 = t624 == t267 ? 1 : 0;
    const real t769 = t768 != 0 ? t269 : 0;
    const real t770 = t767 + t769;
    const real t771 = t651 + t668;
    const real t772 = t771 - t625;
    const real t773 = REAL(0.08333333333333333) * t772;
    const real t774 = t685 + t702;
    const real t775 = t774 - t625;
    const real t776 = REAL(1.3333333333333335) * t775;
    const real t777 = t776 - t773;
    const real t778 = uniforms_at(3) * t777;
    const real t779 = t719 + t736;
    const real t780 = t779 - t625;
    const real t781 = REAL(0.08333333333333333) * t780;
    const real t782 = t753 + t770;
    const real t783 = t782 - t625;
    const real t784 = REAL(1.3333333333333335) * t783;
    const real t785 = t784 - t781;
    const real t786 = uniforms_at(4) * t785;
    const real t787 = t778 + t786;
    const real t788 = uniforms_at(9) * t787;
    const real t789 = t633 - t788;
    const real t790 = uniforms_at(10) * t789;
    const real t791 = -(t790);
    const real t792 = t634 != 0 ? t791 : 0;
    const real t793 = uniforms_at(0) * t792;
    u[3] = t793;
    const real t794 = map_value(at, 4, mesh);
    const real t795 = t5 * REAL(2.0);
    const real t796 = t5 * t12;
    const real t797 = REAL(4.0) * t796;
    const real t798 = t796 - t5;
    const real t799 = t5 * t18;
    const real t800 = REAL(4.0) * t799;
    const real t801 = t800 - t797;
    const real t802 = REAL(0.75) * t801;
    const real t803 = t798 + t802;
    const real t804 = t794 > 0 ? 1 : 0;
    const real t805 = t794 == t37 ? 1 : 0;
    const real t806 = t805 != 0 ? t29 : 0;
    const real t807 = t794 == t40 ? 1 : 0;
    const real t808 = t807 != 0 ? t42 : 0;
    const real t809 = t806 + t808;
    const real t810 = t794 == t45 ? 1 : 0;
    const real t811 = t810 != 0 ? t47 : 0;
    const real t812 = t809 + t811;
    const real t813 = t794 == t50 ? 1 : 0;
    const real t814 = t813 != 0 ? t52 : 0;
    const real t815 = t812 + t814;
    const real t816 = t794 == t55 ? 1 : 0;
    const real t817 = t816 != 0 ? t57 : 0;
    const real t818 = t815 + t817;
    const real t819 = t794 == t60 ? 1 : 0;
    const real t820 = t819 != 0 ? t62 : 0;
    const real t821 = t818 + t820;
    const real t822 = t794 == t65 ? 1 : 0;
    const real t823 = t822 != 0 ? t30 : 0;
    const real t824 = t794 == t68 ? 1 : 0;
    const real t825 = t824 != 0 ? t70 : 0;
    const real t826 = t823 + t825;
    const real t827 = t794 == t73 ? 1 : 0;
    const real t828 = t827 != 0 ? t75 : 0;
    const real t829 = t826 + t828;
    const real t830 = t794 == t78 ? 1 : 0;
    const real t831 = t830 != 0 ? t80 : 0;
    const real t832 = t829 + t831;
    const real t833 = t794 == t83 ? 1 : 0;
    const real t834 = t833 != 0 ? t85 : 0;
    const real t835 = t832 + t834;
    const real t836 = t794 == t88 ? 1 : 0;
    const real t837 = t836 != 0 ? t90 : 0;
    const real t838 = t835 + t837;
    const real t839 = t794 == t96 ? 1 : 0;
    const real t840 = t839 != 0 ? t31 : 0;
    const real t841 = t794 == t99 ? 1 : 0;
    const real t842 = t841 != 0 ? t101 : 0;
    const real t843 = t840 + t842;
    const real t844 = t794 == t104 ? 1 : 0;
    const real t845 = t844 != 0 ? t106 : 0;
    const real t846 = t843 + t845;
    const real t847 = t794 == t109 ? 1 : 0;
    const real t848 = t847 != 0 ? t111 : 0;
    const real t849 = t846 + t848;
    const real t850 = t794 == t114 ? 1 : 0;
    const real t851 = t850 != 0 ? t116 : 0;
    const real t852 = t849 + t851;
    const real t853 = t794 == t119 ? 1 : 0;
    const real t854 = t853 != 0 ? t121 : 0;
    const real t855 = t852 + t854;
    const real t856 = t794 == t124 ? 1 : 0;
    const real t857 = t856 != 0 ? t32 : 0;
    const real t858 = t794 == t127 ? 1 : 0;
    const real t859 = t858 != 0 ? t129 : 0;
    const real t860 = t857 + t859;
    const real t861 = t794 == t132 ? 1 : 0;
    const real t862 = t861 != 0 ? t134 : 0;
    const real t863 = t860 + t862;
    const real t864 = t794 == t137 ? 1 : 0;
    const real t865 = t864 != 0 ? t139 : 0;
    const real t866 = t863 + t865;
    const real t867 = t794 == t142 ? 1 : 0;
    const real t868 = t867 != 0 ? t144 : 0;
    const real t869 = t866 + t868;
    const real t870 = t794 == t147 ? 1 : 0;
    const real t871 = t870 != 0 ? t149 : 0;
    const real t872 = t869 + t871;
    const real t873 = t794 == t157 ? 1 : 0;
    const real t874 = t873 != 0 ? t33 : 0;
    const real t875 = t794 == t160 ? 1 : 0;
    const real t876 = t875 != 0 ? t162 : 0;
    const real t877 = t874 + t876;
    const real t878 = t794 == t165 ? 1 : 0;
    const real t879 = t878 != 0 ? t167 : 0;
    const real t880 = t877 + t879;
    const real t881 = t794 == t170 ? 1 : 0;
    const real t882 = t881 != 0 ? t172 : 0;
    const real t883 = t880 + t882;
    const real t884 = t794 == t175 ? 1 : 0;
    const real t885 = t884 != 0 ? t177 : 0;
    const real t886 = t883 + t885;
    const real t887 = t794 == t180 ? 1 : 0;
    const real t888 = t887 != 0 ? t182 : 0;
    const real t889 = t886 + t888;
    const real t890 = t794 == t185 ? 1 : 0;
    const real t891 = t890 != 0 ? t34 : 0;
    const real t892 = t794 == t188 ? 1 : 0;
    const real t893 = t892 != 0 ? t190 : 0;
    const real t894 = t891 + t893;
    const real t895 = t794 == t193 ? 1 : 0;
    const real t896 = t895 != 0 ? t195 : 0;
    const real t897 = t894 + t896;
    const real t898 = t794 == t198 ? 1 : 0;
    const real t899 = t898 != 0 ? t200 : 0;
    const real t900 = t897 + t899;
    const real t901 = t794 == t203 ? 1 : 0;
    const real t902 = t901 != 0 ? t205 : 0;
    const real t903 = t900 + t902;
    const real t904 = t794 == t208 ? 1 : 0;
    const real t905 = t904 != 0 ? t210 : 0;
    const real t906 = t903 + t905;
    const real t907 = t794 == t216 ? 1 : 0;
    const real t908 = t907 != 0 ? t35 : 0;
    const real t909 = t794 == t219 ? 1 : 0;
    const real t910 = t909 != 0 ? t221 : 0;
    const real t911 = t908 + t910;
    const real t912 = t794 == t224 ? 1 : 0;
    const real t913 = t912 != 0 ? t226 : 0;
    const real t914 = t911 + t913;
    const real t915 = t794 == t229 ? 1 : 0;
    const real t916 = t915 != 0 ? t231 : 0;
    const real t917 = t914 + t916;
    const real t918 = t794 == t234 ? 1 : 0;
    const real t919 = t918 != 0 ? t236 : 0;
    const real t920 = t917 + t919;
    const real t921 = t794 == t239 ? 1 : 0;
    const real t922 = t921 != 0 ? t241 : 0;
    const real t923 = t920 + t922;
    const real t924 = t794 == t244 ? 1 : 0;
    const real t925 = t924 != 0 ? t36 : 0;
    const real t926 = t794 == t247 ? 1 : 0;
    const real t927 = t926 != 0 ? t249 : 0;
    const real t928 = t925 + t927;
    const real t929 = t794 == t252 ? 1 : 0;
    const real t930 = t929 != 0 ? t254 : 0;
    const real t931 = t928 + t930;
    const real t932 = t794 == t257 ? 1 : 0;
    const real t933 = t932 != 0 ? t259 : 0;
    const real t934 = t931 + t933;
    const real t935 = t794 == t262 ? 1 : 0;
    const real t936 = t935 != 0 ? t264 : 0;
    const real t937 = t934 + t936;
    const real t938 = t794 == t267 ? 1 : 0;
    const real t939 = t938 != 0 ? t269 : 0;
    const real t940 = t937 + t939;
    const real t941 = t821 + t838;
    const real t942 = t941 - t795;
    const real t943 = REAL(0.08333333333333333) * t942;
    const real t944 = t855 + t872;
    const real t945 = t944 - t795;
    const real t946 = REAL(1.3333333333333335) * t945;
    const real t947 = t946 - t943;
    const real t948 = uniforms_at(3) * t947;
    const real t949 = t889 + t906;
    const real t950 = t949 - t795;
    const real t951 = REAL(0.08333333333333333) * t950;
    const real t952 = t923 + t940;
    const real t953 = t952 - t795;
    const real t954 = REAL(1.3333333333333335) * t953;
    const real t955 = t954 - t951;
    const real t956 = uniforms_at(4) * t955;
    const real t957 = t948 + t956;
    const real t958 = uniforms_at(11) * t957;
    const real t959 = t803 - t958;
    const real t960 = uniforms_at(12) * t959;
    const real t961 = -(t960);
    const real t962 = t804 != 0 ? t961 : 0;
    const real t963 = uniforms_at(0) * t962;
    u[4] = t963;
    const real t964 = map_value(at, 5, mesh);
    const real t965 = t6 * REAL(2.0);
    const real t966 = t6 * t13;
    const real t967 = REAL(4.0) * t966;
    const real t968 = t966 - t6;
    const real t969 = t6 * t18;
    const real t970 = REAL(4.0) * t969;
    const real t971 = t970 - t967;
    const real t972 = REAL(0.75) * t971;
    const real t973 = t968 + t972;
    const real t974 = t964 > 0 ? 1 : 0;
    const real t975 = t964 == t37 ? 1 : 0;
    const real t976 = t975 != 0 ? t29 : 0;
    const real t977 = t964 == t40 ? 1 : 0;
    const real t978 = t977 != 0 ? t42 : 0;
    const real t979 = t976 + t978;
    const real t980 = t964 == t45 ? 1 : 0;
    const real t981 = t980 != 0 ? t47 : 0;
    const real t982 = t979 + t981;
    const real t983 = t964 == t50 ? 1 : 0;
    const real t984 = t983 != 0 ? t52 : 0;
    const real t985 = t982 + t984;
    const real t986 = t964 == t55 ? 1 : 0;
    const real t987 = t986 != 0 ? t57 : 0;
    const real t988 = t985 + t987;
    const real t989 = t964 == t60 ? 1 : 0;
    const real t990 = t989 != 0 ? t62 : 0;
    const real t991 = t988 + t990;
    const real t992 = t964 == t65 ? 1 : 0;
    const real t993 = t992 != 0 ? t30 : 0;
    const real t994 = t964 == t68 ? 1 : 0;
    const real t995 = t994 != 0 ? t70 : 0;
    const real t996 = t993 + t995;
    const real t997 = t964 == t73 ? 1 : 0;
    const real t998 = t997 != 0 ? t75 : 0;
    const real t999 = t996 + t998;
    const real t1000 = t964 == t78 ? 1 : 0;
    const real t1001 = t1000 != 0 ? t80 : 0;
    const real t1002 = t999 + t1001;
    const real t1003 = t964 == t83 ? 1 : 0;
    const real t1004 = t1003 != 0 ? t85 : 0;
    const real t1005 = t1002 + t1004;
    const real t1006 = t964 == t88 ? 1 : 0;
    const real t1007 = t1006 != 0 ? t90 : 0;
    const real t1008 = t1005 + t1007;
    const real t1009 = t964 == t96 ? 1 : 0;
    const real t1010 = t1009 != 0 ? t31 : 0;
    const real t1011 = t964 == t99 ? 1 : 0;
    const real t1012 = t1011 != 0 ? t101 : 0;
    const real t1013 = t1010 + t1012;
    const real t1014 = t964 == t104 ? 1 : 0;
    const real t1015 = t1014 != 0 ? t106 : 0;
    const real t1016 = t1013 + t1015;
    const real t1017 = t964 == t109 ? 1 : 0;
    const real t1018 = t1017 != 0 ? t111 : 0;
    const real t1019 = t1016 + t1018;
    const real t1020 = t964 == t114 ? 1 : 0;
    const real t1021 = t1020 != 0 ? t116 : 0;
    const real t1022 = t1019 + t1021;
    const real t1023 = t964 == t119 ? 1 : 0;
    const real t1024 = t1023 != 0 ? t121 : 0;
    const real t1025 = t1022 + t1024;
    const real t1026 = t964 == t124 ? 1 : 0;
    const real t1027 = t1026 != 0 ? t32 : 0;
    const real t1028 = t964 == t127 ? 1 : 0;
    const real t1029 = t1028 != 0 ? t129 : 0;
    const real t1030 = t1027 + t1029;
    const real t1031 = t964 == t132 ? 1 : 0;
    const real t1032 = t1031 != 0 ? t134 : 0;
    const real t1033 = t1030 + t1032;
    const real t1034 = t964 == t137 ? 1 : 0;
    const real t1035 = t1034 != 0 ? t139 : 0;
    const real t1036 = t1033 + t1035;
    const real t1037 = t964 == t142 ? 1 : 0;
    const real t1038 = t1037 != 0 ? t144 : 0;
    const real t1039 = t1036 + t1038;
    const real t1040 = t964 == t147 ? 1 : 0;
    const real t1041 = t1040 != 0 ? t149 : 0;
    const real t1042 = t1039 + t1041;
    const real t1043 = t964 == t157 ? 1 : 0;
    const real t1044 = t1043 != 0 ? t33 : 0;
    const real t1045 = t964 == t160 ? 1 : 0;
    const real t1046 = t1045 != 0 ? t162 : 0;
    const real t1047 = t1044 + t1046;
    const real t1048 = t964 == t165 ? 1 : 0;
    const real t1049 = t1048 != 0 ? t167 : 0;
    const real t1050 = t1047 + t1049;
    const real t1051 = t964 == t170 ? 1 : 0;
    const real t1052 = t1051 != 0 ? t172 : 0;
    const real t1053 = t1050 + t1052;
    const real t1054 = t964 == t175 ? 1 : 0;
    const real t1055 = t1054 != 0 ? t177 : 0;
    const real t1056 = t1053 + t1055;
    const real t1057 = t964 == t180 ? 1 : 0;
    const real t1058 = t1057 != 0 ? t182 : 0;
    const real t1059 = t1056 + t1058;
    const real t1060 = t964 == t185 ? 1 : 0;
    const real t1061 = t1060 != 0 ? t34 : 0;
    const real t1062 = t964 == t188 ? 1 : 0;
    const real t1063 = t1062 != 0 ? t190 : 0;
    const real t1064 = t1061 + t1063;
    const real t1065 = t964 == t193 ? 1 : 0;
    const real t1066 = t1065 != 0 ? t195 : 0;
    const real t1067 = t1064 + t1066;
    const real t1068 = t964 == t198 ? 1 : 0;
    const real t1069 = t1068 != 0 ? t200 : 0;
    const real t1070 = t1067 + t1069;
    const real t1071 = t964 == t203 ? 1 : 0;
    const real t1072 = t1071 != 0 ? t205 : 0;
    const real t1073 = t1070 + t1072;
    const real t1074 = t964 == t208 ? 1 : 0;
    const real t1075 = t1074 != 0 ? t210 : 0;
    const real t1076 = t1073 + t1075;
    const real t1077 = t964 == t216 ? 1 : 0;
    const real t1078 = t1077 != 0 ? t35 : 0;
    const real t1079 = t964 == t219 ? 1 : 0;
    const real t1080 = t1079 != 0 ? t221 : 0;
    const real t1081 = t1078 + t1080;
    const real t1082 = t964 == t224 ? 1 : 0;
    const real t1083 = t1082 != 0 ? t226 : 0;
    const real t1084 = t1081 + t1083;
    const real t1085 = t964 == t229 ? 1 : 0;
    const real t1086 = t1085 != 0 ? t231 : 0;
    const real t1087 = t1084 + t1086;
    const real t1088 = t964 == t234 ? 1 : 0;
    const real t1089 = t1088 != 0 ? t236 : 0;
    const real t1090 = t1087 + t1089;
    const real t1091 = t964 == t239 ? 1 : 0;
    const real t1092 = t1091 != 0 ? t241 : 0;
    const real t1093 = t1090 + t1092;
    const real t1094 = t964 == t244 ? 1 : 0;
    const real t1095 = t1094 != 0 ? t36 : 0;
    const real t1096 = t964 == t247 ? 1 : 0;
    const real t1097 = t1096 != 0 ? t249 : 0;
    const real t1098 = t1095 + t1097;
    const real t1099 = t964 == t252 ? 1 : 0;
    const real t1100 = t1099 != 0 ? t254 : 0;
    const real t1101 = t1098 + t1100;
    const real t1102 = t964 == t257 ? 1 : 0;
    const real t1103 = t1102 != 0 ? t259 : 0;
    const real t1104 = t1101 + t1103;
    const real t1105 = t964 == t262 ? 1 : 0;
    const real t1106 = t1105 != 0 ? t264 : 0;
    const real t1107 = t1104 + t1106;
    const real t1108 = t964 == t267 ? 1 : 0;
    const real t1109 = t1108 != 0 ? t269 : 0;
    const real t1110 = t1107 + t1109;
    const real t1111 = t991 + t1008;
    const real t1112 = t1111 - t965;
    const real t1113 = REAL(0.08333333333333333) * t1112;
    const real t1114 = t1025 + t1042;
    const real t1115 = t1114 - t965;
    const real t1116 = REAL(1.3333333333333335) * t1115;
    const real t1117 = t1116 - t1113;
    const real t1118 = uniforms_at(3) * t1117;
    const real t1119 = t1059 + t1076;
    const real t1120 = t1119 - t965;
    const real t1121 = REAL(0.08333333333333333) * t1120;
    const real t1122 = t1093 + t1110;
    const real t1123 = t1122 - t965;
    const real t1124 = REAL(1.3333333333333335) * t1123;
    const real t1125 = t1124 - t1121;
    const real t1126 = uniforms_at(4) * t1125;
    const real t1127 = t1118 + t1126;
    const real t1128 = uniforms_at(13) * t1127;
    const real t1129 = t973 - t1128;
    const real t1130 = uniforms_at(14) * t1129;
    const real t1131 = -(t1130);
    const real t1132 = t974 != 0 ? t1131 : 0;
    const real t1133 = uniforms_at(0) * t1132;
    u[5] = t1133;
}
INLINE void work_0(Tile tile, Stage ending, STEP_ARGUMENTS){
    FINISH_TILE(work_0_last, 6, ((Shape)(64, 4, 1, 0)), 1, finish_stage)} STAGE_STEP(0, 1,
                                                                                     ((Shape)(64, 4, 1, 0)))
