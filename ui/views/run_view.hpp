#pragma once

#include <QWidget>

#include "ui/views/shading.hpp"

namespace spinodal {

class Canvas;
class Session;
class WatchedRun;

/// What the views of a section and of a volume share: a canvas with one quantity of one run. Runs that are
/// compared have one colour scale, and each is headed by its label. A click selects the run.
class RunView : public QWidget {
    Q_OBJECT

public:
    /// Its place among the session's runs, or none for whichever is selected.
    using Place = std::optional<std::size_t>;

    const Look& look() const { return look_; }
    const Canvas& canvas() const { return *canvas_; }
    Place place() const { return place_; }
    WatchedRun& run() const;
    const Caption& caption() const;
    void set_smooth(bool smooth);

    /// A figure's panel that shows what this does.
    virtual Drawing as_drawing() const = 0;
    virtual void zoom_by(double factor) = 0;
    virtual void fit() = 0;

signals:
    void pressed();
    /// Its zoom or its camera has changed, or its size.
    void arranged();

protected:
    RunView(Session& session, Place place, Quantity quantity);

    virtual Shading shading(const Caption& shown) const = 0;
    /// Lays the canvas out, and tells the engine what to draw.
    virtual void arrange() = 0;
    /// After the look has followed a new frame, while the view is visible.
    virtual void show_frame() = 0;

    /// Changes what its run watches. A view of the selected run takes its quantity from all others.
    void tell_engine(const std::function<void(Watch&)>& change);
    /// Above the canvas, after any run's label.
    void paint_heading(QPainter& painter, const QString& text) const;
    void mousePressEvent(QMouseEvent* event) override;

    Session& session_;
    Look look_;
    Canvas* canvas_;

private:
    void follow_look();

    Place place_;
};

}  // namespace spinodal
