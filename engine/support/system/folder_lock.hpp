#pragma once

#include <optional>

#include "engine/support/system/file.hpp"

namespace spinodal {

class FolderInUse : public InputError {
public:
    using InputError::InputError;
};

/// Keeps other processes out of a folder, on other machines too where the file system has locks. The system
/// lifts it however the process ends.
class FolderLock {
public:
    /// The file that it leaves in the folder.
    static constexpr const char* file_name = ".lock";

    enum class Mode { wait, refuse };

    /// Makes the folder if need be. Throws an InputError where it cannot be written, or is in use.
    FolderLock(const std::filesystem::path& folder, Mode mode);

private:
    std::optional<OutputFile> file_;
};

}  // namespace spinodal
