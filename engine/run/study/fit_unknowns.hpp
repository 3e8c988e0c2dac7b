#pragma once

#include <cmath>
#include <functional>

#include "engine/model/formula/range.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// A number of a scenario that a fit may change: a parameter, an entry of a table, or a key that is a plain
/// number.
struct Unknown {
    std::string key;   ///< As it was asked for. All entries of a whole table share it.
    std::string name;  ///< Such as "kappa" or "chi[1, 2]".
    double value = 0;
    Range range{-INFINITY, INFINITY};
    double scale = 1;  ///< What a large change of it is.
    /// Of an entry of a table, and of its mirror image where a whole symmetric matrix is fitted.
    std::vector<std::size_t> places = {};
    std::function<void(Scenario&, double value)> set = {};
    double error = NAN;
};

/// Throws an InputError for a key that is none of those.
std::vector<Unknown> unknowns_of(Scenario scenario, const std::vector<std::string>& keys);

}  // namespace spinodal
