#include "engine/run/simulation/solver.hpp"

#include "engine/analysis/surfaces.hpp"
#include "engine/compiler/lowering/discretisation.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/starts/initial.hpp"
#include "engine/run/starts/outline.hpp"
#include "engine/solver/problem/noise_check.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {

Solver::Solver(std::unique_ptr<Pipeline> transforms, const Scenario& scenario)
    : pipeline(std::move(transforms)),
      model(equations_of(scenario)),
      space(*pipeline, model.host().graph.is_spectral(), outline_of(scenario, model.host())) {
    model.set_volumes(space.cell_volume(), space.volume());
    switch (scheme_of(scenario).kind) {
    case Scheme::Kind::semi_implicit: stepper = make_semi_implicit_stepper(space, model); break;
    case Scheme::Kind::implicit: stepper = make_implicit_stepper(space, model); break;
    case Scheme::Kind::stabilised_explicit: stepper = make_switching_stepper(space, model);
    }
    derived.emplace(space, model);
    if (model.host().changes_after_steps()) after_step.emplace(space, model);
    if (model.host().graph.sparse.count > 0) slot_labels.emplace(space, model.host().graph.sparse);
    if (model.host().stop >= 0)
        stop.emplace(make_schedule(space, model, [](const EquationSystem& system, OperatorGraph& graph) {
            return Schedule::Targets{.totalled = {discretised(graph[system.stop])}};
        }));
    meter.emplace(space, model, scenario.probes);
    if (!scenario.grain_columns().empty()) grains.emplace(*pipeline);
    if (!scenario.morphology.empty()) prepare_shape_figures(pipeline->context(), pipeline->precision());
    if (model.host().is_noisy()) check_noise(*pipeline);
    pipeline->check();
    try {
        stepper->warm_up();
    } catch (const StepFailed&) {  // NOLINT(bugprone-empty-catch)
        // Its empty state need not have a solution.
    }
}

std::unique_ptr<Solver> Solver::build(const std::shared_ptr<Context>& context, const Scenario& scenario,
                                      const Building& building) {
    std::unique_ptr<Solver> solver;
    with_pipeline_for(context, scenario, building, [&](std::unique_ptr<Pipeline> transforms) {
        building.alongside(*transforms);
        solver = std::make_unique<Solver>(std::move(transforms), scenario);
    });
    return solver;
}

}  // namespace spinodal
