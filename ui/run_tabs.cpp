#include "ui/run_tabs.hpp"

#include <QPainter>

#include "ui/session.hpp"
#include "ui/widgets/colours.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

QIcon dot_of(const QColor& colour) {
    QPixmap dot(48, 48);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 44, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(24, 24);
    painter.end();
    return dot;
}

}  // namespace

RunTabs::RunTabs(Session& session, std::function<void(std::size_t place)> close) : session_(session) {
    setObjectName("run_tabs");
    setTabsClosable(true);
    setElideMode(Qt::ElideMiddle);
    setUsesScrollButtons(false);
    setIconSize({9, 9});
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QTabBar::currentChanged, this, [this](int place) { session_.select(place); });
    connect(this, &QTabBar::tabCloseRequested, this, std::move(close), Qt::QueuedConnection);
    connect(&session, &Session::scenario_changed, this, &RunTabs::follow_runs);
    follow_runs();
}

void RunTabs::follow_runs() {
    const QSignalBlocker quiet(this);
    const int runs = session_.run_count() > 1 ? static_cast<int>(session_.run_count()) : 0;
    while (count() > runs) removeTab(count() - 1);
    while (count() < runs) addTab(dot_of(series_colour(count())), {});
    for (int place = 0; place < runs; ++place) {
        const QString& label = session_.run(place).label();
        // Several tabs have room only for the value, and for one cross.
        setTabText(place, QString(runs > 2 && label.count(" = ") == 1 ? label.section(" = ", 1) : label)
                              .replace('&', "&&"));
        for (const ButtonPosition side : {LeftSide, RightSide}) {
            if (QWidget* cross = tabButton(place, side))
                cross->resize(std::cmp_equal(place, session_.selected()) ? cross->sizeHint() : QSize(0, 0));
        }
        setTabToolTip(place,
                      as_rich_text(label.toStdString() +
                                   ". The settings, the brush and the exports concern the selected run."));
    }
    setCurrentIndex(static_cast<int>(session_.selected()));
    setVisible(runs > 0);
}

}  // namespace spinodal
