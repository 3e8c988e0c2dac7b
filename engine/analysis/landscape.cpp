#include "engine/analysis/landscape.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "engine/model/equations/phases.hpp"

namespace spinodal {
namespace {

class Surveyor : PhaseFinder {
public:
    Surveyor(const EquationSystem& model, const FieldFigures& figures)
        : PhaseFinder(model, 0, figures.mean, std::max(-figures.min, figures.max)),
          model_(model),
          field_(model.fields.front()),
          figures_(figures) {}

    Landscape survey(const Grid& grid) const {
        Landscape found;
        found.spinodal = nearest_spinodal();
        const std::optional<Range> tangent = found.spinodal ? common_tangent(*found.spinodal) : std::nullopt;
        const double reach = (extent() > 0 ? extent() : 1) / 2;
        const Range core = tangent          ? widened(*tangent, 0.15)
                           : found.spinodal ? widened(*found.spinodal, 0.6)
                                            : Range{figures_.mean - reach, figures_.mean + reach};
        found.window = defined_part({std::min(core.low, figures_.min), std::max(core.high, figures_.max)});
        if (field_.is_conserved()) found.phases = tangent;
        found.bulk_energy = field_.is_conserved() ? mixture_energy(tangent) : least_energy(found.window);
        found.verdict = verdict(found, grid);
        return found;
    }

    using PhaseFinder::nearest_tangent;

private:
    static Range widened(Range range, double share) {
        return {range.low - share * range.width(), range.high + share * range.width()};
    }

    Range defined_part(Range range) const {
        for (double* end : {&range.low, &range.high}) {
            if (!is_defined(*end)) *end = edge(figures_.mean, *end, [&](double u) { return is_defined(u); });
        }
        return range;
    }

    double mixture_energy(std::optional<Range> phases) const {
        const double mean = figures_.mean;
        if (!phases || mean <= phases->low || mean >= phases->high) return f(mean);
        return std::lerp(f(phases->low), f(phases->high), (mean - phases->low) / phases->width());
    }

    double least_energy(Range window) const {
        constexpr int parts = 200;
        const double stride = window.width() / parts;
        double best = window.low;
        for (int i = 1; i <= parts; ++i) {
            if (f(window.low + i * stride) < f(best)) best = window.low + i * stride;
        }
        return std::fmin(f(best),
                         f(edge(best - stride, best + stride, [&](double u) { return slope(u) < 0; })));
    }

    std::string verdict(const Landscape& found, const Grid& grid) const {
        const double mean = figures_.mean;
        if (field_.mobility.value == 0) return "Frozen: the mobility is 0.";
        if (!field_.is_conserved())
            return "This field is not conserved, so each place slides down f to the nearest minimum.";
        if (!found.spinodal && curvature(mean) >= 0)
            return "Stable: f curves upwards everywhere, so unmixing would cost energy.";
        if (!found.phases) return "f has no pair of wells here, so there are no two phases to settle in.";
        const Range phases = *found.phases;
        if (mean <= phases.low || mean >= phases.high)
            return fmt::format(
                "Stable: the mean lies outside the two phases, {:.3g} and {:.3g}, so it stays mixed.",
                phases.low, phases.high);
        if (figures_.min < found.spinodal->low && figures_.max > found.spinodal->high) {
            if (std::max(figures_.min - phases.low, phases.high - figures_.max) > 0.05 * phases.width()) {
                return fmt::format(
                    "Separating: the field spans {:.2g} to {:.2g} so far. Wide domains would reach {:.3g} "
                    "and "
                    "{:.3g}.",
                    figures_.min, figures_.max, phases.low, phases.high);
            }
            return fmt::format(
                "Separated: the phases are near {:.3g} and {:.3g}, with {:.0f}% of the second.", phases.low,
                phases.high, 100 * (mean - phases.low) / phases.width());
        }
        if (curvature(mean) >= 0) {
            return fmt::format(
                "Metastable: small waves die outside the spinodal, {:.3g} to {:.3g}. It takes a seed, or "
                "noise (kT), to separate.",
                found.spinodal->low, found.spinodal->high);
        }
        if (const char* cause = obstacle(grid))
            return fmt::format("Inside the spinodal, but no wave can grow: {}.", cause);
        if (!figures_.length && field_.kT.value == 0)
            return "Unstable, but exactly uniform. Add noise() to the initial field to set it off.";
        return "Unstable: the mean lies inside the spinodal, where f curves downwards, so small waves grow.";
    }

    /// What holds back a mixture with f″ < 0, if anything does.
    const char* obstacle(const Grid& grid) const {
        const double drive = -curvature(figures_.mean) - model_.least_strain_cost(field_, grid.axes);
        const double kappa = field_.kappa.value;
        const std::array units = grid.units();
        const double lowest_k = *std::min_element(units.begin(), units.begin() + grid.axes);
        if (drive <= 0) return "the strain of the misfit costs too much";
        if (drive <= 2 * std::sqrt(kappa * field_.long_range.value))
            return "the long-range term costs too much";
        return drive <= kappa * lowest_k * lowest_k ? "the box is too small for this κ" : nullptr;
    }

    const EquationSystem& model_;
    const FieldEquation& field_;
    const FieldFigures& figures_;
};

}  // namespace

Landscape survey_landscape(const EquationSystem& model, const Grid& grid, const FieldFigures& field) {
    return Surveyor(model, field).survey(grid);
}

Range phase_values(const EquationSystem& model, const FieldFigures& field) {
    if (has_landscape(model)) {
        if (const std::optional<Range> tangent = Surveyor(model, field).nearest_tangent()) return *tangent;
    }
    const double extent = std::max(-field.min, field.max);
    if (field.max - field.min > 0.1 * extent) return {field.min, field.max};
    return {0, extent > 0 ? std::pow(10, std::ceil(std::log10(extent / 1.1))) : 1};
}

}  // namespace spinodal
