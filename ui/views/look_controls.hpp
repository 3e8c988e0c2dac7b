#pragma once

#include <QWidget>

#include "engine/model/scenario/drawing.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QToolButton;

namespace spinodal {

class RunView;
class Session;
class ViewGrid;

/// How the views are drawn. The colour map and the range are those of one view, which a click or a list
/// chooses.
class LookControls : public QWidget {
public:
    LookControls(Session& session, ViewGrid& grid);

    /// Offers a view that lies elsewhere too.
    void add_view(RunView& view);

private:
    const RunView& chosen() const;
    void follow_scenario();
    void list_views();
    void follow_view();
    void choose_colormap(const std::string& name);
    void fix_range();
    /// Changes the entry of view.looks for the chosen view.
    void edit_look(const std::function<void(Drawing&)>& change);
    void list_walls();

    Session& session_;
    ViewGrid& grid_;
    std::vector<RunView*> others_;
    std::vector<RunView*> offered_;
    QComboBox* views_;
    QComboBox* colormap_;
    QCheckBox* smooth_;
    QCheckBox* tile_;
    QToolButton* mirror_;
    QCheckBox* fixed_range_;
    QLineEdit* low_;
    QLineEdit* high_;
};

}  // namespace spinodal
