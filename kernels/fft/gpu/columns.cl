// The fused kernel along the last axis (axis.cl):   FFT → visit_mode → inverse FFT.

#include "kernels/fft/gpu/axis.cl"

#include "generated/pass.cl"

// In 3D the columns are counted along x and then y.
#define FIELD_COLUMNS (MODES_X * (NZ > 1 ? NY : 1))
#define COLUMNS (FIELD_COLUMNS * FIELDS)

INLINE void column_pass(global cplx* work, Line line, uint group, bool stores, bool loads, bool first,
                        MODE_ARGUMENTS) {
    // Spare lines of the last group repeat the last column, and write nothing.
    const bool spare = COLUMNS % LINES != 0 && group * LINES + line.line >= COLUMNS;
    const uint column = spare ? COLUMNS - 1 : group * LINES + line.line;
    const uint field = FIELDS > 1 ? column / FIELD_COLUMNS : 0;
    const uint kx = FIELDS > 1 || NZ > 1 ? column % MODES_X : column;
#if NZ > 1
    const uint ky = column / MODES_X % NY;
    global cplx* own = work + work_index(kx, ky, field * NZ + line.t);
#define OWN(j) own[(index_t)(j)*ITEMS * PLANE]
#define MODE(j) mode_of(kx, ky, line.t + (j)*ITEMS, field)
#else
    global cplx* own = work + work_index(kx, line.t, field);
#define OWN(j) own[along_y(j, line)]
#define MODE(j) mode_of(kx, line.t + (j)*ITEMS, 0, field)
#endif

    cplx v[VALUES];
    cplx held[VALUES];
    UNROLLED(j, VALUES) v[j] = stores ? OWN(j) : (cplx)(0, 0);
    if (FETCH_EARLY) UNROLLED(j, VALUES) held[j] = fetch_mode(MODE(j), MODE_PASSED);
    if (stores) to_modes(v, line);
    if (!FETCH_EARLY) UNROLLED(j, VALUES) held[j] = fetch_mode(MODE(j), MODE_PASSED);
    if (!spare) UNROLLED(j, VALUES)
    v[j] = visit_mode(MODE(j), held[j], v[j] * (REAL(0.5) / CELLS), first, MODE_PASSED);
    if (loads) from_modes(v, line);
    if (loads && !spare) UNROLLED(j, VALUES) OWN(j) = v[j];
}

#define COLUMN_KERNEL(name, stores, loads, is_first)                                                   \
    kernel IN_GROUPS void name(WORK, int first, MODE_ARGUMENTS) {                                      \
        local cplx scratch[SCRATCH];                                                                   \
        column_pass(work, own_line(scratch, tables + TABLE), get_group_id(0), stores, loads, is_first, \
                    MODE_PASSED);                                                                      \
    }

#if ONCE
COLUMN_KERNEL(first_columns, false, true, true)
COLUMN_KERNEL(columns, true, false, false)
#else
COLUMN_KERNEL(columns, STORES > 0, LOADS > 0, first)
#endif
