#include <thread>

#include "app/inputs.hpp"
#include "engine/device/compute/context.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/os.hpp"

namespace spinodal {

void compile_command(const Options& options) {
    std::thread([] {
        os::Helpers::await_dismissal();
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
