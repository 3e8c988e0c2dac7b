#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The rate that a gradient flow's keys stand for, as a formula that could be typed in their place.
std::string rate_formula(const Scenario& scenario, const Field& field);

/// The same for the eye, with the keys' symbols in place of their formulas. ξ is the thermal noise.
std::string rate_outline(const Scenario& scenario, const Field& field);

/// The density of F for the eye, with all the terms that keys add to f.
std::string energy_outline(const Scenario& scenario);

/// What the outlines call a key of a field, such as M or kappa_c.
std::string symbol_of(const Scenario& scenario, const Field& field, const std::string& key);

/// In brackets, where it could not stand as a factor without.
std::string as_factor(const std::string& formula);

}  // namespace spinodal
