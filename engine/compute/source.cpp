#include "engine/compute/source.hpp"

#include <fmt/format.h>

#include "resources/embedded.hpp"

namespace spinodal {

std::string definitions(std::initializer_list<std::pair<const char*, std::size_t>> values) {
    std::string text;
    for (const auto& [name, value] : values) text += fmt::format("#define {} {}\n", name, value);
    return text;
}

std::string precision_source(Precision precision) {
    return definitions({{"DOUBLE", precision == Precision::fp64 ? 1 : 0}}) + embedded("kernels/precision.cl");
}

}  // namespace spinodal
