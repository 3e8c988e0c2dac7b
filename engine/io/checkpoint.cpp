#include "engine/io/checkpoint.hpp"

#include <fmt/format.h>

#include "engine/io/hdf5.hpp"
#include "engine/io/history_table.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/scenario/writer.hpp"

namespace spinodal {
namespace {

constexpr int newest_format = 1;
constexpr std::string_view files_prefix = "files/";

/// The datasets that keep their precision.
bool is_array(const std::string& name) {
    return name == "solver/state" || name == Snapshot::outputs || name.starts_with("solver/implicit/memory");
}

void add_saved(Hdf5Tree& tree, const SavedValues& saved) {
    tree.texts.insert(saved.texts.begin(), saved.texts.end());
    for (const auto& [name, numbers] : saved.numbers)
        tree.datasets[name] = {{numbers.size()}, std::as_bytes(std::span(numbers)), sizeof(double)};
    for (const auto& [name, array] : saved.arrays) {
        if (name != Snapshot::fields)
            tree.datasets[name] = {
                {count_of(array)}, bytes_of(array), bytes_of(array).size() / count_of(array)};
    }
}

void add_fields(Hdf5Tree& tree, const Scenario& scenario, const Numbers& fields) {
    const std::span<const std::byte> bytes = bytes_of(fields);
    const std::size_t each = bytes.size() / scenario.field_count();
    for (std::size_t i = 0; i < scenario.field_count(); ++i) {
        tree.datasets["fields/" + scenario.field_names()[i]] = {
            {scenario.size.rbegin(), scenario.size.rend()},
            bytes.subspan(i * each, each),
            bytes.size() / count_of(fields)};
    }
}

/// Takes them out of the contents, as one array.
Numbers take_fields(Hdf5Contents& contents, const Scenario& scenario, const Archive& archive) {
    Numbers all;
    for (const RunField& field : scenario.run_fields()) {
        const auto found = contents.numbers.extract("fields/" + field.name);
        if (!found || count_of(found.mapped()) != grid_of(scenario).cells())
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

Hdf5Contents intact_contents(const std::filesystem::path& path) {
    if (!exists(path)) throw InputError(fmt::format("There is no checkpoint {}.", path.string()));
    try {
        Hdf5Contents contents = read_hdf5(path);
        if (contents.has_unsealed_block && contents.attributes.contains("spinodal_format"))
            throw InputError("it is damaged where its checksum stands");
        return contents;
    } catch (const InputError& error) {
        throw InputError(fmt::format("Cannot read {}: {}.", path.string(), error.what()));
    }
}

/// Returns where that one cannot be read either.
void offer_previous(std::filesystem::path path, const std::string& damage) {
    double time = 0;
    try {
        time = read_checkpoint(path.replace_filename(previous_checkpoint_name)).snapshot->time;
    } catch (const InputError&) {
        return;
    }
    throw DamagedCheckpoint(damage, path, time);
}

Checkpoint checkpoint_of(Hdf5Contents contents, const std::filesystem::path& path) {
    KeptFiles files;
    for (auto& [name, bytes] : contents.texts) {
        if (name.starts_with(files_prefix))
            files[name.substr(files_prefix.size())] = {std::make_shared<const std::string>(std::move(bytes))};
    }
    Snapshot snapshot{read_scenario(contents.texts["scenario"], path.string(), {}, {}, files),
                      contents.attributes["time"],
                      whole_number(contents.attributes["row"]),
                      {}};
    SavedValues history;
    snapshot.saved.arrays[Snapshot::fields] =
        take_fields(contents, snapshot.scenario, Archive::loading(history));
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
        if (name != "scenario" && !name.starts_with(files_prefix)) owner(name).texts[name] = std::move(text);
    }
    std::vector<Row> rows = rows_of_table(snapshot.scenario, history);
    return {std::make_shared<Snapshot>(std::move(snapshot)), std::move(rows)};
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Snapshot& snapshot,
                      const std::vector<Row>& rows) {
    Scenario scenario = snapshot.scenario;
    const SavedValues history = history_table(scenario, rows);
    Hdf5Tree tree{
        {{"spinodal_format", std::int64_t{newest_format}}, {"time", snapshot.time}, {"row", snapshot.row}},
        {{"scenario", write_scenario(scenario)}},
        {}};
    add_saved(tree, snapshot.saved);
    add_saved(tree, history);
    add_fields(tree, scenario, snapshot.saved.arrays.at(Snapshot::fields));
    for (const auto& [key, source] : file_sources(scenario)) {
        const std::string& bytes = *source->contents.bytes;
        tree.datasets[std::string(files_prefix) + key] = {{bytes.size()}, std::as_bytes(std::span(bytes))};
    }
    write_hdf5(path, tree);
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
        return is_hdf5(path) && read_hdf5(path, true).attributes.contains("spinodal_format");
    } catch (const InputError&) {
        return true;
    }
}

std::optional<std::filesystem::path> run_folder_of(const std::filesystem::path& path) {
    const bool is_named = path.filename() == checkpoint_name || path.filename() == previous_checkpoint_name;
    const std::filesystem::path folder = is_named ? absolute(path).parent_path() : path;
    return is_directory(folder) && is_checkpoint(folder) ? std::optional(folder) : std::nullopt;
}

Checkpoint read_checkpoint(std::filesystem::path path) {
    if (is_directory(path)) path /= checkpoint_name;
    Hdf5Contents contents;
    try {
        contents = intact_contents(path);
    } catch (const InputError& error) {
        if (path.filename() == checkpoint_name) offer_previous(path, error.what());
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
    if (format > newest_format) {
        throw InputError(fmt::format("{} has format {}, but this version reads up to {}. Update Spinodal.",
                                     path.string(), format, newest_format));
    }
    return checkpoint_of(std::move(contents), path);
}

}  // namespace spinodal
