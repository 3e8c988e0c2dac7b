// The linear solves within a DeviceSchedule.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/solver/problem/device_schedule.hpp"

namespace spinodal {
namespace {

constexpr const char* unsolvable_hint =
    ". It may have no solution: check that the coefficients are finite, keep one sign and do not come near 0";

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

}  // namespace

DeviceSchedule::Workspace::Workspace(const Space& space, const LinearProblem& problem)
    : algebra(space, problem.trials.size()),
      krylov(std::array{make_conjugate_gradients, make_minres, make_bicgstab}.at(
          static_cast<int>(problem.matrix))(algebra)),
      x(algebra.make_state()) {}

DeviceSchedule::Workspace& DeviceSchedule::workspace(const LinearProblem& problem) {
    return workspaces_.try_emplace({problem.trials.size(), problem.matrix}, space_, problem).first->second;
}

std::vector<double> DeviceSchedule::values_of(const std::vector<int>& symbols) const {
    const std::vector<double> all = model_.symbols(controls_, space_.pipeline().precision());
    std::vector<double> values{static_cast<double>(controls_.dealias)};
    for (const int symbol : symbols) values.push_back(all[symbol]);
    return values;
}

void DeviceSchedule::solve_if_new(const Schedule::Solve& solve) {
    if (!solve.inputs) return this->solve(solve);
    std::vector<double> values = values_of(*solve.inputs);
    if (solved_for_[solve.slot] == values) return;
    solved_for_.erase(solve.slot);
    this->solve(solve);
    solved_for_[solve.slot] = std::move(values);
}

void DeviceSchedule::drop_stale_levels() {
    for (const Schedule::Solve& solve : code_.solves) {
        const auto known = coarsened_for_.find(solve.preconditioner);
        if (known != coarsened_for_.end() &&
            (!solve.stencil_inputs || known->second != values_of(*solve.stencil_inputs)))
            coarsened_for_.erase(known);
    }
}

void DeviceSchedule::centre(const Schedule::Solve& solve, Buffer& values) {
    if (!solve.problem.floats) return;
    if (!space_.is_spectral()) {
        space_.piece_means().remove(values, {PieceMeans::Mean::of_each_piece});
    } else if (space_.pipeline().slab().columns.holds(0)) {
        values.fill(0, 0, 2);
    }
}

void DeviceSchedule::precondition(const Schedule::Solve& solve, Buffer& residual) {
    centre(solve, residual);
    workspace(solve.problem).algebra.make_real(residual);
    if (solve.has_multigrid) {
        Multigrid& multigrid = multigrids_.at(solve.preconditioner);
        if (!coarsened_for_.contains(solve.preconditioner)) {
            run(solve.preconditioner, residual, multigrid.stencil());
            multigrid.coarsen();
            coarsened_for_[solve.preconditioner] =
                values_of(solve.stencil_inputs.value_or(std::vector<int>()));
        }
        space_.weigh(residual);
        multigrid.cycle(residual);
    } else {
        run(solve.preconditioner, residual, residual);
    }
    centre(solve, residual);
}

LinearOperator DeviceSchedule::matrix_of(const Schedule::Solve& solve) {
    return {[this, &solve](const Buffer& x, Buffer& product) { run(solve.product, x, product); },
            [this, &solve](Buffer& residual) { precondition(solve, residual); }};
}

double DeviceSchedule::centred_size(const Schedule::Solve& solve, Buffer& sources) {
    StateAlgebra& algebra = workspace(solve.problem).algebra;
    const auto norm = [&] { return std::sqrt(algebra.products(sources, sources, sources).aa); };
    // Of sources that are level in each piece, centring leaves only round-off, which has no solution.
    const double least =
        solve.problem.floats && !space_.is_spectral() ? 16 * epsilon(sources.precision()) * norm() : 0;
    centre(solve, sources);
    algebra.make_real(sources);
    const double found = norm();
    return found < least ? 0 : found;
}

std::optional<std::string> DeviceSchedule::iterate(const Schedule::Solve& solve, double tolerance) {
    Workspace& work = workspace(solve.problem);
    const int cap =
        5000 + 20 * static_cast<int>(std::min<std::size_t>(std::ranges::max(space_.grid().size), 1 << 16));
    int iterations = 0;
    const Failure failure = work.krylov->solve(matrix_of(solve), work.x, tolerance, cap, iterations);
    space_.solve_iterations += iterations;
    if (failure == Failure::none) return std::nullopt;
    return fmt::format("the solve did not converge in {} iterations", iterations);
}

void DeviceSchedule::solve(const Schedule::Solve& solve) {
    const double size = centred_size(solve, workspace(solve.problem).krylov->right_side());
    const double full = space_.pipeline().precision() == Precision::fp64 ? 1e-9 : 1e-5;
    // A product with the Jacobian need only be as good as the solve that it serves.
    if (solve.problem.is_rough || solve.before >= code_.direction_phase)
        return solve_from_zero(solve, size,
                               solve.problem.is_rough ? 1e-2 : std::max(1e-4, controls_.solve_tolerance));

    double& known = known_solutions_[&solve - code_.solves.data()];
    const bool is_warm = controls_.solve_tolerance > 0 && !solve.inputs;
    if (is_warm && known > 0 && size > 0 && improve_guess(solve, size, full, known > 1)) {
        known = 2;
        return;
    }
    known = 0;
    solve_from_zero(solve, size, full);
    known = is_warm ? 1 : 0;
}

bool DeviceSchedule::improve_guess(const Schedule::Solve& solve, double size, double full, bool has_two) {
    Workspace& work = workspace(solve.problem);
    Buffer& right = work.krylov->right_side();
    Buffer& spare = work.krylov->spare();
    const std::size_t count = work.x.size();
    const std::size_t slot = solve.slot * (count / solve.problem.trials.size());
    work.x.copy_from(solutions_, slot, count, 0);
    if (controls_.has_even_steps) {
        if (has_two) spare.copy_from(earlier_solutions_, slot, count, 0);
        earlier_solutions_.copy_from(work.x, 0, count, slot);
        if (has_two) work.algebra.combine(work.x, {{2, work.x}, {-1, spare}});
    }
    run(solve.product, work.x, spare);
    work.algebra.combine(spare, {{1, right}, {-1, spare}});
    const double left = centred_size(solve, spare);
    if (!(left < size)) return false;

    solutions_.copy_from(work.x, 0, count, slot);
    if (left <= full * size) return true;
    work.algebra.combine({{right, {{1 / left, spare}}}, {work.x, {}}});
    if (const auto failure = iterate(solve, std::max(controls_.solve_tolerance, full * size / left)))
        throw SolveFailed({solve.problem.key, *failure + unsolvable_hint});
    spare.copy_from(solutions_, slot, count, 0);
    work.algebra.combine(work.x, {{left, work.x}, {1, spare}});
    solutions_.copy_from(work.x, 0, count, slot);
    return true;
}

void DeviceSchedule::solve_from_zero(const Schedule::Solve& solve, double size, double tolerance) {
    Workspace& work = workspace(solve.problem);
    Buffer& right = work.krylov->right_side();
    // The squares of a right side near 1 stay within the range of single precision.
    work.algebra.combine(right, {{size > 0 ? 1 / size : 0, right}});
    // The right side waits where the solution will be.
    const std::size_t slot = solve.slot * (work.x.size() / solve.problem.trials.size());
    if (solve.problem.is_typed) solutions_.copy_from(right, 0, right.size(), slot);
    const auto restore_right = [&] { right.copy_from(solutions_, slot, right.size(), 0); };
    const auto give_up = [&](const std::string& what) {
        std::optional<std::string> place;
        if (solve.problem.is_typed && space_.is_masked()) {
            restore_right();
            place = find_unbalanced_piece(space_, matrix_of(solve), right, work.x, work.krylov->spare());
        }
        throw SolveFailed({solve.problem.key, place ? unbalanced_piece(*place) : what + unsolvable_hint});
    };
    // What round-off in the solution leaves of the residual, through a second derivative.
    const double noise = 10 * epsilon(right.precision()) *
                         std::pow(static_cast<double>(std::ranges::max(space_.grid().size)), 2);
    work.x.clear();
    // The iterations watch a preconditioned residual that they update themselves, and it may be far smaller
    // than the true one. They start again from the true one for as long as that helps.
    for (double before = 1; std::isfinite(size);) {
        if (const auto failure = iterate(solve, tolerance)) give_up(*failure);
        if (!solve.problem.is_typed || solve.before >= code_.direction_phase) break;
        restore_right();
        run(solve.product, work.x, work.krylov->spare());
        work.algebra.combine(right, {{1, right}, {-1, work.krylov->spare()}});
        const double left = centred_size(solve, right);
        if (left <= std::max(1e3 * tolerance, noise)) break;
        if (left < std::exchange(before, left) / 2) continue;
        if (left <= 1e-3) break;
        give_up(fmt::format("the solve leaves {:.2g} of the equation's sources unmet", left));
    }
    work.algebra.combine(work.x, {{std::isfinite(size) ? size : NAN, work.x}});
    solutions_.copy_from(work.x, 0, work.x.size(), slot);
}

void DeviceSchedule::forget_solutions() {
    std::ranges::fill(known_solutions_, 0);
}

void DeviceSchedule::expect_even_steps() {
    earlier_solutions_ = space_.make_state(code_.solution_slots);
}

std::size_t DeviceSchedule::values_kept() const {
    return solutions_.size() + earlier_solutions_.size();
}

void DeviceSchedule::exchange(const Archive& whole) {
    // They are only guesses, so any that do not fit are left out.
    const Archive archive = whole.part("guesses");
    if (archive.is_loading()) forget_solutions();
    const bool has_earlier = earlier_solutions_.size() > 0;
    if (code_.solves.empty() || !archive.has("latest", solutions_) ||
        (has_earlier && !archive.has("earlier", earlier_solutions_)))
        return;
    if (!archive.is_loading() && std::ranges::max(known_solutions_) == 0) return;
    archive("known", known_solutions_);
    known_solutions_.resize(code_.solves.size());
    archive("latest", solutions_);
    if (has_earlier) archive("earlier", earlier_solutions_);
    if (archive.is_loading()) solved_for_.clear();
}

}  // namespace spinodal
