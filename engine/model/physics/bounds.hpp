#pragma once

#include <vector>

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// The least and the greatest value of something. Either is none where there is no limit.
struct Limits {
    Expression low;
    Expression high;

    bool exist() const { return low || high; }
    /// NaN stays NaN.
    Expression clamp(Expression value) const;
    /// How far the value lies above them, or with a minus below them.
    Expression excess(Expression value) const;
};

/// The limits on the rate of a field: it may approach a bound no faster than by λ times its distance. A rate
/// that is clamped so is continuous, and is 0 on a bound that the field presses against. So steps can stay
/// long there. `direction` is 1 for a field that only rises, −1 for one that only falls, and else 0.
Limits limits_of_rate(Expression field, const Limits& bounds, int direction);

/// The rate less a uniform shift, and then within its limits, such that its mean is 0.
Expression limited_without_mean(Expression rate, const Limits& limits);

/// The values within their limits that add up to `total`, and are nearest to those given: each is
/// clamp(value − weight × ν), with one ν for all.
std::vector<Expression> with_total(const std::vector<Expression>& values, const std::vector<Limits>& limits,
                                   const std::vector<Expression>& weights, Expression total);

/// A field within its bounds, and with the same mean. What the bounds cut off goes to the cells between them,
/// or where those have too little room, to all.
Expression bounded_with_same_mean(Expression field, const Limits& bounds);
/// The same for fields that must keep their sum too. All are mixed with their means, as little as will do.
std::vector<Expression> bounded_with_same_means(const std::vector<Expression>& fields,
                                                const std::vector<Limits>& bounds);

}  // namespace spinodal
