// What the decoders share: from the samples of a file to the values of a raster.

#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/system/parallel.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

template <typename Number>
bool append_as(std::vector<double>& values, std::string_view data, NumberType type) {
    if (type.bytes != sizeof(Number)) return false;
    const std::size_t start = values.size();
    const std::size_t count = data.size() / sizeof(Number);
    if (values.empty()) reserve_in_parallel(values, std::max(count, values.capacity()));
    values.resize(start + count);
    in_parallel(count, 1 << 20, [&](std::size_t i, std::size_t end) {
        for (std::array<char, sizeof(Number)> bytes{}; i < end; ++i) {
            std::memcpy(bytes.data(), data.data() + i * bytes.size(), bytes.size());
            if (type.swapped) std::ranges::reverse(bytes);
            Number number{};
            std::memcpy(static_cast<void*>(&number), bytes.data(), bytes.size());
            values[start + i] = static_cast<double>(number);
        }
    });
    return true;
}

template <typename... Numbers>
bool append_any(std::vector<double>& values, std::string_view data, NumberType type) {
    return (append_as<Numbers>(values, data, type) || ...);
}

}  // namespace

std::size_t count_from(std::string_view text) {
    const double count = number_from<double>(text).value_or(0);
    return count > 0 && count == std::floor(count) ? static_cast<std::size_t>(std::min(count, 1e15)) : 0;
}

void append_numbers(std::vector<double>& values, std::string_view data, NumberType type) {
    const bool known =
        type.kind == 'f' ? append_any<Eigen::half, float, double, long double>(values, data, type)
        : type.kind == 'i'
            ? append_any<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(values, data, type)
            : append_any<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(values, data, type);
    if (!known)
        throw InputError(fmt::format("its numbers have {} bytes each, which is not supported", type.bytes));
}

Raster filled(Raster raster, std::string_view data, NumberType type) {
    const std::size_t wanted = raster.count() * type.bytes;
    if (data.size() < wanted)
        throw InputError(
            fmt::format("it is cut short: it has {} of the {} bytes of its values", data.size(), wanted));
    raster.values.reserve(raster.count());
    append_numbers(raster.values, data.substr(0, wanted), type);
    return raster;
}

void require_sound_size(const Raster::Size& size) {
    const double count =
        static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
    if (count == 0) throw InputError("it holds no values");
    if (count > Raster::most_values)
        throw InputError(
            fmt::format("it holds {:.3g} values, and the most that can be read are 1024³", count));
}

Raster shaped(std::vector<std::size_t> shape) {
    if (shape.size() > 3 && shape.back() == 1) shape.pop_back();  // One component at each point.
    while (shape.size() > 3 && std::ranges::count(shape, 1) > 0) shape.erase(std::ranges::find(shape, 1));
    if (shape.empty() || shape.size() > 3)
        throw InputError(fmt::format("it has {} axes, and a field has one, two or three", shape.size()));
    Raster raster{.axes = static_cast<int>(shape.size()), .values = {}};
    std::copy(shape.rbegin(), shape.rend(), raster.size.begin());
    require_sound_size(raster.size);
    return raster;
}

void gather(Raster& raster, std::span<const double> values, const std::array<std::ptrdiff_t, 3>& strides,
            std::ptrdiff_t first) {
    std::vector<double> ordered;
    ordered.reserve(raster.count());
    for (std::size_t z = 0; z < raster.size[2]; ++z) {
        for (std::size_t y = 0; y < raster.size[1]; ++y) {
            for (std::size_t x = 0; x < raster.size[0]; ++x)
                ordered.push_back(values[first + x * strides[0] + y * strides[1] + z * strides[2]]);
        }
    }
    raster.values = std::move(ordered);
}

void append_grey(std::vector<double>& values, std::size_t count, double white,
                 const std::function<std::array<double, 4>(std::size_t)>& pixel) {
    const std::size_t start = values.size();
    bool is_black = true;
    bool has_hole = false;
    for (std::size_t i = 0; i < count; ++i) {
        const auto [red, green, blue, opacity] = pixel(i);
        // The luma of ITU-R BT.601, in whole numbers so that a grey pixel keeps its value.
        values.push_back((299 * red + 587 * green + 114 * blue) / (1000 * white));
        is_black &= values.back() == 0;
        has_hole |= opacity == 0;
    }
    for (std::size_t i = 0; is_black && has_hole && i < count; ++i) values[start + i] = pixel(i)[3] / white;
}

}  // namespace spinodal
