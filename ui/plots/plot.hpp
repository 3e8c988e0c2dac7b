#pragma once

#include <QWidget>
#include <functional>

#include "ui/plots/chart_drawing.hpp"
#include "ui/plots/span_drag.hpp"

namespace spinodal {

/// A chart in the window, with a crosshair that reads its values.
class Plot : public QWidget {
public:
    /// What the mouse may do. Each is optional.
    struct Gestures {
        /// The wheel or a drag asks for other ends of an axis, which is 0 for x and 1 for y.
        std::function<void(int axis, Range ends)> zoomed;
        /// By a double click.
        std::function<void()> fitted;
        /// At that x, and it was no part of a double click.
        std::function<void(double)> clicked;
        /// The span, one of its ends, or a new one.
        std::function<void(Range)> span_dragged;
        std::function<void(QPointF)> handle_dragged;
    };

    Plot();

    const PlotData& data() const { return data_; }
    void show_data(PlotData data);
    ChartDrawing drawing() const {
        return {data_, rect(), font(), {palette().text().color(), palette().base().color()}};
    }

    QSize sizeHint() const override { return {380, 220}; }
    QSize minimumSizeHint() const override { return {220, 100}; }

    Gestures gestures;

protected:
    void paintEvent(QPaintEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    /// The mouse from its press on, with the scales as they were then.
    struct Grip {
        QPointF start;
        std::array<Scale, 2> scales;
        QSizeF size;
        std::optional<SpanDrag> span = {};
        bool holds_handle = false;
        bool has_moved = false;
    };

    bool is_on_handle(const ChartDrawing& drawn, QPointF position) const;
    void drag(QPointF position);

    PlotData data_;
    std::optional<QPointF> mouse_;
    std::optional<Grip> grip_;
    QTimer* click_;
    double clicked_x_ = 0;
};

}  // namespace spinodal
