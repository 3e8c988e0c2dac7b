#pragma once

#include <string>
#include <vector>

namespace spinodal {

/// An image stretched over width × height points, row 0 first: true where it is nearer to its lightest than
/// to its darkest value. Transparent counts as black, but a black shape on a transparent ground is the shape.
/// Throws a KeyError for grid.mask.
std::vector<bool> read_stencil(const std::string& path, std::size_t width, std::size_t height);

}  // namespace spinodal
