#include "engine/solver/semi_implicit.hpp"

#include "resources/embedded.hpp"

namespace spinodal {

SemiImplicit::SemiImplicit(Pipeline& pipeline, const DeviceModel& model)
    : pipeline_(pipeline),
      model_(model),
      step_(pipeline.build_pass(Stages::both, model.source() + embedded("kernels/semi_implicit.cl"))) {}

void SemiImplicit::advance(Buffer& state, std::int64_t steps, double dt, const Settings& settings) {
    const Grid& grid = pipeline_.grid();
    Int4 highest{};
    for (int axis = 0; axis < 3; ++axis) {
        const int points = static_cast<int>(grid.size.at(axis));
        highest.at(axis) = settings.dealias == 0 ? points : (points - 1) / settings.dealias;
    }
    const Model& model = model_.host();
    step_.bind(state, model_.parameters(), grid.units(), highest, model.kappa, model.order,
               settings.stabilizer, dt * model.mobility);
    pipeline_.resume(step_, steps);
}

}  // namespace spinodal
