#include "engine/run/study/run_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "engine/analysis/slots_of_rows.hpp"
#include "engine/device/fft/slab.hpp"
#include "engine/io/raster/threshold.hpp"
#include "engine/io/results/arrays.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/colormap.hpp"
#include "engine/io/results/csv.hpp"
#include "engine/io/results/history_table.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/model/scenario/output_times.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/study/coarsening.hpp"
#include "engine/support/system/parallel.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

constexpr const char* snapshots_entry = "folder/snapshots";

/// The array, or the middle plane of a 3D one. Without figures, it takes the range of the picture. Every rank
/// gets it, so that of a distributed run takes only some of very many points.
Image portrait(const Scenario& scenario, const NamedArray& array, const FieldFigures* figures,
               const Communicator& communicator) {
    const Size3 size = grid_of(scenario).size;
    const Stretch cells = Slab(grid_of(scenario), communicator).cells();
    const std::size_t gap = communicator.is_distributed() ? (std::max(size[0], size[1]) + 2047) / 2048 : 1;
    std::vector<double> values;
    reserve_in_parallel(values, size[0] / gap * (size[1] / gap));
    std::visit(
        [&](const auto& all) {
            for (std::size_t y = 0; y < size[1]; y += gap) {
                const std::size_t start = (size[2] / 2 * size[1] + y) * size[0];
                for (std::size_t x = 0; cells.holds(start) && x < size[0]; x += gap)
                    values.push_back(all[array.place * cells.count + start + x - cells.first]);
            }
        },
        *array.whole);
    const Picture picture{static_cast<int>((size[0] + gap - 1) / gap),
                          static_cast<int>((size[1] + gap - 1) / gap),
                          communicator.joined(std::move(values))};
    const Distribution::Tally all =
        figures != nullptr ? Distribution::Tally() : HostValues(picture.values).tally({});
    const Range own = figures != nullptr ? Range{figures->min, figures->max} : Range{all.least, all.largest};

    return labelled(colour(picture, palette(scenario.colormap), std::isfinite(own.width()) ? own : Range{}),
                    scenario);
}

void append(std::optional<OutputFile>& table, const std::string& lines) {
    if (!table) return;
    table->write(lines);
    table->flush();
}

std::string index_lines(std::size_t index, double time, double step, const std::vector<std::string>& arrays) {
    std::string lines;
    for (const std::string& name : arrays)
        lines +=
            fmt::format("{},{},{},{}\n", index, time, step, snapshot_path(index, name).filename().string());
    return lines;
}

/// Such an array has a table of its grains beside it.
bool is_label_map(const std::string& name) {
    static const Pattern of_a_family(R"(^[^ ()*/+^.-]+\.label$)");
    return of_a_family.is_in(name);
}

/// All files but the snapshots, with the checkpoint first.
std::vector<fs::path> fixed_names(const std::vector<std::string>& arrays) {
    std::vector<fs::path> names{checkpoint_name, previous_checkpoint_name, "summary.json",       "energy.csv",
                                "structure.csv", "scenario.toml",          "snapshots/index.csv"};
    for (const std::string& array : arrays) {
        names.insert(names.end(), {file_stem(array) + ".npy", file_stem(array) + ".png"});
        if (is_label_map(array)) names.emplace_back(file_stem(array) + ".csv");
    }
    return names;
}

bool is_snapshot_name(const fs::path& file) {
    static const Pattern numbered(R"(^.+(_\d{4,}\.npy|\.label_\d{4,}\.csv)$)");
    return numbered.is_in(file.filename().string());
}

}  // namespace

bool is_run_file(const fs::path& name, const std::vector<std::string>& arrays) {
    return std::ranges::count(fixed_names(arrays), name) > 0 ||
           (name.parent_path() == "snapshots" && is_snapshot_name(name));
}

fs::path snapshot_path(std::size_t index, const std::string& array) {
    return fs::path("snapshots") / fmt::format("{}_{:04}.npy", file_stem(array), index);
}

std::vector<StepClock> snapshot_clocks(const fs::path& folder) {
    static const Pattern line(R"(^(\d+),([^,]+),([^,]+),.+)");
    std::vector<StepClock> clocks;
    std::ifstream index(folder / "snapshots" / "index.csv");
    for (std::string text; std::getline(index, text);) {
        const std::vector<std::string_view> cells = line.find(text);
        if (cells.empty() || number_from<int>(cells[1]) != std::ssize(clocks)) continue;
        const std::optional<double> time = number_from<double>(cells[2]);
        if (time) clocks.emplace_back(*time, whole_number(number_from<double>(cells[3]).value_or(0)));
    }
    return clocks;
}

void remove_checkpoints(const fs::path& folder) {
    for (const char* name : {previous_checkpoint_name, checkpoint_name}) fs::remove(folder / name);
}

RunFolder::RunFolder(fs::path folder, Communicator communicator)
    : folder_(std::move(folder)), communicator_(std::move(communicator)) {
    if (communicator_.leads()) lock_.emplace(folder_, FolderLock::Mode::refuse);
}

std::vector<fs::path> RunFolder::results(const Scenario& scenario) const {
    if (!communicator_.leads()) return {};
    std::vector<fs::path> found;
    std::vector<std::string> arrays = array_names(scenario);
    if (const Field* family = scenario.sparse_family()) {
        for (int slot = family->stored() + 1; slot <= Field::most_slots; ++slot)
            arrays.push_back(fmt::format("{}_{}", family->name, slot));
    }
    for (const fs::path& name : fixed_names(arrays)) {
        if (fs::exists(folder_ / name)) found.push_back(folder_ / name);
    }
    std::error_code no_snapshots;
    for (const auto& entry : fs::directory_iterator(folder_ / "snapshots", no_snapshots)) {
        if (is_snapshot_name(entry)) found.push_back(entry.path());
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
    if (!communicator_.leads()) return;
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
    start_index();
    start_energy_table();
}

void RunFolder::follow(Scenario resolved) {
    post_for_all(
        [this, resolved = std::move(resolved)] {
            const std::vector<std::string> earlier_fields = std::exchange(scenario_, resolved).field_names();
            names_ = array_names(scenario_);
            for (Row& row : rows_) match_slots(row, scenario_);
            for (const std::string& name : scenario_.field_names()) {
                if (std::ranges::count(earlier_fields, name) == 0) add_empty_snapshots(name);
            }
            const Columns before = std::exchange(columns_, Columns(scenario_, rows_));
            if (!communicator_.leads()) return;
            write_scenario(scenario_);
            if (earlier_fields != scenario_.field_names()) start_index();
            if (before.names() != columns_.names()) start_energy_table();
        },
        0);
}

void RunFolder::add_empty_snapshots(const std::string& slot) const {
    const std::size_t cells = Slab(grid_of(scenario_), communicator_).cells().count;
    const Numbers zeros =
        scenario_.precision == "single" ? Numbers(std::vector<float>(cells)) : std::vector<double>(cells);
    for (std::size_t index = 0; index < snapshots_.size() / 2; ++index)
        write_array(snapshot_path(index, slot), {slot, &zeros, 0, 1});
}

void RunFolder::write_array(fs::path name, const NamedArray& array) const {
    write_npy(folder_ / name, scenario_, array, communicator_);
    if (is_label_map(array.name) && !communicator_.is_distributed())
        write_text(folder_ / name.replace_extension(".csv"),
                   grains_csv(grid_of(scenario_), widened(array.numbers())));
}

void RunFolder::start_index() {
    std::string index = "index,time,step,file\n";
    for (std::size_t i = 0; i < snapshots_.size() / 2; ++i)
        index += index_lines(i, snapshots_[2 * i], snapshots_[2 * i + 1], names_);
    start_table(index_, "snapshots/index.csv", index);
}

void RunFolder::start_energy_table() {
    std::string table = energy_header(columns_) + '\n';
    for (const Row& row : rows_) table += energy_line(columns_, row.sample) + '\n';
    start_table(energy_, "energy.csv", table);
}

void RunFolder::clear(const Scenario& scenario) const {
    for (const fs::path& path : results(scenario)) fs::remove(path);
}

void RunFolder::add_row(Row row) {
    writer_.post([this, row = std::move(row)] {
        append(energy_, energy_line(columns_, row.sample) + '\n');
        rows_.push_back(row);
    });
}

void RunFolder::add_output(Numbers fields, Numbers outputs) {
    const std::size_t bytes = bytes_of(fields).size() + bytes_of(outputs).size();
    post_for_all(
        [this, fields = std::move(fields), outputs = std::move(outputs)] {
            const std::size_t index = snapshots_.size() / 2;
            for (const NamedArray& array : named_arrays(scenario_, fields, outputs))
                write_array(snapshot_path(index, array.name), array);
            const Sample& sample = rows_.back().sample;
            snapshots_.insert(snapshots_.end(), {sample.time, static_cast<double>(sample.step)});
            append(index_, index_lines(index, sample.time, snapshots_.back(), names_));
        },
        bytes);
}

void RunFolder::add_checkpoint(std::shared_ptr<Snapshot> snapshot) {
    const std::size_t bytes = snapshot->saved.bytes();
    post_for_all(
        [this, snapshot = std::move(snapshot)] {
            snapshot->saved.numbers[snapshots_entry] = snapshots_;
            if (communicator_.leads()) keep_previous_checkpoint();
            write_checkpoint(folder_ / checkpoint_name, *snapshot, rows_, communicator_);
        },
        bytes);
}

void RunFolder::leave_fields(const std::shared_ptr<Snapshot>& last,
                             const std::vector<FieldFigures>& figures) {
    writer_.wait();
    add_checkpoint(last);  // The arrays are written beside it.
    const std::vector<NamedArray> arrays = named_arrays(*last);
    // Ranks must take them in one order, and the picture of a large array takes much memory.
    const bool in_turn = communicator_.is_distributed() || arrays[0].bytes().size() > 32 << 20;
    in_parallel(arrays.size(), in_turn ? arrays.size() : 1, [&](std::size_t i, std::size_t end) {
        for (; i < end; ++i) {
            const std::string stem = file_stem(arrays[i].name);
            write_array(stem + ".npy", arrays[i]);
            const Image picture =
                portrait(scenario_, arrays[i], i < figures.size() ? &figures[i] : nullptr, communicator_);
            if (communicator_.leads()) write_png(folder_ / (stem + ".png"), picture);
        }
    });
    if (communicator_.leads()) write_text(folder_ / "structure.csv", structures_csv(scenario_, rows_));
    writer_.wait();
}

void RunFolder::finish(Json summary) const {
    summary["coarsening"] = Coarsening(scenario_, rows_).json();
    if (communicator_.leads()) write_text(folder_ / "summary.json", json_text(summary));
    communicator_.meet();
}

/// Ranks talk to each other in such a job, so they cannot step meanwhile.
void RunFolder::post_for_all(std::function<void()> job, std::size_t bytes) {
    writer_.post(std::move(job), bytes);
    if (communicator_.is_distributed()) writer_.wait();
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
        if (row.change.empty() && is_output_time(scenario_, row.sample.time))
            snapshots_.insert(snapshots_.end(), {row.sample.time, static_cast<double>(row.sample.step)});
    }
}

void RunFolder::start_table(std::optional<OutputFile>& table, const char* name,
                            const std::string& lines) const {
    write_text(folder_ / name, lines);
    table.emplace(folder_ / name, "ab");
}

}  // namespace spinodal
