// A pass (engine/fft/pipeline.hpp) on a 2D grid, with its pointwise maps inside the transforms:
//
//     columns:  FFT along y → visit_mode → inverse FFT along y
//     rows:     inverse FFT along x → map_cell → FFT along x
//
// `work` holds the half-spectra of the rows between the two, in tiles of TILE_X × TILE_Y values, so that
// both kernels touch whole memory sectors. The host defines the rest from a FusedShape.

#define ROW_ITEMS (NX / VALUES)
#define COLUMN_ITEMS (NY / VALUES)

// The table follows the tiles, which saves an argument.
INLINE global const cplx* twiddles_in(global const void* work) {
    return (global const cplx*)work + TILES_SIZE;
}

INLINE uint work_index(uint kx, uint y) {
    return kx / TILE_X * TILE_STRIDE_X + y / TILE_Y * TILE_STRIDE_Y + kx % TILE_X * TILE_Y + y % TILE_Y;
}

INLINE void column_pass(global cplx* restrict work, local cplx* scratch, bool stores, bool loads, bool first,
                        MODE_ARGUMENTS) {
    const uint item = get_local_id(0) % (COLUMN_LINES * COLUMN_ITEMS);
    const Line line = {NY,      COLUMN_FIRST_RADIX, COLUMN_LINES, item % COLUMN_LINES, item / COLUMN_LINES,
                       scratch, twiddles_in(work)};
    // Spare lines of the last group repeat the last column, and write nothing.
    const uint column = get_group_id(0) * COLUMN_LINES + line.line;
    const bool spare = COLUMN_LINES > 1 && column >= MODES_X;
    const uint kx = spare ? MODES_X - 1 : column;
    global cplx* own = work + work_index(kx, line.t);

    cplx v[VALUES];
    cplx held[VALUES];
#pragma unroll
    for (uint j = 0; j < VALUES; ++j) v[j] = stores ? own[work_index(0, j * COLUMN_ITEMS)] : (cplx)(0, 0);
#if FETCH_EARLY
#pragma unroll
    for (uint j = 0; j < VALUES; ++j)
        held[j] = fetch_mode(mode_of(kx, line.t + j * COLUMN_ITEMS, 0, 0), MODE_PASSED);
#endif
    if (stores) fft(v, line);
#if !FETCH_EARLY
#pragma unroll
    for (uint j = 0; j < VALUES; ++j)
        held[j] = fetch_mode(mode_of(kx, line.t + j * COLUMN_ITEMS, 0, 0), MODE_PASSED);
#endif
    if (!spare) {
#pragma unroll
        for (uint j = 0; j < VALUES; ++j) {
            const Mode mode = mode_of(kx, line.t + j * COLUMN_ITEMS, 0, 0);
            v[j] = visit_mode(mode, held[j], v[j] * (REAL(0.5) / CELLS), first, MODE_PASSED);
        }
    }
    if (loads) inverse_fft(v, line);
    if (loads && !spare) {
#pragma unroll
        for (uint j = 0; j < VALUES; ++j) own[work_index(0, j * COLUMN_ITEMS)] = v[j];
    }
}

#define COLUMN_KERNEL(name, stores, loads, is_first)                                           \
    kernel __attribute__((reqd_work_group_size(COLUMN_LINES * COLUMN_ITEMS, 1, 1))) void name( \
        global cplx* restrict work, int first, MODE_ARGUMENTS) {                               \
        local cplx scratch[COLUMN_SCRATCH];                                                    \
        column_pass(work, scratch, stores, loads, is_first, MODE_PASSED);                      \
    }

#if ONCE
COLUMN_KERNEL(first_columns, false, true, true)
COLUMN_KERNEL(columns, true, false, false)
#else
COLUMN_KERNEL(columns, STORES, LOADS, first)
#endif

// Two real rows a and b travel as one complex row z = a + ib, so for 0 < k < NX/2
//
//     Z[k] = A[k] + i B[k],     Z[NX − k] = conj A[k] + i conj B[k].
//
// The upper half reaches its owners through local memory, at place k; place 0 carries Z[NX/2].
INLINE uint mirror_slot(uint k, Line line) {
    return k % (NX / 2) * ROW_LINES + line.line;
}

INLINE void merge_rows(cplx* v, global const real4* pairs, Line line) {
    const real4 nyquist = line.t == 0 ? pairs[work_index(NX / 2, 0) / 2] : (real4)(0);
    real4 ab[VALUES / 2];
#pragma unroll
    for (uint j = 0; j < VALUES / 2; ++j) ab[j] = pairs[work_index(j * ROW_ITEMS, 0) / 2];
#pragma unroll
    for (uint j = 0; j < VALUES / 2; ++j) {
        const uint k = line.t + j * ROW_ITEMS;
        v[j] = k == 0 ? ab[j].xz : (cplx)(ab[j].x - ab[j].w, ab[j].y + ab[j].z);
        line.scratch[mirror_slot(k, line)] =
            k == 0 ? nyquist.xz : (cplx)(ab[j].x + ab[j].w, ab[j].z - ab[j].y);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint j = VALUES / 2; j < VALUES; ++j)
        v[j] = line.scratch[mirror_slot(NX - line.t - j * ROW_ITEMS, line)];
}

// Stores 2A and 2B; `columns` takes the half.
INLINE void split_rows(const cplx* v, global real4* pairs, Line line) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint j = VALUES / 2; j < VALUES; ++j)
        line.scratch[mirror_slot(NX - line.t - j * ROW_ITEMS, line)] = v[j];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint j = 0; j < VALUES / 2; ++j) {
        const uint k = line.t + j * ROW_ITEMS;
        const cplx z = v[j];
        const cplx mirrored = line.scratch[mirror_slot(k, line)];
        const cplx w = k == 0 ? z : mirrored;
        pairs[work_index(j * ROW_ITEMS, 0) / 2] = (real4)(z.x + w.x, z.y - w.y, z.y + w.y, w.x - z.x);
        if (k == 0) pairs[work_index(NX / 2, 0) / 2] = (real4)(2 * mirrored.x, 0, 2 * mirrored.y, 0);
    }
}

kernel __attribute__((reqd_work_group_size(ROW_LINES * ROW_ITEMS, 1, 1))) void rows(
    global real4* restrict work, CELL_ARGUMENTS) {
    local cplx scratch[ROW_SCRATCH];
    const uint item = get_local_id(0) % (ROW_LINES * ROW_ITEMS);
    const Line line = {NX,      ROW_FIRST_RADIX,  ROW_LINES, item % ROW_LINES, item / ROW_LINES,
                       scratch, twiddles_in(work)};
    const uint y = 2 * (get_group_id(0) * ROW_LINES + line.line);
    global real4* pairs = work + work_index(line.t, y) / 2;

    cplx v[VALUES];
#if LOADS
    merge_rows(v, pairs, line);
    inverse_fft(v, line);
#endif
#pragma unroll
    for (uint j = 0; j < VALUES; ++j) {
        const index_t cell = y * NX + line.t + j * ROW_ITEMS;
        real upper = LOADS ? v[j].x : 0;
        real lower = LOADS ? v[j].y : 0;
        map_cell(cell, &upper, CELL_PASSED);
        map_cell(cell + NX, &lower, CELL_PASSED);
        v[j] = (cplx)(upper, lower);
    }
#if STORES
    fft(v, line);
    split_rows(v, pairs, line);
#endif
}
