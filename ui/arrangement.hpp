#pragma once

#include <QObject>
#include <QPointer>

class QAction;
class QDockWidget;
class QMainWindow;

namespace spinodal {

class FieldPage;
class Session;

/// The two states in which a window leaves the layout of its panes for a while: one pane fills it, or it
/// gives a presentation.
class Arrangement : public QObject {
public:
    /// The window has all its panes. `chart` is the one that stays in a presentation.
    Arrangement(QMainWindow& window, Session& session, FieldPage& field, QDockWidget& chart);

    /// It is checked during a presentation.
    QAction* presentation() const { return presentation_; }
    /// Goes back to the layout that the user had.
    void leave();

private:
    /// Leaves any other state, and hides all panes but that one.
    void enter(QAction* state, const QDockWidget* kept);
    void present();

    QMainWindow& window_;
    Session& session_;
    FieldPage& field_;
    QDockWidget& chart_;
    QAction* presentation_;
    QAction* state_ = nullptr;  ///< The action that led to the present one.
    QByteArray layout_;
    QPointer<QDockWidget> presenter_;
};

}  // namespace spinodal
