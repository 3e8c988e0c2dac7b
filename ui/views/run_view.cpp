#include "ui/views/run_view.hpp"

#include <QPainter>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/widgets/colours.hpp"
#include "ui/widgets/labels.hpp"

namespace spinodal {

RunView::RunView(Session& session, Place place, Quantity quantity)
    : session_(session),
      look_{.quantity = quantity},
      canvas_(new Canvas([this]() -> Frame& { return run().frame(); }, look_,
                         [this](const Caption& shown) { return shading(shown); }, this)),
      place_(place) {
    setFocusPolicy(Qt::StrongFocus);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&session, &Session::frame_arrived, this, [this] {
        if (!isVisible()) return;
        follow_look();
        show_frame();
    });
    connect(&session, &Session::scenario_changed, this, [this] {
        const Look before = look_;
        follow_look();
        if (look_ != before) canvas_->update();
        if (look_ != before || session_.run_count() > 1) update();
    });
    connect(&session, &Session::runs_changed, this, [this] { arrange(); });
}

WatchedRun& RunView::run() const {
    return session_.run(std::min(place_.value_or(session_.selected()), session_.run_count() - 1));
}

const Caption& RunView::caption() const {
    return run().frame().caption;
}

void RunView::set_smooth(bool smooth) {
    look_.smooth = smooth;
    canvas_->update();
}

void RunView::follow_look() {
    const bool smooth = look_.smooth;
    look_ = Look::of(session_.scenario(), caption(), look_.quantity);
    look_.smooth = smooth && look_.smooth;
    if (look_.fixed_range || !place_ || session_.run_count() == 1) return;
    Range all = look_.range(caption());
    for (std::size_t place = 0; place < session_.run_count(); ++place) {
        const Caption& other = session_.run(place).frame().caption;
        if (other.regions[look_.quantity].pixel_count() == 0) continue;
        all = {std::min(all.low, look_.range(other).low), std::max(all.high, look_.range(other).high)};
    }
    look_.fixed_range = all;
}

void RunView::tell_engine(const std::function<void(Watch&)>& change) {
    for (std::size_t place = 0; place < session_.run_count(); ++place) {
        const bool is_own = place == place_.value_or(session_.selected());
        if (!is_own && place_) continue;
        Watch watch = session_.run(place).watch();
        watch.viewports[look_.quantity] = {};
        if (watch.cursor && watch.cursor->quantity == look_.quantity) watch.cursor.reset();
        if (is_own && isVisible()) change(watch);
        session_.run(place).set_watch(watch);
    }
}

void RunView::paint_heading(QPainter& painter, const QString& text) const {
    const int line = fontMetrics().height();
    const QRect room(canvas_->x() + line, canvas_->y() - line * 3 / 2, canvas_->width() - line, line * 5 / 4);
    if (!place_ || session_.run_count() == 1)
        return painter.drawText(room, Qt::AlignCenter | Qt::TextDontClip, text);
    const bool is_difference = look_.quantity == Quantity::difference;
    const bool is_selected = place_ == session_.selected() && !is_difference;
    QString heading =
        is_difference ? difference_label(run().label(), session_.leader().label()) : run().label();
    if (!text.isEmpty()) heading += ",  " + text;
    painter.save();
    QFont own = font();
    own.setBold(is_selected);
    painter.setFont(own);
    heading = painter.fontMetrics().elidedText(heading, Qt::ElideRight, room.width());
    QRect taken;
    painter.drawText(room, Qt::AlignCenter, heading, &taken);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(series_colour(*place_), 0.55 * line, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(QPointF(taken.left() - 0.5 * line, taken.center().y() + 1));
    painter.restore();
}

void RunView::mousePressEvent(QMouseEvent* /*event*/) {
    if (place_ && *place_ < session_.run_count()) session_.select(*place_);
    emit pressed();
}

}  // namespace spinodal
