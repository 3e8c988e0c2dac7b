#pragma once

#include <QWidget>

class QCheckBox;
class QSpinBox;
class QToolButton;

namespace spinodal {

class Session;
class ViewGrid;

/// The choice of what the field's views show: a quantity, its style in 3D, others beside it, the difference
/// between runs, contours and vectors.
class SubjectControls : public QWidget {
public:
    SubjectControls(Session& session, ViewGrid& grid);

private:
    void follow_scenario();
    void list_beside();

    Session& session_;
    QWidget* field_;
    QWidget* style_;
    QToolButton* beside_;
    QCheckBox* difference_;
    QWidget* vectors_;
    QWidget* vector_style_;
    QSpinBox* contours_;
};

}  // namespace spinodal
