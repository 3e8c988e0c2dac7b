#include "engine/run/simulation/health_check.hpp"

#include <fmt/format.h>

#include "engine/device/compute/archive.hpp"
#include "engine/run/simulation/advice.hpp"

namespace spinodal {

void HealthCheck::restart() {
    began_ = run_.clock;
    calm_extent_ = run_.good().sample.extent();
    warning_.clear();
    warned_ = 0;
    fault_.clear();
    if (model().is_plain) warn(Trouble::ill_posed, ill_posed_warning(run_.good().sample, model()));
    cutoff_damping_.clear();
}

Failure HealthCheck::verdict(const Measurement& next) const {
    if (!next.is_finite) return Failure::blew_up;
    if (run_.is_outside_domain(next)) return Failure::left_domain;
    if (!energy_rose(next)) return Failure::none;
    // A rise alone is inaccuracy. With the field leaving its range too, overflow is a few steps away.
    return next.sample.extent() > 4 * calm_extent_ ? Failure::blew_up : Failure::energy_rose;
}

void HealthCheck::review(Failure verdict, const Scenario& scenario) {
    const StepClock& clock = run_.clock;
    const bool rose = verdict == Failure::energy_rose && !solver_.stepper->is_adaptive();
    if (!rose) calm_extent_ = run_.good().sample.extent();
    if (rose && !has_warned(Trouble::rise))
        warn(Trouble::rise, rise_warning(scenario, clock.time(), clock.dt()));
    warn(Trouble::caps, solver_.stepper->warning());
    // However long it is, one step damps a rough start only so far. An explicit one has three substeps or
    // more.
    const std::int64_t steps = clock.step() - began_.step();
    const bool is_explicit =
        scheme_named(solver_.stepper->scheme()).kind == Scheme::Kind::stabilised_explicit;
    const std::int64_t enough = is_explicit ? 7 : 20;
    if (has_warned(Trouble::resolution) || steps < enough) return;
    // A survey would slow every step.
    if (!measures_jumps(model()) && run_.good().structures.empty() && steps % enough != 0) return;
    const int dealias = scenario.dealias_divisor();
    if (cutoff_damping_.empty() || model().is_plain)
        cutoff_damping_ = cutoff_damping(run_.good().sample, model(), dealias);
    warn(Trouble::resolution,
         resolution_warning(measures_jumps(model()) ? run_.good() : run_.surveyed(), model(), solver_.space,
                            dealias, clock.time() - began_.time(), cutoff_damping_));
}

void HealthCheck::warn(Trouble kind, const std::string& text) {
    if (text.empty() || has_warned(kind)) return;
    warned_ |= 1U << static_cast<unsigned>(kind);
    warning_ += (warning_.empty() ? "" : "\n") + text;
}

void HealthCheck::review_requirements(const Observations& observed) {
    if (run_.clock.step() == 0 || first_observations_.requirements.empty()) first_observations_ = observed;
    const std::optional<KeyError> unmet = unmet_requirement(model(), observed, first_observations_);
    if (!unmet) return;
    fault_ = fmt::format("At t = {:g}, {} {}.", run_.good().sample.time, unmet->key(), unmet->problem());
    warn(Trouble::requirement, fault_);
}

void HealthCheck::exchange(const Archive& archive) {
    began_.exchange(archive.part("began"));
    archive("calm_extent", calm_extent_);
    archive("warning", warning_);
    archive("warned", warned_);
    archive("fault", fault_);
    if (archive.is_loading()) cutoff_damping_.clear();
}

bool HealthCheck::energy_rose(const Measurement& next) const {
    // The energy of fields that are uniform to round-off may be round-off alone.
    return model().is_dissipative() && next.has_pattern &&
           next.sample.energy > run_.good().sample.energy + run_.good().energy_round_off;
}

}  // namespace spinodal
