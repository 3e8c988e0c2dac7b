#pragma once

#include "engine/io/results/arrays.hpp"
#include "engine/io/results/background_writer.hpp"
#include "engine/io/results/columns.hpp"
#include "engine/run/simulation/snapshot.hpp"
#include "engine/solver/stepping/step_clock.hpp"
#include "engine/support/system/folder_lock.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

/// Of one array at one output time, from the run's folder.
std::filesystem::path snapshot_path(std::size_t index, const std::string& array);
/// When each snapshot that the folder lists was taken.
std::vector<StepClock> snapshot_clocks(const std::filesystem::path& folder);

/// Whether a run with those arrays keeps a file of that name, which is relative to its folder.
bool is_run_file(const std::filesystem::path& name, const std::vector<std::string>& arrays);

/// The older first, so that a kill in between leaves nothing stale to resume from.
void remove_checkpoints(const std::filesystem::path& folder);

/// The folder that a run fills. Everything is written in order, on another thread, so that after a kill at
/// any time its checkpoint is no newer than its snapshots. In a communicator, each rank writes its slab of
/// the arrays, and the leader does all else.
class RunFolder {
public:
    /// Makes the folder if need be, and checks that it can be written and is not in use.
    RunFolder(std::filesystem::path folder, Communicator communicator);

    /// The files of an earlier run with those fields, and no others. The checkpoint comes first.
    std::vector<std::filesystem::path> results(const Scenario& scenario) const;
    void clear(const Scenario& scenario) const;
    void write_scenario(const Scenario& scenario) const;

    /// Replaces earlier results with the scenario and, to resume, those of a checkpoint.
    void start(const Scenario& resolved, const Checkpoint& earlier = {});

    /// For a scenario that has changed since, perhaps with other columns or arrays.
    void follow(Scenario resolved);

    void add_row(Row row);
    /// The fields of the latest row, and its output.fields.
    void add_output(Numbers fields, Numbers outputs);
    void add_checkpoint(std::shared_ptr<Snapshot> snapshot);
    /// Whether the disk has yet to take a snapshot or a checkpoint.
    bool is_behind() { return writer_.is_loaded(); }

    /// Writes the last checkpoint, its fields and the structure factors. Returns once all is on the disk.
    void leave_fields(const std::shared_ptr<Snapshot>& last, const std::vector<FieldFigures>& figures);
    /// These two come after that. The summary marks the run as finished.
    void finish(Json summary) const;
    const std::vector<Row>& rows() const { return rows_; }

private:
    void post_for_all(std::function<void()> job, std::size_t bytes);
    void keep_previous_checkpoint() const;
    void list_snapshots(const SavedValues& saved);
    void start_energy_table();
    void start_index();
    void write_array(std::filesystem::path name, const NamedArray& array) const;
    /// For a slot that a sparse family has gained since they were taken.
    void add_empty_snapshots(const std::string& slot) const;
    void start_table(std::optional<OutputFile>& table, const char* name, const std::string& lines) const;

    std::filesystem::path folder_;
    Communicator communicator_;
    std::optional<FolderLock> lock_;
    Scenario scenario_;
    std::vector<std::string> names_;  ///< Of its arrays.
    Columns columns_{{}, 0};
    std::optional<OutputFile> energy_;
    std::optional<OutputFile> index_;
    std::vector<Row> rows_;
    std::vector<double> snapshots_;  ///< The time and the step of each.
    BackgroundWriter writer_;  ///< Its thread alone uses the seven above, from start() until leave_fields().
};

}  // namespace spinodal
