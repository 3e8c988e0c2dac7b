#include "engine/model/equations/phases.hpp"

#include <cmath>
#include <numbers>

namespace spinodal {

double edge(double inside, double outside, const std::function<bool(double)>& holds) {
    for (int i = 0; i < 60; ++i) (holds((inside + outside) / 2) ? inside : outside) = (inside + outside) / 2;
    return inside;
}

double PhaseFinder::at(const Formula& formula, double u) const {
    thread_local std::vector<double> point;
    point.assign(system_.fields.size(), 0);
    point[index_] = u;
    return system_.at(formula, point);
}

bool PhaseFinder::is_defined(double u) const {
    return std::isfinite(f(u)) && (!system_.least_log_argument || at(*system_.least_log_argument, u) >= 0);
}

/// The scale of the field's values is not known, so the search strides out from the mean geometrically.
std::optional<Range> PhaseFinder::nearest_spinodal() const {
    const auto concave = [&](double u) { return is_defined(u) && curvature(u) < 0; };
    const auto first = [&](double start, double direction, bool wanted) -> std::optional<double> {
        double before = start;
        for (int i = 0; i < (extent() > 0 ? 2200 : 7000); ++i) {
            const double u = start + direction * (extent() > 0 ? 1e-6 * extent() : 1e-30) * std::pow(1.02, i);
            if (concave(u) == wanted) return wanted ? edge(u, before, concave) : edge(before, u, concave);
            before = u;
        }
        return std::nullopt;
    };
    const double mean = mean_;
    std::optional<Range> nearest;
    for (const double direction : {-1, 1}) {
        const std::optional<double> near =
            concave(mean) ? first(mean, -direction, false) : first(mean, direction, true);
        const std::optional<double> far = near ? first(*near, direction, false) : std::nullopt;
        if (far && (!nearest || std::abs(*near - mean) < std::abs(nearest->high - mean)))
            nearest = {std::min(*near, *far), std::max(*near, *far)};
    }
    return nearest;
}

/// Maxwell's construction: the slope μ at which the wells of f − μu on both sides are equally deep.
std::optional<Range> PhaseFinder::common_tangent(Range spinodal) const {
    bool bounded = true;
    const auto well = [&](double start, double direction, double mu) {
        const auto downhill = [&](double u) {
            return std::isfinite(f(u)) && direction * (slope(u) - mu) < 0;
        };
        double beyond = start;
        for (int i = 0; downhill(beyond) && bounded; ++i) {
            beyond = start + direction * spinodal.width() * std::pow(1.5, i) / 16;
            bounded = i < 30;
        }
        return edge(start, beyond, downhill);
    };
    const auto wells = [&](double mu) {
        return Range{well(spinodal.low, -1, mu), well(spinodal.high, 1, mu)};
    };
    const Range touching = wells(edge(slope(spinodal.high), slope(spinodal.low), [&](double mu) {
        const Range at = wells(mu);
        return f(at.high) - f(at.low) > mu * at.width();
    }));
    return bounded ? std::optional(touching) : std::nullopt;
}

std::optional<Range> PhaseFinder::nearest_tangent() const {
    const std::optional<Range> spinodal = nearest_spinodal();
    return spinodal ? common_tangent(*spinodal) : std::nullopt;
}

/// The midpoint rule, with its points crowded towards the phases.
double PhaseFinder::tension(Range phases, const std::function<double(double)>& kappa) const {
    constexpr int points = 64;
    double sum = 0;
    for (int i = 0; i < points; ++i) {
        const double angle = std::numbers::pi * (i + 0.5) / points;
        const double share = (1 - std::cos(angle)) / 2;
        const double u = std::lerp(phases.low, phases.high, share);
        const double height = f(u) - std::lerp(f(phases.low), f(phases.high), share);
        sum += std::sqrt(std::max(0.0, 2 * kappa(u) * height)) * std::sin(angle);
    }
    return sum * phases.width() * std::numbers::pi / (2 * points);
}

}  // namespace spinodal
