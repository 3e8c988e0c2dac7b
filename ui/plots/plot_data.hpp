#pragma once

#include <QPointF>
#include <QStringList>
#include <optional>

#include "engine/analysis/section.hpp"

namespace spinodal {

/// What a chart shows. Points that a logarithmic axis cannot take are left out.
struct PlotData {
    struct Axis {
        QString name;
        bool log = false;
        /// On a logarithmic axis, the most decades to show below the largest value.
        double decades = 30;
        /// Its ends. Without them, it takes in all that the chart shows.
        std::optional<double> low = {};
        std::optional<double> high = {};

        /// What is wrong with those, or null.
        const char* fault() const;
    };
    struct Curve {
        static constexpr int ink = -2;  ///< The colour of the text.

        std::vector<QPointF> points;
        QString name = {};                  ///< For the legend, where it needs one.
        int colour = -1;                    ///< By default its own number.
        Qt::PenStyle line = Qt::SolidLine;  ///< Without one, each point is a dot.
        std::vector<double> errors = {};    ///< Half the height of a bar at each point; NaN for none.
        std::size_t strip = 0;
        bool is_foreign = false;        ///< Its name is that of a file or a column, and is shown as it is.
        std::vector<double> band = {};  ///< Half the height of a shaded band, likewise.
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
    std::vector<Curve> curves = {};
    std::vector<Mark> marks = {};
    std::optional<Rule> rule = {};    ///< An upright line.
    std::optional<Range> span = {};   ///< A shaded stretch of x.
    std::optional<Mark> handle = {};  ///< A point to drag.
    QString note = {};                ///< A sentence for beneath the chart.
    /// For quantities that have different units, the names of their axes. Each gets a band of the chart,
    /// unless `y` has an end.
    QStringList strips = {};
    bool is_of_time = false;

    /// The points of all curves, one to a line.
    std::string csv() const;
};

/// The charts of several runs as one, in which each run has its colour and its label. The axes and all else
/// are those of the `chosen` one.
PlotData overlaid(std::vector<PlotData> charts, const QStringList& labels, std::size_t chosen);

}  // namespace spinodal
