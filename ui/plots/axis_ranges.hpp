#pragma once

#include <QToolButton>
#include <functional>

#include "ui/plots/plot_data.hpp"

class QLabel;
class QLineEdit;

namespace spinodal {

/// A button that opens boxes for the ends of a chart's axes. An end is forgotten when its axis comes to show
/// something else.
class AxisRanges : public QToolButton {
public:
    AxisRanges(const QString& name, const std::function<void()>& changed);

    /// Gives the axes the ends that were typed.
    void apply(PlotData& data);
    /// Those alone, for x or y, where they are sound.
    PlotData::Axis typed(int axis) const;
    /// Types them, with as few digits as suit their distance.
    void set(int axis, Range ends);
    void clear();

private:
    struct Row {
        QLabel* name = nullptr;
        std::array<QLineEdit*, 2> ends{};
    };

    std::array<Row, 2> rows_;
    QLabel* error_;
};

}  // namespace spinodal
