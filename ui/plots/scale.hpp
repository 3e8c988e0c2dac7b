#pragma once

#include "ui/plots/plot_data.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {

/// Places values along one axis of a chart, which spans round ends, so that it seldom moves.
class Scale {
public:
    explicit Scale(PlotData::Axis axis) : axis_(std::move(axis)) {}

    bool takes(double value) const;
    /// And it lies between any ends that the axis was given.
    bool shows(double value) const;
    /// The value, or its logarithm.
    double place(double value) const;
    void include(double value);

    Range ends() const;
    /// Shares of the axis run from 0 to 1, and ticks have such values too.
    double share_of(double value) const { return ends().fraction_at(place(value)); }
    double value_at(double share) const;
    std::vector<Tick> ticks(int parts) const;

private:
    Range round_ends() const;

    PlotData::Axis axis_;
    std::optional<Range> seen_;
};

}  // namespace spinodal
