#pragma once

#include <filesystem>

#include "engine/runtime/moment.hpp"

namespace spinodal {

inline constexpr const char* checkpoint_name = "checkpoint.h5";

/// Writes the whole file or leaves the old one. docs/files.md describes it. The moment has its fields.
void write_checkpoint(const std::filesystem::path& path, const Moment& moment, const std::vector<Row>& rows);

/// Whether it is a folder with a checkpoint, or an HDF5 file.
bool is_checkpoint(const std::filesystem::path& path);

/// Either of those. Throws an InputError.
Checkpoint read_checkpoint(std::filesystem::path path);

}  // namespace spinodal
