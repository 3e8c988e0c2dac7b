#include "app/inputs.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

/// With no device where the fields are stored.
std::shared_ptr<const Snapshot> present_fields(const Options& options, const Start& start) {
    const std::shared_ptr<Snapshot>& stored = start.stored();
    // A new parameter may change output.fields, though not the fields.
    const bool has_outputs = start.scenario.output_fields.empty() || options.overrides.empty();
    const bool fits = start.still.snapshot ? array_names(stored->scenario) == array_names(start.scenario)
                                           : stored && !needs_rebuild(stored->scenario, start.scenario);
    if (!has_outputs || !fits)
        return std::make_shared<Snapshot>(open_run(options, start)->simulation().keep(true));
    stored->scenario = start.scenario;
    return stored;
}

}  // namespace

void export_command(const Options& options) {
    if (!has_ending(options.out, ".png") && !is_export(options.out))
        throw InputError("--out must end in .png, .npy, .vti, .pvd, .tif or .stl.");
    if (options.series && !takes_series(options.out))
        throw InputError("--series needs a file that holds several times: a .pvd or a .tif.");
    if (has_ending(options.out, ".png")) return export_figure(options);
    const std::optional<std::filesystem::path> folder = run_folder_of(options.file);
    if (options.series && !folder)
        throw InputError("--series needs the folder of a run, which holds its snapshots.");
    const Start start = Start::of_any(options);
    input_files(options, start.scenario).require_writable(options.out);
    const std::shared_ptr<const Snapshot> last = present_fields(options, start);
    const bool is_series = folder && (options.series || has_ending(options.out, ".pvd"));
    export_fields(options.out, is_series ? series_in(*folder, last, printer()) : TimeSeries::of(last),
                  [&] { return open_context(options); });
}

}  // namespace spinodal
