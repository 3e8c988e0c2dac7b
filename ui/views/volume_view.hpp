#pragma once

#include <QWidget>

#include "ui/views/figure.hpp"
#include "ui/views/orbit.hpp"

class QLabel;
class QOpenGLShaderProgram;

namespace spinodal {

class Canvas;
class Session;

/// A 3D field in perspective (resources/shaders/volume.frag), beside a colour bar. Dragging turns it, the
/// wheel zooms, and a double click sets it back.
class VolumeView : public QWidget {
public:
    struct Settings {
        enum class Style { volume, isosurface, planes };
        Style style = Style::isosurface;
        double threshold = 0.5;                       ///< As a share of the colour range.
        bool low_side = false;                        ///< The matter lies below it.
        std::array<double, 3> planes{0.5, 0.5, 0.5};  ///< As shares of the sides.
        std::optional<int> clipped_axis;              ///< What lies in front of its plane is cut away.
    };

    explicit VolumeView(Session& session);

    void set_look(const Look& look);
    void set_settings(const Settings& settings);
    const Canvas& canvas() const { return *canvas_; }

    /// As it is on the screen, at its finest.
    QImage picture();

    void zoom_by(double factor);
    void fit();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const Caption& caption() const;
    QVector3D sides() const;
    void set_uniforms(QOpenGLShaderProgram& program) const;
    void turn(QPointF degrees);
    void arrange();
    void place_labels();

    Session& session_;
    Look look_{.quantity = Quantity::volume};
    Settings settings_;
    Orbit orbit_;
    Canvas* canvas_;
    std::array<QLabel*, 3> labels_{};
    QPointF mouse_;
};

}  // namespace spinodal
