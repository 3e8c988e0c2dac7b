#pragma once

#include "ui/plots/plot_data.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {

/// Places values along one axis of a chart, which spans round ends, so that it seldom moves.
class Scale {
public:
    explicit Scale(PlotData::Axis axis) : axis_(std::move(axis)) {}

    bool takes(double value) const;
    /// The value, or its logarithm.
    double place(double value) const;
    void include(double value);

    Range ends() const;
    std::vector<Tick> ticks(int parts) const;

private:
    PlotData::Axis axis_;
    std::optional<Range> seen_;
};

}  // namespace spinodal
