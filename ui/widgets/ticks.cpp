#include "ui/widgets/ticks.hpp"

#include <algorithm>
#include <cmath>

#include "ui/widgets/labels.hpp"

namespace spinodal {
namespace {

int exponent_of(double value) {
    return static_cast<int>(std::floor(std::log10(value) + 1e-9));
}

/// `step` is the least difference to show, and `largest` the size of the largest label beside this one.
QString label(double value, double step, double largest) {
    if (value == 0) return "0";
    const int exponent = exponent_of(largest);
    const int last_digit = exponent_of(step);
    QString text = QString::number(value, 'f', std::max(0, -last_digit));
    if (exponent < -3 || exponent > 4) {
        const int own = exponent_of(std::abs(value));
        text = QString::number(value / std::pow(10, own), 'g', std::max(1, own - last_digit + 1)) + "×10" +
               superscript(own);
        if (text.startsWith("1×")) text.remove(0, 2);
    }
    return text.replace('-', u'−');
}

}  // namespace

double tick_step(Range range, int parts) {
    const double least = range.width() / std::max(parts, 1);
    const double unit = std::pow(10, exponent_of(least));
    for (const double digit : {1, 2, 5}) {
        if (digit * unit >= least * (1 - 1e-9)) return digit * unit;
    }
    return 10 * unit;
}

std::vector<Tick> linear_ticks(Range range, int parts) {
    const double largest = std::max(std::abs(range.low), std::abs(range.high));
    if (!std::isfinite(range.width())) return {};
    if (range.width() <= 1e-13 * largest || range.width() < 1e-290) {
        return {{range.low, number_text(range.low)}};
    }
    const double step = tick_step(range, parts);
    std::vector<Tick> ticks;
    for (auto i = std::llround(std::ceil(range.low / step - 1e-6));
         static_cast<double>(i) <= range.high / step + 1e-6; ++i) {
        const double value = static_cast<double>(i) * step;
        ticks.push_back({value, label(value, step, largest)});
    }
    return ticks;
}

std::vector<Tick> log_ticks(Range range, int parts) {
    std::vector<Tick> ticks;
    if (range.width() < 0.8) {
        ticks = linear_ticks({std::pow(10, range.low), std::pow(10, range.high)}, parts);
        for (Tick& tick : ticks) tick.value = std::log10(tick.value);
        return ticks;
    }
    const int stride = static_cast<int>(std::ceil(range.width() / std::max(parts, 1)));
    const bool between = range.width() < 2 || 3 * range.width() <= parts;
    const bool powers = range.low < -3.5 || range.high > 4.5;
    for (int decade = static_cast<int>(std::floor(range.low)); decade <= range.high + 1e-9; ++decade) {
        for (const double digit : {1, 2, 5}) {
            const double place = decade + std::log10(digit);
            if ((digit > 1 && !between) || decade % stride != 0 || place < range.low - 1e-9 ||
                place > range.high + 1e-9)
                continue;
            const double unit = std::pow(10, decade);
            ticks.push_back({place, label(digit * unit, unit, powers ? 1e9 : unit)});
        }
    }
    return ticks;
}

}  // namespace spinodal
