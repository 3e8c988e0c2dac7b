#pragma once

#include "engine/run/simulation/history.hpp"
#include "engine/run/study/batches.hpp"
#include "engine/run/study/progress.hpp"

namespace spinodal {

/// A run in memory that a program steers call by call, with the rows that `spinodal run` would write. Between
/// calls its state is checked. One that throws an InputError, other than a BlowUp, has changed nothing.
class ScriptedRun {
public:
    ScriptedRun(std::shared_ptr<Context> context, const Scenario& scenario);
    ScriptedRun(std::shared_ptr<Context> context, const Checkpoint& checkpoint);

    Simulation& simulation() { return *simulation_; }
    const std::vector<Row>& rows() const { return history_.rows(); }

    /// Chooses the time to go to. Where the run is then long enough to repay faster kernels, and the
    /// device has room for a second run, it moves to those.
    void aim(double time);
    /// Steps towards that time for a fraction of a second. Returns the share of the way's work that is done,
    /// which is 1 only on arrival.
    double advance();
    /// Gives the present state a row, if it has none.
    void record() { record({}); }

    /// Takes another scenario with the same fields and axes, as the window does.
    void change(const Scenario& wanted);
    void set_field(std::size_t field, std::span<const double> values);
    /// Goes back to t = 0 under the present scenario.
    void reset();

    void save(const std::filesystem::path& path);
    /// The notices and the warning that are new since the last call.
    std::vector<std::string> take_messages();

private:
    void aim_at_stop();
    bool has_arrived() const;
    void record(std::string change);
    void record_change(std::string change);
    void start_rows();

    std::shared_ptr<Context> context_;
    std::unique_ptr<Simulation> simulation_;
    RowSchedule schedule_;
    History history_;
    Batches batches_;
    std::int64_t aimed_at_step_ = 0;
    double planned_end_ = 0;  ///< The time that the kernels were chosen for.
    WorkGauge gauge_{0, 0};
    Stopwatch since_aim_;
    std::string told_warning_;
};

}  // namespace spinodal
