#pragma once

#include <map>
#include <set>
#include <span>

#include "engine/model/scenario/grid.hpp"

namespace spinodal {

struct Grain {
    std::size_t cells = 0;
    std::set<long> neighbours;  ///< Those with which it shares a face.
};

/// By their numbers in a map of labels. What is not above 0 is no grain.
std::map<long, Grain> grain_table(const Grid& grid, std::span<const double> labels);

}  // namespace spinodal
