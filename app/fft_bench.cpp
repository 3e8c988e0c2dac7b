#include <fmt/format.h>

#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/device/compute/context.hpp"
#include "engine/device/workbench/tables.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

Contest contest_of(const Options& options, const Device& device) {
    std::vector<std::string> settings{"fft.precision=" + options.precision};
    for (const std::string& setting : options.overrides) {
        if (!setting.starts_with("fft.precision"))
            throw InputError("fft-bench has no scenario, so --set takes only fft.precision, and not " +
                             setting + '.');
        settings.push_back(setting);
    }
    return {options.size, options.batch,
            static_cast<Transform::Type>(std::ranges::find(Contest::types, options.type) -
                                         Contest::types.begin()),
            precision_of(load_scenario(std::string(default_preset), settings), device)};
}

void print_table(const Standings& standings) {
    const auto print = [](const std::string& name, const auto& figures, const std::string& remark) {
        fmt::print("{:<28}{:>11}{:>18}{:>9}  {}\n", name, figures[0], figures[1], figures[2], remark);
    };
    fmt::print("{}\n\n", standings.title());
    print("Variant", figure_names, "What it changes, or why it is out");
    for (const Standing& row : standings.rows) print(row.variant.name, figure_texts(row), remark_on(row));
    if (const Standing* winner = standings.winner()) fmt::print("\nFastest: {}\n", winner->variant.name);
}

}  // namespace

void fft_bench_command(const Options& options) {
    if (!options.out.empty()) InputFiles().require_writable(options.out);
    const Standings standings = [&] {
        const Console console;
        const std::shared_ptr<Context> context = open_context(options);
        return run_contest(context, contest_of(options, context->device()), console.observer());
    }();
    options.json ? fmt::print("{}", standings_json(standings)) : print_table(standings);
    if (!options.out.empty()) write_text(options.out, standings_csv(standings));
    if (standings.rows.size() < all_variants().size())
        throw std::runtime_error("It was stopped before the last variant.");
}

}  // namespace spinodal
