#include "ui/widgets/banner.hpp"

#include <QHBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QResizeEvent>
#include <utility>

#include "ui/widgets/close_button.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Banner::Banner(QWidget* beneath)
    : QFrame(beneath),
      message_(plain_label()),
      action_(described(new QPushButton, "banner_action", "Do as this message suggests.")) {
    setObjectName("banner");
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setMinimumWidth(1);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 4, 4, 4);
    row->addWidget(message_, 1);
    row->addWidget(action_);
    row->addWidget(close_button(*this, "Dismiss"), 0, Qt::AlignTop);
    connect(action_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(act_, {})();  // It may put up the next notice.
    });
    beneath->installEventFilter(this);
    hide();
}

void Banner::show_error(const QString& message) {
    action_->hide();
    present(message, QColor(220, 60, 50));
}

void Banner::show_notice(const QString& message, const QString& action, std::function<void()> act) {
    act_ = std::move(act);
    action_->setText(action);
    action_->setVisible(!action.isEmpty());
    present(message, QColor(50, 130, 220));
}

void Banner::present(const QString& message, const QColor& tint) {
    message_->setText(message);
    tint_ = tint;
    place();
    raise();
    show();
    update();
}

void Banner::place() {
    const QSize room = parentWidget()->size();
    layout()->invalidate();
    const int tall = std::min(heightForWidth(room.width()), room.height());
    setGeometry(0, room.height() - tall, room.width(), tall);
}

bool Banner::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) place();
    return false;
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().window());
    painter.fillRect(rect(), QColor(tint_.red(), tint_.green(), tint_.blue(), 40));
    painter.fillRect(0, 0, 4, height(), tint_);
}

}  // namespace spinodal
