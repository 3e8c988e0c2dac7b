#include "engine/solver/stability.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

/// Follows f(u) − μu downhill from `start` in one direction. Where it falls without end, the field has no
/// phase to settle in, and the answer is `start`.
double nearest_well(const Model& model, double start, double direction, double mu, double scale) {
    const auto downhill = [&](double u) {
        return std::isfinite(model.at(model.f, u)) && direction * (model.at(model.df, u) - mu) < 0;
    };
    double inside = start;
    double outside = start;
    for (int i = 0;; ++i) {
        if (i == 600) return start;
        outside = start + direction * scale * 1e-4 * std::pow(1.08, i);
        if (!downhill(outside)) break;
        inside = outside;
    }
    for (int i = 0; i < 30; ++i)
        (downhill((inside + outside) / 2) ? inside : outside) = (inside + outside) / 2;
    return inside;
}

/// The largest of 1, 2, 5, 10, … that does not exceed the value by more than a rounding error.
double round_down(double value) {
    const double slack = 1.01;
    const double exponent = std::floor(std::log10(value * slack));
    const double leading = value * slack / std::pow(10, exponent);
    const double digit = leading >= 5 ? 5 : leading >= 2 ? 2 : 1;
    return exponent < 0 ? digit / std::pow(10, -exponent) : digit * std::pow(10, exponent);
}

}  // namespace

SafeStep safe_step(const Model& model, const Grid& grid, const FieldRange& field) {
    const double mu = model.order > 0 ? model.at(model.df, field.mean) : 0;
    const double extent = std::max(std::abs(field.min), std::abs(field.max));
    const double scale = extent > 0 ? extent : 1;
    const double low = nearest_well(model, field.min, -1, mu, scale);
    const double high = nearest_well(model, field.max, 1, mu, scale);

    constexpr int samples = 200;
    double stiffest = 0;
    double strongest = 0;
    for (int i = 0; i <= samples; ++i) {
        const double curvature = model.at(model.d2f, std::lerp(low, high, static_cast<double>(i) / samples));
        if (!std::isfinite(curvature)) continue;
        stiffest = std::max(stiffest, curvature);
        strongest = std::max(strongest, std::abs(curvature));
    }

    double lowest_k = grid.unit(0);
    double highest_k = grid.nyquist(0);
    for (int axis = 1; axis < grid.axes; ++axis) {
        lowest_k = std::min(lowest_k, grid.unit(axis));
        highest_k = std::max(highest_k, grid.nyquist(axis));
    }
    // The wave as fine as an interface, or the nearest that the grid holds.
    const double interface_k = model.kappa > 0 ? std::sqrt(strongest / (2 * model.kappa)) : highest_k;
    const double k = std::max(std::min(interface_k, highest_k), lowest_k);
    const double rate =
        model.mobility * std::pow(k, 2 * model.order) * std::max(strongest / 2, model.kappa * k * k);
    return {.dt = rate > 0 && std::isfinite(rate) ? round_down(0.1 / rate) : 0.1, .stabilizer = stiffest / 2};
}

std::optional<double> fastest_wavenumber(const Model& model, double mean) {
    const double curvature = model.at(model.d2f, mean);
    if (!(curvature < 0) || model.kappa == 0) return std::nullopt;
    return std::sqrt(-curvature * model.order / (model.kappa * (1 + model.order)));
}

}  // namespace spinodal
