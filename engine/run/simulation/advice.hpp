#pragma once

#include "engine/analysis/meter.hpp"
#include "engine/solver/problem/stability.hpp"

namespace spinodal {

/// What a run says about the state that it is in. Each is empty where there is nothing to say.

/// `settled` is the time since the latest start or change, and `damping` comes from cutoff_damping().
std::string resolution_warning(const Measurement& measured, const EquationSystem& model, const Space& space,
                               int dealias, double settled, std::span<const double> damping);
/// How fast each field's finest waves decay.
std::vector<double> cutoff_damping(const Sample& sample, const EquationSystem& model, int dealias);
/// Where ever finer waves grow ever faster. Only a plain model may run like that.
std::string ill_posed_warning(const Sample& sample, const EquationSystem& model);

/// Throws a KeyError where the model's units take its numbers near the ends of what single precision holds.
void require_range(const EquationSystem& model, const Pipeline& pipeline, const SafeStep& safe);

/// For a fixed step of that size, after which the energy has risen.
std::string rise_warning(const Scenario& scenario, double time, double dt);

/// For fields that are following f down without end.
std::string runaway_text(const Sample& last);

/// How to mend a semi-implicit run that blew up after that sample.
std::string blow_up_cure(const Scenario& scenario, const Sample& last_good, double dt, double stabilizer,
                         const SafeStep& safe);

/// Throws a KeyError where a run cannot begin from that state.
void require_sound_start(const Measurement& start, const EquationSystem& model, const Scenario& scenario);

/// The first requirement whose defect is over its allowance, and over that of `earlier` too, if there is one.
std::optional<KeyError> unmet_requirement(const EquationSystem& model, const Observations& observed,
                                          const Observations& earlier = {});

}  // namespace spinodal
