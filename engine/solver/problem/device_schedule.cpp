#include "engine/solver/problem/device_schedule.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/model/physics/constraint.hpp"

namespace spinodal {
namespace {

/// The place of a point in a piece of the mask on which the operator turns a constant into 0, although the
/// sources `right` do not add up to 0 there. The last two buffers are overwritten.
std::optional<std::string> find_unbalanced_piece(Space& space, const LinearOperator& matrix, Buffer& right,
                                                 Buffer& ones, Buffer& product) {
    ones.fill(1, 0, ones.size());
    matrix.apply(ones, product);
    const std::vector<double> leaks = space.piece_means().take(product);
    const std::vector<double> sources = space.piece_means().take(right);
    std::optional<std::string> place;
    double worst = 1e3 * epsilon(space.pipeline().precision());
    for (std::size_t point = 0; point < sources.size(); ++point) {
        const std::size_t cell = space.pipeline().slab().cells().first + point;
        if (!space.is_inside(cell) || leaks[point] != 0 || std::abs(sources[point]) <= worst) continue;
        worst = 1.001 * std::abs(sources[point]);
        place.emplace();
        for (int axis = 0; axis < space.grid().axes; ++axis)
            *place += fmt::format("{}{} = {:.4g}", axis > 0 ? ", " : "", "xyz"[axis],
                                  space.grid().position(cell).at(axis));
    }
    return place;
}

/// A tile keeps more work-items of a GPU busy than a sum does.
std::size_t group_size_in(const Space& space) {
    const Device& device = space.pipeline().context().device();
    const bool has_room = device.is_gpu && device.largest_group >= 1024 && !space.pipeline().is_fallback;
    return has_room && !space.is_spectral() ? 256 : Reduction::group_size(device);
}

}  // namespace

using Kind = Schedule::Step::Kind;

DeviceSchedule::DeviceSchedule(Space& space, const DeviceModel& model, ScheduleCode code)
    : space_(space),
      model_(model),
      code_(std::move(code)),
      uniforms_(space.pipeline(), model, code_.uniforms),
      cells_(space.pipeline().make_buffer(code_.cell_slots * space.pipeline().cells())),
      modes_(space.pipeline().make_buffer(2 * space.pipeline().layout().modes() * code_.mode_slots)),
      totals_(space.pipeline().make_buffer(code_.total_slots / 4 * Reduction::result_size)),
      solutions_(space.make_state(code_.solution_slots)) {
    const Pipeline& pipeline = space.pipeline();
    for (const Schedule::Solve& solve : code_.solves) {
        workspace(solve.problem);
        if (solve.has_multigrid)
            multigrids_.try_emplace(solve.preconditioner, pipeline, solve.problem.trials.size());
    }
    if (pipeline.communicator().is_distributed() && !space.is_spectral() && !code_.steps.empty()) {
        std::size_t inputs = 1;
        for (const ScheduleCode::Step& step : code_.steps)
            inputs = std::max(inputs, step.ghost_inputs.size());
        halos_ = std::make_unique<HaloExchange>(pipeline, inputs, code_.ghost_planes);
    }
    if (!std::ranges::all_of(code_.steps,
                             [](const ScheduleCode::Step& step) { return step.pass.has_value(); }))
        program_ = pipeline.build(ScheduleCode::kernels_path,
                                  code_.kernels + space.macros() + macros({{"GROUP", group_size_in(space)}}));
    for (const ScheduleCode::Step& step : code_.steps) {
        if (std::optional<PassSource> source = step.pass) {
            source->generated = source->generated + space.macros();
            steps_.emplace_back(pipeline.build_pass(*source));
            continue;
        }
        const std::string name = "step_" + std::to_string(steps_.size());
        if (step.kind == Kind::totals) {
            steps_.emplace_back(Reduction(
                pipeline, program_, name,
                step.tile_count() > 0 ? step.tile_count() * Reduction::least_share : pipeline.cells(),
                group_size_in(space)));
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
    if (!code_.solves.empty()) controls_ = controls;
    coarsened_.clear();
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
        found.push_back(totals[slot / 4 * Reduction::result_size + slot % 4] / space_.domain_cells());
    return found;
}

DeviceSchedule::Workspace::Workspace(const Space& space, const LinearProblem& problem)
    : algebra(space, problem.trials.size()),
      krylov(std::array{make_conjugate_gradients, make_minres, make_bicgstab}.at(
          static_cast<int>(problem.matrix))(algebra)),
      x(algebra.make_state()) {}

DeviceSchedule::Workspace& DeviceSchedule::workspace(const LinearProblem& problem) {
    return workspaces_.try_emplace({problem.trials.size(), problem.matrix}, space_, problem).first->second;
}

void DeviceSchedule::run_from(int phase, const Buffer& direction, const Buffer& result, Kernel* ending) {
    for (const Schedule::Solve& each : code_.solves) {
        if (each.before != phase) continue;
        run(phase, direction, workspace(each.problem).krylov->right_side());
        solve_if_new(each);
        phase = each.after;
    }
    run(phase, direction, result, ending);
}

void DeviceSchedule::solve_if_new(const Schedule::Solve& solve) {
    if (!solve.inputs) return this->solve(solve);
    const std::vector<double> symbols = model_.symbols(controls_, space_.pipeline().precision());
    std::vector<double> values{static_cast<double>(controls_.dealias)};
    for (const int symbol : *solve.inputs) values.push_back(symbols[symbol]);
    if (solved_for_[solve.slot] == values) return;
    solved_for_.erase(solve.slot);
    this->solve(solve);
    solved_for_[solve.slot] = std::move(values);
}

void DeviceSchedule::precondition(const Schedule::Solve& solve, Buffer& residual) {
    if (!solve.has_multigrid) return run(solve.preconditioner, residual, residual);
    Multigrid& multigrid = multigrids_.at(solve.preconditioner);
    if (coarsened_.insert(solve.preconditioner).second) {
        run(solve.preconditioner, residual, multigrid.stencil());
        multigrid.coarsen();
    }
    multigrid.cycle(residual);
}

/// Each starts from 0, so that a step depends on nothing but its state. Those of a Jacobian need only be as
/// good as the solve that they serve.
void DeviceSchedule::solve(const Schedule::Solve& solve) {
    Workspace& work = workspace(solve.problem);
    const auto centre = [&](Buffer& values) {
        if (!solve.problem.floats) return;
        if (!space_.is_spectral()) {
            space_.piece_means().remove(values, {PieceMeans::Mean::of_each_piece});
        } else if (space_.pipeline().slab().columns.holds(0)) {
            values.fill(0, 0, 2);
        }
    };
    const LinearOperator matrix{[&](const Buffer& x, Buffer& product) { run(solve.product, x, product); },
                                [&](Buffer& r) {
                                    centre(r);
                                    work.algebra.make_real(r);
                                    precondition(solve, r);
                                    centre(r);
                                }};
    Buffer& right = work.krylov->right_side();
    const Precision precision = space_.pipeline().precision();
    const auto size_of_right = [&] {
        const auto norm = [&] { return std::sqrt(work.algebra.products(right, right, right).aa); };
        // Of sources that are level in each piece, centring leaves only round-off, which has no solution.
        const double least =
            solve.problem.floats && !space_.is_spectral() ? 16 * epsilon(precision) * norm() : 0;
        centre(right);
        work.algebra.make_real(right);
        const double found = norm();
        return found < least ? 0 : found;
    };
    // The squares of a right side near 1 stay within the range of single precision.
    const double size = size_of_right();
    work.algebra.combine(right, {{size > 0 ? 1 / size : 0, right}});
    // The right side waits where the solution will be.
    const std::size_t slot = solve.slot * (work.x.size() / solve.problem.trials.size());
    const bool is_of_jacobian = solve.before >= code_.direction_phase;
    const bool is_checked = solve.problem.is_typed && !is_of_jacobian;
    if (solve.problem.is_typed) solutions_.copy_from(right, 0, right.size(), slot);
    const auto restore_right = [&] { right.copy_from(solutions_, slot, right.size(), 0); };
    const auto give_up = [&](const std::string& what) {
        std::optional<std::string> place;
        if (solve.problem.is_typed && space_.is_masked()) {
            restore_right();
            place = find_unbalanced_piece(space_, matrix, right, work.x, work.krylov->spare());
        }
        throw SolveFailed({solve.problem.key,
                           place
                               ? unbalanced_piece(*place)
                               : what + ". It may have no solution: check that the coefficients are finite, "
                                        "keep one sign and do not come near 0"});
    };

    const double tolerance = solve.problem.is_rough         ? 1e-2
                             : is_of_jacobian               ? 1e-4
                             : precision == Precision::fp64 ? 1e-9
                                                            : 1e-5;
    const std::size_t longest = std::ranges::max(space_.grid().size);
    const int cap = 5000 + 20 * static_cast<int>(std::min<std::size_t>(longest, 1 << 16));
    // What round-off in the solution leaves of the residual, through a second derivative.
    const double noise = 10 * epsilon(precision) * std::pow(static_cast<double>(longest), 2);
    work.x.clear();
    // The iterations watch a preconditioned residual that they update themselves, and it may be far smaller
    // than the true one. They start again from the true one for as long as that helps.
    for (double before = 1; std::isfinite(size);) {
        int iterations = 0;
        if (work.krylov->solve(matrix, work.x, tolerance, cap, iterations) != Failure::none)
            give_up(fmt::format("the solve did not converge in {} iterations", iterations));
        space_.solve_iterations += iterations;
        if (!is_checked) break;
        restore_right();
        matrix.apply(work.x, work.krylov->spare());
        work.algebra.combine(right, {{1, right}, {-1, work.krylov->spare()}});
        const double left = size_of_right();
        if (left <= std::max(1e3 * tolerance, noise)) break;
        if (left < std::exchange(before, left) / 2) continue;
        if (left <= 1e-3) break;
        give_up(fmt::format("the solve leaves {:.2g} of the equation's sources unmet", left));
    }
    work.algebra.combine(work.x, {{std::isfinite(size) ? size : NAN, work.x}});
    solutions_.copy_from(work.x, 0, work.x.size(), slot);
}

template <typename Launch>
void DeviceSchedule::with_arguments(const Buffer& direction, const Buffer& result, const Launch& launch) {
    launch(*state_, direction, solutions_, result, cells_, modes_, totals_, space_.mesh(),
           halos_ ? halos_->ghosts().handle() : cl::Buffer(), draw_, space_.grid().units(), highest_,
           uniforms_.latest());
}

void DeviceSchedule::run_over_modes(Kernel& kernel, const Buffer& direction, const Buffer& result) {
    with_arguments(direction, result, [&](const auto&... arguments) {
        kernel.bind_last(arguments...).run_items(space_.pipeline().layout().modes());
    });
}

void DeviceSchedule::start_exchange(const ScheduleCode::Step& step, const Buffer& direction) {
    const std::array<const Buffer*, 4> buffers{state_, &direction, &solutions_, &cells_};
    std::vector<HaloExchange::Input> inputs;
    inputs.reserve(step.ghost_inputs.size());
    for (const CellArray& input : step.ghost_inputs)
        inputs.push_back({*buffers.at(static_cast<int>(input.name)), static_cast<std::size_t>(input.row)});
    halos_->start(inputs);
}

/// The tiles that need no ghosts run while the halos are on their way.
void DeviceSchedule::run_on_tiles(const ScheduleCode::Step& step, Kernel& kernel, const Buffer& direction,
                                  const Buffer& result) {
    const auto launch = [&](std::size_t first, std::size_t count) {
        with_arguments(direction, result, [&](const auto&... arguments) {
            kernel.bind_last(static_cast<int>(first), arguments...).run_groups(count, group_size_in(space_));
        });
    };
    if (!exchanges_halos(step)) return launch(0, step.tile_count());
    const int last = space_.grid().axes - 1;
    const std::size_t layer = step.tile_count() / step.tiles.at(last);
    const std::size_t first = (code_.ghost_planes + step.tile.at(last) - 1) / step.tile.at(last);
    const std::size_t end =
        std::max(first, (space_.pipeline().slab().planes.count - code_.ghost_planes) / step.tile.at(last));
    if (end > first) launch(first * layer, (end - first) * layer);
    halos_->finish();
    launch(end * layer, step.tile_count() - (end - first) * layer);
}

void DeviceSchedule::run(int phase, const Buffer& direction, const Buffer& result, Kernel* ending) {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const ScheduleCode::Step& step = code_.steps[i];
        if (step.phase != phase) continue;
        if (step.kind == Kind::modes) {
            run_over_modes(ending != nullptr ? *ending : std::get<Kernel>(steps_[i]), direction, result);
            continue;
        }
        if (exchanges_halos(step)) start_exchange(step, direction);
        if (step.tile_count() > 0 && step.kind != Kind::totals) {
            run_on_tiles(step,
                         ending != nullptr && i + 1 == steps_.size() ? *ending : std::get<Kernel>(steps_[i]),
                         direction, result);
            continue;
        }
        if (exchanges_halos(step)) halos_->finish();
        with_arguments(direction, result, [&](const auto&... arguments) {
            if (step.pass) {
                space_.pipeline().run(
                    std::get<Pass>(steps_[i]).bind_modes(arguments...).bind_cells(arguments...));
            } else if (step.kind == Kind::totals) {
                std::get<Reduction>(steps_[i]).into(totals_, step.totals_place, arguments...);
            } else {
                std::get<Kernel>(steps_[i]).bind(arguments...).run_items(space_.pipeline().cells());
            }
        });
    }
}

DeviceSchedule make_schedule(Space& space, const DeviceModel& model, const TargetMaker& targets) {
    OperatorGraph graph = model.host().graph;
    return {space, model,
            ScheduleCode(Schedule(graph, targets(model.host(), graph), space.limits()), space.limits())};
}

}  // namespace spinodal
