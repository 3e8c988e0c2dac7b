#pragma once

#include "ui/views/volume_view.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;

namespace spinodal {

/// The controls of a 3D grid: the planes that slice or clip it, and the level of its surface.
class DepthControls : public QWidget {
public:
    DepthControls(Session& session, VolumeView& volume);

private:
    void follow_scenario();
    Range range() const;
    void follow_level();
    void apply();

    Session& session_;
    VolumeView& volume_;
    std::array<double, 3> planes_{0.5, 0.5, 0.5};
    QComboBox* normal_;
    QSlider* depth_;
    QLabel* depth_text_;
    QCheckBox* clip_;
    QWidget* surface_controls_;
    QSlider* level_;
    QLineEdit* level_box_ = nullptr;
    QCheckBox* low_side_;
};

}  // namespace spinodal
