#include "engine/solver/stability.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

using Point = std::vector<double>;

/// Follows f − μu downhill from the point, along one field in one direction. Where it falls without end, the
/// field has no phase to settle in.
std::optional<double> nearest_well(const Model& model, int field, Point point, double stride, double mu) {
    const double start = point[field];
    const auto downhill = [&](double u) {
        point[field] = u;
        return std::isfinite(model.at(model.f, point)) &&
               stride * (model.at(model.fields[field].slope, point) - mu) < 0;
    };
    double inside = start;
    double outside = start;
    for (int i = 0;; ++i) {
        if (i == 600) return std::nullopt;
        outside = start + stride * 1e-4 * std::pow(1.08, i);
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

/// The values that one field has or is heading for while the others are held at `point`: its range, widened
/// to the nearest wells of f − μu.
std::pair<double, double> reach(const Model& model, int field, Point point, const FieldRange& range) {
    const double mu = model.fields[field].is_conserved() ? model.at(model.fields[field].slope, point) : 0;
    const double extent = std::max(std::abs(range.min), std::abs(range.max));
    const double scale = extent > 0 ? extent : 1;
    const auto well = [&](double start, double direction) {
        point[field] = start;
        return nearest_well(model, field, point, direction * scale, mu);
    };
    double low = well(range.min, -1).value_or(range.min);
    double high = well(range.max, 1).value_or(range.max);
    // Another field may lift it over a barrier, so the wells beyond count too.
    if (model.field_count() > 1) {
        for (const double direction : {-1, 1}) {
            const double far = range.mean + direction * 4 * scale;
            const std::optional<double> beyond = well(far, -direction);
            if (beyond && beyond != far)
                std::tie(low, high) = std::pair(std::min(low, *beyond), std::max(high, *beyond));
        }
    }
    return {low, high};
}

/// The extremes, for one field, over the values that it may meet.
struct Stiffness {
    double stiffest = 0;   ///< f″
    double strongest = 0;  ///< |f″|
    double mobility = 0;
};

std::vector<Stiffness> survey(const Model& model, const std::vector<FieldRange>& ranges) {
    const int samples = ranges.size() == 1 ? 200 : 40;
    std::vector<Stiffness> found(ranges.size());
    Point means;
    std::ranges::transform(ranges, std::back_inserter(means), &FieldRange::mean);
    for (int moved = 0; moved < model.field_count(); ++moved) {
        const auto [low, high] = reach(model, moved, means, ranges[moved]);
        Point point = means;
        for (int i = 0; i <= samples; ++i) {
            point[moved] = std::lerp(low, high, static_cast<double>(i) / samples);
            if (model.least_log_argument && model.at(*model.least_log_argument, point) < model.log_floor())
                continue;
            for (std::size_t j = 0; j < found.size(); ++j) {
                const FieldModel& field = model.fields[j];
                const double curvature = model.at(field.curvature, point);
                const double mobility =
                    field.varying_mobility ? model.at(*field.varying_mobility, point) : field.mobility.value;
                if (!std::isfinite(curvature + mobility)) continue;
                found[j] = {std::max(found[j].stiffest, curvature),
                            std::max(found[j].strongest, std::abs(curvature)),
                            std::max(found[j].mobility, mobility)};
            }
        }
    }
    return found;
}

/// The fastest rates of any field: at the scale of its interfaces, and at that of the grid.
struct Rates {
    double interface = 0;
    double grid = 0;
    std::vector<double> curvatures;

    void include(const Model& model, const Grid& box, const std::vector<FieldRange>& ranges) {
        double lowest_k = INFINITY;
        double highest_k = 0;
        double corner_k2 = 0;
        for (int axis = 0; axis < box.axes; ++axis) {
            lowest_k = std::min(lowest_k, box.unit(axis));
            highest_k = std::max(highest_k, box.nyquist(axis));
            corner_k2 += std::pow(box.nyquist(axis), 2);
        }
        const std::vector<Stiffness> surveyed = survey(model, ranges);
        for (std::size_t i = 0; i < surveyed.size(); ++i) {
            const auto [stiffest, strongest, mobility] = surveyed[i];
            const double kappa = model.fields[i].kappa.value;
            const double order = model.fields[i].order.value;
            // The wave as fine as an interface, or the nearest that the grid holds.
            const double k = std::max(
                std::min(kappa > 0 ? std::sqrt(strongest / (2 * kappa)) : highest_k, highest_k), lowest_k);
            interface = std::max(interface,
                                 mobility * std::pow(k, 2 * order) * std::max(strongest / 2, kappa * k * k));
            grid = std::max(grid, mobility * std::pow(corner_k2, order) * (kappa * corner_k2 + stiffest));
            curvatures[i] = std::max(curvatures[i], stiffest);
        }
    }
};

}  // namespace

SafeStep safe_step(const Model& model, const Grid& grid, const std::vector<FieldRange>& fields,
                   std::optional<double> end) {
    Rates rates{.curvatures = std::vector<double>(fields.size())};
    rates.include(model, grid, fields);
    if (model.is_driven()) {
        constexpr int moments = 8;
        const double span = end > model.time() ? *end - model.time() : 1000 / rates.interface;
        Model later = model;
        for (int i = 1; i <= moments && std::isfinite(span); ++i) {
            try {
                later.set_time(model.time() + span * i / moments);
            } catch (const KeyError&) {
                break;  // The run will stop before then.
            }
            rates.include(later, grid, fields);
        }
    }
    const double dt =
        rates.interface > 0 && std::isfinite(rates.interface) ? round_down(0.1 / rates.interface) : 0.1;
    return {.dt = dt,
            .stabilizer = std::ranges::max(rates.curvatures) / 2,
            .grid_time = std::min(dt, 1 / rates.grid),
            .curvatures = rates.curvatures};
}

std::optional<double> fastest_wavenumber(const Model& model, double mean, int axes) {
    if (model.field_count() > 1) return std::nullopt;
    const FieldModel& field = model.fields.front();
    const double kappa = field.kappa.value;
    const double sigma = field.long_range.value;
    const double s = field.order.value;
    const double curvature = model.at(field.curvature, mean) + model.least_strain_cost(field, axes);
    if (!(curvature < -2 * std::sqrt(kappa * sigma)) || kappa == 0) return std::nullopt;
    // dσ/dk = 0 is a quadratic in k².
    const double half = -curvature * s / (2 * kappa * (1 + s));
    return std::sqrt(half + std::sqrt(half * half + sigma * (1 - s) / (kappa * (1 + s))));
}

}  // namespace spinodal
