#pragma once

#include <filesystem>

#include "engine/runtime/snapshot.hpp"

namespace spinodal {

/// A field or one of output.fields, as a part of an array on the host. It is written in the precision that it
/// has.
struct NamedArray {
    std::string name;
    const Numbers* whole = nullptr;
    std::size_t place = 0;
    std::size_t parts = 1;

    std::span<const std::byte> bytes() const;
};

/// The names of the fields, and then of output.fields.
std::vector<std::string> array_names(const Scenario& scenario);
/// All those, which refer to the two arrays. Throws an InputError where `outputs` has the wrong size.
std::vector<NamedArray> named_arrays(const Scenario& scenario, const Numbers& fields, const Numbers& outputs);
std::vector<NamedArray> named_arrays(const Snapshot& snapshot);

/// As NumPy's format 1.0, indexed [z][y][x].
void write_npy(const std::filesystem::path& path, const Scenario& scenario, const NamedArray& array);
/// Where the path ends in .vti, all arrays as the point data of a VTK image, with the time as TimeValue. Else
/// NPY of the field or the output that the view picks.
void write_array(const std::filesystem::path& path, const Snapshot& snapshot);

}  // namespace spinodal
