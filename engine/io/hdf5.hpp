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

/// Writes the whole file behind its Seal, or leaves the old one as it was. The datasets are not copied.
void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree);

/// What one holds, without the shapes. Bytes count as text.
struct Hdf5Contents {
    std::map<std::string, double> attributes;
    std::map<std::string, std::string> texts;
    std::map<std::string, Numbers> numbers;
    bool has_unsealed_block = false;  ///< Where a seal would stand, it has other bytes.
};

/// Verifies any seal first. Throws an InputError with the cause alone, such as "it is damaged".
Hdf5Contents read_hdf5(const std::filesystem::path& path, bool only_attributes = false);

bool is_sealed(const std::filesystem::path& path);
/// A sealed file counts, however damaged.
bool is_hdf5(const std::filesystem::path& path);

}  // namespace spinodal
