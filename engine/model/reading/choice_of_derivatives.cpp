#include "engine/model/reading/choice_of_derivatives.hpp"

#include "engine/compiler/lowering/layers.hpp"
#include "engine/compiler/schedule/diagonal_form.hpp"
#include "engine/model/equations/dilute.hpp"
#include "engine/model/equations/start_samples.hpp"
#include "engine/model/equations/stencil_traits.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {
namespace {

/// The lowest whose error on a grid that resolves the interfaces is near that of spectral derivatives.
constexpr int usual_order = 6;
/// A smaller grid is quick either way, and is often as coarse as spectral derivatives allow.
constexpr double fewest_cells = 4096;

/// The iterations of a solve with transforms grow as the root of its contrast, and from these on a multigrid
/// is cheaper.
constexpr double high_contrast = 50;
constexpr double high_contrast_of_viscosity = 1000;

struct Choice {
    int order = 0;
    std::string reason;
};

EquationSystem read_system(const Scenario& scenario, int order, bool is_dilute, bool has_high_contrast) {
    EquationSystem system(scenario, order);
    system.is_dilute = is_dilute;
    system.has_high_contrast = has_high_contrast;
    SystemReader(scenario, system).read();
    return system;
}

/// Whether a whole step of Newton's method is one fused pass, over few fields.
bool has_fused_steps(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    const std::optional<DiagonalForm> form = diagonal_form(system, graph);
    return form && form->is_symmetric && system.field_count() <= EquationSystem::few_fields;
}

bool needs_multigrid(const EquationSystem& system, const Scenario& scenario) {
    const auto exceeds = [&](const std::vector<int>& nodes, double limit) {
        return !nodes.empty() && StartSamples(system, scenario).contrast(nodes) > limit;
    };
    const bool has_stokes_solve = system.viscosity && system.viscosity->varies && !system.density;
    return system.has_sharp_stiffness || exceeds(system.solve_coefficients, high_contrast) ||
           (has_stokes_solve && exceeds({system.viscosity->node}, high_contrast_of_viscosity));
}

/// For a whole box, whose system has been read as spectral.
Choice automatic_choice(const Scenario& scenario, EquationSystem& system, bool is_dilute,
                        bool has_high_contrast, const StencilTraits& traits) {
    const Size3& size = system.graph.grid().size;
    const double cells =
        static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
    if (system.beyond_spectral)
        return {scenario.fields.empty() ? 2 : usual_order,
                "spectral derivatives cannot do " + system.beyond_spectral->second};
    if (scenario.dealias != "none") return {0, "fft.dealias works on modes"};
    if (cells > std::numeric_limits<int>::max()) return {0, "the grid has too many points for stencils"};
    if (system.has_bounds())
        return {usual_order, "bounds hold point by point, and leave kinks at which spectral ones would ring"};
    if (is_dilute) return {2, "a logarithm comes so near its limit that any others would ring"};
    if (has_layers(system.graph))
        return {usual_order, "the coefficient of a flux jumps, and spectral ones would leak through it"};
    if (system.has_sharp_stiffness)
        return {usual_order, "the stiffness jumps, and a spectral stress would ring there"};
    if (has_high_contrast && cells >= fewest_cells)
        return {usual_order, "the coefficient of a solve has so high a contrast that it needs a multigrid"};
    if (scenario.scheme != "chebyshev" && (scenario.scheme != "auto" || scenario.has_fixed_step()))
        return {0, "the scheme needs transforms anyway"};
    if (traits.has_unstable_rest)
        return {
            usual_order,
            "the round-off of a transform would upset the unstable state in which part of the box starts"};
    if (has_fused_steps(system) && scenario.scheme == "auto")
        return {0, "the stiff coefficients are constant, so a transform solves for them exactly"};
    if (!traits.suits_explicit_steps)
        return {0, "the model has waves, noise, or terms that need the whole box"};
    if (cells < fewest_cells) return {0, "the grid is small"};
    if (!traits.is_resolved) return {0, "the pattern is too fine for stencils on this grid"};
    return {usual_order,
            "the model is local, and explicit steps on stencils cost far less than solves with transforms"};
}

}  // namespace

EquationSystem with_chosen_derivatives(const Scenario& scenario) {
    const std::optional<int> named = scenario.named_order();
    const std::string shape = scenario.shaping_key();
    if (named == 0 && !shape.empty())
        throw KeyError("grid.derivatives", "spectral derivatives need the whole box, which " + shape +
                                               (scenario.has_outside() ? " does not leave" : " bends") +
                                               ". Choose \"auto\", or an order");
    const bool is_sparse = scenario.sparse_family() != nullptr;
    if (named == 0 && is_sparse)
        throw KeyError("grid.derivatives",
                       "spectral derivatives need each member in the whole box, and more than 128 are not "
                       "stored so. Choose \"auto\", or an order");
    Choice choice = named                    ? Choice{*named, "grid.derivatives says so"}
                    : scenario.mask.is_set() ? Choice{2, "the edge of a mask is no more accurate than that"}
                    : !shape.empty()
                        ? Choice{2, "the weights of " + shape + " are no more accurate than that"}
                    : is_sparse ? Choice{4, "a sparse family knows its members for two cells around"}
                                : Choice();
    EquationSystem system = read_system(scenario, choice.order, false, false);
    if (named == 0 && system.beyond_spectral)
        throw KeyError(system.beyond_spectral->first,
                       "spectral derivatives cannot do " + system.beyond_spectral->second +
                           ". Set grid.derivatives to \"auto\", or to an order");
    const bool is_dilute = named != 0 && comes_near_limit(system, scenario);
    const bool has_high_contrast = named != 0 && needs_multigrid(system, scenario);
    const StencilTraits traits =
        named == 0 || is_dilute || is_sparse ? StencilTraits() : stencil_traits(system, scenario);
    if (!named && shape.empty() && !is_sparse)
        choice = automatic_choice(scenario, system, is_dilute, has_high_contrast, traits);
    try {
        if (choice.order != system.graph.order() || ((is_dilute || has_high_contrast) && choice.order > 0))
            system = read_system(scenario, choice.order, is_dilute, has_high_contrast && choice.order > 0);
    } catch (const KeyError&) {
        if (!system.graph.is_spectral() || system.beyond_spectral) throw;
        choice = {0, "a solve with odd derivatives alone has no stencils"};
    }
    system.choice_of_derivatives = choice.reason;
    system.suits_explicit_steps = choice.order > 0 && traits.suits_explicit_steps;
    system.needs_explicit_steps = is_sparse || (choice.order > 0 && traits.has_unstable_rest);
    return system;
}

}  // namespace spinodal
