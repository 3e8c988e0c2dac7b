#include "engine/scenario/presets.hpp"

#include <filesystem>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

constexpr const char* folder = "resources/presets/";

}  // namespace

std::vector<std::string> preset_names() {
    std::vector<std::string> names{default_preset};
    for (const auto& [path, text] : embedded_files()) {
        const std::string name = std::filesystem::path(path).stem();
        if (path.starts_with(folder) && name != default_preset) names.push_back(name);
    }
    return names;
}

const std::string& preset_text(const std::string& name) {
    return embedded(folder + name + ".toml");
}

}  // namespace spinodal
