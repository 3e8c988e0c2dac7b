// The steps of a Schedule (steps.cl) that have no transforms. Each becomes the kernel step_N.

#include "kernels/core/reduce.cl"
#include "kernels/solver/steps.cl"
#ifdef DIVIDES
#include "kernels/solver/divide.cl"
#endif

#define POINTS_STEP(n)                                                             \
    kernel void step_##n(STEP_ARGUMENTS) {                                         \
        if (get_global_id(0) < POINTS) work_##n(get_global_id(0), 0, STEP_PASSED); \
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

#define TOTALS_STEP(n)                                            \
    kernel void step_##n(global Totals* groups, STEP_ARGUMENTS) { \
        local Totals shared[GROUP];                               \
        Tally tally = empty_tally();                              \
        FOR_SHARE(point, POINTS) {                                \
            real u[4] = {0, 0, 0, 0};                             \
            work_##n(point, u, STEP_PASSED);                      \
            const real4 terms = (real4)(u[0], u[1], u[2], u[3]);  \
            add_to(&tally, terms, fabs(terms));                   \
        }                                                         \
        finish_group(tally, shared, groups);                      \
    }

// For totals that stay on the device.
kernel void add_up_groups(global const Totals* groups, int count, global Totals* results, int place) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, count) add_to(&tally, groups[i].sum, groups[i].top);
    finish_group(tally, shared, results + place);
}

#include "generated/steps.cl"
