#include "engine/model/scenario/presets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/commands.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {

void presets_command(const Options& options) {
    const std::vector<std::string> names = preset_names();
    if (options.file.empty()) {
        const std::size_t longest = std::ranges::max(names, {}, &std::string::size).size();
        for (const std::string& name : names)
            fmt::print("{:<{}}  {}\n", name, longest, read_scenario(preset_text(name), name).title);
    } else if (std::count(names.begin(), names.end(), options.file) > 0) {
        fmt::print("{}", preset_text(options.file));
    } else {
        throw InputError(
            fmt::format("There is no preset '{}'. Choose from: {}", options.file, listed(names)));
    }
}

}  // namespace spinodal
