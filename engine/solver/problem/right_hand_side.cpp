#include "engine/solver/problem/right_hand_side.hpp"

namespace spinodal {

RightHandSide::RightHandSide(Space& space, const DeviceModel& model, Stepping stepping)
    : space_(space),
      model_(model),
      schedule_(make_schedule(space, model,
                              [=](const EquationSystem& system, OperatorGraph& graph) {
                                  return stepping_targets(system, graph, stepping);
                              })),
      divide_(schedule_.kernel("divide")),
      divided_step_(schedule_.kernel("divided_step")),
      remove_fixed_parts_(schedule_.kernel("remove_fixed_parts")),
      box_spectrum_(!space.is_spectral() && !schedule_.has_box() ? space.pipeline().make_spectrum()
                                                                 : space.pipeline().make_buffer(0)) {
    if (!space.is_spectral()) space.piece_means();
    if (stepping == Stepping::semi_implicit) schedule_.expect_even_steps();
}

void RightHandSide::precondition(Buffer& r) {
    if (space_.is_spectral()) return schedule_.run_over_modes(divide_, r, r);
    if (schedule_.has_box()) {
        schedule_.apply_box(r);
    } else {
        space_.pipeline().forward(r, box_spectrum_);
        schedule_.run_over_modes(divide_, r, box_spectrum_);
        space_.pipeline().inverse(box_spectrum_, r);
        if (space_.is_masked()) space_.to_state(r, r);
    }
    remove_fixed_parts(r);
}

LinearOperator RightHandSide::jacobian() {
    LinearOperator both{std::bind_front(&RightHandSide::apply, this),
                        std::bind_front(&RightHandSide::precondition, this)};
    if (space_.is_spectral())
        both.apply_and_precondition = [this](const Buffer& x, Buffer& product) {
            ++space_.evaluations;
            schedule_.apply(x, product, &divided_step_.bind(0));
        };
    return both;
}

void RightHandSide::remove_fixed_parts(Buffer& state) {
    if (space_.is_spectral()) return schedule_.run_over_modes(remove_fixed_parts_, state, state);
    using enum PieceMeans::Mean;
    std::vector<PieceMeans::Mean> means;
    for (const FieldEquation& field : model_.host().fields)
        means.push_back(!field.is_conserved()          ? none
                        : field.conservation.is_global ? of_the_whole
                                                       : of_each_piece);
    space_.piece_means().remove(state, means);
}

}  // namespace spinodal
