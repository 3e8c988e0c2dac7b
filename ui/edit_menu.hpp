#pragma once

class QMenu;
class QWidget;

namespace spinodal {

class Session;

/// Undo and Redo, which say what they would do.
QMenu* make_edit_menu(Session& session, QWidget* parent);

}  // namespace spinodal
