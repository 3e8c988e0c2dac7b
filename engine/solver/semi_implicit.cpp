#include "engine/solver/semi_implicit.hpp"

#include "resources/embedded.hpp"

namespace spinodal {

SemiImplicit::SemiImplicit(Pipeline& pipeline, const DeviceModel& model)
    : pipeline_(pipeline),
      model_(model),
      step_(pipeline.build_pass(Stages::both, model.source() + embedded("kernels/semi_implicit.cl"))) {}

void SemiImplicit::advance(Buffer& state, std::int64_t steps, double dt, const Settings& settings) {
    const Grid& grid = pipeline_.grid();
    const Model& model = model_.host();
    const Real4 terms{dt * model.mobility, model.order, model.kappa, settings.stabilizer};
    step_.bind_modes(state, grid.units(), grid.highest_modes(settings.dealias), terms)
        .bind_cells(model_.parameters());
    pipeline_.resume(step_, steps);
}

}  // namespace spinodal
