#pragma once

#include "app/commands.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/runtime/live_run.hpp"
#include "engine/runtime/snapshot.hpp"

namespace spinodal {

class Context;

/// On the device that the options choose.
std::shared_ptr<Context> open_context(const Options& options);

/// What had to be given up on the device, to standard error.
void print_notices(Context& context);

/// The scenario of a file, a preset or a checkpoint, with the options' overrides and field.
struct Start {
    explicit Start(const Options& options);

    Checkpoint checkpoint;  ///< Without a snapshot for a scenario.
    Scenario scenario;

    /// The checkpoint's field that the view picks.
    FieldValues field_values() const;
};

/// With its kernels built. It prints any notices and warnings.
std::unique_ptr<LiveRun> open_run(const Options& options, const Start& start);

}  // namespace spinodal
