#pragma once

#include "app/commands.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/device/compute/context.hpp"
#include "engine/run/live/live_run.hpp"
#include "engine/run/study/input_files.hpp"
#include "engine/run/study/stills.hpp"

namespace spinodal {

/// On the device that the options choose.
std::shared_ptr<Context> open_context(const Options& options);

/// The same on another thread, since a driver takes as long to start as a large file does to read.
ContextOnDemand start_opening_context(const Options& options);
/// Its messages go to standard error.
Observer printer();

/// What had to be given up on the device, to standard error.
void print_notices(Context& context);

/// The files that the options name, and those that the scenario does.
InputFiles input_files(const Options& options, const Scenario& scenario = {});

/// The scenario of a file, a preset or a checkpoint, with the options' overrides and field.
struct Start {
    explicit Start(const Options& options);
    /// The same, or else that of a snapshot or any other array.
    static Start of_any(const Options& options);

    Checkpoint checkpoint;  ///< Without a snapshot for a scenario.
    Still still;            ///< Without a snapshot for all but an array.
    Scenario scenario;

    /// The checkpoint's field that the view picks.
    DeviceField shown_field(const std::shared_ptr<Context>& context) const;
    /// Whichever holds fields; or null.
    const std::shared_ptr<Snapshot>& stored() const {
        return still.snapshot ? still.snapshot : checkpoint.snapshot;
    }

private:
    Start(const Options& options, Still array);
};

/// With its kernels built. It prints any notices and warnings.
std::unique_ptr<LiveRun> open_run(const Options& options, const Start& start);

}  // namespace spinodal
