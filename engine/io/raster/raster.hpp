#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "engine/support/error.hpp"

namespace spinodal {

/// What a file says about the place of its points.
struct Calibration {
    std::vector<double> spacing;  ///< Along x, y and z, as far as it is known.
    std::string unit = {};
    /// It is that of a simulation's grid, rather than a label on a picture, and so it counts unasked.
    bool is_of_grid = false;
    std::array<bool, 3> wall{};

    /// "0.25 × 0.25 µm".
    std::string text() const;
};

/// The numbers of a picture, a stack or an array, as [z][y][x]. Row 0 is the top of a picture.
struct Raster {
    using Size = std::array<std::size_t, 3>;
    static constexpr std::size_t most_values = std::size_t{1} << 30;

    int axes = 2;
    Size size{1, 1, 1};
    std::vector<double> values;
    bool is_grey = false;  ///< The values run from 0 for black to 1 for white.
    Calibration calibration = {};
    std::string warning = {};  ///< To follow the file's name.
    /// The whole numbers that a grey file has for black and for white.
    std::array<double, 2> grey_levels{0, 255};

    std::size_t count() const { return size[0] * size[1] * size[2]; }
    /// "256 × 128".
    std::string size_text() const;
    /// The least and the greatest finite value; zeros where there is none.
    std::array<double, 2> extremes() const;
};

/// The answers to what a file may leave open.
struct Reading {
    std::string field = {};    ///< One of its arrays, channels or times, by name or by number from 1.
    std::string decimal = {};  ///< "point" or "comma", for text.
    /// For a raw file, which is nothing but numbers: its points with x first, and one of raw_types().
    std::vector<std::int64_t> size = {};
    std::string type = {};

    bool operator==(const Reading&) const = default;
};

std::vector<std::string> raw_types();
/// Whether its name ends as that of a raw file does.
bool is_raw_file(const std::filesystem::path& path);

/// Whether its name ends as that of a picture or an array does. Text and HDF5 files may hold other things
/// too.
bool is_array_file(const std::filesystem::path& path);

/// Reads the contents of a file in any format of docs/pictures.md. Of several fields it takes the one that is
/// asked for, or else the one with the `usual` name, or else throws an OpenChoice. An InputError gives the
/// cause.
Raster decode_raster(std::string_view bytes, const Reading& reading = {}, const std::string& usual = {});

}  // namespace spinodal
