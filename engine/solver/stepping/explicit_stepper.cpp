#include "engine/solver/stepping/explicit_stepper.hpp"

#include <fmt/format.h>

namespace spinodal {
namespace {

/// A run has a row whenever its time has grown by 2%, which longer steps would thin out.
constexpr double longest_share_of_time = 0.02;

}  // namespace

ExplicitStepper::ExplicitStepper(Space& space, DeviceModel& model)
    : space_(space), model_(model), algebra_(space), method_(space, model) {
    algebra_.join_parts_of(model.host());
}

void ExplicitStepper::warm_up() {
    Buffer state = space_.make_state();
    method_.change(state, 0, 0);
    space_.pipeline().queue().finish();
}

void ExplicitStepper::restart(const Scenario& scenario, const SafeStep& safe, Change change) {
    const bool adapts = !scenario.has_fixed_step();
    has_started_ &=
        change == Change::gentle && adapts && is_adaptive() && dealias_ == scenario.dealias_divisor();
    tolerance_ = adapts ? std::optional(scenario.tolerance.value_or(
                              default_tolerance(scheme_named(scheme()), model_.host())))
                        : std::nullopt;
    method_.set_dealias(dealias_ = scenario.dealias_divisor());
    controller_.restart(scheme_named(scheme()), tolerance_.value_or(0), scenario.step, safe, has_started_);
    events_ = Events(model_.host(), safe.means);
    // Probes have a row for each step, and updates and the labels of slots change between steps.
    const bool needs_each_step = !scenario.probes.empty() || model_.host().has(&FieldEquation::updated) ||
                                 model_.host().graph.sparse.count > 0;
    most_triples_ = needs_each_step ? 1 : 4;
    triples_ = 1;
    method_.schedule().forget_solutions();
    has_started_ ? radius_.call_for_renewal() : radius_.restart(1 / safe.grid_time);
}

void ExplicitStepper::resolve(Scenario& scenario, const StepClock& clock) const {
    scenario.scheme = scheme();
    scenario.tolerance = tolerance_;
    if (!is_adaptive()) scenario.step = clock.dt();
}

std::optional<Effort> ExplicitStepper::advance(Buffer& state, Buffer& /*fields*/, StepClock& clock,
                                               std::int64_t /*steps*/, double stop, const Vet& vet) {
    effort_ = {};
    try {
        is_adaptive() ? adaptive_step(state, clock, stop, vet) : fixed_step(state, clock, stop, vet);
    } catch (const StepFailed&) {
        has_started_ = false;
        radius_.restart(1 / controller_.grid_time());
        throw;
    }
    return effort_;
}

const Buffer* ExplicitStepper::fields_before(const Buffer& state, double share) {
    const auto [blend, fields] = method_.spares();
    algebra_.combine(blend, {{1 - share, state}, {share, method_.result()}});
    space_.to_fields(blend, fields);
    return &fields;
}

void ExplicitStepper::exchange(const Archive& whole) {
    // Another scheme's history is of no use.
    std::string name = scheme();
    whole("scheme", name);
    if (name != scheme()) return;
    const Archive archive = whole.part("explicit");
    controller_.exchange(archive);
    radius_.exchange(archive);
    method_.schedule().exchange(archive);
    archive("started", has_started_);
    archive("triples", triples_);
    if (triples_ < 1) archive.refuse("triples");
}

void ExplicitStepper::renew_radius_if_due(Buffer& state, double time) {
    // No error estimate watches over fixed steps.
    if (radius_.is_due())
        radius_.renew(method_, algebra_, state, time, algebra_.sizes(state, state, state, state),
                      is_adaptive() ? 10 : 24);
}

double ExplicitStepper::cheapest_substep(double most) const {
    const int stages = method_.stages_for(most * radius_.value());
    const auto longest = [&](int count) { return method_.stability_bound(count) / radius_.value(); };
    const double substep = std::min(most, longest(stages));
    return stages > 2 && (stages - 1) / longest(stages - 1) < stages / substep ? longest(stages - 1)
                                                                               : substep;
}

Controller::Judgement ExplicitStepper::judge(int substeps, int stages, double substep) {
    const Precision precision = space_.pipeline().precision();
    std::vector<FieldSizes> sizes = algebra_.finish_sizes();
    std::vector<double> floors;
    for (FieldSizes& field : sizes) {
        field.lag = {};
        field.change = {field.change.mean / substeps, field.change.deviation / substeps};
        floors.push_back((8 + stages / 4.0) * epsilon(precision) * field.value.rms() + negligible(precision));
    }
    return controller_.judge(sizes, {3 / (Chebyshev::error_divisor * substeps), 3}, floors, substep);
}

Failure ExplicitStepper::vetted(double time, const Vet& vet) {
    const Failure verdict = vet.verdict(method_.result(), false, time, is_adaptive());
    // Dealiasing cuts the initial field down, and that may cost energy.
    return verdict == Failure::energy_rose && dealias_ != 0 ? Failure::none : verdict;
}

void ExplicitStepper::adaptive_step(Buffer& state, StepClock& clock, double stop, const Vet& vet) {
    const double time = clock.time();
    const double left = clock.time_to(stop);
    const double after_switches =
        std::max(time, events_.limit(time, std::min(controller_.grid_time(), left)).times.low);
    if (!std::exchange(has_started_, true)) {
        const Buffer& change = method_.change(state, after_switches, controller_.grid_time());
        controller_.start(algebra_.sizes(change, state, change, state));
    }
    controller_.look_ahead(time, events_.limit(time, controller_.grid_time()).dt);
    if (model_.host().has(&FieldEquation::updated)) controller_.cap_for_updates(time, 3);
    for (;;) {
        renew_radius_if_due(state, after_switches);
        const double wanted = controller_.next_step();
        const double cheapest = cheapest_substep(wanted);
        const int substeps =
            3 * static_cast<int>(
                    std::clamp(std::min(longest_share_of_time * time, left + 3 * cheapest) / (3 * cheapest),
                               1.0, 1.0 * std::min(triples_, most_triples_)));
        const double proposed = evened(substeps * cheapest, left);
        const CalmStep calm = events_.limit(time, proposed);
        const Step step{time, calm.dt, calm.times};
        const double substep = step.dt / substeps;
        if (step.dt < proposed) controller_.cap(substep);
        const bool lands = step.dt == left;
        const double end = lands ? stop : time + step.dt;

        const int stages = method_.stages_for(substep * radius_.value());
        method_.advance(state, step, substeps, stages);
        algebra_.make_real(method_.result());
        algebra_.start_sizes(method_.error(), method_.result(), method_.error(), state);
        vet.preview(method_.result(), false, end);
        const Controller::Judgement judged = judge(substeps, stages, substep);
        const Failure failure = controller_.passes(judged.error) ? vetted(end, vet) : Failure::error;
        if (failure == Failure::none) {
            controller_.accept(substep, judged.error, 3, true);
            controller_.cap(2 * stability_bound() / radius_.value());
            if (std::isinf(stop)) controller_.cap_for_endless_run();
            radius_.count_accepted(static_cast<std::int64_t>(substeps) * stages);
            const double growth = controller_.next_step() / wanted;
            triples_ = growth > 0.9 && growth < 1.25 ? std::min(triples_ + 1, most_triples_) : 1;
            outlook_ = {
                stages, substep,
                stages < method_.most_stages() ? substep : substep / std::cbrt(std::max(judged.error, 1e-9)),
                judged.is_erratic};
            std::swap(state, method_.result());
            clock.take(step.dt, lands ? std::optional(stop) : std::nullopt);
            if (calm.ends_at_switch) {
                has_started_ = false;
                radius_.call_for_renewal();
            }
            return;
        }
        ++effort_.rejected;
        triples_ = 1;
        radius_.count_rejected(failure == Failure::error ? judged.error : 1);
        // A step that was unstable says little about the error, and a new radius may cure it.
        controller_.reject(
            substep,
            failure == Failure::error && judged.error < 300 ? std::optional(judged.error) : std::nullopt, 3);
        if (controller_.has_stalled())
            throw StepFailed(
                fmt::format("Even with a step of {:.2g}, the error is over time.tolerance, or the fields "
                            "leave their range. Check that the equations are smooth and defined where the "
                            "fields are heading, and that their solution stays finite.",
                            step.dt));
    }
}

void ExplicitStepper::fixed_step(Buffer& state, StepClock& clock, double stop, const Vet& vet) {
    const double time = clock.time();
    const double dt = clock.advance(1, stop).dt;
    for (double left = dt; left > 0;) {
        const double now = time + (dt - left);
        const CalmStep calm = events_.limit(now, left, dt);
        renew_radius_if_due(state, std::max(now, calm.times.low));
        const double product = 1.1 * radius_.value() * calm.dt;
        const double substeps = std::floor(product / stability_bound()) + 1;
        if (substeps > 1e4)
            throw StepFailed(
                fmt::format("The fixed step of {:g} is far too stiff for the chebyshev scheme. Lower "
                            "time.step, or choose an implicit time.scheme.",
                            dt));
        const int stages = method_.stages_for(product / substeps);
        method_.advance(state, {now, calm.dt, calm.times}, static_cast<int>(substeps), stages);
        algebra_.make_real(method_.result());
        left = calm.dt >= left ? 0 : left - calm.dt;
        const Failure failure = vetted(left == 0 ? clock.time() : now + calm.dt, vet);
        if (failure != Failure::none && failure != Failure::energy_rose)
            throw StepFailed(
                fmt::format("With the fixed step of {:g}, the field blew up or left the domain of a "
                            "logarithm. Lower time.step, or remove it to let the steps adapt.",
                            dt));
        // Its estimate of the radius lasts a tenth as long.
        radius_.count_accepted(10 * static_cast<std::int64_t>(substeps) * stages);
        if (calm.ends_at_switch) radius_.call_for_renewal();
        std::swap(state, method_.result());
    }
}

}  // namespace spinodal
