#pragma once

#include <filesystem>

#include "engine/compute/buffer.hpp"
#include "engine/fft/grid.hpp"

namespace spinodal {

/// Writes one of the fields as NumPy's format 1.0, indexed [z][y][x], in the precision it was computed in.
void write_npy(const std::filesystem::path& path, const Buffer& fields, std::size_t field, const Grid& grid,
               Precision precision);

}  // namespace spinodal
