#include "engine/model/equations/stencil_traits.hpp"

#include <cmath>

#include "engine/model/equations/small_waves.hpp"
#include "engine/model/equations/start_samples.hpp"

namespace spinodal {
namespace {

/// The largest kΔ of a pattern. At the sixth order, the Laplacian of that wave is 1.4% too small, and a
/// spectral derivative loses the harmonics that come with it.
constexpr double finest_pattern = 1.5;

bool is_local(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    std::vector<Expression> rates;
    for (const FieldEquation& field : system.fields) rates.push_back(graph[field.rate]);
    return !system.viscosity && std::ranges::none_of(nodes_under(rates), [](Expression node) {
        return is_operator(node) && !is_reduction(node) &&
               traits_of(kind_of(node)).reach == OperatorTraits::Reach::box;
    });
}

/// Whether `holds` does for waves of that kΔ along each axis, in each state and place.
bool holds_for_waves(SmallWaves& waves, const Grid& grid, const std::vector<StartSamples::State>& states,
                     double phase, const std::function<bool()>& holds) {
    for (const StartSamples::State& state : states) {
        for (const double place : waves.places()) {
            waves.set_state(state, place);
            for (int axis = 0; axis < grid.axes; ++axis) {
                if (grid.size.at(axis) == 1) continue;
                waves.set_wave(phase / grid.spacing(axis), waves.directions()[axis]);
                if (!holds()) return false;
            }
        }
    }
    return true;
}

/// Chebyshev's steps are stable in a thin strip along the negative real axis.
bool is_overdamped(const SmallWaves::Matrix& jacobian) {
    const double radius = spectral_radius(jacobian);
    return std::ranges::all_of(eigenvalues(jacobian), [&](std::complex<double> rate) {
        return std::abs(rate.imag()) <= 0.25 * std::max(std::abs(rate.real()), radius / 2);
    });
}

/// A pattern is as fine as the waves at which its derivatives begin to outweigh its other terms.
bool derivatives_dominate(const SmallWaves& waves) {
    const SmallWaves::Matrix stiff = waves.stiff_part();
    const double others = spectral_radius(waves.other_part());
    for (std::size_t i = 0; i < stiff.size(); ++i) {
        if (stiff[i][i] != 0.0 && std::abs(stiff[i][i]) < others) return false;
    }
    return true;
}

/// Where all fields are level, any wave may grow. Where only some are, one that is 0 may grow by itself.
double growth_at_rest(SmallWaves& waves, const EquationSystem& system, const StartSamples::State& state,
                      const std::vector<bool>& is_level) {
    const Grid& grid = system.graph.grid();
    const bool all_are_level = std::ranges::count(is_level, false) == 0;
    double fastest = 0;
    for (const double place : waves.places()) {
        waves.set_state(state, place);
        for (int halvings = 0; halvings <= 32; ++halvings) {
            const double k = halvings == 32 ? 0 : grid.nyquist(0) * std::exp2(-halvings / 2.0);
            if (k > 0 && (k < grid.unit(0) || !all_are_level)) continue;
            waves.set_wave(k, {1, 0, 0});
            const SmallWaves::Matrix jacobian = waves.jacobian();
            const double round_off = 1e-7 * spectral_radius(jacobian);
            for (const std::complex<double> rate : eigenvalues(jacobian)) {
                if (all_are_level && rate.real() > round_off) fastest = std::max(fastest, rate.real());
            }
            for (std::size_t i = 0; const int field : system.studied_fields()) {
                if (!all_are_level && is_level[field] && std::abs(state[field]) < 1e-5)
                    fastest = std::max(fastest, jacobian[i][i].real());
                ++i;
            }
        }
    }
    return fastest;
}

bool has_unstable_rest(SmallWaves& waves, const EquationSystem& system, const Scenario& scenario,
                       const StartSamples& start) {
    // Uniform fields stay exactly so under any derivatives.
    const auto varies = [](const FieldEquation& field) {
        return field.initial.formula.uses(0) || field.initial.formula.uses(1) ||
               field.initial.formula.uses(2);
    };
    const auto has_file = [](const Field& field) { return !field.initial.file.empty(); };
    if (waves.places().size() == 1 && std::ranges::none_of(system.fields, varies) &&
        std::ranges::none_of(scenario.fields, has_file))
        return false;
    for (const auto& [state, is_level] : start.level_states()) {
        // The rest may lie on a kink, so it is nudged towards the rest of the start. Growth that vanishes
        // with the nudge is none.
        const auto growth = [&, &state = state, &is_level = is_level](double nudge) {
            StartSamples::State nudged = state;
            for (std::size_t i = 0; i < nudged.size(); ++i) {
                const Range range = start.ranges[i];
                nudged[i] += nudge * (state[i] > (range.low + range.high) / 2 ? -1 : 1) *
                             (range.width() > 0 ? range.width() : 1);
            }
            return growth_at_rest(waves, system, nudged, is_level);
        };
        if (const double near = growth(1e-12); near > 0 && near > growth(1e-9) / 2) return true;
    }
    return false;
}

}  // namespace

StencilTraits stencil_traits(const EquationSystem& system, const Scenario& scenario) {
    // Bounds and updates keep the steps short. Then one solve for each stage costs less than one for each
    // product.
    const bool has_short_steps =
        !system.viscosity && (system.has_bounds() || system.has(&FieldEquation::updated));
    if (system.is_noisy() || system.is_dilute || !(has_short_steps || is_local(system))) return {};
    // A file may be large, and only a reaction makes much of a level start.
    const StartSamples start(system, scenario,
                             !std::ranges::all_of(system.fields, &FieldEquation::is_conserved));
    const std::vector<StartSamples::State> states = start.extreme_states();
    const Grid& grid = system.graph.grid();
    SmallWaves waves(system);
    if (!holds_for_waves(waves, grid, states, std::numbers::pi,
                         [&] { return is_overdamped(waves.jacobian()); }))
        return {};
    return {
        true, has_unstable_rest(waves, system, scenario, start),
        holds_for_waves(waves, grid, states, finest_pattern, [&] { return derivatives_dominate(waves); }) &&
            !start.has_waves_shorter_than(2 * std::numbers::pi / finest_pattern)};
}

}  // namespace spinodal
