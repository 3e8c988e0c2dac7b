#pragma once

#include "ui/views/run_view.hpp"

namespace spinodal {

/// A section of the field or the spectrum, at its true aspect, within axes and beside a colour bar.
/// The wheel zooms, dragging pans, and a double click fits it again.
class SectionView : public RunView {
    Q_OBJECT

public:
    SectionView(Session& session, Place place, Quantity quantity);

    Drawing as_drawing() const override;
    void set_tiled(bool tiled);
    void zoom_by(double factor) override;
    void fit() override { fit_at(1); }
    /// Centres it, at that multiple of the size that fits.
    void fit_at(double zoom);

    /// Takes on the zoom and the place of another.
    void follow(const SectionView& other);
    const Viewport& viewport() const { return viewport_; }

    /// The coordinates of the field's grid point at a position in the widget, and back. A mirror image gives
    /// those of its original.
    std::array<double, 3> place_at(QPointF position) const;
    QPointF position_of(const std::array<double, 3>& place) const;
    double pixels_per_length() const;

    QSize sizeHint() const override { return {380, 260}; }
    QSize minimumSizeHint() const override { return {200, 120}; }

signals:
    /// The coordinates and the value under the mouse; empty when it has left.
    void pointed(const QString& reading);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Shading shading(const Caption& shown) const override;
    void show_frame() override;
    void arrange() override;
    void ask_for_picture();
    void zoom_about(QPointF position, double factor);
    void pan(QPointF pixels);
    /// The fractions of the section's sides at a position in the widget.
    QPointF fraction_at(QPointF position) const;
    QString reading() const;

    Viewport viewport_;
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
