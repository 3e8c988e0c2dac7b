#pragma once

#include <filesystem>
#include <map>

#include "engine/device/compute/numbers.hpp"
#include "engine/device/fft/slab.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {

/// What to write to an HDF5 file. A slash in a name makes a group.
struct Hdf5Tree {
    using Shape = std::vector<std::size_t>;
    struct Dataset {
        Shape shape;
        std::vector<Piece> pieces;  ///< By their places within it.
        std::size_t width = 1;      ///< Of a value: 1 for a byte, and 4 or 8 for a real number.
        bool is_shared = false;  ///< Each rank has some of its pieces. Of all else, only the leader's counts.
    };

    std::map<std::string, std::variant<std::int64_t, double>> attributes;  ///< Of the root.
    std::map<std::string, std::string> texts;
    std::map<std::string, Dataset> datasets;
};

/// Writes the whole file behind its Seal, or leaves the old one as it was. The datasets are not copied.
void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree,
                const Communicator& communicator = {});

/// What one holds, without the shapes. Bytes count as text.
struct Hdf5Contents {
    std::map<std::string, double> attributes;
    std::map<std::string, std::string> texts;
    std::map<std::string, Numbers> numbers;
    std::map<std::string, std::size_t> counts;  ///< Of the values of each dataset that was not wanted.
    bool has_unsealed_block = false;            ///< Where a seal would stand, it has other bytes.
};

/// Verifies any seal first, and then reads the datasets that are `wanted`, if that is set. These two throw an
/// InputError with the cause alone, such as "it is damaged".
Hdf5Contents read_hdf5(
    const std::filesystem::path& path,
    const std::function<bool(const std::string&)>& wanted = [](const std::string&) { return true; },
    const Communicator& communicator = {});

/// Stretches along a dataset's first axis, which repeat with that period.
struct Stripes {
    std::vector<Stretch> stretches;
    std::size_t period = 0;
};
/// Adds those parts of the datasets for which `stripes` gives any. It does not verify the seal again.
void read_stripes(const std::filesystem::path& path,
                  const std::function<Stripes(const std::string&)>& stripes, Hdf5Contents& contents);

bool is_sealed(const std::filesystem::path& path);
/// A sealed file counts, however damaged.
bool is_hdf5(const std::filesystem::path& path);

}  // namespace spinodal
