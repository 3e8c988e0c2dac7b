#pragma once

#include <QWidget>

#include "engine/run/starts/brush.hpp"

class QButtonGroup;
class QCheckBox;
class QLineEdit;

namespace spinodal {

class SectionView;
class Session;
class ViewGrid;

/// What the mouse does on a field's section: pan, paint, draw the line of a profile, or place probes.
class FieldTools : public QWidget {
public:
    FieldTools(Session& session, ViewGrid& grid);

    /// A row of its own, to show while the brush is chosen.
    QWidget* brush_controls() const { return brush_controls_; }
    void on_brush_chosen(std::function<void(bool)> chosen) { brush_chosen_ = std::move(chosen); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    enum Tool { pan, brush, line, probe };
    class Marks;

    QWidget* make_brush_controls();
    void follow_tool();
    void drag(const SectionView& view, QPointF position, bool starts, bool shifted);
    /// Removes the probe there, or else adds one.
    void toggle_probe(const SectionView& view, QPointF position);
    double radius() const;

    Session& session_;
    QButtonGroup* tools_;
    QLineEdit* radius_;
    QLineEdit* value_;
    QCheckBox* keeps_mean_;
    QWidget* brush_controls_;
    std::function<void(bool)> brush_chosen_ = [](bool) {};
    std::map<const QObject*, Marks*> marks_;  ///< By their views.
    std::optional<Dab> stroke_;               ///< Its latest piece, while the button is down.
};

}  // namespace spinodal
