#include "engine/io/results/checkpoint.hpp"

#include <fmt/format.h>

#include "engine/device/fft/layout.hpp"
#include "engine/io/results/hdf5.hpp"
#include "engine/io/results/history_table.hpp"
#include "engine/io/results/journal_text.hpp"
#include "engine/io/results/migration.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/capacity.hpp"

namespace spinodal {
namespace {

constexpr std::string_view files_prefix = "files/";

/// The datasets that keep their precision.
bool is_array(const std::string& name) {
    return name == "solver/state" || name == "solver/labels" || name == Snapshot::outputs ||
           name.starts_with("solver/implicit/memory") || name.ends_with("/guesses/latest") ||
           name.ends_with("/guesses/earlier");
}

/// Of each field or spectrum in an array, the numbers that this rank has.
Stripes own_cells(const Grid& grid, const Communicator& communicator) {
    return {{Slab(grid, communicator).cells()}, grid.cells()};
}

/// `stride` is the distance between two values of kx, of which there are so many.
Stripes own_modes(const Grid& grid, const Communicator& communicator, std::size_t stride,
                  std::size_t modes_x) {
    const Slab slab(grid, communicator);
    return {{slab.columns.times(2 * stride), slab.mirrors.times(2 * stride)}, 2 * stride * modes_x};
}

/// As a flat dataset, with the stripes of all ranks.
Hdf5Tree::Dataset shared_dataset(std::span<const std::byte> bytes, std::size_t width, const Stripes& own) {
    Hdf5Tree::Dataset dataset{{0}, {}, width, true};
    for (std::size_t& size = dataset.shape[0]; !bytes.empty(); size += own.period) {
        for (const Stretch& stretch : own.stretches) {
            dataset.pieces.push_back({(size + stretch.first) * width, bytes.first(stretch.count * width)});
            bytes = bytes.subspan(stretch.count * width);
        }
    }
    return dataset;
}

Hdf5Tree::Dataset whole_dataset(std::span<const std::byte> bytes, std::size_t width) {
    return {{bytes.size() / width}, {{0, bytes}}, width};
}

void add_saved(Hdf5Tree& tree, const SavedValues& saved) {
    tree.texts.insert(saved.texts.begin(), saved.texts.end());
    for (const auto& [name, numbers] : saved.numbers)
        tree.datasets[name] = whole_dataset(std::as_bytes(std::span(numbers)), sizeof(double));
}

void add_arrays(Hdf5Tree& tree, const Snapshot& snapshot, const Communicator& communicator) {
    const Scenario& scenario = snapshot.scenario;
    const Grid grid = grid_of(scenario);
    const Stripes cells = own_cells(grid, communicator);
    const Stripes modes =
        own_modes(grid, communicator, Layout::of_slab(grid, 0).stride[0], Slab(grid).modes_x());
    const bool has_stencils = snapshot.saved.numbers.at(Snapshot::order).at(0) > 0;
    for (const auto& [name, array] : snapshot.saved.arrays) {
        const std::span<const std::byte> bytes = bytes_of(array);
        const std::size_t width = bytes.size() / count_of(array);
        if (name != Snapshot::fields) {
            tree.datasets[name] =
                communicator.size() > 1
                    ? shared_dataset(bytes, width, name == Snapshot::outputs || has_stencils ? cells : modes)
                    : whole_dataset(bytes, width);
            continue;
        }
        const std::size_t each = bytes.size() / scenario.field_count();
        for (std::size_t i = 0; const std::string& field : scenario.field_names()) {
            Hdf5Tree::Dataset& dataset = tree.datasets["fields/" + field] =
                shared_dataset(bytes.subspan(i++ * each, each), width, cells);
            dataset.shape.assign(scenario.size.rbegin(), scenario.size.rend());
        }
    }
}

bool is_field(const std::string& name) {
    return name.starts_with("fields/");
}

/// Adds this rank's part of the fields and of the solver's states, whatever their layout.
void read_slab(const std::filesystem::path& path, const Grid& grid, const Communicator& communicator,
               Hdf5Contents& contents) {
    const auto number = [&](const char* name) -> std::size_t {
        const std::vector<double> numbers = widened(contents.numbers[name]);
        return numbers.empty() ? 0 : whole_number(numbers.front());
    };
    const Stripes planes{{Slab(grid, communicator).planes}, grid.size.at(grid.axes - 1)};
    const Stripes state =
        number(Snapshot::order) > 0
            ? own_cells(grid, communicator)
            : own_modes(grid, communicator, number("solver/layout/stride"), number("solver/layout/modes_x"));
    read_stripes(
        path,
        [&](const std::string& name) {
            return is_field(name) ? planes : is_array(name) && name != Snapshot::outputs ? state : Stripes();
        },
        contents);
}

/// Takes them out of the contents, as one array.
Numbers take_fields(Hdf5Contents& contents, const Scenario& scenario, const Communicator& communicator,
                    const Archive& archive) {
    Numbers all;
    for (const RunField& field : scenario.run_fields()) {
        const auto found = contents.numbers.extract("fields/" + field.name);
        if (!found || count_of(found.mapped()) != Slab(grid_of(scenario), communicator).cells().count)
            archive.refuse("fields/" + field.name);
        if (count_of(all) == 0) {
            all = std::move(found.mapped());
        } else {
            std::visit([](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }, all,
                       found.mapped());
        }
    }
    return all;
}

Hdf5Contents intact_contents(const std::filesystem::path& path, const Communicator& communicator) {
    if (!exists(path)) throw InputError(fmt::format("There is no checkpoint {}.", path.string()));
    try {
        Hdf5Contents contents = read_hdf5(
            path,
            [&](const std::string& name) {
                return !communicator.is_distributed() ||
                       !(is_field(name) || is_array(name) || name.starts_with(files_prefix));
            },
            communicator);
        if (contents.has_unsealed_block && contents.attributes.contains("spinodal_format"))
            throw InputError("it is damaged where its checksum stands");
        return contents;
    } catch (const InputError& error) {
        throw InputError(fmt::format("Cannot read {}: {}.", path.string(), error.what()));
    }
}

/// Returns where that one cannot be read either.
void offer_previous(std::filesystem::path path, const std::string& damage, const Communicator& communicator) {
    double time = 0;
    try {
        time = read_checkpoint(path.replace_filename(previous_checkpoint_name), communicator).snapshot->time;
    } catch (const InputError&) {
        return;
    }
    throw DamagedCheckpoint(damage, path, time);
}

/// Takes them out of the contents. Ranks never start anew, so they share out the bytes of the starts, which
/// they only pass on to the next checkpoint. Each needs all of a mask or a map.
KeptFiles take_files(Hdf5Contents& contents, const std::filesystem::path& path,
                     const Communicator& communicator) {
    const auto is_start = [](const std::string& name) {
        return name.substr(files_prefix.size()).starts_with("fields.");
    };
    const auto own = [&](const std::string& name) {
        return is_start(name) ? Stretch::part(contents.counts[name], communicator.rank(), communicator.size())
                              : Stretch{0, static_cast<std::size_t>(contents.counts[name])};
    };
    if (communicator.is_distributed()) {
        read_stripes(
            path,
            [&](const std::string& name) {
                return name.starts_with(files_prefix) ? Stripes{{own(name)}, contents.counts[name]}
                                                      : Stripes();
            },
            contents);
    }
    KeptFiles files;
    for (auto& [name, bytes] : contents.texts) {
        if (!name.starts_with(files_prefix)) continue;
        Contents& file =
            files[name.substr(files_prefix.size())] = {std::make_shared<const std::string>(std::move(bytes))};
        if (communicator.size() > 1 && is_start(name)) file.share = {own(name).first, contents.counts[name]};
    }
    return files;
}

Hdf5Tree::Dataset dataset_of(const Contents& file) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(*file.bytes));
    if (!file.share) return whole_dataset(bytes, 1);
    return {{file.share->file_size}, {{file.share->place, bytes}}, 1, true};
}

Checkpoint checkpoint_of(Hdf5Contents contents, const std::filesystem::path& path,
                         const Communicator& communicator) {
    const KeptFiles files = take_files(contents, path, communicator);
    const auto format = static_cast<int>(contents.attributes["spinodal_format"]);
    const std::string& toml = contents.texts["scenario"];
    const Migration migration(toml, format);
    Snapshot snapshot{read_scenario(toml, path.string(), migration.overrides, {}, files),
                      contents.attributes["time"],
                      whole_number(contents.attributes["row"]),
                      {}};
    if (communicator.is_distributed()) {
        require_distributable(snapshot.scenario, communicator.size());
        if (format < 2 && snapshot.scenario.mask.is_set())
            throw InputError(
                fmt::format("{} has a mask in format 1, which ranks cannot share out. Resume it once without "
                            "--distributed.",
                            path.string()));
        read_slab(path, grid_of(snapshot.scenario), communicator, contents);
    }
    SavedValues history;
    snapshot.saved.arrays[Snapshot::fields] =
        take_fields(contents, snapshot.scenario, communicator, Archive::loading(history));
    const auto owner = [&](const std::string& name) -> SavedValues& {
        return name.starts_with("history/") ? history : snapshot.saved;
    };
    for (auto& [name, numbers] : contents.numbers) {
        if (is_array(name)) {
            snapshot.saved.arrays[name] = std::move(numbers);
        } else {
            owner(name).numbers[name] = widened(std::move(numbers));
        }
    }
    for (auto& [name, text] : contents.texts) {
        if (name == "journal") {
            read_journal(text, files, snapshot);
        } else if (name != "scenario" && !name.starts_with(files_prefix)) {
            owner(name).texts[name] = std::move(text);
        }
    }
    migration.apply(snapshot);
    std::vector<Row> rows = rows_of_table(snapshot.scenario, history);
    return {std::make_shared<Snapshot>(std::move(snapshot)), std::move(rows)};
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Snapshot& snapshot,
                      const std::vector<Row>& rows, const Communicator& communicator) {
    Scenario scenario = snapshot.scenario;
    const SavedValues history = history_table(scenario, rows);
    Hdf5Tree tree{{{"spinodal_format", std::int64_t{checkpoint_format}},
                   {"time", snapshot.time},
                   {"row", snapshot.row}},
                  {{"scenario", write_scenario(scenario)}},
                  {}};
    add_saved(tree, snapshot.saved);
    add_saved(tree, history);
    add_arrays(tree, snapshot, communicator);
    KeptFiles files;
    for (const auto& [key, source] : file_sources(scenario)) files[key] = source->contents;
    tree.texts["journal"] = journal_text(snapshot, files);
    for (const auto& [name, file] : files) tree.datasets[std::string(files_prefix) + name] = dataset_of(file);
    write_hdf5(path, tree, communicator);
}

DamagedCheckpoint::DamagedCheckpoint(const std::string& damage, const std::filesystem::path& previous,
                                     double previous_time)
    : InputError(fmt::format("{} The checkpoint before it, at t = {:g}, is whole, and `spinodal resume {}` "
                             "carries on from there.",
                             damage, previous_time, previous.string())),
      damage(damage),
      previous(previous),
      previous_time(previous_time) {}

bool is_checkpoint(const std::filesystem::path& path) {
    if (is_directory(path)) return exists(path / checkpoint_name) || exists(path / previous_checkpoint_name);
    if (path.filename() == checkpoint_name || is_sealed(path)) return true;
    try {
        return is_hdf5(path) && read_hdf5(path, nullptr).attributes.contains("spinodal_format");
    } catch (const InputError&) {
        return true;
    }
}

std::optional<std::filesystem::path> run_folder_of(const std::filesystem::path& path) {
    const bool is_named = path.filename() == checkpoint_name || path.filename() == previous_checkpoint_name;
    const std::filesystem::path folder = is_named ? absolute(path).parent_path() : path;
    return is_directory(folder) && is_checkpoint(folder) ? std::optional(folder) : std::nullopt;
}

Checkpoint read_checkpoint(std::filesystem::path path, const Communicator& communicator) {
    if (is_directory(path)) path /= checkpoint_name;
    Hdf5Contents contents;
    try {
        contents = intact_contents(path, communicator);
    } catch (const InputError& error) {
        if (path.filename() == checkpoint_name) offer_previous(path, error.what(), communicator);
        throw;
    }
    const double format = contents.attributes["spinodal_format"];
    if (!(format >= 1)) {
        throw InputError(
            fmt::format("{} is an HDF5 file, but not a checkpoint of Spinodal. To start from one of its "
                        "arrays, name it as an "
                        "initial field.",
                        path.string()));
    }
    if (format > checkpoint_format) {
        throw InputError(fmt::format("{} has format {}, but this version reads up to {}. Update Spinodal.",
                                     path.string(), format, checkpoint_format));
    }
    return checkpoint_of(std::move(contents), path, communicator);
}

}  // namespace spinodal
