#pragma once

#include <filesystem>

#include <map>
#include "engine/compute/numbers.hpp"

namespace spinodal {

/// What to write to an HDF5 file. A slash in a name makes a group.
struct Hdf5Tree {
    using Shape = std::vector<std::size_t>;
    struct Dataset {
        Shape shape;
        std::span<const std::byte> bytes;
        std::size_t width = 1;  ///< Of a value: 1 for a byte, and 4 or 8 for a real number.
    };

    std::map<std::string, std::variant<std::int64_t, double>> attributes;  ///< Of the root.
    std::map<std::string, std::string> texts;
    std::map<std::string, Dataset> datasets;
};

/// Writes the whole file, or leaves the old one as it was.
void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree);

/// What one holds, without the shapes. Bytes count as text.
struct Hdf5Contents {
    std::map<std::string, double> attributes;
    std::map<std::string, std::string> texts;
    std::map<std::string, Numbers> numbers;
};

/// Throws an InputError.
Hdf5Contents read_hdf5(const std::filesystem::path& path);

bool is_hdf5(const std::filesystem::path& path);

}  // namespace spinodal
