#pragma once

class QMenu;
class QWidget;

namespace spinodal {

/// Chooses between the desktop's colours, light and dark, and remembers the choice. Making it applies the
/// last one.
QMenu* make_theme_menu(QWidget* parent);

}  // namespace spinodal
