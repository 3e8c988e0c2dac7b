#include "app/inputs.hpp"
#include "engine/compute/context.hpp"
#include "engine/error.hpp"

namespace spinodal {

void compile_command(const Options& options) {
    const std::shared_ptr<Context> context = open_context(options);
    const std::optional<std::string> source = context->cache().read(options.file);
    if (!source)
        throw InputError("The cache has no source of that key. This command is for Spinodal's own use.");
    context->build(*source).get();
}

}  // namespace spinodal
