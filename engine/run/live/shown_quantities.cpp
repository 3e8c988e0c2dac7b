#include "engine/run/live/shown_quantities.hpp"

#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/subjects.hpp"

namespace spinodal {

std::pair<const Buffer&, Range> ShownQuantities::work_out(Simulation& simulation, const Buffer& fields,
                                                          const Subject& subject) {
    follow(simulation);
    const EquationSystem& system = model_->host();
    const int node = subject.kind == Subject::Kind::potential ? system.fields[subject.field].potential
                                                              : node_named(system, subject.output);
    if (node < 0) throw InputError(subject.output + " cannot be shown.");
    return {map_->values(), map_->work_out(fields, node)};
}

void ShownQuantities::follow(Simulation& simulation) {
    Scenario wanted = with_shown_outputs(simulation.scenario());
    if (wanted != scenario_) {
        EquationSystem system = equations_of(wanted);
        if (model_ && model_->host().has_same_form(system)) {
            model_->update(std::move(system));
        } else {
            map_.reset();
            model_.emplace(std::move(system));
        }
        scenario_ = std::move(wanted);
    }
    if (!map_) map_.emplace(simulation.space(), *model_);
    model_->set_volumes(simulation.space().cell_volume(), simulation.space().volume());
    model_->set_extents(ranges(simulation.sample()));
    model_->set_time(simulation.clock().time());
}

}  // namespace spinodal
