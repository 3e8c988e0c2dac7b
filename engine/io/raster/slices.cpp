#include "engine/io/raster/slices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

/// Not one of the hidden twins that macOS writes beside each file.
bool is_slice(const std::string& name) {
    const std::filesystem::path path(name);
    return is_array_file(path) && !path.filename().string().starts_with('.');
}

std::vector<std::size_t> numbers_in(const std::string& name) {
    static const Pattern letters(R"(\D+)");
    std::vector<std::size_t> numbers;
    for (const std::string& digits : letters.split(name)) {
        if (!digits.empty()) numbers.push_back(count_from(digits));
    }
    return numbers;
}

}  // namespace

std::vector<std::string> array_files_in(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    std::error_code is_unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, is_unreadable)) {
        if (entry.is_regular_file(is_unreadable) && is_slice(entry.path().filename().string()))
            names.push_back(entry.path().filename().string());
    }
    return names;
}

std::vector<std::string> slices_among(std::vector<std::string> names) {
    std::erase_if(names, std::not_fn(is_slice));
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(numbers_in(name), name); });
    static const Pattern digits(R"(\d+)");
    const auto leap = [&](std::size_t i) {
        std::vector<std::size_t> leaps = numbers_in(names[i]);
        std::ranges::transform(leaps, numbers_in(names[i - 1]), leaps.begin(), std::minus());
        return leaps;
    };
    for (std::size_t i = 1; i < names.size(); ++i) {
        if (digits.replace(names[i], "0") != digits.replace(names[0], "0"))
            throw InputError(fmt::format("{} and {} are not of one series of slices. Move the others out",
                                         names[0], names[i]));
    }
    for (std::size_t i = 2; i < names.size(); ++i) {
        if (leap(i) == leap(1)) continue;
        throw InputError(
            fmt::format("the numbers of its slices are not evenly spaced at {}, {} and {}. Is one missing?",
                        names[i - 2], names[i - 1], names[i]));
    }
    return names;
}

Raster stacked(const std::vector<std::string>& names, const std::function<Raster(const std::string&)>& read) {
    Raster stack = read(names.front());
    if (names.size() == 1) return stack;
    if (stack.size[2] > 1) throw InputError(names.front() + " is a stack, and no slice");
    require_sound_size({stack.size[0], stack.size[1], names.size()});
    stack.values.reserve(stack.count() * names.size());
    for (const std::string& name : std::span(names).subspan(1)) {
        const Raster slice = read(name);
        if (slice.size != stack.size)
            throw InputError(fmt::format("{} has {} points, but {} has {}", name, slice.size_text(),
                                         names.front(), stack.size_text()));
        if (slice.is_grey != stack.is_grey || slice.grey_levels != stack.grey_levels)
            throw InputError(fmt::format("{} has another kind of numbers than {}", name, names.front()));
        stack.values.insert(stack.values.end(), slice.values.begin(), slice.values.end());
    }
    stack.axes = 3;
    stack.size[2] = names.size();
    return stack;
}

}  // namespace spinodal
