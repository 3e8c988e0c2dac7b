// The steps of a V-cycle. On its way down it smooths each level from 0 and restricts the residual. On its way
// up it adds the parent's solution, and smooths as often again, so that it is symmetric.
//
// A sweep is one of Jacobi's. Their weights are the inverse roots of a Chebyshev polynomial, which is small
// on the upper part of the spectrum of D⁻¹A: two sweeps from 0.4 to 2, or four from 0.15 to 2.

#include "kernels/device/multigrid/levels.cl"

constant real sweep_weights[6] = {REAL(0.5664), REAL(1.5765), REAL(0.5182),
                                  REAL(4.5370), REAL(0.6998), REAL(1.3870)};

// Differences keep their digits where the links are large.
INLINE real residual(Level level, global const real* x, real b, int node, Offsets offsets) {
    const real own = x[node];
    real left = b - level.leak[node] * own;
    FOR_LINKS(level, node, left += link * (x[other] - own))
    return left;
}

INLINE real swept(Level level, global const real* x, real b, int weight, int node, Offsets offsets) {
    return x[node] + sweep_weights[weight] * level.inverse[node] * residual(level, x, b, node, offsets);
}

INLINE void interpolate(Level level, Level coarse, int node) {
    if (level.parent[node] >= 0) level.x[node] += coarse.x[level.parent[node]];
}

// With the first sweep.
INLINE void restrict_from(Level level, Level coarse, int weight, int node) {
    real sum = 0;
    FOR_MEMBERS(member, level, coarse, node) sum += level.y[member];
    coarse.b[node] = sum;
    coarse.y[node] = sweep_weights[weight] * coarse.inverse[node] * sum;
}

// The finest level has its right side in `b`. These are its first two sweeps.
INLINE real swept_from_zero(Level fine, global const real* b, int node, Offsets offsets) {
    const real own = fine.inverse[node] * b[node];
    real product = fine.leak[node] * own;
    FOR_LINKS(fine, node, product += link * (own - fine.inverse[other] * b[other]))
    return (sweep_weights[0] + sweep_weights[1]) * own -
           sweep_weights[0] * sweep_weights[1] * fine.inverse[node] * product;
}

kernel void start_fine(LEVELS, global const real* b){
    FOR_FINE_NODES(FINE.x[node] = swept_from_zero(FINE, b, node, offsets))}

kernel void residual_fine(LEVELS, global const real* b){
    FOR_FINE_NODES(FINE.y[node] = residual(FINE, FINE.x, b[node], node, offsets))}

kernel void interpolate_fine(LEVELS){FOR_FINE_NODES(interpolate(FINE, COARSE, node))}

kernel void sweep_fine(LEVELS, global const real* b){
    FOR_FINE_NODES(FINE.y[node] = swept(FINE, FINE.x, b[node], 1, node, offsets))}

// The last sweep replaces the right side. The stencil's row after the leaks is added to the inverse.
kernel void finish_fine(LEVELS, global real* b) {
    global const real* added = FINE.leak + FINE_NODES;
    FOR_FINE_NODES(b[node] = swept(FINE, FINE.y, b[node], 0, node, offsets) + added[node] * b[node])
}

// A step on a coarse level is its kind, its weight, and the first and the end of its nodes.
enum { restrict_fine, restrict_coarse, sweep_to_x, sweep_to_y, find_residual, add_parents };

// One work-group may run several steps. Many groups run one.
kernel void coarse_steps(LEVELS, global const int4* steps, int first, int end_of_steps) {
    const Level coarse = COARSE;
    const Offsets unused = offsets_at(0);
    for (int number = first; number < end_of_steps; ++number) {
        const int4 step = steps[number];
        global real* from = step.x == sweep_to_x ? coarse.y : coarse.x;
        global real* to = step.x == sweep_to_x ? coarse.x : coarse.y;
        FOR_SHARE(i, step.w - step.z) {
            const int node = step.z + i;
            if (step.x == sweep_to_x || step.x == sweep_to_y) {
                to[node] = swept(coarse, from, coarse.b[node], step.y, node, unused);
            } else if (step.x == find_residual) {
                to[node] = residual(coarse, from, coarse.b[node], node, unused);
            } else if (step.x == add_parents) {
                interpolate(coarse, coarse, node);
            } else {
                restrict_from(step.x == restrict_fine ? FINE : coarse, coarse, step.y, node);
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
