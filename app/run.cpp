#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/study/batch_run.hpp"

namespace spinodal {

void run_command(const Options& options) {
    Console console;
    if (!is_preset(options.file) && is_checkpoint(options.file)) {
        if (continue_into(options.out, open_context(options), options.file, options.overrides,
                          options.overwrite, console.observer()))
            return;
        throw Unfinished();
    }
    const Scenario scenario = load_scenario(options.file, options.overrides);
    if (!run_into(options.out, open_context(options), scenario, options.overwrite, console.observer()))
        throw Unfinished();
}

void resume_command(const Options& options) {
    Console console;
    if (!resume_in(options.file, open_context(options), options.overrides, console.observer()))
        throw Unfinished();
}

}  // namespace spinodal
