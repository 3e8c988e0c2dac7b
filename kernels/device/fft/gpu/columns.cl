// The fused kernel along the last axis (work.cl):   FFT → visit_mode → inverse FFT.

#include "generated/axis_of_columns.cl"

#include "kernels/device/fft/control.cl"
#include "kernels/device/fft/gpu/axis.cl"

// In 3D the columns are counted along x and then y.
#define COLUMNS (WORK_X * (NZ > 1 ? NY : 1))

// The groups take the channels in turn, so that a spectrum that several of them read is still in the cache.
#if ONCE && !defined(CHAINED)
#define CHANNELS(turn) ((turn).first ? LOADS : STORES)
#else
#define CHANNELS(turn) FIELDS
#endif

// The channels of a single cycle have formulas of their own. As with phases, the branch comes before the
// loop.
#if ONCE && FIELDS > 1 && FIELDS <= 4
#define IN_ITS_CHANNEL FOR_FIELDS(f) if (f == field && (channel = f, true))
#else
#define IN_ITS_CHANNEL
#endif

INLINE void column_pass(TOLD, SHARE, MODE_ARGUMENTS) {
    Turn turn = turn_of(control_block, job, false);
    if (turn.over) return;
    const Line line = own_line(scratch, tables + TABLE);
    // Spare lines of the last group repeat the last column, and write nothing.
    const uint asked = group / CHANNELS(turn) * LINES + line.line;
    const bool spare = line.idle || (COLUMNS % LINES != 0 && asked >= COLUMNS);
    const uint column = spare ? COLUMNS - 1 : asked;
    const uint field = group % CHANNELS(turn);
    uint channel = field;
    const uint kx = NZ > 1 ? column % WORK_X : column;
#if NZ > 1
    const uint ky = column / WORK_X % NY;
    global cplx* own = work + work_index(kx, ky, field * NZ + line.t);
#define OWN(j) own[(index_t)(j)*ITEMS * PLANE]
#define MODE(kx, j) mode_of(kx, ky, line.t + (j)*ITEMS, channel)
#else
    global cplx* own = work + work_index(kx, line.t, field);
#define OWN(j) own[along_y(j, line)]
#define MODE(kx, j) mode_of(kx, line.t + (j)*ITEMS, 0, channel)
#endif
#define FETCHED(kx, j) fetch_mode(MODE(kx, j), &turn, MODE_PASSED)
#define VISITED(kx, j, held, value) \
    visit_mode(MODE(kx, j), held, value*(REAL(0.5) / CELLS), &turn, MODE_PASSED)
#if PACKED
    const uint image = (NX - kx) % NX;
#define FETCH UNROLLED(j, VALUES) held[j] = (cplx)(FETCHED(kx, j).x, FETCHED(image, j).x)
#else
#define FETCH UNROLLED(j, VALUES) held[j] = FETCHED(kx, j)
#endif

    cplx v[VALUES];
    cplx held[VALUES];
    UNROLLED(j, VALUES) v[j] = 0;
    if (VISIT_STORES(turn)) UNROLLED(j, VALUES) v[j] = OWN(j);
    if (FETCH_EARLY) FETCH;
    if (MAKES(VISIT_STORES(turn))) to_modes(v, line);
    if (!FETCH_EARLY) FETCH;
    if (!spare) IN_ITS_PHASE(turn) IN_ITS_CHANNEL {
#if PACKED
            UNROLLED(j, VALUES) v[j].x = VISITED(kx, j, (cplx)(held[j].x, 0), (cplx)(v[j].x, 0)).x;
            if (image != kx) {
                UNROLLED(j, VALUES) v[j].y = VISITED(image, j, (cplx)(held[j].y, 0), (cplx)(v[j].y, 0)).x;
            } else {
                UNROLLED(j, VALUES) v[j].y = kx == 0 ? 0 : v[j].x;
            }
#else
            UNROLLED(j, VALUES) v[j] = VISITED(kx, j, held[j], v[j]);
#endif
        }
    if (MAKES(VISIT_LOADS(turn))) from_modes(v, line);
    if (VISIT_LOADS(turn) && !spare) UNROLLED(j, VALUES) OWN(j) = v[j];
    hand_in(&turn, control_block, group, (local real*)scratch, GROUP_ITEMS);
}

#define COLUMN_KERNEL(name, own_job)                                                              \
    kernel IN_GROUPS void name(TOLD, WORK, MODE_ARGUMENTS) {                                      \
        local cplx scratch[SCRATCH];                                                              \
        column_pass(control_block, own_job, work, tables, scratch, get_group_id(0), MODE_PASSED); \
    }

#ifndef CHAINED
#if ONCE
COLUMN_KERNEL(first_columns, JOB_FIRST)
COLUMN_KERNEL(columns, JOB_FINAL)
#else
COLUMN_KERNEL(columns, job)
#endif
#endif
