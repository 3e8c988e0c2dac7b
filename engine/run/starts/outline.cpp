#include "engine/run/starts/outline.hpp"

#include <cmath>

#include "engine/model/equations/phases.hpp"

namespace spinodal {
namespace {

using Place = std::array<double, 3>;

class EdgeFinder {
public:
    EdgeFinder(std::vector<bool> inside, const EquationSystem& system)
        : inside_(std::move(inside)),
          grid_(system.graph.grid()),
          symbols_(EquationSystem::coordinates),
          finds_area_(system.asks_for_area) {
        symbols_.insert(symbols_.end(), system.parameters.begin(), system.parameters.end());
        if (!system.mask || system.mask->formula.symbol_count() > std::ssize(symbols_)) return;
        formula_ = system.mask->formula;
        for (int axis = 0; axis < grid_.axes; ++axis) slopes_.push_back(formula_->derivative(axis));
    }

    Outline::Crossing operator()(std::size_t cell, int side) {
        const int axis = side / 2;
        const int step = side % 2 == 0 ? -1 : 1;
        const std::array index = indices_of(cell);
        const long next = index.at(axis) + step;
        if (grid_.wall.at(axis) && (next < 0 || next == static_cast<long>(grid_.size.at(axis)))) return {};
        const auto at = [&](const Formula& formula, double reach) {
            std::ranges::copy(grid_.position(cell), symbols_.begin());
            symbols_[axis] += step * reach * grid_.spacing(axis);
            return formula(symbols_);
        };
        Outline::Crossing found;
        Place normal{};
        if (formula_ && !(at(*formula_, 1) > 0)) {
            found.reach = edge(0, 1, [&](double reach) { return at(*formula_, reach) > 0; });
            for (int i = 0; i < grid_.axes; ++i) normal.at(i) = at(slopes_[i], found.reach);
        }
        if (!std::isnormal(length(normal)) && finds_area_) normal = blurred_normal(index, axis, step);
        if (length(normal) > 0) found.area = std::abs(normal.at(axis)) / length(normal);
        return found;
    }

private:
    static double length(const Place& vector) { return std::hypot(vector[0], vector[1], vector[2]); }

    std::array<long, 3> indices_of(std::size_t cell) const {
        const std::size_t row = cell / grid_.size[0];
        return {static_cast<long>(cell % grid_.size[0]), static_cast<long>(row % grid_.size[1]),
                static_cast<long>(row / grid_.size[1])};
    }

    bool is_inside(const std::array<long, 3>& index) const {
        std::size_t cell = 0;
        for (int axis = 2; axis >= 0; --axis) {
            const auto points = static_cast<long>(grid_.size.at(axis));
            cell = cell * points + (grid_.wall.at(axis) ? std::clamp(index.at(axis), 0L, points - 1)
                                                        : (index.at(axis) % points + points) % points);
        }
        return inside_[cell];
    }

    /// The gradient of the cells under a Gaussian of two and a half cells, at the middle of that face.
    Place blurred_normal(const std::array<long, 3>& from, int axis, int step) {
        constexpr int radius = 7;
        constexpr int width = 2 * radius + 1;
        if (weights_.empty()) {
            for (int square = 0; square <= 4 * radius * radius; ++square)
                weights_.push_back(std::exp(-square / 50.0));
        }
        Place sum{};
        for (int near = 0, count = static_cast<int>(std::pow(width, grid_.axes)); near < count; ++near) {
            std::array index = from;
            std::array<int, 3> halves{};
            int square = 0;
            for (int i = 0, digits = near; i < grid_.axes; ++i, digits /= width) {
                index.at(i) += digits % width - radius;
                halves.at(i) = 2 * (digits % width - radius) - (i == axis ? step : 0);
                square += halves.at(i) * halves.at(i);
            }
            if (square >= std::ssize(weights_) || !is_inside(index)) continue;
            for (int i = 0; i < grid_.axes; ++i)
                sum.at(i) += halves.at(i) * weights_[square] / grid_.spacing(i);
        }
        return sum;
    }

    std::vector<bool> inside_;
    Grid grid_;
    std::vector<double> symbols_;
    bool finds_area_;
    std::optional<Formula> formula_;
    std::vector<Formula> slopes_;
    std::vector<double> weights_;  ///< Of the Gaussian, by the square of the distance in half cells.
};

}  // namespace

bool needs_true_edge(const EquationSystem& system) {
    return system.asks_for_area || (system.asks_for_reach && system.mask);
}

Outline outline_of(std::vector<bool> inside, const EquationSystem& system) {
    Outline outline{std::move(inside)};
    if (needs_true_edge(system) && !outline.inside.empty())
        outline.crossing = EdgeFinder(outline.inside, system);
    for (const auto& map : system.maps) outline.maps.emplace_back(map->cells);
    return outline;
}

}  // namespace spinodal
