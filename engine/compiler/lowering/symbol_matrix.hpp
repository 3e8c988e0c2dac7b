#pragma once

#include "engine/compiler/lowering/multiplier.hpp"

namespace spinodal {

/// What a linear operator would multiply each mode by, if its coefficients were the same everywhere. Entry
/// [i][j] takes field j to the rate of field i.
using SymbolMatrix = std::vector<std::vector<Complex>>;

/// Gives the value that stands in for a coefficient.
using Freeze = std::function<Expression(Expression)>;

/// Of the `products`, which are linear in the directions, with every term, as in a box without walls. There
/// is one for each of the `fields`, and any other field stands still.
SymbolMatrix whole_symbol(const std::vector<Expression>& products, const std::vector<int>& fields,
                          const Freeze& freeze);

/// The part that is worth dividing by. It leaves out a drift whose speed varies or which meets a wall, and
/// the coupling to another field where that has fewer derivatives than the field's own terms.
SymbolMatrix leading_symbol(const std::vector<Expression>& products, const std::vector<int>& fields,
                            const Freeze& freeze);

}  // namespace spinodal
