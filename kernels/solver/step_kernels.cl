// The steps of a Schedule (steps.cl) that have no transforms. Each becomes the kernel step_N.

#include "kernels/core/add_up.cl"
#include "kernels/solver/steps.cl"
#ifdef DIVIDES
#include "kernels/solver/divide.cl"
#endif
#include "kernels/device/stencil/tiles.cl"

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
#include "generated/steps.cl"
