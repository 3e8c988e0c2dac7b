#include "engine/solver/problem/after_step.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {

AfterStep::AfterStep(Space& space, const DeviceModel& model)
    : model_(model),
      bounded_(make_schedule(space, model, &FieldEquation::bounded)),
      updated_(make_schedule(space, model, &FieldEquation::updated)),
      improved_(make_schedule(space, model, &FieldEquation::improved)),
      next_(space.make_state()) {
    if (!improved_.is_empty()) algebra_.emplace(space);
}

std::optional<int> AfterStep::finish(Buffer& state, const Buffer& before) {
    bound(state, before);
    if (!updated_.is_empty()) {
        updated_.evaluate(state, next_);
        std::swap(state, next_);
        const auto has_both = [](const FieldEquation& field) {
            return field.bounded >= 0 && field.updated >= 0;
        };
        if (std::ranges::any_of(model_.host().fields, has_both)) bound(state, before);
    }
    return solve(state);
}

std::optional<int> AfterStep::settle(Buffer& state) {
    // A bound may depend on a solution, and the other way round.
    if (!bounded_.is_empty()) solve(state);
    bound(state, state);
    return solve(state);
}

void AfterStep::bound(Buffer& state, const Buffer& before) {
    if (bounded_.is_empty()) return;
    bounded_.evaluate(state, next_);
    bounded_.apply(before, next_);
    std::swap(state, next_);
}

std::optional<int> AfterStep::solve(Buffer& state) {
    constexpr int most_rounds = 200;
    if (!algebra_) return std::nullopt;
    // Newton's method leaves about the square of its last correction.
    const double tolerance = state.precision() == Precision::fp32 ? 1e-4 : 1e-7;
    std::optional<int> unsolved;
    for (int round = 0; round < most_rounds; ++round) {
        improved_.evaluate(state, next_);
        std::swap(state, next_);
        // A solution that is 0 has nothing else to be compared with.
        const double floor =
            round < most_rounds / 2 ? negligible(state.precision()) : epsilon(state.precision());
        unsolved.reset();
        for (int i = 0; const FieldSizes& field : algebra_->sizes(state, state, state, next_)) {
            const bool is_solved_for = model_.host().fields[i].improved >= 0;
            if (is_solved_for && !std::isfinite(field.value.rms())) return i;
            if (is_solved_for && field.change.rms() > tolerance * field.value.rms() + floor) unsolved = i;
            ++i;
        }
        if (!unsolved) break;
    }
    return unsolved;
}

}  // namespace spinodal
