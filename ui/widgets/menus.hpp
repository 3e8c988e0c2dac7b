#pragma once

#include <QMenu>
#include <functional>

namespace spinodal {

/// An entry with its name and its tooltip.
inline QAction* add_command(QMenu* menu, const QString& name, const QString& text, const char* help,
                            const QKeySequence& shortcut, const std::function<void()>& act) {
    QAction* action = menu->addAction(text, shortcut, menu, act);
    action->setObjectName(name);
    action->setToolTip(help);
    menu->setToolTipsVisible(true);
    return action;
}

}  // namespace spinodal
