#include "engine/io/raster/labels.hpp"
#include "engine/support/system/parallel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace spinodal {
namespace {

double label_at(const Raster& raster, double value) {
    const auto [black, white] = raster.grey_levels;
    return raster.is_grey ? std::rint(black + (white - black) * value) : value;
}

/// A file in single precision holds only the nearest number to a label such as 0.1.
bool is_label(double number, double label) {
    return number == label ||
           (label != std::rint(label) && std::abs(number - label) < 1e-7 * std::abs(label));
}

}  // namespace

std::string labels_text(const Raster& raster) {
    constexpr std::size_t most = 12;
    std::set<double> found;
    for (const double value : raster.values) {
        if (!std::isnan(value)) found.insert(label_at(raster, value));
        if (found.size() > most) break;
    }
    return fmt::format("{:.8g}{}", fmt::join(found, ", "), found.size() > most ? ", …" : "");
}

void require_labels(const Raster& raster, std::span<const double> labels) {
    const auto is_held = [&](double value) {
        return std::ranges::any_of(labels, std::bind_front(is_label, label_at(raster, value)));
    };
    if (std::ranges::none_of(raster.values, is_held))
        throw InputError(fmt::format("no point has the label {}. Its values are {}",
                                     fmt::join(labels, " or "), labels_text(raster)));
}

Raster phase_of(Raster raster, std::span<const double> labels) {
    in_parallel(raster.values.size(), 1 << 18, [&](std::size_t first, std::size_t end) {
        for (double& value : std::span(raster.values).subspan(first, end - first)) {
            if (!std::isnan(value))
                value =
                    std::ranges::any_of(labels, std::bind_front(is_label, label_at(raster, value))) ? 1 : 0;
        }
    });
    raster.is_grey = true;
    raster.grey_levels = {0, 1};
    return raster;
}

}  // namespace spinodal
