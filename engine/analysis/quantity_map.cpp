#include "engine/analysis/quantity_map.hpp"

#include <cmath>

namespace spinodal {

QuantityMap::QuantityMap(Space& space, const DeviceModel& model)
    : space_(space),
      model_(model),
      state_(space.make_state()),
      values_(space.pipeline().make_field()),
      extremes_(space.pipeline(), space.pipeline().build("kernels/analysis/extremes.cl"), "find_extremes",
                space.pipeline().cells()) {}

Range QuantityMap::work_out(const Buffer& fields, int node) {
    if (!schedules_.contains(node)) {
        const auto targets = [=](const EquationSystem&, OperatorGraph& graph) {
            return quantity_targets(graph[node]);
        };
        schedules_.emplace(node, make_schedule(space_, model_, targets));
    }
    space_.to_state(fields, state_);
    schedules_.at(node).evaluate(state_, values_);
    const std::vector<double> totals = extremes_(values_);
    const Range range{-totals[Reduction::first_maximum + 1], totals[Reduction::first_maximum]};
    return std::isfinite(range.width()) ? range : Range{};
}

}  // namespace spinodal
