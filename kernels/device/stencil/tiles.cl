// Stencils on tiles in local memory, as a TilePlan (engine/compiler/schedule/tile_plan.hpp) lays them out.
//
// On a GPU, the GROUP items of a work-group share a tile, and each takes a run of rows. On a CPU one
// work-item has the whole tile, and its loops along x become vectors.

#include "kernels/device/stencil/places.cl"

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

// The cell x, y0, z that the counter k stands for, among the runs of a region. A last run that would be short
// starts earlier, and its first `repeated` rows belong to the run before.
#define RUNS_OF(region, run) (region.s4 * PARTS(region.s5, run) * region.s6)
#define CELL_OF(k, region, run)                                                            \
    const int x = region.s0 + (k) % (uint)region.s4;                                       \
    const int first_row = (k) / (uint)region.s4 % (uint)PARTS(region.s5, run) * (run);     \
    const int repeated = region.s5 % (run) == 0 ? 0 : max(first_row + (run)-region.s5, 0); \
    const int y0 = region.s1 + first_row - repeated;                                       \
    const int z = region.s2 + (region.s6 == 1 ? 0 : (k) / (uint)(region.s4 * PARTS(region.s5, run)))

// Each kind of device has three loops:
//
//     COPY_INTO      fills a region from an `address` of the place `at`, with a `conversion` of its value.
//     WORK_OUT       fills `count` arrays that follow each other and have the same region.
//     FINISH_TILE    works out `count` results in the tile's own cells, and hands each batch to `finish`.
#if GROUP > 1
typedef index_t point_t;
#define TILE_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define FOR_BATCH(i) UNROLLED(i, batch.size) if ((int)i / batch.fields < batch.rows)
#define PLACE_IN_BATCH(i) (batch.first + i / batch.fields * (size_t)NX + i % batch.fields * (size_t)CELLS)

#define COPY_CELLS(region, run, address, conversion, may_leave)                                   \
    UNROLLED(turn, PARTS(RUNS_OF(region, run), GROUP)) {                                          \
        const uint k = min(turn * GROUP + (uint)get_local_id(0), (uint)RUNS_OF(region, run) - 1); \
        CELL_OF(k, region, run);                                                                  \
        UNROLLED(i, run) {                                                                        \
            const int y = y0 + (int)i;                                                            \
            const Place at = place_in(tile, x, y, z, may_leave);                                  \
            const real copied = conversion(*address);                                             \
            if (turn * GROUP + get_local_id(0) < RUNS_OF(region, run) && (int)i >= repeated)      \
                IN_TILE(region, 0, 0, 0) = copied;                                                \
        }                                                                                         \
    }
#define COPY_INTO(region, run, address, conversion)            \
    if (!leaves_box(tile, region, ALL_AXES)) {                 \
        COPY_CELLS(region, run, address, conversion, 0)        \
    } else {                                                   \
        COPY_CELLS(region, run, address, conversion, ALL_AXES) \
    }

#define WORK_OUT(level, count, region, run)                                                          \
    _Pragma("unroll 1") for (uint k = get_local_id(0); k < RUNS_OF(region, run); k += GROUP) {       \
        CELL_OF(k, region, run);                                                                     \
        real found[run][count];                                                                      \
        UNROLLED(i, run) level(x, y0 + (int)i, z, found[i], tile, STEP_PASSED);                      \
        UNROLLED(i, run) {                                                                           \
            const int y = y0 + (int)i;                                                               \
            if ((int)i >= repeated)                                                                  \
                UNROLLED(n, count)(&IN_TILE(region, 0, 0, 0))[n * RUNS_OF(region, 1)] = found[i][n]; \
        }                                                                                            \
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
#define COPY_INTO(region, run, address, conversion)                                            \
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

INLINE void copy_values(Tile tile, Region region, int run, global const real* values,
                        global const real* ghosts, uint flux_axes) {
    COPY_INTO(region, run, address_of(values, ghosts, at, 0, 0, flux_axes), SIGNED);
}

INLINE void copy_flags(Tile tile, Region region, int run, global const uchar* mesh) {
    COPY_INTO(region, run, (&FLAGS_OF(cell_in_box(at))), FLAGS_AS_REAL);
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
