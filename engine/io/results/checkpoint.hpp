#pragma once

#include <filesystem>

#include "engine/run/simulation/snapshot.hpp"
#include "engine/support/system/communicator.hpp"

namespace spinodal {

inline constexpr const char* checkpoint_name = "checkpoint.h5";
/// Beside it, a run keeps the one before.
inline constexpr const char* previous_checkpoint_name = "checkpoint.previous.h5";

/// A run's checkpoint cannot be read, but the one before it can.
class DamagedCheckpoint : public InputError {
public:
    DamagedCheckpoint(const std::string& damage, const std::filesystem::path& previous, double previous_time);

    std::string damage;
    std::filesystem::path previous;
    double previous_time;
};

/// Writes the whole file or leaves the old one. docs/files.md describes it. The snapshot has its fields.
void write_checkpoint(const std::filesystem::path& path, const Snapshot& snapshot,
                      const std::vector<Row>& rows, const Communicator& communicator = {});

/// Whether it is a checkpoint or a folder with one. An HDF5 file that is too damaged to tell counts too.
bool is_checkpoint(const std::filesystem::path& path);

/// The folder with a checkpoint that the path names, or whose own checkpoint it names.
std::optional<std::filesystem::path> run_folder_of(const std::filesystem::path& path);

/// A checkpoint, or that of a folder, with the arrays of this rank's slab. Throws an InputError, which may be
/// a DamagedCheckpoint.
Checkpoint read_checkpoint(std::filesystem::path path, const Communicator& communicator = {});

}  // namespace spinodal
