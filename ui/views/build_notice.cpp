#include "ui/views/build_notice.hpp"

#include <QPainter>
#include <cmath>

#include "ui/session.hpp"

namespace spinodal {

BuildNotice::BuildNotice(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
    setObjectName("build_notice");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    // Slowly, since each repaint takes time from a compiler on the same processor.
    timer_.setInterval(250);
    connect(&timer_, &QTimer::timeout, this, &BuildNotice::tick);
    const auto follow = [this] {
        const bool building = session_.status().building || session_.status().generation == 0;
        if (building == timer_.isActive()) return;
        building ? timer_.start() : timer_.stop();
        since_start_.start();
        hide();
    };
    connect(&session, &Session::progressed, this, follow);
    follow();
}

void BuildNotice::tick() {
    setAccessibleName(QString("Building kernels… %1 s\n").arg(since_start_.elapsed() / 1000) +
                      (session_.is_starting() || !session_.status().running ? "They are kept for next time."
                                                                            : "The run goes on meanwhile."));
    resize(fontMetrics().averageCharWidth() * 34, fontMetrics().height() * 7 / 2);
    move((parentWidget()->width() - width()) / 2, 4 * fontMetrics().height());
    raise();
    show();
    update();
}

void BuildNotice::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().mid().color());
    painter.setBrush(palette().window());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    painter.setPen(palette().windowText().color());
    painter.drawText(rect().adjusted(0, 0, 0, -10), Qt::AlignCenter, accessibleName());
    const QRectF track(12, height() - 11, width() - 24, 4);
    const double share = (1 - std::cos(static_cast<double>(since_start_.elapsed()) / 700)) / 2;
    painter.fillRect(track, palette().mid());
    painter.fillRect(
        QRectF(track.x() + 0.7 * share * track.width(), track.y(), 0.3 * track.width(), track.height()),
        palette().highlight());
}

}  // namespace spinodal
