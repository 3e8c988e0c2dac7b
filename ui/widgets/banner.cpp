#include "ui/widgets/banner.hpp"

#include <QHBoxLayout>
#include <QPushButton>
#include <utility>

#include "ui/widgets/close_button.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

Banner::Banner()
    : message_(plain_label()),
      action_(described(new QPushButton, "banner_action", "Do as this message suggests.")) {
    setObjectName("banner");
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setMinimumWidth(1);
    auto* row = new QHBoxLayout(this);
    row->addWidget(message_, 1);
    row->addWidget(action_);
    row->addWidget(close_button(*this, "Dismiss"), 0, Qt::AlignTop);
    connect(action_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(act_, {})();  // It may put up the next notice.
    });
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
    setStyleSheet(
        QString("#banner { background: #28%1; border-left: 4px solid #%1; }").arg(tint.name().mid(1)));
    show();
}

}  // namespace spinodal
