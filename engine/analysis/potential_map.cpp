#include "engine/analysis/potential_map.hpp"

namespace spinodal {

PotentialMap::PotentialMap(Space& space, const DeviceModel& model)
    : space_(space),
      model_(model),
      state_(space.make_state()),
      faces_(space.pipeline().make_buffer(
          space.is_masked() ? space.pipeline().fields() * space.domain()->faces() : 0)),
      potentials_(space.pipeline().make_field()),
      program_(space.pipeline().build("kernels/analysis/potential.cl",
                                      space.macros() + model_source(model.host()))),
      apply_symbol_(space.pipeline().kernel(program_, "apply_symbol")),
      add_derivative_(space.pipeline(), program_, "add_derivative", space.grid().cells()) {}

Range PotentialMap::work_out(const Buffer& fields, int field) {
    space_.to_state(fields, state_);
    if (MaskedDomain* domain = space_.domain()) {
        domain->gradient(state_, faces_);
        domain->convergence(faces_, state_);
    }
    apply_symbol_.bind(state_, space_.grid().units(), model_.terms(0)).run_items(space_.entries());
    space_.to_fields(state_, potentials_);
    const std::vector<double> totals =
        add_derivative_(potentials_, fields, model_.parameters(), field).read();
    return {-totals[Reduction::first_maximum + 1], totals[Reduction::first_maximum]};
}

}  // namespace spinodal
