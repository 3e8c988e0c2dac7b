#pragma once

#include "ui/views/run_view.hpp"
#include "ui/views/volume_scene.hpp"

class QLabel;

namespace spinodal {

/// A 3D field in perspective, beside a colour bar. Dragging turns it, the wheel zooms, and a double click
/// sets it back.
class VolumeView : public RunView {
public:
    VolumeView(Session& session, Place place);

    const VolumeScene& scene() const { return scene_; }
    void set_scene(const VolumeScene& scene);

    Drawing as_drawing() const override;
    void zoom_by(double factor) override;
    void fit() override;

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
    Shading shading(const Caption& shown) const override;
    void arrange() override;
    void show_frame() override;
    void turn(QPointF degrees);
    void place_labels();

    VolumeScene scene_;
    std::array<QLabel*, 3> labels_{};
    QPointF mouse_;
};

}  // namespace spinodal
