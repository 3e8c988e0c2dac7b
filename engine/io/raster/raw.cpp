// Files that are nothing but numbers, with x running fastest.

#include <fmt/format.h>

#include <bit>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

NumberType type_named(const std::string& name) {
    const std::size_t bits = count_from(Pattern(R"((\d+))").group_in(name));
    return {name.front(), bits / 8, name.ends_with("be") != (std::endian::native == std::endian::big)};
}

}  // namespace

std::vector<std::string> raw_types() {
    std::vector<std::string> names{"uint8", "int8"};
    for (const char* order : {"", "be"}) {
        for (const std::string name : {"uint16", "int16", "float32", "uint32", "int32", "float64"})
            names.push_back(name + order);
    }
    return names;
}

bool is_raw_file(const std::filesystem::path& path) {
    static const Pattern ending(R"((?i)\.raw(\.gz)?$)");
    return ending.is_in(path.filename().string());
}

Raster decode_raw(std::string_view bytes, const Reading& reading) {
    if (reading.size.size() > 3 || std::ranges::min(reading.size) < 1)
        throw InputError("its size is one, two or three counts of points, with x first");
    Raster raster = shaped({reading.size.rbegin(), reading.size.rend()});
    std::vector<std::string> fitting;
    for (const std::string& name : raw_types()) {
        if (type_named(name).bytes * raster.count() == bytes.size() &&
            (reading.type.empty() || name == reading.type))
            fitting.push_back(name);
    }
    if (fitting.empty()) {
        throw InputError(
            fmt::format("it has {} bytes, which is {:.6g} for each of {} points. Check its size{}",
                        bytes.size(), static_cast<double>(bytes.size()) / static_cast<double>(raster.count()),
                        raster.size_text(), reading.type.empty() ? "" : " and its type"));
    }
    if (reading.type.empty() && fitting.front() != "uint8") {
        throw OpenChoice(
            fmt::format("it has {} bytes for each point, and does not say what kind of number they are",
                        bytes.size() / raster.count()),
            OpenChoice::Topic::type, fitting);
    }
    return filled(std::move(raster), bytes, type_named(fitting.front()));
}

}  // namespace spinodal
