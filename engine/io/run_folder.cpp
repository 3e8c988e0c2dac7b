#include "engine/io/run_folder.hpp"

#include <fmt/core.h>

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QSaveFile>

#include "engine/io/colormap.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npy.hpp"
#include "engine/scenario/writer.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw InputError(fmt::format("Cannot make the folder {}: {}. Choose a place that you may write to.",
                                     folder.string(), error.message()));
    }
}

void write_field(const fs::path& path, const Simulation& simulation, std::size_t field) {
    write_npy(path, simulation.fields(), field, simulation.pipeline().grid(),
              simulation.pipeline().precision());
}

/// The field, or the middle plane of a 3D one.
QImage portrait(const Simulation& simulation, std::size_t field) {
    const Size3& size = simulation.pipeline().grid().size;
    const std::size_t plane = size[0] * size[1];
    const Picture picture{static_cast<int>(size[0]), static_cast<int>(size[1]),
                          simulation.fields().read((field * size[2] + size[2] / 2) * plane, plane)};
    const FieldFigures& figures = simulation.sample().fields[field];
    return colour(picture, palette(simulation.scenario().colormap), {figures.min, figures.max});
}

}  // namespace

RunFolder::RunFolder(fs::path folder, std::vector<std::string> fields, bool overwrite)
    : folder_(std::move(folder)), fields_(std::move(fields)), energy_(folder_ / "energy.csv") {
    make_folder(folder_);
    if (QSaveFile trial(energy_.fileName()); !trial.open(QIODevice::WriteOnly)) throw_write_error(trial);
    if (const auto earlier = earlier_results(); !overwrite && !earlier.empty()) {
        throw InputError(
            fmt::format("{} already holds results ({}). Choose another folder, or add --overwrite.",
                        folder_.string(), earlier.front().filename().string()));
    }
}

void RunFolder::start(const Simulation& simulation) {
    write_text(folder_ / "scenario.toml", write_scenario(simulation.resolved(), folder_));
    for (const fs::path& path : earlier_results()) {
        if (path.filename() != "scenario.toml") fs::remove(path);
    }
    make_folder(folder_ / "snapshots");
    write_text(folder_ / "snapshots" / "index.csv", index_);
    if (!energy_.open(QIODevice::WriteOnly)) throw_write_error(energy_);
    append(energy_header(fields_, simulation.scenario().probes.size()));
    record(simulation);
}

void RunFolder::record(const Simulation& simulation) {
    const Sample& sample = simulation.sample();
    if (std::exchange(recorded_step_, sample.step) == sample.step) return;
    append(energy_line(sample, simulation.scenario().probes.size()));
    if (!simulation.at_output_time()) return;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        const std::string name = fmt::format("{}_{:04}.npy", fields_[field], snapshots_);
        write_field(folder_ / "snapshots" / name, simulation, field);
        index_ += fmt::format("{},{},{},{}\n", snapshots_, sample.time, sample.step, name);
    }
    ++snapshots_;
    write_text(folder_ / "snapshots" / "index.csv", index_);
}

void RunFolder::finish(const Simulation& simulation, double stepping_seconds, double wall_seconds,
                       const std::string& error) {
    record(simulation);
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        write_field(folder_ / (fields_[field] + ".npy"), simulation, field);
        write_png(folder_ / (fields_[field] + ".png"), portrait(simulation, field));
    }
    QJsonObject summary{{"device", QString::fromStdString(simulation.pipeline().context().device().name)},
                        {"backend", QString::fromStdString(simulation.pipeline().name())},
                        {"time", simulation.sample().time},
                        {"steps", qint64{simulation.sample().step}},
                        {"rejected_steps", qint64{simulation.rejected_steps()}},
                        {"transforms", qint64{simulation.transforms()}},
                        {"stepping_seconds", stepping_seconds},
                        {"wall_seconds", wall_seconds}};
    for (const auto& [name, label] : simulation.scenario().units.named())
        summary[QString::fromStdString(name + "_unit")] = QString::fromStdString(label);
    if (!simulation.warning().empty()) summary["warning"] = QString::fromStdString(simulation.warning());
    if (!error.empty()) summary["error"] = QString::fromStdString(error);
    write_text(folder_ / "summary.json", QJsonDocument(summary).toJson().toStdString());
}

/// The files that a run writes, and no others.
std::vector<fs::path> RunFolder::earlier_results() const {
    std::vector<fs::path> found;
    std::vector<std::string> names{"energy.csv", "summary.json", "scenario.toml", "snapshots/index.csv"};
    for (const std::string& field : fields_) names.insert(names.end(), {field + ".npy", field + ".png"});
    for (const std::string& name : names) {
        if (fs::exists(folder_ / name)) found.push_back(folder_ / name);
    }
    const QRegularExpression snapshot(R"(^.+_\d{4,}\.npy$)");
    std::error_code no_snapshots;
    for (const auto& entry : fs::directory_iterator(folder_ / "snapshots", no_snapshots)) {
        if (snapshot.match(QString::fromStdString(entry.path().filename())).hasMatch())
            found.push_back(entry.path());
    }
    return found;
}

void RunFolder::append(const std::string& line) {
    if (energy_.write(QByteArray::fromStdString(line + '\n')) < 0 || !energy_.flush())
        throw_write_error(energy_);
}

}  // namespace spinodal
