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
