#pragma once

#include "engine/model/formula/formula.hpp"
#include "engine/model/formula/range.hpp"

namespace spinodal {

/// A range that holds every value of the formula while each symbol stays within its own, by interval
/// arithmetic (Moore, Interval Analysis, 1966). It may be wider than it need be, and infinite where the
/// formula is not defined throughout.
Range enclosure(const Formula& formula, std::span<const Range> symbols);

}  // namespace spinodal
