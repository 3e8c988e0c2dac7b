#include <fmt/core.h>

#include <QFloat16>
#include <algorithm>
#include <cstring>

#include "engine/raster/decoders.hpp"

namespace spinodal {
namespace {

template <typename Number>
bool append_as(std::vector<double>& values, std::string_view data, NumberType type) {
    if (type.bytes != sizeof(Number)) return false;
    std::array<char, sizeof(Number)> bytes{};
    for (std::size_t at = 0; at + bytes.size() <= data.size(); at += bytes.size()) {
        std::memcpy(bytes.data(), data.data() + at, bytes.size());
        if (type.swapped) std::ranges::reverse(bytes);
        Number number{};
        std::memcpy(static_cast<void*>(&number), bytes.data(), bytes.size());
        values.push_back(static_cast<double>(number));
    }
    return true;
}

template <typename... Numbers>
bool append_any(std::vector<double>& values, std::string_view data, NumberType type) {
    return (append_as<Numbers>(values, data, type) || ...);
}

}  // namespace

void append_numbers(std::vector<double>& values, std::string_view data, NumberType type) {
    const bool known =
        type.kind == 'f' ? append_any<qfloat16, float, double, long double>(values, data, type)
        : type.kind == 'i'
            ? append_any<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(values, data, type)
            : append_any<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(values, data, type);
    if (!known)
        throw InputError(fmt::format("its numbers have {} bytes each, which is not supported", type.bytes));
}

}  // namespace spinodal
