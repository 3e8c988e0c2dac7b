#pragma once

#include <utility>

#include "engine/device/compute/archive.hpp"
#include "engine/solver/problem/device_model.hpp"
#include "engine/solver/problem/failure.hpp"
#include "engine/solver/problem/logarithm_watch.hpp"
#include "engine/solver/problem/state_algebra.hpp"

namespace spinodal {

/// The work that went into a step.
struct Effort {
    int newton = 0;
    int cg = 0;
    bool near_cap = false;  ///< Some solve used over 70% of a cap.
    int rejected = 0;       ///< Attempts at a step that were thrown away.
};

/// What the steps need to know about the state that they start from.
struct StateFigures {
    std::vector<FieldRange> ranges;
    std::vector<double> curvatures;  ///< What stands in for each field's f″ in the preconditioner.
    double least_log_argument = 1;   ///< As a share of its scale.
};

/// Solves the equation of an implicit stage, u = base + h du/dt(u), for the schemes, by Newton's method.
/// A scheme sets guess() and lag() = guess − base; a solve moves both, so that lag()/h is then du/dt.
/// Differences are never formed from whole fields, which is what lets single precision work.
class StageSolver {
public:
    using Term = StateAlgebra::Term;

    struct Settings {
        int dealias = 0;
        int newton_cap = 1;
        double newton_tolerance = 0;  ///< On the RMS of each field's correction, over the field's variation.
        int cg_cap = 1;
        double cg_tolerance = 0;  ///< On the preconditioned residual, relative to the first.
        bool is_watched = false;  ///< An error estimate would notice a sloppy solve.
    };

    virtual ~StageSolver() = default;

    /// Launches its kernels once.
    void warm_up();
    void configure(const Settings& settings);
    void set_cg_tolerance(double tolerance) { settings_.cg_tolerance = tolerance; }
    void set_state_figures(StateFigures figures) { figures_ = std::move(figures); }
    /// Whether a logarithm is so near its limit, or a penalty so stiff, that one linearisation will not do.
    bool is_steep() const { return figures_.least_log_argument < 0.01 || model_.host().has_penalties(); }
    /// Chooses the random numbers of any noise, for a stage that covers half of a step.
    void set_draw(Int4 draw) { draw_ = draw; }

    Buffer& guess() { return guess_; }
    Buffer& lag() { return lag_; }
    const Buffer& correction() const { return x_; }
    /// For a method whose result is not that of its last stage.
    void set_guess(const std::vector<Term>& terms);
    void drop_round_off(std::span<const FieldSizes> sizes) { algebra_.drop_round_off(guess_, sizes); }
    void set_correction(const std::vector<Term>& terms) { combine(x_, terms); }
    Effort take_effort() { return std::exchange(effort_, {}); }

    void combine(Buffer& sum, const std::vector<Term>& terms) { algebra_.combine(sum, terms); }
    void combine(const std::vector<StateAlgebra::Sum>& sums) { algebra_.combine(sums); }
    /// Some solvers get the fields of their result for nothing, and leave them there from now on.
    void show_in(Buffer& fields) { shown_ = &fields; }
    bool has_shown_guess() const { return has_shown_guess_; }
    /// Sets the guess to that state, and the lag to h du/dt there.
    void find_change(const Buffer& state, double time, double h);
    /// The fields of a state, which hold until the next solve.
    const Buffer& to_fields(const Buffer& state);

    /// Enqueues the sizes of the correction, the guess, the lag, and the guess less that state.
    void start_sizes(const Buffer& earlier) { algebra_.start_sizes(x_, guess_, lag_, earlier); }
    /// Waits for those. With `by_extremes`, the first two have the middle and half the width of their ranges.
    std::vector<FieldSizes> finish_sizes(bool by_extremes);
    std::vector<FieldSizes> sizes(const Buffer& earlier) { return algebra_.sizes(x_, guess_, lag_, earlier); }
    /// What round-off may add to each field in a stage like the latest, given those sizes.
    std::vector<double> floors(std::span<const FieldSizes> sizes) const;
    /// Measures how round-off in the rates moves each field in a stage like the latest, unless that is known.
    /// It matters where a rate is the small difference of large terms. Returns whether it did, which spoils
    /// the guess and the lag.
    bool renew_round_off();
    /// Such a measurement holds for a few steps.
    void count_step();

    /// Enqueues one step of Newton's method, for a stage that ends at that time.
    void start_correction(double time, double h);
    /// Waits for any such step, and says how it went.
    Failure finish_correction();
    /// Newton's method, to its tolerance.
    Failure solve(double time, double h);

    void exchange(const Archive& archive);
    /// The count of numbers in the arrays that this saves.
    std::size_t values_kept() { return schedule() != nullptr ? schedule()->values_kept() : 0; }

protected:
    StageSolver(Space& space, DeviceModel& model);

    /// h du/dt at the guess, given a lag of 0.
    virtual void evaluate(double h, Buffer& change) = 0;
    /// Solves for the correction of Newton step `number`, and applies it. The first half need not wait.
    virtual void start_newton_step(double h, std::size_t number, double tolerance) = 0;
    virtual Failure finish_newton_step(int& iterations) = 0;
    virtual StepControls controls(double h) const;
    /// The one that holds the solves within the equations, if there can be any.
    virtual DeviceSchedule* schedule() { return nullptr; }

    Space& space_;
    DeviceModel& model_;
    StateAlgebra algebra_;
    Settings settings_;
    Buffer guess_;
    Buffer lag_;
    Buffer x_;
    Buffer scratch_;  ///< Fields, which a solve may use as it likes.
    Buffer* shown_ = &scratch_;
    bool has_shown_guess_ = false;

private:
    void start_step(double h, std::size_t number, double tolerance);
    /// Whether the arguments of the logarithms have settled above their floor. Otherwise it may lower that.
    bool have_logarithms_settled(bool has_converged);
    /// The latest correction over what Newton's method may leave, for the worst field. Its sizes are under
    /// way.
    double remaining_share();

    StateFigures figures_;
    Int4 draw_{};
    Effort effort_;
    double h_ = 0;  ///< Of the latest stage.
    bool is_correcting_ = false;
    std::optional<LogarithmWatch> logarithms_;
    double log_floor_ = 0;       ///< Of the present solve,
    double least_argument_ = 0;  ///< and of its guess.

    std::vector<double> round_off_;  ///< For each field; empty where it is not known.
    double round_off_h_ = 0;         ///< The stage that it was measured for,
    int round_off_age_ = 0;          ///< so many steps ago.
};

/// Conjugate gradients for a symmetric system in diagonal form, and else BiCGStab.
std::unique_ptr<StageSolver> make_stage_solver(Space& space, DeviceModel& model);

}  // namespace spinodal
