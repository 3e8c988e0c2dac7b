#pragma once

#include <functional>

#include "engine/io/raster/raster.hpp"

namespace spinodal {

/// The pictures and arrays among these names, in the order of the numbers in them. Throws an InputError where
/// they are not one series, or where one is missing.
std::vector<std::string> slices_among(std::vector<std::string> names);
/// The same for the files of a folder, without the checks.
std::vector<std::string> array_files_in(const std::filesystem::path& folder);

/// The slices of those names, one behind the other.
Raster stacked(const std::vector<std::string>& names, const std::function<Raster(const std::string&)>& read);

/// A ZIP archive of those files, by their names and bytes. Equal files give equal bytes.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& files);

}  // namespace spinodal
