#pragma once

#include <filesystem>

#include "engine/device/compute/context.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "engine/run/study/progress.hpp"

namespace spinodal {

/// Its time.end, or 0 where it has none and nothing moves. Throws an InputError for any other without one.
double end_of(const Scenario& scenario);

/// Runs with no display, into a folder. Each returns whether the run reached its end; one that was stopped
/// leaves a checkpoint. After a blow-up they write the results so far, and throw.

/// Unless `overwrite`, it refuses a folder that holds results. Those stay until the run has started.
bool run_into(const std::filesystem::path& folder, const std::shared_ptr<Context>& context,
              const Scenario& scenario, bool overwrite, const Observer& observer);

/// The same from a checkpoint that lies elsewhere, with overrides as below.
bool continue_into(const std::filesystem::path& folder, const std::shared_ptr<Context>& context,
                   const std::filesystem::path& checkpoint, const std::vector<std::string>& overrides,
                   bool overwrite, const Observer& observer);

/// Repeats the run of such a checkpoint from t = 0, with all its events, as far as it got. The overrides hold
/// throughout.
bool replay_into(const std::filesystem::path& folder, const std::shared_ptr<Context>& context,
                 const std::filesystem::path& checkpoint, const std::vector<std::string>& overrides,
                 bool overwrite, const Observer& observer);

/// From a folder's checkpoint, or else from its scenario; or from the folder's checkpoint that is named. The
/// overrides may change the numbers and coefficients of a live run, and the back end and the precision.
bool resume_in(const std::filesystem::path& place, const std::shared_ptr<Context>& context,
               const std::vector<std::string>& overrides, const Observer& observer);

}  // namespace spinodal
