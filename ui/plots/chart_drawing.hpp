#pragma once

#include <QFontMetricsF>
#include <QPen>

#include "ui/plots/scale.hpp"

class QPainter;

namespace spinodal {

/// A chart laid out in a rectangle, on the screen and on paper alike. Any thread may draw one. It cuts its
/// curves at its edges itself, since an SVG file takes no clipping.
class ChartDrawing {
public:
    struct Inks {
        QColor text = Qt::black;
        QColor paper = Qt::white;
    };

    /// The data must outlive it.
    ChartDrawing(const PlotData& data, const QRectF& bounds, const QFont& font, Inks inks);

    void paint(QPainter& painter) const;
    /// An upright line there, with the values of the curves that it crosses.
    void paint_crosshair(QPainter& painter, QPointF position) const;
    /// The lines of that reading. Near a mark, they end with its note.
    QStringList reading_at(QPointF position) const;

    /// Within the axes.
    const QRectF& area() const { return area_; }
    const Scale& x() const { return x_; }
    /// That of the first strip, as are the next two.
    const Scale& y() const { return strips_.front().y; }
    QPointF position_of(QPointF point) const { return position_in(strips_.front(), point); }
    QPointF point_at(QPointF position) const;

private:
    /// A band of the chart with a vertical axis of its own.
    struct Strip {
        QString name;
        Scale y;
        QRectF area = {};
    };
    struct Entry {
        QPen pen;
        QString name;
        QPointF place = {};
    };
    struct Crossing {
        std::size_t curve;
        QPointF point;
    };

    double line() const { return metrics_.height(); }
    const Strip& strip_of(const PlotData::Curve& curve) const;
    QPointF position_in(const Strip& strip, QPointF point) const;
    QPen pen_of(std::size_t curve) const;
    std::vector<Tick> y_ticks(const Strip& strip) const;
    /// Returns the height that it takes.
    double arrange_legend();
    std::vector<Crossing> crossings_at(QPointF position) const;

    void paint_axes(QPainter& painter) const;
    void paint_band(QPainter& painter, std::size_t number) const;
    void paint_curve(QPainter& painter, std::size_t number) const;
    void paint_marks(QPainter& painter) const;

    const PlotData& data_;
    QRectF bounds_;
    QFont font_;
    QFontMetricsF metrics_;
    Inks inks_;
    Scale x_;
    std::vector<Strip> strips_;
    std::vector<Entry> legend_;
    QRectF area_;
};

}  // namespace spinodal
