#include "engine/solver/device_schedule.hpp"

#include <future>

namespace spinodal {

using Kind = Schedule::Step::Kind;

DeviceSchedule::DeviceSchedule(Space& space, const DeviceModel& model, ScheduleCode code)
    : space_(space),
      code_(std::move(code)),
      uniforms_(space.pipeline(), model, code_.uniforms),
      cells_(space.pipeline().make_buffer(code_.cell_slots * space.points())),
      modes_(space.pipeline().make_buffer(2 * space.pipeline().layout().modes() * code_.mode_slots)),
      totals_(space.pipeline().make_buffer(code_.total_slots / 4 * Reduction::result_size)) {
    const Pipeline& pipeline = space.pipeline();
    std::vector<std::future<Pass>> passes;
    for (const ScheduleCode::Step& step : code_.steps) {
        if (step.kind != Kind::pass) continue;
        passes.push_back(std::async(std::launch::async, [&] {
            return pipeline.build_pass(step.channels, ScheduleCode::pass_path, step.source + space.macros());
        }));
    }
    cl::Program program;
    if (passes.size() < code_.steps.size())
        program = pipeline.build(ScheduleCode::kernels_path, code_.kernels + space.macros());
    for (auto pass = passes.begin(); const ScheduleCode::Step& step : code_.steps) {
        const std::string name = "step_" + std::to_string(steps_.size());
        if (step.kind == Kind::pass) {
            steps_.emplace_back(pass++->get());
        } else if (step.kind == Kind::totals) {
            steps_.emplace_back(Reduction(pipeline, program, name.c_str(), space.points()));
        } else {
            steps_.emplace_back(pipeline.kernel(program, name.c_str()));
        }
    }
}

void DeviceSchedule::evaluate(const Buffer& state, const Buffer& result, const StepControls& controls) {
    state_ = &state;
    draw_ = controls.draw;
    highest_ = space_.grid().highest_modes(controls.dealias);
    uniforms_.update(controls);
    run(0, state, result);
}

void DeviceSchedule::apply(const Buffer& direction, const Buffer& product) {
    run(1, direction, product);
}

std::vector<double> DeviceSchedule::means(const Buffer& state) {
    if (code_.totalled.empty()) return {};
    evaluate(state, totals_);
    const std::vector<double> totals = totals_.read();
    std::vector<double> found;
    found.reserve(code_.totalled.size());
    for (const int slot : code_.totalled)
        found.push_back(totals[slot / 4 * Reduction::result_size + slot % 4] /
                        static_cast<double>(space_.points()));
    return found;
}

void DeviceSchedule::run(int phase, const Buffer& direction, const Buffer& result) {
    Pipeline& pipeline = space_.pipeline();
    const auto run_steps = [&](const auto&... arguments) {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            const ScheduleCode::Step& step = code_.steps[i];
            if (step.phase != phase) continue;
            if (step.kind == Kind::pass) {
                pipeline.run(std::get<Pass>(steps_[i]).bind_modes(arguments...).bind_cells(arguments...));
            } else if (step.kind == Kind::totals) {
                std::get<Reduction>(steps_[i]).into(totals_, step.totals_place, arguments...);
            } else {
                std::get<Kernel>(steps_[i])
                    .bind(arguments...)
                    .run_items(step.kind == Kind::modes ? pipeline.layout().modes() : space_.points());
            }
        }
    };
    // The STEP_ARGUMENTS of kernels/solver/steps.cl.
    run_steps(*state_, direction, result, cells_, modes_, totals_, space_.mesh(), draw_,
              space_.grid().units(), highest_, uniforms_.latest());
}

DeviceSchedule make_schedule(Space& space, const DeviceModel& model, const GoalMaker& goals) {
    OperatorGraph graph = model.host().graph;
    return {space, model,
            ScheduleCode(Schedule(graph, goals(model.host(), graph), space.pipeline().most_channels()))};
}

}  // namespace spinodal
