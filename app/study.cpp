// The commands verify and fit.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/io/results/csv.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/study/fit.hpp"
#include "engine/run/study/verification.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/folder_lock.hpp"

namespace spinodal {

namespace {

namespace fs = std::filesystem;

/// Makes the folder, and checks that those files may be written in it.
FolderLock claim_folder(const Options& options, const InputFiles& inputs,
                        std::initializer_list<const char*> names) {
    const fs::path folder = options.out;
    for (const char* name : names) {
        inputs.require_none_of({folder / name});
        if (!options.overwrite && exists(folder / name))
            throw InputError(
                fmt::format("{} already holds results ({}). Choose another folder, or add --overwrite.",
                            folder.string(), name));
    }
    make_folder(folder);
    return {folder, FolderLock::Mode::wait};
}

void report(const Options& options, const Json& json, const std::vector<std::string>& lines) {
    options.json ? fmt::print("{}", json_text(json)) : fmt::print("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

void verify_command(const Options& options) {
    const Console console;
    const Scenario scenario = load_scenario(options.file, options.overrides);
    const FolderLock lock =
        claim_folder(options, input_files(options, scenario), {"verify.json", "verify.csv"});
    const Verification found = verify(open_context(options), scenario, console.observer());
    write_text(fs::path(options.out) / "verify.csv", found.csv());
    write_text(fs::path(options.out) / "verify.json", json_text(found.json()));
    console.observer().message("The results are in " + options.out + '.');
    report(options, found.json(), found.lines());
}

void fit_command(const Options& options) {
    const Console console;
    const Scenario scenario = load_scenario(options.file, options.overrides);
    const std::unique_ptr<FitData> data =
        read_fit_data(options.data, scenario, options.columns, options.decimal);
    unknowns_of(scenario, options.varied);  // For its faults, before anything is made.
    const FolderLock lock = claim_folder(options, input_files(options, scenario).add(options.data),
                                         {"fit.json", "fit.csv", "fitted.toml"});
    std::vector<double> model;
    const Fit found = fit(open_context(options), scenario, *data, options.varied, console.observer(),
                          [&](const std::vector<double>& predicted) { model = predicted; });

    const FitData::Curve& curve = data->curve;
    std::string table = fmt::format("{},{},model\n", text_cell(curve.x_name), text_cell(curve.y_name));
    for (std::size_t i = 0; i < curve.x.size(); ++i)
        table += fmt::format("{},{},{}\n", curve.x[i], data->measured[curve.first + i],
                             number_cell(model[curve.first + i]));
    const fs::path folder = options.out;
    write_text(folder / "fit.csv", table);
    write_text(folder / "fitted.toml", write_scenario(found.scenario, folder));
    write_text(folder / "fit.json", json_text(found.json()));
    console.observer().message("The results are in " + options.out + '.');
    report(options, found.json(), found.lines());
}

}  // namespace spinodal
