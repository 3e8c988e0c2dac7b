// The fused kernel along x (work.cl):   inverse FFT → map_cell → FFT,   on pairs of rows
// (row_pairs.cl). The modes up to NX/2 are stored. The others reach their owners through local memory.

#include "generated/axis_of_rows.cl"

#include "kernels/device/fft/control.cl"
#include "kernels/device/fft/gpu/axis.cl"

// The places of a pair's two rows at kx = 0, for one field.
typedef struct {
    global cplx *a, *b;
} Pair;

INLINE Pair pair_at(global cplx* work, uint row, int field) {
    const uint next = ROWS % 2 == 0 ? row + 1 : min(row + 1, ROWS - 1U);
    const Pair pair = {work + work_index(0, NZ > 1 ? row % NY : row, (NZ > 1 ? row / NY : 0) + field * NZ),
                       work + work_index(0, next % NY, next / NY + field * NZ)};
    return pair;
}

INLINE uint along_x(uint j, Line line) {
    return ITEMS % TILE_X == 0 ? work_index(line.t, 0, 0) + work_index(j * ITEMS, 0, 0)
                               : work_index(line.t + j * ITEMS, 0, 0);
}

#define SIDE_BY_SIDE (TILE_Y % 2 == 0 && NY % 2 == 0)

INLINE Both load_both(Pair pair, uint place) {
    if (!SIDE_BY_SIDE) return both(pair.a[place], pair.b[place]);
    const real4 ab = *(global real4*)(pair.a + place);
    return both(ab.lo, ab.hi);
}

// A last row that has no partner is its own.
INLINE void store_both(Pair pair, uint place, Both rows) {
    if (SIDE_BY_SIDE) {
        *(global real4*)(pair.a + place) = (real4)(rows.a, rows.b);
    } else {
        pair.b[place] = rows.b;
        pair.a[place] = rows.a;
    }
}

// For most j the compiler can tell.
INLINE bool is_stored(uint j, Line line) {
    return 2 * (j + 1) <= VALUES || (2 * j <= VALUES && 2 * (line.t + j * ITEMS) <= NX);
}

// Half a line fits where a whole one needs twice the parts.
#if PARTS == 4
#define CROSS_HALF(...) CROSS_IN(halves, VALUES, __VA_ARGS__)
#else
#define CROSS_HALF(...) CROSS_IN(whole, VALUES, __VA_ARGS__)
#endif

INLINE void merge_rows(cplx* v, Pair pair, Line line) {
    cplx images[VALUES];
    UNROLLED(j, VALUES) {
        if (!is_stored(j, line)) continue;
        const uint k = line.t + j * ITEMS;
        Both ab = load_both(pair, along_x(j, line));
        if (PACKED)
            ab = both(conjugated(turned(ab.a, line.twiddles[NX + k])),
                      conjugated(turned(ab.b, line.twiddles[NX + k])));
        if (WALL && !PACKED)
            ab = unfolded_rows(ab, k == 0 ? both(0, 0) : load_both(pair, work_index(NX - k, 0, 0)),
                               line.twiddles[NX + k]);
        const Both z = merged(ab, (j == 0 && k == 0) || 2 * j == VALUES);
        v[j] = z.a;
        images[j] = z.b;
    }
    CROSS_HALF(images, is_stored(j, line), (line.t + j * ITEMS) * LINES, v, !is_stored(j, line),
               (NX - line.t - j * ITEMS) * LINES)
}

INLINE void split_rows(const cplx* v, Pair pair, Line line, bool spare) {
    cplx images[VALUES];
    CROSS_HALF(v, !is_stored(j, line), (NX - line.t - j * ITEMS) * LINES, images, is_stored(j, line),
               (line.t + j * ITEMS) * LINES)
    UNROLLED(j, VALUES) {
        if (spare || !is_stored(j, line)) continue;
        const uint k = line.t + j * ITEMS;
        const bool alone = (j == 0 && k == 0) || 2 * j == VALUES;
        const Both ab = parted(v[j], alone ? v[j] : images[j]);
        if (PACKED) {
            const cplx w = line.twiddles[NX + k];
            store_both(pair, along_x(j, line),
                       both(conjugated(turned(ab.a, w)), conjugated(turned(ab.b, w))));
            continue;
        }
        store_both(pair, along_x(j, line), WALL ? folded_rows(ab, line.twiddles[NX + k], false) : ab);
        if (WALL && !alone)
            store_both(pair, work_index(NX - k, 0, 0), folded_rows(ab, line.twiddles[NX + k], true));
    }
}

// Where one group fills a compute unit, nothing else hides its wait for memory. So it calls the rows of its
// successor into the cache.
INLINE void prefetch_rows(global cplx* work, uint row, int field, Line line) {
#if AHEAD
    if (row >= ROWS) return;
    UNROLLED(j, VALUES / 2)
    asm volatile("prefetch.global.L2 [%0];" : : "l"(pair_at(work, row, field).a + along_x(j, line)));
#endif
}

// Each transform is compiled once, however many fields take it. A few are HELD in registers, through which
// they move up by one after each. More would outgrow those, and wait in private memory.
#define ROLLED(i, count) _Pragma("unroll 1") for (uint i = 0; i < (count); ++i)
#if FIELDS > 1
#define EACH_FIELD ROLLED
#else
#define EACH_FIELD UNROLLED
#endif
#if HELD
#define EACH_VALUE UNROLLED
#else
#define EACH_VALUE ROLLED
#endif
#define MOVE_UP(count) UNROLLED(g, (count)-1) UNROLLED(j, VALUES) u[g][j] = u[g + 1][j]

INLINE void row_pass(TOLD, SHARE, CELL_ARGUMENTS) {
    Turn turn = turn_of(control_block, job, true);
    if (turn.over) return;
    const Line line = own_line(scratch, tables + TABLE);
    const bool spare = line.idle || (PAIRS % LINES != 0 && group * LINES + line.line >= PAIRS);
    const uint row = 2 * (spare ? PAIRS - 1 : group * LINES + line.line);
    cplx v[VALUES];
    cplx u[FIELDS][VALUES];
    if (HELD) FOR_FIELDS(f) UNROLLED(j, VALUES) u[f][j] = 0;
#if LOADS
    if (MAKES(!turn.first)) EACH_FIELD(f, LOADS) {
            merge_rows(v, pair_at(work, row, f), line);
            prefetch_rows(work, row + 2 * LINES * AHEAD, f, line);
            inverse_fft(v, line);
            if (HELD) MOVE_UP(LOADS);
            UNROLLED(j, VALUES) u[HELD ? LOADS - 1 : f][j] = v[j];
        }
#endif
    IN_ITS_PHASE(turn) EACH_VALUE(j, VALUES) {
        const uint x = point_at(line.t + j * ITEMS, NX, WALL_X);
        real a[FIELDS];
        real b[FIELDS];
        FOR_FIELDS(f) {
            a[f] = f < LOADS ? u[f][j].x : 0;
            b[f] = f < LOADS ? u[f][j].y : 0;
        }
        if (!spare) map_cell(row_start(row) + x, a, &turn, CELL_PASSED);
        const bool paired = ROWS % 2 == 0 || row + 1 < ROWS;
        if (!spare && paired) map_cell(row_start(row + 1) + x, b, &turn, CELL_PASSED);
        FOR_FIELDS(f) u[f][j] = (cplx)(a[f], paired ? b[f] : 0);
    }
#if STORES
    if (MAKES(!turn.final)) EACH_FIELD(f, STORES) {
            UNROLLED(j, VALUES) v[j] = u[HELD ? 0 : f][j];
            if (HELD) MOVE_UP(STORES);
            fft(v, line);
            split_rows(v, pair_at(work, row, f), line, spare || turn.final);
        }
#endif
    hand_in(&turn, control_block, MODE_GROUPS + group, (local real*)scratch, GROUP_ITEMS);
}

#if LAST_GROUP_CONTROLS
// For one item of each group. The last to arrive sees what the others' callers have written, and clears the
// count.
INLINE bool arrives_last(global uint* count) {
    uint before;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(count), "r"((uint)get_num_groups(0) - 1)
                 : "memory");
    return before + 1 == get_num_groups(0);
}
#endif

#ifndef CHAINED
kernel IN_GROUPS void rows(TOLD, WORK, CELL_ARGUMENTS) {
    local cplx scratch[SCRATCH];
#if LAST_GROUP_CONTROLS
    local uint is_last;
    if ((real_job(control_block, job) & JOB_OVER) != 0) return;
#endif
    row_pass(control_block, job, work, tables, scratch, get_group_id(0), CELL_PASSED);
#if LAST_GROUP_CONTROLS
    if (get_local_id(0) == 0) is_last = arrives_last((global uint*)control_block->arrived);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last) update_control_block(control_block, job, (local real*)scratch, GROUP_ITEMS, CELL_PASSED);
#endif
}
#endif
