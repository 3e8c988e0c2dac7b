#pragma once

#include <QWidget>

#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// Named bars that lie one beneath another, above an axis.
class BarChart : public QWidget {
public:
    struct Bar {
        QString name;
        double value = 0;  ///< NaN for no bar.
        QString text;      ///< At its end.
        QColor colour;
        QString tip;
    };

    const std::vector<Bar>& bars() const { return bars_; }
    void show_bars(std::vector<Bar> bars, PlotData::Axis axis);

    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    double row_height() const;

    std::vector<Bar> bars_;
    PlotData::Axis axis_;
};

}  // namespace spinodal
