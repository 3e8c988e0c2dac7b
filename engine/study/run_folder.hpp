#pragma once

#include "engine/io/background_writer.hpp"
#include "engine/io/columns.hpp"
#include "engine/runtime/snapshot.hpp"
#include "engine/system/folder_lock.hpp"
#include "engine/text/json.hpp"

namespace spinodal {

/// The older first, so that a kill in between leaves nothing stale to resume from.
void remove_checkpoints(const std::filesystem::path& folder);

/// The folder that a run fills. Everything is written in order, on another thread, so that after a kill at
/// any time its checkpoint is no newer than its snapshots.
class RunFolder {
public:
    /// Makes the folder if need be, and checks that it can be written and is not in use.
    explicit RunFolder(std::filesystem::path folder);

    /// The files of an earlier run with those fields, and no others. The checkpoint comes first.
    std::vector<std::filesystem::path> results(const Scenario& scenario) const;
    void write_scenario(const Scenario& scenario) const;

    /// Replaces earlier results with the scenario and, to resume, those of a checkpoint.
    void start(const Scenario& resolved, const Checkpoint& earlier = {});

    void add_row(Row row);
    /// The fields of the latest row, and its output.fields.
    void add_output(Numbers fields, Numbers outputs);
    void add_checkpoint(std::shared_ptr<Snapshot> snapshot);
    /// Whether the disk has yet to take a snapshot or a checkpoint.
    bool is_behind() { return writer_.is_loaded(); }

    void wait() { writer_.wait(); }

    /// Writes the last fields and checkpoint, and then the summary. Returns once all is on the disk.
    void finish(const std::shared_ptr<Snapshot>& last, Json summary);
    /// After finish().
    const std::vector<Row>& rows() const { return rows_; }

private:
    void keep_previous_checkpoint() const;
    void list_snapshots(const SavedValues& saved);
    void append(const std::string& line);
    void write_index() const;

    std::filesystem::path folder_;
    FolderLock lock_;
    Scenario scenario_;
    std::vector<std::string> names_;  ///< Of its arrays.
    Columns columns_{{}, 0};
    std::optional<OutputFile> energy_;
    std::vector<Row> rows_;
    std::vector<double> snapshots_;  ///< The time and the step of each.
    BackgroundWriter writer_;        ///< Its thread alone uses the three above, between start() and finish().
};

}  // namespace spinodal
