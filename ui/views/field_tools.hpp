#pragma once

#include <QWidget>

#include "engine/run/starts/brush.hpp"

class QButtonGroup;
class QCheckBox;
class QLineEdit;

namespace spinodal {

class SectionView;
class Session;

/// What a drag on the field's section does: pan, paint, or draw the line of a profile.
class FieldTools : public QWidget {
public:
    FieldTools(Session& session, SectionView& view);

    /// A row of its own, which it shows while the brush is chosen.
    QWidget* brush_controls() const { return brush_controls_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    enum Tool { pan, brush, line };
    class Marks;

    QWidget* make_brush_controls();
    void follow_tool();
    void drag(QPointF position, bool starts, bool shifted);
    double radius() const;

    Session& session_;
    SectionView& view_;
    QButtonGroup* tools_;
    QLineEdit* radius_;
    QLineEdit* value_;
    QCheckBox* keeps_mean_;
    QWidget* brush_controls_;
    Marks* marks_;
    std::optional<QPointF> mouse_;
    std::optional<Dab> stroke_;  ///< Its latest piece, while the button is down.
};

}  // namespace spinodal
