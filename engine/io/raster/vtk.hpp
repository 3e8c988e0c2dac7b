#pragma once

#include "engine/io/raster/decoders.hpp"

namespace spinodal {

/// The array whose bits mark points and cells that are not to be shown, and those bits.
inline constexpr const char* vtk_ghost_name = "vtkGhostType";
inline constexpr char vtk_hidden_point = 2;
inline constexpr char vtk_hidden_cell = 32;

/// What VTK's two formats share: an array on a regular grid, with x running fastest.
struct VtkArray {
    std::string name;
    Raster::Size size{};
    std::size_t components = 1;
    Calibration calibration;
    /// Gives that many numbers, or fewer where the file is damaged.
    std::function<std::vector<double>(std::size_t count)> read;

    /// Adds a part for each component.
    void add_to(Parts& parts) const;
};

/// From the name of a type in either format, such as "Float32" or "unsigned_char".
NumberType vtk_number_type(std::string_view name, bool big_endian);

/// Takes up to `count` numbers off the front of the text.
std::vector<double> take_ascii_numbers(std::string_view& text, std::size_t count);

/// The cells between so many points.
Raster::Size cells_between(Raster::Size points);

}  // namespace spinodal
