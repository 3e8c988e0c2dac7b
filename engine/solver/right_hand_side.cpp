#include "engine/solver/right_hand_side.hpp"

namespace spinodal {

struct RightHandSide::Codes {
    ScheduleCode schedule;
    Code divisor;

    static Codes of(const EquationSystem& system, Stepping stepping, std::size_t most_channels) {
        OperatorGraph graph = system.graph;
        const Schedule schedule(graph, stepping_goals(system, graph, stepping), most_channels);
        return {ScheduleCode(schedule, true), divisor_code(schedule)};
    }
};

RightHandSide::RightHandSide(Space& space, const DeviceModel& model, Stepping stepping)
    : RightHandSide(space, model, Codes::of(model.host(), stepping, space.pipeline().most_channels())) {}

RightHandSide::RightHandSide(Space& space, const DeviceModel& model, Codes codes)
    : space_(space),
      model_(model),
      schedule_(space, model, std::move(codes.schedule)),
      divisor_(space.pipeline(), model, codes.divisor.uniforms),
      program_(space.pipeline().build("kernels/solver/divide.cl", codes.divisor.source + space.macros())),
      divide_(space.pipeline().kernel(program_, "divide")),
      remove_fixed_parts_(space.pipeline().kernel(program_, "remove_fixed_parts")),
      box_spectrum_(space.is_masked() ? space.pipeline().make_spectrum() : space.pipeline().make_buffer(0)) {}

void RightHandSide::evaluate(Buffer& state, const StepControls& controls, Buffer& change) {
    draw_ = controls.draw;
    highest_ = space_.grid().highest_modes(controls.dealias);
    divisor_.update(controls);
    schedule_.evaluate(state, change, controls);
}

void RightHandSide::precondition(Buffer& r) {
    if (!space_.is_masked()) return divide(r, r, false);
    space_.pipeline().forward(r, box_spectrum_, space_.places());
    divide(box_spectrum_, box_spectrum_, false);
    space_.pipeline().inverse(box_spectrum_, r, space_.places());
    remove_fixed_parts(r);
}

void RightHandSide::remove_fixed_parts(Buffer& state) {
    if (!space_.is_masked()) {
        return remove_fixed_parts_.bind(state, schedule_.totals(), space_.grid().units(), divisor_.latest())
            .run_items(space_.pipeline().layout().modes());
    }
    using enum MaskedDomain::Mean;
    std::vector<MaskedDomain::Mean> means;
    for (const FieldEquation& field : model_.host().fields)
        means.push_back(!field.is_conserved()          ? none
                        : field.conservation.is_global ? of_the_whole
                                                       : of_each_piece);
    space_.domain()->remove_means(state, means);
}

void RightHandSide::divide(const Buffer& dividend, Buffer& result, bool adds) {
    divide_
        .bind(dividend, result, adds ? 1 : 0, schedule_.totals(), draw_, space_.grid().units(), highest_,
              divisor_.latest())
        .run_items(space_.pipeline().layout().modes());
}

}  // namespace spinodal
