#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "engine/error.hpp"

namespace spinodal {

/// The numbers of a picture, a stack or an array, as [z][y][x]. Row 0 is the top of a picture.
struct Raster {
    using Size = std::array<std::size_t, 3>;
    static constexpr std::size_t most_values = std::size_t{1} << 30;

    int axes = 2;
    Size size{1, 1, 1};
    std::vector<double> values;
    bool is_grey = false;  ///< The values run from 0 for black to 1 for white.

    std::size_t count() const { return size[0] * size[1] * size[2]; }
    /// "256 × 128".
    std::string size_text() const;
    /// The least and the greatest finite value; zeros where there is none.
    std::array<double, 2> extremes() const;
};

/// Reads the contents of an NPY, TIFF, PNG, JPEG or BMP file. Colour becomes grey, and transparent is black,
/// but a black shape on a transparent ground is white. An InputError gives the cause.
Raster decode_raster(std::string_view bytes);

}  // namespace spinodal
