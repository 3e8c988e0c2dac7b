#include "engine/device/fft/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <variant>

#include "engine/support/error.hpp"

namespace spinodal {
namespace {

struct Setting {
    std::string name;
    bool fused;
    std::variant<std::size_t*, bool*> slot;
    const char* label;
    const char* help;
    std::vector<std::size_t> values = {0, 1};

    std::size_t value() const {
        return std::visit([](const auto* own) -> std::size_t { return *own; }, slot);
    }
};

/// The names stand in users' scenarios and checkpoints, so they stay.
std::vector<Setting> settings_of(Recipe& recipe) {
    FusedShape& shape = recipe.shape;
    PlanOptions& options = recipe.options;
    return {
        {"radix",
         true,
         &shape.values,
         "Radix",
         "The points that each work-item holds. More of them mean fewer passes.",
         {2, 4, 8, 16, 32}},
        {"rows", true, &shape.row_lines, "Rows", "The pairs of rows in a work-group.", {1, 2, 4, 8, 16}},
        {"columns",
         true,
         &shape.column_lines,
         "Columns",
         "The columns in a work-group.",
         {1, 2, 4, 8, 16, 32}},
        {"tile_x",
         true,
         &shape.tile_x,
         "Tile width",
         "Between launches, the data lie in tiles this wide.",
         {1, 2, 4, 8, 16}},
        {"tile_y",
         true,
         &shape.tile_y,
         "Tile height",
         "Between launches, the data lie in tiles this high.",
         {1, 2, 4, 8}},
        {"by_row", true, &shape.tiles_by_row, "Tiles by row", "Neighbouring tiles follow x rather than y."},
        {"split", true, &shape.split, "Split parts",
         "Real and imaginary parts cross local memory one after the other."},
        {"early", true, &shape.fetch_early, "Fetch early",
         "The state is read before a column is transformed."},
        {"prefetch", true, &shape.prefetches, "Prefetch",
         "Each work-group calls in the rows of a later one."},
        {"chain", true, &shape.chained, "Chain", "One launch makes many steps, which suits a small grid."},
        {"lanes", true, &shape.lanes, "Lanes", "The lines that share a CPU's vectors.", {0, 4, 8}},
        {"threads",
         false,
         &options.threads,
         "Threads",
         "The size of a work-group to aim for.",
         {0, 32, 64, 128, 256, 512}},
        {"coalesced",
         false,
         &options.coalesced,
         "Coalesced bytes",
         "The bytes that neighbouring work-items touch together.",
         {0, 32, 64, 128}},
        {"boost",
         false,
         &options.boost,
         "Boost",
         "By how much those may shrink, where that spares a long axis a pass.",
         {0, 2, 4}},
        {"complex", false, &options.through_complex, "Through complex",
         "Each real transform is made from a complex one."}};
}

void set_from(const std::string& word, const std::vector<Setting>& settings) {
    std::vector<std::string> names;
    for (const Setting& setting : settings) {
        names.push_back(setting.name);
        if (!word.starts_with(setting.name + '=')) continue;
        for (const std::size_t value : setting.values) {
            if (word == fmt::format("{}={}", setting.name, value))
                return std::visit([&]<typename Value>(Value* slot) { *slot = static_cast<Value>(value); },
                                  setting.slot);
        }
        throw InputError(
            fmt::format("in \"{}\", the value must be one of {}", word, fmt::join(setting.values, ", ")));
    }
    throw InputError(
        fmt::format("\"{}\" is not NAME=VALUE with one of the names {}", word, fmt::join(names, ", ")));
}

}  // namespace

std::string Recipe::tuning() const {
    Recipe copy = *this;
    std::vector<std::string> words;
    for (const Setting& setting : settings_of(copy)) {
        if (setting.fused == is_fused()) words.push_back(fmt::format("{}={}", setting.name, setting.value()));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

Recipe Recipe::with(const std::string& tuning) const {
    Recipe changed = *this;
    std::istringstream words(tuning);
    for (std::string word; words >> word;) set_from(word, settings_of(changed));
    return is_fused() ? Recipe{backend, changed.shape} : Recipe{backend, {}, changed.options};
}

std::vector<Recipe::Choice> Recipe::choices(const Device& device, const Workload& workload) const {
    Recipe copy = *this;
    std::vector<Choice> all;
    for (const Setting& setting : settings_of(copy)) {
        if (setting.fused != is_fused() ||
            (shape.lanes > 0 && setting.name != "radix" && setting.name != "lanes"))
            continue;
        Choice choice{setting.name, setting.label,
                      setting.help, setting.value(),
                      {},           std::holds_alternative<bool*>(setting.slot)};
        std::ranges::copy_if(setting.values, std::back_inserter(choice.values), [&](std::size_t value) {
            return with(fmt::format("{}={}", setting.name, value)).suits(device, workload);
        });
        if (choice.values.size() > 1) all.push_back(std::move(choice));
    }
    return all;
}

std::vector<std::string> Recipe::alternatives() const {
    if (!is_fused())
        return {"boost=4", "threads=256", "coalesced=128", "threads=64", "coalesced=64", "coalesced=32"};
    if (shape.lanes > 0) return {"radix=4", "lanes=4", "radix=16"};
    if (shape.chained)
        return {"rows=1 columns=1", "radix=4", "radix=8", "radix=16",
                "rows=4 columns=4", "early=1", "chain=0"};
    return {"radix=8",  "radix=16", "early=0",  "early=1",  "rows=1",   "rows=2", "columns=8", "columns=2",
            "radix=32", "tile_y=2", "tile_y=4", "tile_x=8", "by_row=1", "rows=4", "columns=4", "split=1"};
}

std::vector<Recipe> Recipe::with_fallbacks() const {
    const std::vector<std::string> concessions =
        !is_fused()       ? std::vector<std::string>{"complex=1"}
        : shape.lanes > 0 ? std::vector<std::string>{}
                          : std::vector<std::string>{"chain=0", "prefetch=0", "rows=1 columns=1", "radix=32"};
    std::vector<Recipe> recipes{*this};
    for (const std::string& concession : concessions) {
        if (Recipe next = recipes.back().with(concession); next != recipes.back())
            recipes.push_back(std::move(next));
    }
    return recipes;
}

std::string Recipe::loss_to(const Recipe& other) const {
    if (is_fused() != other.is_fused()) return is_fused() ? "the fused kernels" : "VkFFT";
    std::vector<std::string> losses;
    if (shape.chained && !other.shape.chained) losses.emplace_back("chained launches");
    if (shape.prefetches && !other.shape.prefetches) losses.emplace_back("prefetching");
    if (shape.row_lines * shape.column_lines * other.shape.values >
        other.shape.row_lines * other.shape.column_lines * shape.values)
        losses.emplace_back("large work-groups");
    if (!options.through_complex && other.options.through_complex)
        losses.emplace_back("VkFFT's real transforms");
    return losses.empty() ? "its tuning" : fmt::format("{}", fmt::join(losses, " and "));
}

}  // namespace spinodal
