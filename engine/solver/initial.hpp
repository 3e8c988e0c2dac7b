#pragma once

#include "engine/compute/buffer.hpp"
#include "engine/fft/grid.hpp"
#include "engine/scenario/model.hpp"

namespace spinodal {

/// Evaluates the initial condition into a field. That happens on the host in double precision, and noise()
/// is Philox4x32 of (seed, cell, call), so every device starts from the same numbers.
/// Throws a KeyError, for `key`, where a value is not finite.
void write_initial_field(Buffer& field, const Model& model, const Grid& grid, std::int64_t seed,
                         const std::string& key);

}  // namespace spinodal
