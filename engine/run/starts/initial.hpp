#pragma once

#include "engine/model/equations/equation_system.hpp"
#include "engine/solver/problem/space.hpp"

namespace spinodal {

/// Formulas of a place are evaluated on the host in double precision, and noise() is Philox4x32 of (seed,
/// cell, call, field), so every device starts from the same numbers. Both throw KeyError.

/// The initial condition of every field. It need only be finite inside the mask. Returns a warning, or
/// nothing. A sparse family gets its `labels`.
std::string write_initial_fields(Buffer& fields, const Scenario& scenario, const Space& space,
                                 Buffer* labels = nullptr);

/// The initial condition of one field in those cells alone, with NaN outside the mask. It needs no device.
std::vector<double> sample_initial_field(const Scenario& scenario, std::size_t field,
                                         std::span<const std::size_t> cells);

/// Which cells the scenario's mask keeps; empty where it has none.
Outline::Flags cells_in_mask(const Scenario& scenario, const EquationSystem& model);

}  // namespace spinodal
