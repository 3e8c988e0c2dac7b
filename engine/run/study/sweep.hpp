#pragma once

#include <filesystem>

#include "engine/device/compute/context.hpp"
#include "engine/run/study/progress.hpp"
#include "engine/run/study/shard.hpp"
#include "engine/run/study/sweep_plan.hpp"

namespace spinodal {

inline constexpr const char* sweep_stop_text = "Stopped. The same command carries on.";

/// Does one shard's runs, each in a subfolder. It skips those that are finished, resumes those that were
/// stopped, and goes on after one that fails.
///
/// The first process to come notes each combination's scenario and back end in plan.json, and all others
/// follow that. Where the folder's runs had other settings it throws an InputError, unless `overwrite`.
void run_sweep(const std::filesystem::path& folder, const SweepPlan& plan, const Shard& shard,
               const std::shared_ptr<Context>& usual, bool overwrite, const Observer& observer);

/// How a run of a sweep stands.
struct RunStanding {
    bool finished = false;
    std::string error;  ///< Where it failed.

    static RunStanding in(const std::filesystem::path& run_folder);
};

}  // namespace spinodal
