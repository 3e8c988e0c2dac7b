#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spinodal {

/// A scattering curve as its file has it. A missing value is NaN.
struct StoredCurve {
    std::vector<double> q;
    std::vector<double> intensities;
    std::vector<double> errors;  ///< Of the intensities. It is empty where there are none.
    std::string q_label;         ///< The unit of q, or a heading that may name it.
};

/// Whether those bytes are canSAS 1D XML, or any HDF5 file.
bool is_cansas(std::string_view contents);

/// The curve of each SASdata in such a file, whose HDF5 form is NXcanSAS. Throws an InputError that names it.
std::vector<StoredCurve> cansas_curves(const std::filesystem::path& path, std::string_view contents);

}  // namespace spinodal
