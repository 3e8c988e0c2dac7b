#pragma once

#include <filesystem>

#include "engine/run/study/sweep_plan.hpp"

namespace spinodal {

/// The files that a command or a script has read, which it must not write over. They are recognised under any
/// name or link. Each check throws an InputError that names the file, and is made before anything is written.
class InputFiles {
public:
    /// A folder stands for its energy.csv. A path that is no file is left out.
    InputFiles& add(const std::filesystem::path& path);
    /// The initial fields and the mask that come from files.
    InputFiles& add_named_by(Scenario scenario);
    /// Absolute, and with links resolved.
    const std::vector<std::filesystem::path>& paths() const { return paths_; }

    /// Those files are about to be replaced or removed.
    void require_none_of(const std::vector<std::filesystem::path>& doomed) const;
    /// For an export, a chart or a checkpoint, with the frames of a movie's folder or of a PVD file. It must
    /// not be one of the files that a run or a sweep keeps in its folder either.
    void require_writable(const std::filesystem::path& target) const;
    /// Neither these files nor those that the plan names may be among what that sweep writes.
    void require_spared_by(const SweepPlan& plan, const std::filesystem::path& folder) const;

private:
    std::vector<std::filesystem::path> paths_;
};

}  // namespace spinodal
