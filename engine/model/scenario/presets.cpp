#include "engine/model/scenario/presets.hpp"

#include <algorithm>
#include <filesystem>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

constexpr const char* folder = "resources/presets/";

}  // namespace

std::vector<std::string> preset_names() {
    std::vector<std::string> names{default_preset};
    for (const auto& [path, text] : embedded_files()) {
        const std::string name = std::filesystem::path(path).stem().string();
        if (path.starts_with(folder) && name != default_preset) names.push_back(name);
    }
    return names;
}

const std::string& preset_text(const std::string& name) {
    return embedded(folder + name + ".toml");
}

const std::vector<PresetGroup>& preset_groups() {
    static const std::vector<PresetGroup> groups{
        {"Phase separation",
         {"spinodal", "droplets", "coarsening", "thermal-", "cooling", "temperature-", "surface-diffusion",
          "fractional"}},
        {"Polymers and mixtures", {"polymer-", "block-", "ternary", "flory-", "condensate"}},
        {"Walls and shapes", {"sessile-", "drop-in-", "surface-directed", "disc", "porous", "double-layer"}},
        {"Flow", {"viscous-", "sheared-", "rayleigh-", "rising-", "flooded-", "thread"}},
        {"Solids and grains",
         {"allen-cahn", "shrinking-", "grain-", "polycrystal", "elastic", "rafting", "three-", "lifepo4",
          "phase-field-", "dendrite", "kim-", "karma-", "triple-", "read-", "fracture", "battery"}},
        {"Patterns and active matter", {}},
        {"Benchmarks", {"pfhub-", "church-"}}};
    return groups;
}

/// The group that names none takes any other.
const PresetGroup& group_of(const std::string& preset) {
    for (const PresetGroup& group : preset_groups()) {
        if (std::ranges::any_of(group.starts,
                                [&](const std::string& start) { return preset.starts_with(start); }))
            return group;
    }
    return *std::ranges::find_if(preset_groups(),
                                 [](const PresetGroup& group) { return group.starts.empty(); });
}

std::vector<std::string> grouped_preset_names() {
    std::vector<std::string> names = preset_names();
    std::ranges::stable_sort(names, {}, [](const std::string& name) {
        return std::pair(&group_of(name), !name.starts_with(default_preset));
    });
    return names;
}

}  // namespace spinodal
