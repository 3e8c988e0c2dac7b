#include "engine/run/starts/level_set.hpp"

#include <cmath>

namespace spinodal {

LevelSet::LevelSet(Formula formula, const EquationSystem& system)
    : formula_(std::move(formula)), grid_(system.graph.grid()), parameters_(system.parameters_at(0)) {
    for (int axis = 0; axis < grid_.axes; ++axis) slopes_.push_back(formula_.derivative(axis));
}

double LevelSet::evaluate(const Formula& formula, const Point& point) const {
    thread_local std::vector<double> symbols;
    symbols.assign(point.begin(), point.end());
    symbols.insert(symbols.end(), parameters_.begin(), parameters_.end());
    for (int axis = 0; axis < grid_.axes; ++axis) {
        const double periods =
            (point.at(axis) - grid_.origin.at(axis) + grid_.spacing(axis) / 2) / grid_.length.at(axis);
        if (!grid_.wall.at(axis)) symbols[axis] -= std::floor(periods) * grid_.length.at(axis);
    }
    return formula(symbols);
}

LevelSet::Point LevelSet::gradient(const Point& point) const {
    Point slope{};
    for (int axis = 0; axis < grid_.axes; ++axis) slope.at(axis) = evaluate(slopes_[axis], point);
    return slope;
}

std::optional<double> LevelSet::distance_to_edge(const Point& from, int side, double most) const {
    constexpr int bisections = 6;
    const auto value = [&](double cells) {
        return at(moved(from, side / 2, side % 2 == 0 ? -cells : cells));
    };
    std::array ends{0.0, most};
    std::array values{at(from), value(most)};
    if (!(values[0] > 0)) return 0;
    if (values[1] > 0) return std::nullopt;
    for (int i = 0; i < bisections; ++i) {
        const double middle = (ends[0] + ends[1]) / 2;
        const double there = value(middle);
        const int end = there > 0 ? 0 : 1;
        ends.at(end) = middle;
        values.at(end) = there;
    }
    return std::lerp(ends[0], ends[1], std::isfinite(values[1]) ? values[0] / (values[0] - values[1]) : 0.5);
}

}  // namespace spinodal
