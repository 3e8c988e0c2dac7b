#include "engine/run/study/fit_data.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "engine/analysis/power_law.hpp"
#include "engine/io/raster/filters.hpp"
#include "engine/io/results/arrays.hpp"
#include "engine/io/results/columns.hpp"
#include "engine/io/table/cells.hpp"
#include "engine/io/table/foreign_table.hpp"
#include "engine/model/scenario/maps.hpp"
#include "engine/run/simulation/row_schedule.hpp"
#include "engine/run/simulation/simulation.hpp"
#include "engine/run/study/progress.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

namespace {

namespace fs = std::filesystem;
using Values = std::vector<double>;

void run_to(Simulation& simulation, double time, const std::stop_token& stop) {
    simulation.pause_at(time);
    while (simulation.clock().time() < time) {
        if (stop.stop_requested()) throw Stopped();
        simulation.advance(simulation.is_adaptive() ? 8 : 256);
    }
}

/// A table with headings, whose cells may hold text too.
class Sheet {
public:
    Sheet(const fs::path& path, const std::string& decimal)
        : path_(path.string()), cells_(table_contents(path), decimal, path_ + ": ") {
        std::erase_if(cells_.lines, [&](const Line& line) { return line.is_comment && !names_time(line); });
        const auto head = std::ranges::find_if(cells_.lines, names_time);
        if (head == cells_.lines.end()) refuse("needs a row of headings, one of which is time");
        std::ranges::transform(head->cells, std::back_inserter(headings_), plain);
        const auto time = static_cast<std::size_t>(column({"time", "t"}));
        std::copy_if(head + 1, cells_.lines.end(), std::back_inserter(rows), [&](const Line& line) {
            return time < line.cells.size() && is_number(line.cells[time]);
        });
        cells_.find_decimal_mark(rows);
        if (rows.empty()) refuse("has no rows with a time");
        for (const Line& row : rows) {
            if (time_of(row) < 0) cells_.refuse(row, static_cast<int>(time), "is a time below 0");
        }
        std::ranges::stable_sort(rows, {}, [&](const Line& row) { return time_of(row); });
    }

    /// The first of those that it has, in any case and with any unit, or else −1.
    int column(std::initializer_list<std::string> names) const {
        for (const std::string& name : names) {
            if (const auto found = std::ranges::find(headings_, lower_case(name)); found != headings_.end())
                return static_cast<int>(found - headings_.begin());
        }
        return -1;
    }
    double number(const Line& row, int column) const {
        return column >= 0 && column < std::ssize(row.cells) ? cells_.number(row, column) : NAN;
    }
    double time_of(const Line& row) const { return number(row, column({"time", "t"})); }
    static std::string text(const Line& row, int column) {
        return column >= 0 && column < std::ssize(row.cells) ? row.cells[column] : "";
    }
    [[noreturn]] void refuse(const std::string& problem) const {
        throw InputError(path_ + ' ' + problem + '.');
    }

    std::vector<Line> rows;

private:
    static std::string plain(const std::string& heading) {
        static const Pattern unit(R"(^[#%\s]+|\s*[(\[].*$)");
        return lower_case(std::string(trimmed(unit.replace(heading, ""))));
    }
    static bool names_time(const Line& line) {
        return std::ranges::any_of(
            line.cells, [](const std::string& cell) { return plain(cell) == "time" || plain(cell) == "t"; });
    }

    std::string path_;
    Cells cells_;
    std::vector<std::string> headings_;
};

/// Columns of energy.csv against time.
class ColumnData : public FitData {
public:
    ColumnData(const Sheet& sheet, const Scenario& scenario, std::vector<std::string> chosen)
        : columns_(scenario) {
        const std::vector<std::string> names = columns_.names();
        const auto place_of = [&](const std::string& name) {
            return name == "free_energy" ? sheet.column({name, "free energy", "energy", "F"})
                                         : sheet.column({name});
        };
        const auto lacks = [&](const std::string& name) {
            return std::ranges::none_of(
                       sheet.rows,
                       [&](const Line& row) { return std::isfinite(sheet.number(row, place_of(name))); }) ||
                   (name == "free_energy" && scenario.free_energy.empty());
        };
        for (const std::string& name : chosen) {
            if (std::ranges::count(names, name) == 0 || lacks(name))
                sheet.refuse(fmt::format("and the run do not both have a column {}. The run has: {}", name,
                                         listed(names)));
        }
        if (chosen.empty()) {
            chosen = {"free_energy"};
            std::ranges::transform(scenario.measures, std::back_inserter(chosen), &Definition::name);
            std::erase_if(chosen, lacks);
        }
        if (chosen.empty()) {
            static const std::set<std::string> no_results{"time", "step", "dt", "newton_iterations",
                                                          "cg_iterations"};
            std::ranges::copy_if(names, std::back_inserter(chosen), [&](const std::string& name) {
                return !no_results.contains(name) && !lacks(name);
            });
        }
        if (chosen.empty())
            sheet.refuse("has none of the run's columns. Head one with a name from: " + listed(names));

        curve = {"time t", chosen[0]};
        for (const std::string& name : chosen) {
            const std::size_t first = measured.size();
            for (const Line& row : sheet.rows) {
                const double value = sheet.number(row, place_of(name));
                if (!std::isfinite(value)) continue;
                wanted_[sheet.time_of(row)].emplace_back(measured.size(),
                                                         std::ranges::find(names, name) - names.begin());
                measured.push_back(value);
                weights.push_back(1 / sheet.number(row, sheet.column({name + "_error",
                                                                      chosen.size() == 1 ? "error" : "\n"})));
                if (first == 0) curve.x.push_back(sheet.time_of(row));
            }
            // Without errors of its own, each column counts by how far it moves.
            const auto [least, most] = std::ranges::minmax(std::span(measured).subspan(first));
            const double scale = most - least + 1e-3 * std::max(-least, most);
            const std::span own = std::span(weights).subspan(first);
            if (!std::ranges::all_of(own, [](double weight) { return std::isnormal(weight); }))
                std::ranges::fill(own, scale > 0 ? 1 / scale : 1);
        }
    }

    Values predict(Simulation& simulation, const std::stop_token& stop) const override {
        Values found(measured.size());
        for (const auto& [time, places] : wanted_) {
            run_to(simulation, time, stop);
            const Values row = columns_.values(RowSchedule().record(simulation).value().sample);
            for (const auto& [place, column] : places) found[place] = row[column];
        }
        return found;
    }

private:
    Columns columns_;
    std::map<double, std::vector<std::pair<std::size_t, std::size_t>>>
        wanted_;  ///< By time: places among the values, with their columns.
};

/// S(k) at several times. Its errors go with its size, so its logarithm is fitted. That of a floor is added,
/// since the far tail is noise in any measurement.
class StructureData : public FitData {
public:
    StructureData(const Sheet& sheet, const Scenario& scenario, int k_column, int s_column)
        : field_(scenario.shown_index()) {
        const Grid grid = grid_of(scenario);
        const double lowest =
            2 * std::numbers::pi / *std::max_element(grid.length.begin(), grid.length.begin() + grid.axes);
        std::map<double, Values> sizes;
        for (const Line& row : sheet.rows) {
            const std::string field = Sheet::text(row, sheet.column({"field"}));
            const double k = sheet.number(row, k_column);
            const double s = sheet.number(row, s_column);
            if (!(field.empty() || field == scenario.field_names()[field_]) ||
                !(k > 0.999 * lowest && k <= grid.nyquist(0)) || !std::isfinite(s))
                continue;
            curves_[sheet.time_of(row)].k.push_back(k);
            sizes[sheet.time_of(row)].push_back(std::max(s, 0.0));
        }
        for (auto& [time, own] : curves_) {
            own.floor = 1e-3 * std::ranges::max(sizes[time]);
            if (own.floor == 0) own.k.clear();
            if (own.floor > 0)
                curve = {"wavenumber k", fmt::format("ln S at t = {:g}", time), measured.size(), own.k};
            for (std::size_t i = 0; i < own.k.size(); ++i) {
                measured.push_back(std::log(sizes[time][i] + own.floor));
                weights.push_back(std::pow(own.k[i] / lowest, (grid.axes - 1) / 2.0) * sizes[time][i] /
                                  (sizes[time][i] + own.floor));
            }
        }
        if (measured.empty())
            sheet.refuse(fmt::format("has no S(k) between k = {:g} and {:g}, which is what this grid holds",
                                     lowest, grid.nyquist(0)));
    }

    Values predict(Simulation& simulation, const std::stop_token& stop) const override {
        Values found;
        for (const auto& [time, own] : curves_) {
            run_to(simulation, time, stop);
            const StructureFactor& model = simulation.structures()[field_];
            for (const double k : own.k) {
                const auto above = static_cast<std::size_t>(
                    std::lower_bound(model.k.begin() + 1, model.k.end() - 1, k) - model.k.begin());
                const double share =
                    std::clamp((k - model.k[above - 1]) / (model.k[above] - model.k[above - 1]), 0.0, 1.0);
                found.push_back(std::lerp(std::log(model.s[above - 1] + own.floor),
                                          std::log(model.s[above] + own.floor), share));
            }
        }
        return found;
    }

private:
    struct Wavenumbers {
        Values k;
        double floor = 0;
    };
    std::size_t field_;
    std::map<double, Wavenumbers> curves_;
};

/// Pictures of fields. Each is predicted from the one before, so neither chaos nor the start matters.
class MovieData : public FitData {
public:
    MovieData(const fs::path& index, const Scenario& scenario, const std::string& decimal) {
        const Sheet sheet(index, decimal);
        const int file_column = sheet.column({"file", "filename", "path", "image"});
        if (file_column < 0) sheet.refuse("needs a column named file");
        const std::vector<RunField> fields = scenario.run_fields();
        const std::vector<std::string> arrays = array_names(scenario);
        const Grid grid = grid_of(scenario);
        for (const Line& row : sheet.rows) {
            const fs::path file = index.parent_path() / Sheet::text(row, file_column);
            // A run names each snapshot after its array, as c_0003.npy.
            static const Pattern numbered(R"(^(.*)_\d+$)");
            const std::string stem = file.stem().string();
            const std::string named = Sheet::text(row, sheet.column({"field"}));
            const auto own = static_cast<std::size_t>(
                std::ranges::find(arrays, named.empty() ? std::string(numbered.group_in(stem)) : named) -
                arrays.begin());
            if (own == arrays.size() && !named.empty())
                sheet.refuse(fmt::format("names the field {}. The run has: {}", named, listed(arrays)));
            const bool is_alone = std::ranges::count(sheet.rows, sheet.time_of(row), [&](const Line& other) {
                                      return sheet.time_of(other);
                                  }) == 1;
            const std::size_t field = own == arrays.size() && is_alone ? scenario.shown_index() : own;
            if (field >= fields.size() || !fields[field].table->solve.empty()) continue;
            // A picture is read as the field's start is, if that is a picture too.
            Source source =
                fields[field].table->initial.file.empty() ? Source() : fields[field].table->initial;
            source.file = file.string();
            source.contents = Contents::of(file);
            frames_[sheet.time_of(row)][field] =
                resized(values_for_grid("--data", source, grid), grid.size).values;
        }
        if (frames_.size() < 2) sheet.refuse("needs pictures of a field at two times or more");
        list_values(grid, fields);
    }

    Values predict(Simulation& simulation, const std::stop_token& stop) const override {
        const std::size_t cells = simulation.pipeline().cells();
        Values found;
        for (auto frame = frames_.begin(); std::next(frame) != frames_.end(); ++frame) {
            Values state = simulation.fields().read();
            for (const auto& [field, values] : frame->second)
                std::ranges::copy(values, &state[field * cells]);
            simulation.set_fields(state, 0, StepClock(frame->first, 0));
            run_to(simulation, std::next(frame)->first, stop);
            for (const auto& [field, values] : std::next(frame)->second) {
                const Values model = simulation.fields().read(field * cells, cells);
                for (std::size_t i = 0; i < cells; ++i) {
                    if (std::isfinite(values[i]))
                        found.push_back(std::isnan(model[i]) ? values[i] : model[i]);
                }
            }
        }
        return found;
    }

private:
    /// The noise of a frame is in two predictions, and spreads. So all values of one patch of the box are a
    /// cluster.
    void list_values(const Grid& grid, const std::vector<RunField>& fields) {
        const std::size_t patches = grid.axes == 1 ? 32 : grid.axes == 2 ? 8 : 4;
        std::map<std::size_t, double> scales;
        for (const auto& [time, frame] : frames_) {
            for (const auto& [field, values] : frame) {
                const Estimate found = estimate_of(values);
                scales[field] = std::fmax(scales[field],
                                          found.error * std::sqrt(found.count) + 1e-3 * std::abs(found.mean));
            }
        }
        for (auto frame = std::next(frames_.begin()); frame != frames_.end(); ++frame) {
            for (const auto& [field, values] : frame->second) {
                curve = {"x", fmt::format("{} at t = {:g}", fields[field].name, frame->first)};
                const std::size_t middle_row = grid.size[2] / 2 * grid.size[1] + grid.size[1] / 2;
                for (std::size_t cell = 0; cell < values.size(); ++cell) {
                    if (!std::isfinite(values[cell])) continue;
                    if (cell / grid.size[0] == middle_row) {
                        if (curve.x.empty()) curve.first = measured.size();
                        curve.x.push_back(grid.position(cell)[0]);
                    }
                    std::size_t patch = 0;
                    for (std::size_t axis = 0, rest = cell; axis < 3; rest /= grid.size.at(axis++))
                        patch = patch * patches + rest % grid.size.at(axis) * patches / grid.size.at(axis);
                    measured.push_back(values[cell]);
                    weights.push_back(scales[field] > 0 ? 1 / scales[field] : 1);
                    clusters.push_back(static_cast<int>(patch));
                }
            }
        }
    }

    std::map<double, std::map<std::size_t, Values>> frames_;  ///< By time and field.
};

}  // namespace

std::unique_ptr<FitData> read_fit_data(const fs::path& path, const Scenario& scenario,
                                       const std::vector<std::string>& columns, const std::string& decimal) {
    if (std::error_code is_missing; is_directory(path, is_missing)) {
        for (const fs::path& index : {path / "index.csv", path / "snapshots" / "index.csv"}) {
            if (exists(index)) return std::make_unique<MovieData>(index, scenario, decimal);
        }
        throw InputError(path.string() +
                         " has no index.csv. That lists the pictures, under the headings time and file.");
    }
    const Sheet sheet(path, decimal);
    if (sheet.column({"file"}) >= 0) return std::make_unique<MovieData>(path, scenario, decimal);
    const int k = sheet.column({"k", "q"});
    const int s = sheet.column({"structure_factor", "S", "I", "intensity"});
    if (k >= 0 && s >= 0) return std::make_unique<StructureData>(sheet, scenario, k, s);
    return std::make_unique<ColumnData>(sheet, scenario, columns);
}

}  // namespace spinodal
