#pragma once

#include <QWidget>

#include "ui/views/shading.hpp"

namespace spinodal {

class Canvas;
class Session;

/// A section of the field or the spectrum, at its true aspect, within axes and beside a colour bar.
/// The wheel zooms, dragging pans, and a double click fits it again.
class SectionView : public QWidget {
    Q_OBJECT

public:
    SectionView(Session& session, const Look& look);

    const Look& look() const { return look_; }
    void set_look(const Look& look);
    const Canvas& canvas() const { return *canvas_; }

    void set_tiled(bool tiled);
    void zoom_by(double factor);
    /// Centres it, at that multiple of the size that fits.
    void fit(double zoom = 1);

    /// Takes on the zoom and the place of another.
    void follow(const SectionView& other);
    const Viewport& viewport() const { return viewport_; }

    /// The coordinates of the field's grid point at a position in the widget, and back.
    std::array<double, 3> place_at(QPointF position) const;
    QPointF position_of(const std::array<double, 3>& place) const;
    double pixels_per_length() const;

    QSize sizeHint() const override { return {380, 260}; }
    QSize minimumSizeHint() const override { return {200, 120}; }

signals:
    /// The coordinates and the value under the mouse; empty when it has left.
    void pointed(const QString& reading);
    void arranged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const Caption& caption() const;
    Shading shading(const Caption& shown) const;
    void show_frame();
    void arrange();
    void tell_engine();
    void zoom_about(QPointF position, double factor);
    void pan(QPointF pixels);
    /// The fractions of the section's sides at a position in the widget.
    QPointF fraction_at(QPointF position) const;
    QString reading() const;

    Session& session_;
    Look look_;
    Viewport viewport_;
    Canvas* canvas_;
    bool tiled_ = false;
    bool shows_preview_ = false;
    double zoom_ = 1;
    QPointF centre_{0.5, 0.5};
    std::optional<QPointF> mouse_;  ///< In the window, since the view may move beneath a mouse at rest.
    Grid arranged_grid_;
    Section arranged_section_;
    Units arranged_units_;
    QString reading_;
};

}  // namespace spinodal
