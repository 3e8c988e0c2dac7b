// The steps of a Schedule (steps.cl) that have no transforms. Each becomes the kernel step_N.

#include "kernels/core/add_up.cl"
#include "kernels/solver/steps.cl"
#ifdef DIVIDES
#include "kernels/solver/divide.cl"
#endif
#include "kernels/device/stencil/tiles.cl"
#ifdef ENDS_IN_STAGE
#include "kernels/solver/chebyshev.cl"
#else
typedef int Ending;
#endif

INLINE void store_results(Ending ending, Batch batch, real* values, global const entry* state,
                          global real* result) {
    FOR_BATCH(i) result[PLACE_IN_BATCH(i)] = values[i];
}

// A launch may start at any tile, and wraps round after the last.
#define TILES_STEP(n, values, shape)                                                                \
    kernel IN_TILES void step_##n(int first_tile, STEP_ARGUMENTS) {                                 \
        local real scratch[values];                                                                 \
        Ending none;                                                                                \
        work_##n(tile_of((first_tile + get_group_id(0)) % tile_count(shape), shape, scratch), none, \
                 STEP_PASSED);                                                                      \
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

// A CPU works out a block of points in its vectors, and then adds them up.
#define BLOCK (GROUP == 1 ? 32 : 1)
#define TOTALS_STEP(n)                                                                           \
    kernel void step_##n(global Totals* groups, STEP_ARGUMENTS) {                                \
        local Totals shared[GROUP];                                                              \
        Tally tally = empty_tally();                                                             \
        FOR_SHARE(block, (CELLS + BLOCK - 1) / BLOCK) {                                          \
            const size_t first = block * BLOCK;                                                  \
            const size_t count = CELLS % BLOCK == 0 ? BLOCK : min((size_t)BLOCK, CELLS - first); \
            real found[4][BLOCK];                                                                \
            _Pragma("clang loop vectorize(assume_safety)") for (size_t i = 0; i < count; ++i) {  \
                real u[4] = {0, 0, 0, 0};                                                        \
                work_##n(first + i, u, STEP_PASSED);                                             \
                UNROLLED(k, 4) found[k][i] = u[k];                                               \
            }                                                                                    \
            for (size_t i = 0; i < count; ++i) {                                                 \
                const real4 terms = (real4)(found[0][i], found[1][i], found[2][i], found[3][i]); \
                add_to(&tally, terms, fabs(terms));                                              \
            }                                                                                    \
        }                                                                                        \
        finish_group(tally, shared, groups);                                                     \
    }

#include "generated/steps.cl"
