#include "engine/run/study/sweep_results.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "engine/io/results/csv.hpp"
#include "engine/model/scenario/output_times.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/parallel.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

/// A run's energy.csv, which is also added to `table`, each line after the prefix.
std::vector<Row> read_rows(const fs::path& path, const Columns& columns, const std::string& prefix,
                           std::string& table) {
    std::ifstream file(path);
    std::string line;
    std::vector<Row> rows;
    const std::size_t count = columns.names().size();
    for (bool sound = std::getline(file, line) && line == energy_header(columns);
         sound && std::getline(file, line);) {
        std::vector<double> values(count, NAN);
        for (std::string_view rest = line; double& value : values) {
            value = take_number(rest).value_or(NAN);
            rest.remove_prefix(rest.empty() ? 0 : 1);
        }
        rows.push_back({columns.sample(values), {}});
        table += prefix + line + '\n';
    }
    if (rows.empty())
        throw InputError(path.string() + " is missing or was changed. Remove its folder to run it again.");
    return rows;
}

std::vector<double> common_times(const Scenario& scenario, double first) {
    const std::vector<double> outputs = output_times_to_end(scenario);
    std::set<double> times(outputs.begin(), outputs.end());
    times.insert({0, *scenario.end});
    times.insert(scenario.fit.begin(), std::ranges::upper_bound(scenario.fit, *scenario.end));
    const double start = std::max(first, *scenario.end * 1e-6);
    for (double i = std::ceil(20 * std::log10(start));
         start > 0 && std::pow(10, i / 20) < *scenario.end * (1 - 1e-9); ++i)
        times.insert(std::pow(10, i / 20));
    return {times.begin(), times.end()};
}

bool is_averaged(const std::string& column) {
    return column != "time" && column != "step" && column != "dt" && column != "newton_iterations" &&
           column != "cg_iterations";
}

SweepResults::Ensemble average(const Scenario& scenario, const Columns& columns,
                               const std::vector<std::vector<Row>>& runs) {
    SweepResults::Ensemble ensemble;
    double first = 0;
    for (const std::vector<Row>& rows : runs)
        first = std::max(first, rows[std::min<std::size_t>(1, rows.size() - 1)].sample.time);
    ensemble.times = common_times(scenario, first);
    const std::vector<std::string> names = columns.names();
    // For each column and time, a value from each run.
    std::vector found(names.size(), std::vector(ensemble.times.size(), std::vector<double>(runs.size())));
    std::vector<std::optional<Coarsening>> coarsenings(runs.size());
    in_parallel(runs.size(), 1, [&](std::size_t run, std::size_t /*end*/) {
        std::vector<Series> series(names.size());
        for (const Row& row : runs[run]) {
            const std::vector<double> values = columns.values(row.sample);
            for (std::size_t i = 0; i < values.size(); ++i) series[i].add(row.sample.time, values[i]);
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            for (std::size_t j = 0; j < ensemble.times.size(); ++j)
                found[i][j][run] = series[i].at(ensemble.times[j]);
        }
        coarsenings[run].emplace(scenario, runs[run]);
    });
    std::array<std::vector<double>, length_kinds.size()> exponents;
    for (const std::optional<Coarsening>& each : coarsenings) {
        const Coarsening& coarsening = each.value();
        ensemble.window = coarsening.window;
        if (ensemble.warning.empty()) ensemble.warning = coarsening.warning();
        for (std::size_t i = 0; i < exponents.size(); ++i) {
            if (const std::optional<PowerLaw>& law = coarsening.laws.at(i))
                exponents.at(i).push_back(law->exponent);
        }
    }
    for (std::size_t i = 0; i < names.size(); ++i)
        std::ranges::transform(found[i], std::back_inserter(ensemble.means[names[i]]), estimate_of);
    std::ranges::transform(exponents, ensemble.exponents.begin(), estimate_of);
    std::ranges::transform(exponents, ensemble.intervals.begin(), resampled_interval);
    return ensemble;
}

/// Each followed by a comma. Only what is more than a plain number or word goes in quotes.
std::string leading_cells(const std::vector<std::string>& texts) {
    static const Pattern plain(R"(^([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|\w[\w.-]*)$)");
    std::string cells;
    for (const std::string& text : texts) cells += (plain.is_in(text) ? text : text_cell(text)) + ',';
    return cells;
}

/// What one run has left in its folder.
struct RunResults {
    RunStanding standing;
    std::string prefix;  ///< Of its lines in the tables.
    std::vector<Row> rows = {};
    std::string lines = {};
};

RunResults results_of(const fs::path& folder, const SweepPlan& plan, const SweepPlan::Run& run,
                      const Columns& columns) {
    const SweepPlan::Point& point = plan.points()[run.point];
    RunResults found{RunStanding::in(folder / run.folder),
                     fmt::format("{}{},", leading_cells(point.values), run.seed)};
    if (found.standing.finished && point.scenario)
        found.rows = read_rows(folder / run.folder / "energy.csv", columns, found.prefix, found.lines);
    return found;
}

std::string means_csv(const SweepPlan& plan, const Columns& columns, const SweepResults& results) {
    std::vector<std::string> names = columns.names();
    std::erase_if(names, std::not_fn(is_averaged));
    std::string csv = leading_cells(plan.keys()) + "time,seeds";
    for (const std::string& name : names) csv += fmt::format(",{0},{0}_error", name);
    for (std::size_t point = 0; point < results.ensembles.size(); ++point) {
        const SweepResults::Ensemble& ensemble = results.ensembles[point];
        for (std::size_t i = 0; i < ensemble.times.size(); ++i) {
            csv += fmt::format("\n{}{},{}", leading_cells(plan.points()[point].values), ensemble.times[i],
                               ensemble.means.at("time")[i].count);
            for (const std::string& name : names)
                csv += ',' + number_cell(ensemble.means.at(name)[i].mean) + ',' +
                       number_cell(ensemble.means.at(name)[i].error);
        }
    }
    return csv + '\n';
}

std::string exponents_csv(const SweepPlan& plan, const SweepResults& results) {
    std::string csv =
        leading_cells(plan.keys()) + "length,from,to,seeds,exponent,error,low,high,finite_size\n";
    for (std::size_t point = 0; point < results.ensembles.size(); ++point) {
        const SweepResults::Ensemble& ensemble = results.ensembles[point];
        for (std::size_t i = 0; i < length_kinds.size(); ++i) {
            const auto [exponent, error, seeds] = ensemble.exponents.at(i);
            if (seeds == 0) continue;
            csv += fmt::format("{}{},{},{},{},{},{},{},{},{}\n", leading_cells(plan.points()[point].values),
                               length_column(length_kinds.at(i), plan.scenario()), ensemble.window.low,
                               ensemble.window.high, seeds, exponent, number_cell(error),
                               number_cell(ensemble.intervals.at(i).low),
                               number_cell(ensemble.intervals.at(i).high), !ensemble.warning.empty());
        }
    }
    return csv;
}

}  // namespace

std::size_t SweepResults::finished() const {
    return std::ranges::count_if(standings, &RunStanding::finished);
}

std::size_t SweepResults::failed() const {
    return std::ranges::count_if(standings, [](const RunStanding& run) { return !run.error.empty(); });
}

std::vector<std::string> SweepResults::lines() const {
    std::vector<std::string> all;
    for (const Ensemble& ensemble : ensembles) {
        const std::string name = ensemble.name.empty() ? "" : ensemble.name + ": ";
        for (std::size_t i = 0; i < length_kinds.size(); ++i) {
            const Estimate& exponent = ensemble.exponents.at(i);
            if (exponent.count == 0) continue;
            all.push_back(name + law_text(length_kinds.at(i), exponent.mean, ensemble.window));
            if (exponent.count > 1)
                all.back() += fmt::format(" (95%: {:.3f} to {:.3f}, {} seeds)", ensemble.intervals.at(i).low,
                                          ensemble.intervals.at(i).high, exponent.count);
        }
        if (!ensemble.warning.empty()) all.push_back(name + ensemble.warning);
    }
    all.push_back(
        fmt::format("{} of {} runs are finished{}.", finished(), standings.size(),
                    failed() > 0 ? fmt::format(", and {} failed; runs.csv says why", failed()) : ""));
    return all;
}

SweepResults gather_sweep(const fs::path& folder, const SweepPlan& plan) {
    const Columns columns(plan.scenario());
    std::string table = leading_cells(plan.keys()) + "seed," + energy_header(columns) + '\n';
    std::string list = leading_cells(plan.keys()) + "seed,status,folder,error\n";
    SweepResults results;
    std::vector<std::vector<Row>> seeds;
    constexpr std::size_t read_at_once = 256;
    std::vector<RunResults> read(read_at_once);
    for (std::size_t i = 0; i < plan.runs().size(); ++i) {
        if (i % read_at_once == 0)
            in_parallel(std::min(read_at_once, plan.runs().size() - i), 1,
                        [&](std::size_t ahead, std::size_t /*end*/) {
                            read[ahead] = results_of(folder, plan, plan.runs()[i + ahead], columns);
                        });
        const SweepPlan::Run& run = plan.runs()[i];
        const SweepPlan::Point& point = plan.points()[run.point];
        auto& [standing, prefix, rows, lines] = read[i % read_at_once];
        results.standings.push_back(standing);
        list += fmt::format("{}{},{},{}\n", prefix,
                            standing.finished        ? "finished"
                            : standing.error.empty() ? "pending"
                                                     : "failed",
                            text_cell(run.folder), text_cell(standing.error));
        Range& range = results.last_ranges.emplace_back();
        if (standing.finished && point.scenario) {
            seeds.push_back(std::move(rows));
            table += lines;
            const FieldFigures& last = seeds.back().back().sample.fields[point.scenario->shown_index()];
            range = {last.min, last.max};
        }
        if (i + 1 < plan.runs().size() && plan.runs()[i + 1].point == run.point) continue;
        results.ensembles.push_back(seeds.empty() ? SweepResults::Ensemble()
                                                  : average(*point.scenario, columns, seeds));
        results.ensembles.back().name = point.name;
        seeds.clear();
    }
    write_text(folder / "sweep.csv", table);
    write_text(folder / "runs.csv", list);
    write_text(folder / "means.csv", means_csv(plan, columns, results));
    write_text(folder / "exponents.csv", exponents_csv(plan, results));
    return results;
}

std::string length_column(const LengthKind& kind, const Scenario& scenario) {
    return kind.name == std::string_view("energy_length")
               ? kind.name
               : kind.name + ('_' + scenario.field_names()[scenario.shown_index()]);
}

}  // namespace spinodal
