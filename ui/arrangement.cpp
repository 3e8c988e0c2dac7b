#include "ui/arrangement.hpp"

#include <QAction>
#include <QMainWindow>

#include "ui/panels/presenter.hpp"
#include "ui/views/field_page.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/pane.hpp"

namespace spinodal {

Arrangement::Arrangement(QMainWindow& window, Session& session, FieldPage& field, QDockWidget& chart)
    : QObject(&window),
      window_(window),
      session_(session),
      field_(field),
      chart_(chart),
      presentation_(new QAction("&Present", this)) {
    presentation_->setObjectName("present");
    presentation_->setToolTip("Large type, the chosen sliders and steps to try, for a lecture (F5).");
    presentation_->setShortcut(Qt::Key_F5);
    presentation_->setCheckable(true);
    connect(presentation_, &QAction::triggered, this, [this](bool on) { on ? present() : leave(); });
    connect(field.maximise_action(), &QAction::triggered, this,
            [this](bool on) { on ? enter(field_.maximise_action(), nullptr) : leave(); });
    for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
        QAction* action = dynamic_cast<Pane&>(*dock).maximise_action();
        connect(action, &QAction::triggered, this,
                [this, dock, action](bool on) { on ? enter(action, dock) : leave(); });
        // Else closing it would leave the window empty.
        connect(
            dock->toggleViewAction(), &QAction::toggled, this,
            [this, dock, action] {
                if (state_ != action || !dock->isHidden()) return;
                leave();
                dock->close();
            },
            Qt::QueuedConnection);
    }
}

void Arrangement::enter(QAction* state, const QDockWidget* kept) {
    leave();
    layout_ = window_.saveState();
    state_ = state;
    state->setChecked(true);
    for (QDockWidget* dock : window_.findChildren<QDockWidget*>()) dock->setVisible(dock == kept);
    window_.centralWidget()->setVisible(kept == nullptr || state == presentation_ || kept->isFloating());
}

void Arrangement::present() {
    constexpr double enlargement = 1.5;
    enter(presentation_, &chart_);
    QFont large = window_.font();
    large.setPointSizeF(enlargement * QFontInfo(large).pointSizeF());
    presenter_ = new QDockWidget;
    presenter_->setObjectName("presenter");
    presenter_->setTitleBarWidget(new QWidget);
    presenter_->setWidget(new Presenter(session_));
    for (QWidget* part :
         {static_cast<QWidget*>(presenter_), static_cast<QWidget*>(&field_.grid()), chart_.widget()})
        part->setFont(large);
    field_.set_plain(true);
    window_.addDockWidget(Qt::LeftDockWidgetArea, presenter_);
    window_.resizeDocks({presenter_, &chart_}, {window_.width() * 3 / 10, window_.width() / 4},
                        Qt::Horizontal);
}

void Arrangement::leave() {
    if (state_ == nullptr) return;
    std::exchange(state_, nullptr)->setChecked(false);
    if (presenter_) {
        delete presenter_;
        for (QWidget* part : {static_cast<QWidget*>(&field_.grid()), chart_.widget()}) part->setFont(QFont());
        field_.set_plain(false);
    }
    window_.centralWidget()->show();
    window_.restoreState(layout_);
}

}  // namespace spinodal
