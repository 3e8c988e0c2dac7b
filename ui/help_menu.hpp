#pragma once

class QMenu;
class QWidget;

namespace spinodal {

/// The manual, its pages that are looked up most, and the version.
QMenu* make_help_menu(QWidget* window);

}  // namespace spinodal
