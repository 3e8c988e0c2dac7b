#pragma once

#include <QWidget>

#include "ui/views/volume_scene.hpp"

class QLabel;

namespace spinodal {

class Canvas;
class Session;

/// A 3D field in perspective, beside a colour bar. Dragging turns it, the
/// wheel zooms, and a double click sets it back.
class VolumeView : public QWidget {
public:
    explicit VolumeView(Session& session);

    const Look& look() const { return look_; }
    void set_look(const Look& look);
    const VolumeScene& scene() const { return scene_; }
    void set_scene(const VolumeScene& scene);
    const Canvas& canvas() const { return *canvas_; }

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
    void turn(QPointF degrees);
    void arrange();
    void place_labels();

    Session& session_;
    Look look_{.quantity = Quantity::volume};
    VolumeScene scene_;
    Canvas* canvas_;
    std::array<QLabel*, 3> labels_{};
    QPointF mouse_;
};

}  // namespace spinodal
