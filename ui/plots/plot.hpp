#pragma once

#include <QImage>
#include <QPointF>
#include <QWidget>
#include <memory>
#include <optional>

namespace spinodal {

/// What a chart shows. Points that a logarithmic axis cannot take are left out.
struct PlotData {
    struct Axis {
        QString name;
        bool log = false;
        /// On a logarithmic axis, the most decades to show below the largest value.
        double decades = 30;
    };
    struct Mark {
        QPointF point;
        QString note;
    };
    struct Rule {
        double x = 0;
        QString label;
    };

    Axis x;
    Axis y;
    std::vector<std::vector<QPointF>> curves;
    QStringList names;  ///< Of the curves, where they need a legend.
    std::vector<Mark> marks;
    std::optional<Rule> rule;  ///< An upright line.
    QString note = {};         ///< A sentence for beneath the chart.
};

/// A line chart. This is the only class that knows Qt Charts.
class Plot : public QWidget {
public:
    Plot();
    ~Plot() override;

    const PlotData& data() const { return data_; }
    void show_data(PlotData data);

    /// For print: black on white, whatever the theme and the window's size.
    static QImage render_image(const PlotData& data);
    static QByteArray render_svg(const PlotData& data);

    QSize sizeHint() const override { return {380, 220}; }
    QSize minimumSizeHint() const override { return {220, 120}; }

private:
    class Chart;

    PlotData data_;
    std::unique_ptr<Chart> chart_;
};

}  // namespace spinodal
