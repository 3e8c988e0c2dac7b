#include <unistd.h>

#include <thread>

#include "app/inputs.hpp"
#include "engine/compute/context.hpp"
#include "engine/error.hpp"

namespace spinodal {

void compile_command(const Options& options) {
    std::thread([] {
        // Not through stdio, whose lock would hold up the exit.
        for (char byte = 0; read(STDIN_FILENO, &byte, 1) > 0;) continue;
        std::_Exit(1);
    }).detach();
    const std::shared_ptr<Context> context = open_context(options);
    const std::optional<std::string> source = context->cache().read(options.file);
    if (!source)
        throw InputError("The cache has no source of that key. This command is for Spinodal's own use.");
    context->build(*source).get();
    if (!context->cache().has(*source)) context->cache().write(*source, "");  // The driver has its own cache.
}

}  // namespace spinodal
