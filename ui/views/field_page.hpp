#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;

namespace spinodal {

class SectionView;
class Session;

/// The field's view, with the controls of its look and, on a 3D grid, of its slice.
class FieldPage : public QWidget {
public:
    explicit FieldPage(Session& session);

    SectionView& view() { return *view_; }

private:
    QWidget* make_look_controls();
    QWidget* make_slice_controls();
    void apply_look();
    void apply_slice();
    void follow_grid();
    void follow_range();

    Session& session_;
    SectionView* view_;
    QCheckBox* fixed_range_;
    QLineEdit* low_;
    QLineEdit* high_;
    QCheckBox* smooth_;
    QWidget* slice_controls_ = nullptr;
    QComboBox* normal_;
    QSlider* depth_;
    QLabel* depth_text_;
};

}  // namespace spinodal
