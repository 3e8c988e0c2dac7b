#pragma once

#include <QString>
#include <vector>

#include "engine/io/results/colormap.hpp"

namespace spinodal {

struct Tick {
    double value = 0;
    QString label;

    bool operator==(const Tick&) const = default;
};

/// The smallest of 1, 2, 5, 10, … that cuts the range into no more than that many parts.
double tick_step(Range range, int parts);

/// Round values within the range, labelled with the digits that tell them apart.
std::vector<Tick> linear_ticks(Range range, int parts);

/// The same on a logarithmic axis. The range and the ticks' values are logarithms to base 10.
std::vector<Tick> log_ticks(Range range, int parts);

}  // namespace spinodal
