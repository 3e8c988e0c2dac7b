#pragma once

#include <QWidget>

namespace spinodal {

class FieldTools;
class LookControls;
class Session;
class ViewGrid;

/// The field's views, with the controls of what they show and how. No control moves them when it appears.
class FieldPage : public QWidget {
public:
    explicit FieldPage(Session& session);

    ViewGrid& grid() const { return *grid_; }
    LookControls& looks() const { return *looks_; }
    /// As that of a Pane.
    QAction* maximise_action() const { return maximise_; }
    /// Leaves only the views, the tools and the timeline.
    void set_plain(bool plain);

private:
    void follow_scenario();

    Session& session_;
    ViewGrid* grid_;
    QAction* maximise_;
    QWidget* subjects_;
    QWidget* depth_controls_;
    LookControls* looks_;
    FieldTools* tools_;
    QWidget* options_;
};

}  // namespace spinodal
