#pragma once

#include <optional>
#include <vector>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The member that owns each cell of the grid, from 0, where the start of that family is a map of labels. The
/// cells of no grain have −1. Nothing where the file has an array for each member, or is made into other
/// values.
///
/// Each label is the number of its member, where they all lie within the count. Otherwise they are numbered
/// anew, in their order. 0 is no grain, unless the labels run from 0 to one less than the count. Throws a
/// KeyError.
std::optional<std::vector<int>> owners_in_file(const Field& family, const Grid& grid);

}  // namespace spinodal
