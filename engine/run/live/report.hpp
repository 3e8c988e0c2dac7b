#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/device/compute/device.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "engine/run/live/timeline.hpp"

namespace spinodal {

/// What the window wants the engine to run.
struct Request {
    std::uint64_t generation = 0;  ///< Rises with each request.
    Scenario scenario = {};
    std::optional<int> device = {};
    bool restart = false;  ///< As a new run, rather than with the current field.
    /// A snapshot to go to first: of this run or, with `restart`, the start of the new one in place of t = 0.
    std::shared_ptr<const Snapshot> from = {};
    std::vector<Row> rows = {};         ///< Those that led to such a start,
    Timeline::Snapshots timeline = {};  ///< and earlier states of its run.
    bool is_view_only = false;          ///< Only the keys of the display are meant.

    const Scenario& first_scenario() const { return from ? from->scenario : scenario; }
};

/// The run that the engine holds.
struct RunStatus {
    Scenario scenario;
    Scenario resolved;   ///< With every automatic choice filled in.
    std::string scheme;  ///< The one that takes the steps now.
    Device device;
    Sample sample;
    StructureFactor structure;  ///< Of the field that the view picks.
    std::optional<double> fastest_wavenumber;
    std::int64_t rejected_steps = 0;
    std::string warning;
    std::int64_t row = 0;          ///< The number of the latest row, or of the one that it went back to.
    Timeline::Snapshots timeline;  ///< Empty where two states are over its budget.
    std::shared_ptr<const Snapshot> undo;  ///< The snapshot before the last stroke of the brush.
    std::size_t snapshot_bytes = 0;
    std::weak_ptr<Context> context;  ///< Whose runs stand still while other kernels are timed on it.
};

struct Status {
    std::uint64_t generation = 0;  ///< The latest request that was carried out or refused.
    std::vector<Device> devices;
    std::optional<RunStatus> run;
    bool running = true;
    bool building = false;
    double steps_per_second = 0;
    bool is_replaying = false;
    bool has_future = false;  ///< The run was taken back, and what followed can still be replayed.
};

struct Problem {
    std::string message;
    bool refusal = false;  ///< A request was not carried out, and the run is as it was.
};

/// The engine's latest status, and all that has happened since the last report was taken.
struct Report {
    Status status;
    bool restarted = false;  ///< The rows begin a new run.
    std::vector<Row> rows;   ///< Each takes the place of all with its number or a higher one.
    bool reached_end = false;
    bool replayed = false;  ///< The engine has changed the scenario by itself, as a replay does.
    std::optional<Problem> problem;
    std::vector<std::string> notices;  ///< What had to be given up on the device.

    /// Adds a later report.
    void absorb(Report later) {
        status = std::move(later.status);
        if (later.restarted) rows.clear();
        restarted |= later.restarted;
        rows.insert(rows.end(), std::make_move_iterator(later.rows.begin()),
                    std::make_move_iterator(later.rows.end()));
        notices.insert(notices.end(), later.notices.begin(), later.notices.end());
        reached_end |= later.reached_end;
        replayed |= later.replayed;
        if (later.problem) problem = std::move(later.problem);
    }
};

}  // namespace spinodal
