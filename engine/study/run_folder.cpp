#include "engine/study/run_folder.hpp"

#include <fmt/format.h>

#include "engine/io/arrays.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/colormap.hpp"
#include "engine/io/csv.hpp"
#include "engine/scenario/completion.hpp"
#include "engine/scenario/writer.hpp"
#include "engine/study/coarsening.hpp"
#include "engine/text/pattern.hpp"

#include <nlohmann/json.hpp>

namespace spinodal {
namespace {

namespace fs = std::filesystem;

constexpr const char* snapshots_entry = "folder/snapshots";

/// The array, or the middle plane of a 3D one. Without figures, it takes the range of the picture.
Image portrait(const Scenario& scenario, const NamedArray& array, const FieldFigures* figures) {
    const Size3 size = grid_of(scenario).size;
    const Picture picture{
        static_cast<int>(size[0]), static_cast<int>(size[1]),
        widened(part_of(*array.whole, array.place * size[2] + size[2] / 2, array.parts * size[2]))};
    Range own{INFINITY, -INFINITY};
    for (const double value : picture.values) own = {std::fmin(own.low, value), std::fmax(own.high, value)};
    if (figures != nullptr) own = {figures->min, figures->max};
    return labelled(colour(picture, palette(scenario.colormap), std::isfinite(own.width()) ? own : Range{}),
                    scenario);
}

std::string snapshot_name(std::size_t index, const std::string& array) {
    return fmt::format("{}_{:04}.npy", file_stem(array), index);
}

}  // namespace

void remove_checkpoints(const fs::path& folder) {
    for (const char* name : {previous_checkpoint_name, checkpoint_name}) fs::remove(folder / name);
}

RunFolder::RunFolder(fs::path folder)
    : folder_(std::move(folder)), lock_(folder_, FolderLock::Mode::refuse) {}

std::vector<fs::path> RunFolder::results(const Scenario& scenario) const {
    std::vector<std::string> names{checkpoint_name,      previous_checkpoint_name, "summary.json",
                                   "energy.csv",         "structure.csv",          "scenario.toml",
                                   "snapshots/index.csv"};
    for (const std::string& array : array_names(scenario))
        names.insert(names.end(), {file_stem(array) + ".npy", file_stem(array) + ".png"});
    std::vector<fs::path> found;
    for (const std::string& name : names) {
        if (fs::exists(folder_ / name)) found.push_back(folder_ / name);
    }
    const Pattern snapshot(R"(^.+_\d{4,}\.npy$)");
    std::error_code no_snapshots;
    for (const auto& entry : fs::directory_iterator(folder_ / "snapshots", no_snapshots)) {
        if (snapshot.is_in(entry.path().filename().string())) found.push_back(entry.path());
    }
    return found;
}

void RunFolder::write_scenario(const Scenario& scenario) const {
    write_text(folder_ / "scenario.toml", spinodal::write_scenario(scenario, folder_));
}

void RunFolder::start(const Scenario& resolved, const Checkpoint& earlier) {
    scenario_ = resolved;
    rows_ = earlier.rows;
    names_ = array_names(scenario_);
    columns_ = Columns(scenario_, rows_);
    if (earlier.snapshot) list_snapshots(earlier.snapshot->saved);
    if (!earlier.snapshot) remove_checkpoints(folder_);
    write_scenario(scenario_);
    for (const fs::path& path : results(scenario_)) {
        const bool carried_on = path.parent_path() == folder_ / "snapshots" || path.extension() == ".h5" ||
                                path.filename() == "energy.csv";
        if (path.filename() != "scenario.toml" && !(earlier.snapshot && carried_on)) fs::remove(path);
    }

    make_folder(folder_ / "snapshots");
    for (const fs::path& place : {folder_, folder_ / "snapshots"}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(place)) {
            if (is_draft(entry)) fs::remove(entry);
        }
    }
    write_index();
    std::string table = energy_header(columns_) + '\n';
    for (const Row& row : rows_) table += energy_line(columns_, row.sample) + '\n';
    write_text(folder_ / "energy.csv", table);
    energy_.emplace(folder_ / "energy.csv", "abe");
}

void RunFolder::add_row(Row row) {
    writer_.post([this, row = std::move(row)] {
        append(energy_line(columns_, row.sample));
        rows_.push_back(row);
    });
}

void RunFolder::add_output(Numbers fields, Numbers outputs) {
    const std::size_t bytes = bytes_of(fields).size() + bytes_of(outputs).size();
    writer_.post(
        [this, fields = std::move(fields), outputs = std::move(outputs)] {
            for (const NamedArray& array : named_arrays(scenario_, fields, outputs))
                write_npy(folder_ / "snapshots" / snapshot_name(snapshots_.size() / 2, array.name), scenario_,
                          array);
            snapshots_.insert(snapshots_.end(),
                              {rows_.back().sample.time, static_cast<double>(rows_.back().sample.step)});
            write_index();
        },
        bytes);
}

void RunFolder::add_checkpoint(std::shared_ptr<Snapshot> snapshot) {
    const std::size_t bytes = snapshot->saved.bytes();
    writer_.post(
        [this, snapshot = std::move(snapshot)] {
            snapshot->saved.numbers[snapshots_entry] = snapshots_;
            keep_previous_checkpoint();
            write_checkpoint(folder_ / checkpoint_name, *snapshot, rows_);
        },
        bytes);
}

void RunFolder::finish(const std::shared_ptr<Snapshot>& last, Json summary) {
    add_checkpoint(last);
    writer_.wait();
    const std::vector<FieldFigures>& figures = rows_.back().sample.fields;
    for (std::size_t i = 0; const NamedArray& array : named_arrays(*last)) {
        write_npy(folder_ / (file_stem(array.name) + ".npy"), scenario_, array);
        write_png(folder_ / (file_stem(array.name) + ".png"),
                  portrait(scenario_, array, i < figures.size() ? &figures[i] : nullptr));
        ++i;
    }
    write_text(folder_ / "structure.csv", structures_csv(scenario_, rows_));
    summary["coarsening"] = Coarsening(scenario_, rows_).json();
    write_text(folder_ / "summary.json", json_text(summary));
}

/// As a second name for the present one, so that the folder is never without its checkpoint.
void RunFolder::keep_previous_checkpoint() const {
    const fs::path present = folder_ / checkpoint_name;
    const fs::path previous = folder_ / previous_checkpoint_name;
    fs::remove(previous);
    std::error_code has_no_links;
    fs::create_hard_link(present, previous, has_no_links);
    if (has_no_links) fs::copy_file(present, previous, has_no_links);
}

/// A checkpoint from the window has no such list, but its rows show which numbers are taken.
void RunFolder::list_snapshots(const SavedValues& saved) {
    if (const auto list = saved.numbers.find(snapshots_entry); list != saved.numbers.end()) {
        snapshots_ = list->second;
        return;
    }
    for (const Row& row : rows_) {
        if (row.change.empty() && std::ranges::binary_search(scenario_.output_times, row.sample.time))
            snapshots_.insert(snapshots_.end(), {row.sample.time, static_cast<double>(row.sample.step)});
    }
}

void RunFolder::append(const std::string& line) {
    energy_->write(line + '\n');
    energy_->flush();
}

void RunFolder::write_index() const {
    std::string index = "index,time,step,file\n";
    for (std::size_t i = 0; i < snapshots_.size() / 2; ++i) {
        for (const std::string& name : names_)
            index += fmt::format("{},{},{},{}\n", i, snapshots_[2 * i], snapshots_[2 * i + 1],
                                 snapshot_name(i, name));
    }
    write_text(folder_ / "snapshots" / "index.csv", index);
}

}  // namespace spinodal
