#include "engine/compiler/schedule/tile_plan.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Array = TilePlan::Array;

/// kernels/device/stencil/places.cl wraps an index only so far without a division.
constexpr int widest_halo = 24;

std::size_t rounded_up(std::size_t count, std::size_t unit) {
    return (count + unit - 1) / unit * unit;
}

std::size_t volume_of(const Size3& size) {
    return size[0] * size[1] * size[2];
}

/// Finds the values that a step needs beyond the cell of its result, and their halos.
class HaloFinder {
public:
    explicit HaloFinder(const Schedule::Step& step)
        : locals_(step.locals.begin(), step.locals.end()), reads_(step.reads.begin(), step.reads.end()) {
        const std::vector<Expression> outputs = outputs_of(step);
        for (std::vector waiting = outputs; !waiting.empty();) {
            for (const Expression node : leaves_under(std::exchange(waiting, {}), {})) {
                if (is_operator(node, Operator::shift) && locals_.contains(node.a()) &&
                    arrays_.emplace(node.a(), Array{node.a(), {}, 1}).second)
                    waiting.push_back(node.a());
            }
        }
        std::vector<Expression> computed;
        for (const auto& [node, array] : arrays_) computed.push_back(node);
        widen_sources(outputs, {}, {});
        // The users of a node come after it.
        for (std::size_t left = computed.size(); left > 0; --left)
            widen_sources({computed[left - 1]}, computed[left - 1], arrays_[computed[left - 1]].halo);
        for (const Expression node : computed) {
            for (const Expression source : sources_[node])
                arrays_[node].level = std::max(arrays_[node].level, arrays_[source].level + 1);
        }
    }

    std::vector<Array> arrays() const {
        std::vector<Array> all;
        for (const auto& [node, array] : arrays_) {
            if (array.level > 0 || array.halo != Halo()) all.push_back(array);
        }
        std::ranges::stable_sort(all, {}, [](const Array& each) {
            return std::tuple(each.level, each.halo.below, each.halo.above);
        });
        return all;
    }

private:
    bool is_stored(Expression node) const {
        return arrays_.contains(node) || reads_.contains(node) || is_state_symbol(node);
    }

    std::vector<Expression> leaves_under(const std::vector<Expression>& roots, Expression own) const {
        const auto is_leaf = [&](Expression node) {
            return is_atom(node) || (node != own && is_stored(node));
        };
        std::vector<Expression> nodes = nodes_under(roots, is_leaf);
        std::erase_if(nodes, std::not_fn(is_leaf));
        return nodes;
    }

    /// For expressions that are worked out in that halo: the outputs, or the array `own`.
    void widen_sources(const std::vector<Expression>& roots, Expression own, Halo halo) {
        for (const Expression leaf : leaves_under(roots, own)) {
            const OperatorGraph& graph = graph_of(leaf);
            const bool is_read = leaf != own && is_stored(leaf);
            const bool is_shift = !is_read && is_operator(leaf, Operator::shift);
            const Symbol* symbol = graph.symbol_at(leaf);
            const bool is_flag =
                !is_read && graph.is_masked() && symbol != nullptr && symbol->describes_a_face();
            if (!is_read && !is_shift && !is_flag) continue;
            const Expression source = is_flag ? Expression() : is_shift ? leaf.a() : leaf;
            const Shift shift = is_shift ? Shift::of(detail_of(leaf)) : Shift();
            Array& array = arrays_.try_emplace(source, Array{source}).first->second;
            for (int axis = 0; axis < 3; ++axis) {
                const int cells = axis == shift.axis ? shift.cells : 0;
                array.halo.below.at(axis) = std::max(array.halo.below.at(axis), halo.below.at(axis) - cells);
                array.halo.above.at(axis) = std::max(array.halo.above.at(axis), halo.above.at(axis) + cells);
            }
            array.flux_axes |= shift.is_flux ? 1U << shift.axis : 0;
            sources_[own].insert(source);
        }
    }

    std::set<Expression> locals_;
    std::set<Expression> reads_;
    std::map<Expression, Array> arrays_;
    std::map<Expression, std::set<Expression>> sources_;
};

/// From the largest down. A GPU has a warp along x, and a CPU long vectors.
std::vector<Size3> tile_shapes(int axes, bool is_gpu) {
    if (axes == 1) return {{1024, 1, 1}, {256, 1, 1}};
    if (is_gpu && axes == 2) return {{32, 32, 1}, {32, 16, 1}, {32, 8, 1}};
    if (is_gpu) return {{32, 16, 8}, {32, 8, 8}, {32, 8, 4}, {32, 4, 4}, {32, 4, 2}};
    if (axes == 2) return {{256, 32, 1}, {128, 32, 1}, {128, 16, 1}, {64, 16, 1}, {32, 16, 1}, {32, 8, 1}};
    return {{128, 16, 16}, {64, 16, 16}, {64, 8, 8}, {32, 8, 8}, {32, 8, 4}, {16, 4, 4}};
}

/// The rows that each work-item takes, so that a group gets through an array in the fewest turns, and all
/// its items are about as busy.
std::size_t even_run(const Size3& size, std::size_t longest) {
    constexpr std::size_t group = 256;
    const auto parts = [](std::size_t count, std::size_t each) { return (count + each - 1) / each; };
    const std::size_t columns = size[0] * size[2];
    const std::size_t turns = parts(columns * parts(size[1], longest), group);
    return parts(size[1], turns * group / columns);
}

/// Gives the arrays their places for the plan's tile, and leaves out the inputs that do not fit. Returns
/// whether any were left out, or the others do not fit.
bool overflows(TilePlan& plan, const DeviceLimits& limits, std::size_t longest_run) {
    // A padded row reads beyond its sources, which only has to stay within local memory.
    std::size_t slack = 0;
    std::size_t needed = 0;
    for (Array& array : plan.arrays) {
        for (int axis = 0; axis < 3; ++axis)
            array.size.at(axis) = plan.tile.at(axis) + array.halo.below.at(axis) + array.halo.above.at(axis);
        if (array.level > 0 && !limits.is_gpu) array.size[0] = rounded_up(array.size[0], 8);
        if (limits.is_gpu) array.run = even_run(array.size, array.level > 0 ? longest_run : 8);
        slack = std::max(slack, array.size[0] + 8);
        needed += volume_of(array.size);
    }
    const bool is_over = needed + slack > limits.local_values;
    for (std::size_t i = plan.arrays.size(); i > 0 && needed + slack > limits.local_values; --i) {
        if (plan.arrays[i - 1].level > 0) continue;
        needed -= volume_of(plan.arrays[i - 1].size);
        plan.arrays.erase(plan.arrays.begin() + static_cast<std::ptrdiff_t>(i - 1));
    }
    for (std::size_t start = 0; Array & array : plan.arrays)
        array.start = std::exchange(start, start + volume_of(array.size));
    plan.values = needed + slack + 1;
    return is_over;
}

/// At most the slab. On a CPU the tiles along an axis are made about equal.
Size3 fitted(Size3 tile, const DeviceLimits& limits, std::size_t run) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t cells = limits.slab.at(axis);
        const std::size_t count = (cells + tile.at(axis) - 1) / tile.at(axis);
        if (count == 1 || !limits.is_gpu) tile.at(axis) = (cells + count - 1) / count;
    }
    return {rounded_up(tile[0], limits.is_gpu ? 1 : 8), rounded_up(tile[1], run), tile[2]};
}

/// In values that the busiest compute unit works out or copies.
std::size_t likely_cost(const TilePlan& plan, const DeviceLimits& limits) {
    constexpr std::size_t of_each_tile = 500;
    std::size_t work = 2 * volume_of(plan.tile) + of_each_tile;
    for (const Array& array : plan.arrays) work += volume_of(array.size);
    return rounded_up(volume_of(plan.counts(limits.slab)), limits.compute_units) * work;
}

bool has_light_halos(const TilePlan& plan) {
    double worked_out = 1;
    double tiles = 1;
    for (const Array& array : plan.arrays) {
        if (std::ranges::max(array.halo.below) > widest_halo ||
            std::ranges::max(array.halo.above) > widest_halo)
            return false;
        if (array.level == 0) continue;
        worked_out += static_cast<double>(volume_of(array.size)) / static_cast<double>(volume_of(plan.tile));
        ++tiles;
    }
    return worked_out <= 2 * tiles;
}

}  // namespace

TilePlan::TilePlan(const Schedule::Step& step, const DeviceLimits& limits)
    : arrays(HaloFinder(step).arrays()) {
    const int axes = limits.axes;
    const bool has_levels = !arrays.empty() && arrays.back().level > 0;
    // A heavier step needs its registers for itself.
    const bool is_light = limits.is_gpu && axes > 1 && step.results.size() <= 1;
    const std::size_t longest_run = is_light ? 5 : 1;
    run = is_light ? (has_levels ? 4 : 2) : 1;
    // A GPU's cache serves a single stencil as well as a copy would.
    if (limits.is_gpu && !has_levels) {
        arrays.clear();
        tile = fitted(axes == 1   ? Size3{256, 1, 1}
                      : axes == 2 ? Size3{64, 4 * run, 1}
                                  : Size3{32, 4 * run, 2},
                      limits, run);
        is_efficient = true;
        return;
    }
    const TilePlan whole = *this;
    std::optional<std::size_t> least;
    for (const Size3& shape : tile_shapes(axes, limits.is_gpu)) {
        TilePlan tried = whole;
        if (limits.is_gpu) tried.run = std::bit_floor(even_run(shape, whole.run));
        tried.tile = shape;
        const bool pays = !overflows(tried, limits, longest_run) && has_light_halos(tried);
        tried.arrays = whole.arrays;
        tried.tile = fitted(shape, limits, tried.run);
        const bool fits = !overflows(tried, limits, longest_run);
        tried.is_efficient = is_efficient || pays;
        if (!least || (fits && likely_cost(tried, limits) < *least)) *this = tried;
        is_efficient = tried.is_efficient;
        if (fits) least = likely_cost(*this, limits);
    }
}

Size3 TilePlan::counts(const Size3& slab) const {
    return {rounded_up(slab[0], tile[0]) / tile[0], rounded_up(slab[1], tile[1]) / tile[1],
            rounded_up(slab[2], tile[2]) / tile[2]};
}

std::map<Expression, Halo> input_halos(const Schedule::Step& step) {
    std::map<Expression, Halo> halos;
    for (const Array& array : HaloFinder(step).arrays()) {
        if (array.level == 0 && array.node) halos[array.node] = array.halo;
    }
    return halos;
}

void fuse_stencil_steps(std::vector<Schedule::Step>& steps, const DeviceLimits& limits) {
    std::vector<Schedule::Step> fused;
    for (const Schedule::Step& step : steps) {
        const bool may_follow =
            step.kind == Schedule::Step::Kind::points || step.kind == Schedule::Step::Kind::totals;
        const auto is_unfinished = [&](const Schedule::Step& other) {
            return other.kind == Schedule::Step::Kind::points && other.phase == step.phase &&
                   other.results.empty();
        };
        if (!fused.empty() && may_follow && is_unfinished(fused.back())) {
            Schedule::Step joined = step;
            joined.locals = fused.back().locals;
            std::ranges::copy(fused.back().stores, std::back_inserter(joined.locals));
            // A later step may want any of those.
            Schedule::Step fullest = joined;
            std::ranges::copy(joined.locals, std::back_inserter(fullest.stores));
            if (TilePlan(fullest, limits).is_efficient) {
                fused.back() = joined;
                continue;
            }
        }
        fused.push_back(step);
    }
    steps = std::move(fused);
}

}  // namespace spinodal
