// One step of Newton's method on an implicit stage, as a pass that controls itself. For a system in diagonal
// form (waves.cl), with lag = u − base, the stage's residual over a is
//
//     r = −(lag/a + L û + FFT(N(u))).
//
// Its Jacobian is symmetric, so for Cahn-Hilliard plain CG on it is CG in the H⁻¹ inner product:
//
//     K = 1/a + L + N′(u),     preconditioned by   P = 1/a + L + S,   S = the mean of max(N′, 0).
//
// For several fields, N′ is the Hessian of f. A mode with a = 0, such as a conserved mean, takes no part.
// Inner products are means over the box. In the order of Chronopoulos and Gear, an iteration on K x = r is
//
//     p ← z + β p,     s ← K z + β s,     x ← x + α p,     r ← r − α s,     z ← P⁻¹ r,
//
// where α and β follow from r·z and z·K z. The part of that with N′ is summed over the cells, so both are
// known before the visit that gets FFT(N′ z), and an iteration is a single cycle.

#define PHASES 5
enum { BEGIN, RESIDUAL, FIRST_ITERATION, ITERATION, LAST };

#include "kernels/device/fft/turn.cl"
#include "kernels/solver/waves.cl"
#if NOISY
#include "kernels/solver/noise.cl"
#endif

// Unless it solves, it stops at the residual, and leaves a r. Its cap is then 0.
#define MODE_ARGUMENTS                                                                                    \
    global cplx *restrict guess, global cplx *restrict lag, global cplx *restrict x,                      \
        global cplx *restrict r, global cplx *restrict p, global cplx *restrict s, int solves, int4 draw, \
        WAVE_ARGUMENTS
#define MODE_PASSED guess, lag, x, r, p, s, solves, draw, WAVES_PASSED

INLINE cplx fetch_mode(Mode mode, Turn* turn, MODE_ARGUMENTS) {
    return (turn->phase <= RESIDUAL ? guess : r)[mode.index];
}

// The control block's numbers are α, β, and whether p and x have been set.
INLINE cplx visit_mode(Mode mode, cplx held, cplx transformed, Turn* turn, MODE_ARGUMENTS) {
    const index_t i = mode.index;
    if (turn->phase == BEGIN) return is_kept(mode, highest) ? held : (guess[i] = 0);
    const Wave wave = wave_of(mode, unit, waves);
    const bool moves = wave.a > 0 && is_kept(mode, highest);
    const real inverse = moves ? wave.a / (1 + wave.a * (wave.symbol + wave.damping)) : 0;
    const real alpha = turn->numbers.x;
    const real beta = turn->numbers.y;
    cplx residual;
    if (turn->phase == RESIDUAL) {
        cplx lagging = lag[i];
#if NOISY
        lagging -= mode_noise(mode, wave.stage_variance, draw);
#endif
        lagging *= 1 / wave.a;
        residual = moves ? -(lagging + wave.symbol * held + transformed) : (cplx)(0, 0);
        r[i] = solves ? residual : wave.a * residual;
    } else if (turn->phase == LAST) {
        const cplx so_far = x[i] + alpha * beta * p[i];
        const cplx correction = alpha * inverse * held + (turn->numbers.z != 0 ? so_far : (cplx)(0, 0));
        const cplx u = guess[i] + correction;
        x[i] = correction;
        guess[i] = u;
        lag[i] += correction;
        return u;
    } else {
        cplx direction = inverse * held;
        cplx change = moves ? held - wave.damping * direction + transformed : (cplx)(0, 0);
        if (turn->phase == ITERATION) {
            direction += beta * p[i];
            change += beta * s[i];
        }
        x[i] = turn->phase == ITERATION ? x[i] + alpha * direction : alpha * direction;
        p[i] = direction;
        s[i] = change;
        r[i] = residual = held - alpha * change;
    }
    const real size = multiplicity(mode) * inverse * norm_squared(residual);
    turn->sums[0] += size;
    turn->sums[1] += size * (1 - wave.damping * inverse);
    return inverse * residual;
}

#if WITH_CELLS
#include "generated/local.cl"

// `kept` holds N′(u), or with several fields u itself, which is smaller than their Hessian. `fields` gets
// those of the new guess.
#define CELL_ARGUMENTS global real *kept, global real *fields, int cap, real tolerance, Locals locals
#define CELL_PASSED kept, fields, cap, tolerance, locals

// The notes.
enum { SIZE, STRIDE, TARGET, ITERATIONS, VERDICT };
// As in engine/solver/problem/failure.hpp.
enum { CONVERGED, BLEW_UP, NOT_CONVEX, AT_THE_CAP };

// The size after an iteration is not known before its transform. So the last one is told by the ratio of the
// two sizes before it.
INLINE int next_job(global ControlBlock* control_block, int phase, const real* sums, CELL_ARGUMENTS) {
    global real* notes = control_block->notes;
    if (phase == BEGIN) return RESIDUAL * JOB_PHASE;
    if (phase == LAST || cap == 0) return JOB_OVER;
    const bool has_begun = phase != RESIDUAL;
    const real size = sums[0];
    const real done = has_begun ? notes[ITERATIONS] : 0;
    const real target = has_begun ? notes[TARGET] : size * tolerance * tolerance;
    const real beta = has_begun ? size / notes[SIZE] : 0;
    const real curvature = sums[1] - (has_begun ? beta * size / notes[STRIDE] : 0);
    const bool has_vanished = size < REAL(1e6) * REAL_MIN;
    const bool is_there = has_vanished || size <= target;
    const int verdict = !isfinite(size + curvature) ? BLEW_UP
                        : is_there                  ? CONVERGED
                        : curvature <= 0            ? NOT_CONVEX
                        : done >= cap               ? AT_THE_CAP
                                                    : CONVERGED;
    const real alpha = !has_vanished && curvature > 0 && done < cap ? size / curvature : 0;
    notes[SIZE] = size;
    notes[STRIDE] = alpha;
    notes[TARGET] = target;
    notes[ITERATIONS] = fmin(done + 1, cap);
    notes[VERDICT] = verdict;
    control_block->numbers = (real4)(alpha, beta, has_begun ? 1 : 0, 0);
    if (verdict != CONVERGED) return JOB_OVER;
    if (is_there || (has_begun && size * beta <= target)) return LAST * JOB_PHASE + JOB_FIRST + JOB_FINAL;
    return (has_begun ? ITERATION : FIRST_ITERATION) * JOB_PHASE;
}

INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    real other[FIELDS];
    if (turn->phase == BEGIN) {
        FOR_FIELDS(f) other[f] = FIELDS == 1 ? 1 : u[f];
        if (FIELDS == 1) times_curvature(cell, u, other, locals);
        FOR_FIELDS(f) kept[f * CELLS + cell] = other[f];
        to_local_parts(cell, u, locals);
    } else if (turn->phase == LAST) {
        FOR_FIELDS(f) fields[f * CELLS + cell] = u[f];
    } else {
        real z[FIELDS];
        FOR_FIELDS(f) {
            z[f] = u[f];
            other[f] = kept[f * CELLS + cell];
        }
        if (FIELDS == 1) u[0] *= other[0];
        if (FIELDS > 1) times_curvature(cell, other, u, locals);
        FOR_FIELDS(f) turn->sums[1] += z[f] * u[f] * (1 / BOX_CELLS);
    }
}
#endif
