#include "engine/io/raster/vtk.hpp"

#include <bit>
#include <map>

#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

void VtkArray::add_to(Parts& parts) const {
    require_sound_size(size);
    if (components < 1 || components > 100)
        throw InputError("it is damaged: " + name + " has no sound number of components");
    for (std::size_t component = 0; component < components; ++component) {
        parts.push_back(
            {components == 1 ? name : name + ' ' + std::to_string(component + 1), [*this, component] {
                 Raster raster{.axes = size[2] > 1   ? 3
                                       : size[1] > 1 ? 2
                                                     : 1,
                               .size = size,
                               .values = {},
                               .calibration = calibration};
                 const std::vector<double> all = read(raster.count() * components);
                 if (all.size() != raster.count() * components)
                     throw InputError("it is damaged or cut short");
                 const auto stride = [&](std::size_t points) {
                     return static_cast<std::ptrdiff_t>(points * components);
                 };
                 gather(raster, all, {stride(1), stride(size[0]), stride(size[0] * size[1])},
                        static_cast<std::ptrdiff_t>(component));
                 return raster;
             }});
    }
}

NumberType vtk_number_type(std::string_view name, bool big_endian) {
    static const std::map<std::string_view, std::size_t> widths{
        {"8", 1},     {"16", 2},  {"32", 4},   {"64", 8},    {"char", 1},
        {"short", 2}, {"int", 4}, {"long", 8}, {"float", 4}, {"double", 8}};
    const std::string lower = lower_case(first_characters(name, 100));
    const auto width = widths.find(Pattern(R"((\d+|[a-z]+)$)").group_in(lower));
    if (width == widths.end())
        throw InputError("its values are of type '" + lower + "', and only real numbers can be read");
    return {Pattern("float|double").is_in(lower)    ? 'f'
            : Pattern("uint|unsigned").is_in(lower) ? 'u'
                                                    : 'i',
            width->second, big_endian != (std::endian::native == std::endian::big)};
}

std::vector<double> take_ascii_numbers(std::string_view& text, std::size_t count) {
    std::vector<double> numbers;
    while (numbers.size() < count) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n+"), text.size()));
        const std::optional<double> number = take_number(text);
        if (!number || (!text.empty() && text.find_first_of(" \t\r\n") != 0)) break;
        numbers.push_back(*number);
    }
    return numbers;
}

Raster::Size cells_between(Raster::Size points) {
    for (std::size_t& count : points) count -= count > 1 ? 1 : 0;
    return points;
}

}  // namespace spinodal
