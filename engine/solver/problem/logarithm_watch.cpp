#include "engine/solver/problem/logarithm_watch.hpp"

#include "engine/compiler/lowering/discretisation.hpp"

namespace spinodal {
namespace {

Schedule::Targets projection_targets(const EquationSystem& system, OperatorGraph& graph) {
    const Expression inside = graph.symbol(system.logarithms.floor);
    Schedule::Targets targets{.is_state = true};
    for (int i = 0; const Expression lifted : system.logarithms.lifted(inside, graph.constant(-1e30), inside,
                                                                       system.evolving_fields())) {
        const Expression gain = graph.make(Operator::mean, lifted - graph.field(i));
        targets.results.push_back(discretised(lifted - graph.symbol(graph.controls.conserved[i++]) * gain));
    }
    return targets;
}

}  // namespace

LogarithmWatch::LogarithmWatch(Space& space, const DeviceModel& model)
    : arguments_(make_schedule(space, model,
                               [](const EquationSystem& system, OperatorGraph& graph) {
                                   return quantity_targets(graph[system.log_argument_of_state]);
                               })),
      latest_(space.pipeline().make_buffer(space.pipeline().cells())),
      earlier_(space.pipeline().make_buffer(space.pipeline().cells())),
      compare_(space.pipeline(), space.pipeline().build("kernels/solver/logarithms.cl", space.macros()),
               "compare_arguments", space.pipeline().cells()) {}

LogarithmWatch::Reading LogarithmWatch::look(const Buffer& state, double floor) {
    std::swap(latest_, earlier_);
    arguments_.evaluate(state, latest_);
    const std::vector<double> totals = compare_(latest_, earlier_, floor);
    return {-totals[Reduction::first_maximum], totals[Reduction::first_maximum + 1]};
}

DomainProjection::DomainProjection(Space& space, const DeviceModel& model)
    : schedule_(make_schedule(space, model, projection_targets)), projected_(space.make_state()) {}

void DomainProjection::operator()(Buffer& state) {
    schedule_.evaluate(state, projected_);
    state.copy_from(projected_);
}

}  // namespace spinodal
