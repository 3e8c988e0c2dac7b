#include "engine/solver/problem/slot_labels.hpp"

namespace spinodal {

SlotLabels::SlotLabels(Space& space, OperatorGraph::Slots family)
    : space_(space),
      labels_(space.make_state(family.count)),
      regroup_(space.pipeline().kernel(
          space.pipeline().build("kernels/solver/slots.cl",
                                 space.macros() + macros({{"SLOTS", family.count},
                                                          {"FIRST_SLOT", family.first},
                                                          {"FIRST_LABEL", family.first_map}})),
          "regroup")),
      lost_(space.pipeline().queue(), Precision::fp32, 1) {}

double SlotLabels::regroup(const Buffer& from, Buffer& to, double scale) {
    lost_.clear();
    regroup_.bind(to, labels_, lost_, from, space_.mesh(), scale).run_items(space_.pipeline().cells());
    publish();
    return lost_.read()[0];
}

}  // namespace spinodal
