#include "app/inputs.hpp"
#include "engine/io/arrays.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/system/file.hpp"

namespace spinodal {

void export_command(const Options& options) {
    if (has_ending(options.out, ".png")) return export_figure(options);
    if (!has_ending(options.out, ".npy") && !has_ending(options.out, ".vti"))
        throw InputError("--out must end in .png, .npy or .vti.");
    const Start start(options);
    // A new parameter may change output.fields, though not the fields.
    const bool is_stored = start.scenario.output_fields.empty() || options.overrides.empty();
    if (start.checkpoint.snapshot && is_stored &&
        !needs_rebuild(start.checkpoint.snapshot->scenario, start.scenario)) {
        start.checkpoint.snapshot->scenario = start.scenario;
        return write_array(options.out, *start.checkpoint.snapshot);
    }
    write_array(options.out, open_run(options, start)->simulation().keep(true));
}

}  // namespace spinodal
