#include "engine/solver/problem/device_schedule.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/model/physics/constraint.hpp"

namespace spinodal {
namespace {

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
      solutions_(space.make_state(code_.solution_slots)),
      earlier_solutions_(space.make_state(0)),
      known_solutions_(code_.solves.size()) {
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
    drop_stale_levels();
    run_from(0, state, result, ending);
}

void DeviceSchedule::apply(const Buffer& direction, const Buffer& product, Kernel* ending) {
    run_from(code_.direction_phase, direction, product, ending);
}

void DeviceSchedule::start_means(const Buffer& state) {
    if (code_.totalled.empty()) return;
    evaluate(state, totals_);
    readback_.start(totals_);
}

std::vector<double> DeviceSchedule::finish_means() const {
    if (code_.totalled.empty()) return {};
    const std::vector<double> totals = readback_.finish();
    std::vector<double> found;
    found.reserve(code_.totalled.size());
    for (const int slot : code_.totalled)
        found.push_back(totals[slot / 4 * Reduction::result_size + slot % 4] / space_.domain_weight());
    return found;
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

template <typename Launch>
void DeviceSchedule::with_arguments(const Buffer& direction, const Buffer& result, const Launch& launch) {
    launch(*state_, direction, solutions_, result, cells_, modes_, totals_, space_.mesh(),
           halos_ ? halos_->ghosts().memory() : Memory(), draw_, space_.grid().units(), highest_,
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

DeviceSchedule make_schedule(Space& space, const DeviceModel& model, int FieldEquation::*replacement) {
    return make_schedule(space, model, [=](const EquationSystem& system, OperatorGraph& graph) {
        return replacing_targets(system, graph, replacement);
    });
}

}  // namespace spinodal
