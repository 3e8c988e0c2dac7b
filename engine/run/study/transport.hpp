#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/model/scenario/grid.hpp"

namespace spinodal {

class Context;

/// The pores of a sample, and the axis along which something passes through them.
///
/// Where that axis has walls, both ends are open and the sample is as it is. Otherwise it repeats. Any other
/// wall is a mirror.
struct Pores {
    Grid grid;
    std::vector<std::uint8_t> inside;
    int axis = 0;
};

/// The conductivity of the sample over that of its pores' filling, between two electrodes on its ends. It is
/// 0 where no path joins them.
double relative_conductivity(const std::shared_ptr<Context>& context, Pores pores);

/// Darcy's permeability, in the grid's lengths squared. It is 0 where an open sample has no path through it.
double permeability(const std::shared_ptr<Context>& context, const Pores& pores);

}  // namespace spinodal
