#include "engine/solver/device_schedule.hpp"

#include <fmt/format.h>

#include <cmath>

namespace spinodal {

using Kind = Schedule::Step::Kind;

DeviceSchedule::DeviceSchedule(Space& space, const DeviceModel& model, ScheduleCode code)
    : space_(space),
      code_(std::move(code)),
      uniforms_(space.pipeline(), model, code_.uniforms),
      cells_(space.pipeline().make_buffer(code_.cell_slots * space.points())),
      modes_(space.pipeline().make_buffer(2 * space.pipeline().layout().modes() * code_.mode_slots)),
      totals_(space.pipeline().make_buffer(code_.total_slots / 4 * Reduction::result_size)),
      solutions_(space.make_state(code_.solution_slots)) {
    const Pipeline& pipeline = space.pipeline();
    for (const Schedule::Solve& solve : code_.solves) workshop(solve.problem);
    if (!std::ranges::all_of(code_.steps,
                             [](const ScheduleCode::Step& step) { return step.pass.has_value(); }))
        program_ = pipeline.build(ScheduleCode::kernels_path, code_.kernels + space.macros());
    for (const ScheduleCode::Step& step : code_.steps) {
        if (std::optional<PassSource> source = step.pass) {
            source->generated = source->generated + space.macros();
            steps_.emplace_back(pipeline.build_pass(*source));
            continue;
        }
        const std::string name = "step_" + std::to_string(steps_.size());
        if (step.kind == Kind::totals) {
            steps_.emplace_back(Reduction(pipeline, program_, name, space.points()));
        } else {
            steps_.emplace_back(kernel(name));
        }
    }
}

void DeviceSchedule::evaluate(const Buffer& state, const Buffer& result, const StepControls& controls,
                              Kernel* ending) {
    state_ = &state;
    draw_ = controls.draw;
    highest_ = space_.grid().highest_modes(controls.dealias);
    uniforms_.update(controls);
    run_from(0, state, result, ending);
}

void DeviceSchedule::apply(const Buffer& direction, const Buffer& product, Kernel* ending) {
    run_from(code_.direction_phase, direction, product, ending);
}

std::vector<double> DeviceSchedule::means(const Buffer& state) {
    if (code_.totalled.empty()) return {};
    evaluate(state, totals_);
    const std::vector<double> totals = totals_.read();
    std::vector<double> found;
    found.reserve(code_.totalled.size());
    for (const int slot : code_.totalled)
        found.push_back(totals[slot / 4 * Reduction::result_size + slot % 4] / space_.all_points());
    return found;
}

DeviceSchedule::Workshop::Workshop(const Space& space, const LinearProblem& problem)
    : algebra(space, problem.trials.size()),
      krylov((problem.is_symmetric ? make_conjugate_gradients : make_bicgstab)(algebra)),
      x(algebra.make_state()) {}

DeviceSchedule::Workshop& DeviceSchedule::workshop(const LinearProblem& problem) {
    return workshops_.try_emplace({problem.trials.size(), problem.is_symmetric}, space_, problem)
        .first->second;
}

void DeviceSchedule::run_from(int phase, const Buffer& direction, const Buffer& result, Kernel* ending) {
    for (const Schedule::Solve& each : code_.solves) {
        if (each.before != phase) continue;
        run(phase, direction, workshop(each.problem).krylov->right_side());
        solve(each);
        phase = each.after;
    }
    run(phase, direction, result, ending);
}

/// Each starts from 0, so that a step depends on nothing but its state. Those of a Jacobian need only be as
/// good as the solve that they serve.
void DeviceSchedule::solve(const Schedule::Solve& solve) {
    Workshop& shop = workshop(solve.problem);
    const auto centre = [&](Buffer& values) {
        if (solve.problem.floats && space_.is_masked())
            space_.domain()->remove_means(values, {MaskedDomain::Mean::of_each_piece});
    };
    const LinearOperator matrix{[&](const Buffer& x, Buffer& product) { run(solve.product, x, product); },
                                [&](Buffer& r) {
                                    centre(r);
                                    shop.algebra.make_real(r);
                                    run(solve.preconditioner, r, r);
                                    centre(r);
                                }};
    // The squares of a right side near 1 stay within the range of single precision.
    Buffer& right = shop.krylov->right_side();
    centre(right);
    shop.algebra.make_real(right);
    const double size = std::sqrt(shop.algebra.products(right, right, right).aa);
    shop.algebra.combine(right, {{size > 1e-18 ? 1 / size : 0, right}});

    const bool is_double = space_.pipeline().precision() == Precision::fp64;
    const double tolerance = solve.before >= code_.direction_phase ? 1e-4 : is_double ? 1e-9 : 1e-5;
    const int cap =
        5000 + 20 * static_cast<int>(std::min<std::size_t>(std::ranges::max(space_.grid().size), 1 << 16));
    int iterations = 0;
    shop.x.clear();
    if (std::isfinite(size) &&
        shop.krylov->solve(matrix, shop.x, tolerance, cap, iterations) != Failure::none) {
        throw SolveFailed(
            {solve.problem.key, fmt::format("the solve did not converge in {} iterations. It may have no "
                                            "solution: check that the coefficients are "
                                            "finite, keep one sign and do not come near 0",
                                            iterations)});
    }
    shop.algebra.combine(shop.x, {{std::isfinite(size) ? size : NAN, shop.x}});
    solutions_.copy_from(shop.x, 0, shop.x.size(),
                         solve.slot * (shop.x.size() / solve.problem.trials.size()));
}

template <typename Launch>
void DeviceSchedule::with_arguments(const Buffer& direction, const Buffer& result, const cl::Buffer& mesh,
                                    const Launch& launch) {
    launch(*state_, direction, solutions_, result, cells_, modes_, totals_, mesh, draw_,
           space_.grid().units(), highest_, uniforms_.latest());
}

void DeviceSchedule::run_over_modes(Kernel& kernel, const Buffer& direction, const Buffer& result) {
    with_arguments(direction, result, space_.mesh(), [&](const auto&... arguments) {
        kernel.bind_last(arguments...).run_items(space_.pipeline().layout().modes());
    });
}

void DeviceSchedule::run(int phase, const Buffer& direction, const Buffer& result, Kernel* ending) {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const ScheduleCode::Step& step = code_.steps[i];
        if (step.phase != phase) continue;
        if (step.kind == Kind::modes) {
            run_over_modes(ending != nullptr ? *ending : std::get<Kernel>(steps_[i]), direction, result);
            continue;
        }
        const cl::Buffer& mesh = step.kind == Kind::box ? space_.domain()->point_of_cell() : space_.mesh();
        with_arguments(direction, result, mesh, [&](const auto&... arguments) {
            if (step.pass) {
                space_.pipeline().run(
                    std::get<Pass>(steps_[i]).bind_modes(arguments...).bind_cells(arguments...));
            } else if (step.kind == Kind::totals) {
                std::get<Reduction>(steps_[i]).into(totals_, step.totals_place, arguments...);
            } else {
                std::get<Kernel>(steps_[i]).bind(arguments...).run_items(space_.points());
            }
        });
    }
}

DeviceSchedule make_schedule(Space& space, const DeviceModel& model, const GoalMaker& goals) {
    OperatorGraph graph = model.host().graph;
    return {space, model,
            ScheduleCode(Schedule(graph, goals(model.host(), graph), space.pipeline().most_channels()))};
}

}  // namespace spinodal
