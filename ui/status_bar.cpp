#include "ui/status_bar.hpp"

#include <QLocale>

#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

StatusBar::StatusBar(Session& session)
    : session_(session),
      state_(add_field("state", "What the engine is doing.", "Building kernels…")),
      time_(add_field("time", "The simulated time.", "t = 0000.000")),
      step_(add_field("step", "Time steps since t = 0.", "step 0,000,000")),
      rate_(add_field("rate", "Time steps per second.", "00,000 steps/s")),
      device_(add_field("device", {}, {})) {
    connect(&session, &Session::progressed, this, &StatusBar::follow_status);
    follow_status();
}

QLabel* StatusBar::add_field(const QString& name, const QString& help, const QString& widest) {
    QLabel* label = plain_label();
    label->setObjectName("status_" + name);
    label->setToolTip(help);
    label->setContentsMargins(6, 0, 6, 0);
    label->setMinimumWidth(fontMetrics().horizontalAdvance(widest) + 12);
    addPermanentWidget(label);
    return label;
}

void StatusBar::follow_status() {
    const Status& status = session_.status();
    const bool building = status.building || status.generation == 0;
    state_->setText(building                       ? "Building kernels…"
                    : status.is_replaying          ? "Replaying"
                    : status.run && status.running ? "Running"
                                                   : "Paused");
    if (!status.run) return;
    if (building && session_.is_starting()) {
        for (QLabel* of_the_last_run : {time_, step_, rate_}) of_the_last_run->clear();
        return;
    }
    const QLocale digits(QLocale::English);
    const double rate = status.steps_per_second;
    time_->setText("t = " + number_text(session_.frame().caption.sample.time, 7) +
                   after_number(status.run->scenario.units.time));
    step_->setText("step " + digits.toString(qint64{status.run->sample.step}));
    rate_->setText(digits.toString(rate, 'f', rate > 0 && rate < 10 ? 1 : 0) + " steps/s");
    const std::string& device = status.run->device.name;
    device_->setText(
        fontMetrics().elidedText(qt(device), Qt::ElideMiddle, fontMetrics().averageCharWidth() * 32));
    device_->setToolTip(as_rich_text(device));
}

}  // namespace spinodal
