#pragma once

#include <filesystem>

#include "engine/run/simulation/snapshot.hpp"
#include "engine/support/system/communicator.hpp"

namespace spinodal {

/// A field or one of output.fields, as a part of an array on the host. It is written in the precision that it
/// has.
struct NamedArray {
    std::string name;
    const Numbers* whole = nullptr;
    std::size_t place = 0;
    std::size_t parts = 1;

    std::span<const std::byte> bytes() const;
    /// The bytes of one number.
    std::size_t width() const { return bytes_of(*whole).size() / count_of(*whole); }
    Numbers numbers() const { return part_of(*whole, place, parts); }
};

/// The names of the fields, and then of output.fields.
std::vector<std::string> array_names(const Scenario& scenario);
/// All those, which refer to the two arrays. Throws an InputError where `outputs` has the wrong size.
std::vector<NamedArray> named_arrays(const Scenario& scenario, const Numbers& fields, const Numbers& outputs);
std::vector<NamedArray> named_arrays(const Snapshot& snapshot);

/// The field or the output that the view picks. Where it shows something that is not stored, the first gives
/// nothing, and the second throws an InputError.
std::optional<NamedArray> stored_on_show(const Snapshot& snapshot);
NamedArray array_on_show(const Snapshot& snapshot);

/// As NumPy's format 1.0, indexed [z][y][x].
void write_npy(const std::filesystem::path& path, const Scenario& scenario, const NamedArray& array,
               const Communicator& communicator = {});

}  // namespace spinodal
