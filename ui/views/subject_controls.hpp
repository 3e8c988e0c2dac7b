#pragma once

#include <QWidget>

class QSpinBox;
class QToolButton;

namespace spinodal {

class Session;

/// The choice of what the field's views show: a quantity, its style in 3D, others beside it, contours and
/// vectors.
class SubjectControls : public QWidget {
public:
    explicit SubjectControls(Session& session);

private:
    void follow_scenario();
    void list_beside();

    Session& session_;
    QWidget* field_;
    QWidget* style_;
    QToolButton* beside_;
    QWidget* vectors_;
    QWidget* vector_style_;
    QSpinBox* contours_;
};

}  // namespace spinodal
