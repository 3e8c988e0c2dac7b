#pragma once

#include <map>
#include <variant>

#include "engine/compiler/codegen/schedule_code.hpp"
#include "engine/device/compute/archive.hpp"
#include "engine/device/fft/reduction.hpp"
#include "engine/device/multigrid/multigrid.hpp"
#include "engine/device/stencil/halo_exchange.hpp"
#include "engine/solver/problem/device_model.hpp"
#include "engine/solver/problem/krylov.hpp"
#include "engine/solver/problem/space.hpp"

namespace spinodal {

/// Runs a Schedule: it holds a kernel or a pass for each step, and the slots between them.
class DeviceSchedule {
public:
    DeviceSchedule(Space& space, const DeviceModel& model, ScheduleCode code);

    /// Enqueues the phases of a state. A solve waits for the device, and throws StepFailed where it does not
    /// converge. An `ending` is a kernel over the modes or the tiles, which takes the place of the very last
    /// step.
    void evaluate(const Buffer& state, const Buffer& result, const StepControls& controls = {},
                  Kernel* ending = nullptr);
    /// The same for those of a direction. The state must still be as it was.
    void apply(const Buffer& direction, const Buffer& product, Kernel* ending = nullptr);
    /// Multiplies by the targets' box symbols, if there are any.
    bool has_box() const { return code_.box_phase > 0; }
    void apply_box(const Buffer& values) { run(code_.box_phase, values, values); }

    /// Another of those that share the steps' arguments. It runs over the modes, after an evaluation.
    Kernel kernel(const std::string& name) const { return space_.pipeline().kernel(program_, name); }
    void run_over_modes(Kernel& kernel, const Buffer& direction, const Buffer& result);

    bool ends_on_tiles() const { return code_.steps.back().tile_count() > 0; }
    std::size_t step_count() const { return steps_.size(); }
    bool is_empty() const { return steps_.empty(); }
    /// Of the targets' `totalled`, for that state. It waits for the device.
    std::vector<double> means(const Buffer& state) {
        start_means(state);
        return finish_means();
    }
    /// The two halves of that.
    void start_means(const Buffer& state);
    std::vector<double> finish_means() const;
    bool has_solves() const { return !code_.solves.empty(); }

    /// Where the controls let a solve start from its last solutions, those are a part of the run's state.
    void forget_solutions();
    void exchange(const Archive& whole);
    std::size_t values_kept() const;
    /// Makes room for the solutions before the last, which StepControls::has_even_steps needs.
    void expect_even_steps();

private:
    /// What solves of one size and kind share.
    struct Workspace {
        StateAlgebra algebra;
        std::unique_ptr<Krylov> krylov;
        Buffer x;

        Workspace(const Space& space, const LinearProblem& problem);
    };

    /// That phase, and those that follow it by way of solves.
    void run_from(int phase, const Buffer& direction, const Buffer& result, Kernel* ending);
    void run(int phase, const Buffer& direction, const Buffer& result, Kernel* ending = nullptr);
    /// Calls it with the STEP_ARGUMENTS of kernels/solver/steps.cl.
    template <typename Launch>
    void with_arguments(const Buffer& direction, const Buffer& result, const Launch& launch);
    bool exchanges_halos(const ScheduleCode::Step& step) const {
        return halos_ && !step.ghost_inputs.empty();
    }
    void start_exchange(const ScheduleCode::Step& step, const Buffer& direction);
    void run_on_tiles(const ScheduleCode::Step& step, Kernel& kernel, const Buffer& direction,
                      const Buffer& result);
    Workspace& workspace(const LinearProblem& problem);
    /// Unless the solution is at hand.
    void solve_if_new(const Schedule::Solve& solve);
    void solve(const Schedule::Solve& solve);
    /// These two solve for the right side in the workspace, which has that size. The first says whether the
    /// last
    /// solutions were a better guess than 0. It stops at `full` times that size, if not before.
    bool improve_guess(const Schedule::Solve& solve, double size, double full, bool has_two);
    void solve_from_zero(const Schedule::Solve& solve, double size, double tolerance);
    /// Adds the solution for that right side to the workspace's x. Returns what went wrong, if anything.
    std::optional<std::string> iterate(const Schedule::Solve& solve, double tolerance);
    LinearOperator matrix_of(const Schedule::Solve& solve);
    void precondition(const Schedule::Solve& solve, Buffer& residual);
    /// Removes the means that the operator cannot produce. The second returns the RMS of the rest.
    void centre(const Schedule::Solve& solve, Buffer& values);
    double centred_size(const Schedule::Solve& solve, Buffer& sources);
    void drop_stale_levels();
    /// Of those uniform symbols, with the dealiasing.
    std::vector<double> values_of(const std::vector<int>& symbols) const;

    Space& space_;
    const DeviceModel& model_;
    ScheduleCode code_;
    DeviceUniforms uniforms_;
    Program program_;  ///< Of the steps that are no passes.
    std::vector<std::variant<Pass, Kernel, Reduction>> steps_;
    Buffer cells_;
    Buffer modes_;
    Buffer totals_;
    Readback readback_;
    Buffer solutions_;
    Buffer earlier_solutions_;
    std::vector<double> known_solutions_;  ///< For each solve, how many of those two can serve as guesses.
    std::map<std::pair<std::size_t, LinearProblem::Matrix>, Workspace> workspaces_;
    /// By the phase of their stencils; and for those whose levels are up to date, their uniform inputs.
    std::map<int, Multigrid> multigrids_;
    std::map<int, std::vector<double>> coarsened_for_;
    /// For the solves with uniform inputs, by their slots: the values that the solution is for.
    std::map<int, std::vector<double>> solved_for_;
    StepControls controls_;
    std::unique_ptr<HaloExchange> halos_;  ///< For stencils on a slab.
    const Buffer* state_ = nullptr;
    Int4 draw_{};
    Int4 highest_{};
};

/// A schedule for those targets, which are made in a copy of the system's graph.
using TargetMaker = std::function<Schedule::Targets(const EquationSystem&, OperatorGraph&)>;
DeviceSchedule make_schedule(Space& space, const DeviceModel& model, const TargetMaker& targets);

/// That of replacing_targets().
DeviceSchedule make_schedule(Space& space, const DeviceModel& model, int FieldEquation::*replacement);

}  // namespace spinodal
