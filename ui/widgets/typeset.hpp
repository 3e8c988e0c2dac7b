#pragma once

#include "ui/widgets/math_box.hpp"

namespace spinodal {

/// A formula as a textbook would print it: lap(c^3) as ∇²(c³), and kappa / 2 as a fraction of κ. It also
/// knows integral(a), for ∫ a dV. Text that is no formula stays as it is.
MathRow typeset(const std::string& formula);

/// Both sides of an equation; the right alone where there is no left.
MathRow typeset(const std::string& left, const std::string& right);

}  // namespace spinodal
