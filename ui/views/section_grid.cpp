#include "ui/views/section_grid.hpp"

#include <QPainter>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/views/overlays.hpp"
#include "ui/views/section_view.hpp"

namespace spinodal {
namespace {

/// The vectors, over a view's canvas. They are redrawn less often than the picture, since lines cost more.
class VectorLayer : public QWidget {
public:
    VectorLayer(Session& session, SectionView& view) : QWidget(&view), session_(session), view_(view) {
        setObjectName("vector_layer");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
        connect(&view, &SectionView::arranged, this, &VectorLayer::redraw);
        connect(&session, &Session::scenario_changed, this, &VectorLayer::redraw, Qt::QueuedConnection);
        connect(&session, &Session::frame_arrived, this, [this] {
            if (session_.frame().caption.vectors == drawn_) return;
            if (!session_.status().running || !since_drawn_.isValid() || since_drawn_.hasExpired(rest_))
                redraw();
        });
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).drawPixmap(0, 0, lines_); }

private:
    void redraw() {
        const Caption& caption = session_.frame().caption;
        drawn_ = caption.vectors;
        setVisible(drawn_ != nullptr);
        if (!drawn_) return;
        since_drawn_.start();
        setGeometry(view_.canvas().geometry());
        lines_ = QPixmap(size() * devicePixelRatioF());
        lines_.setDevicePixelRatio(devicePixelRatioF());
        lines_.fill(Qt::transparent);
        QPainter painter(&lines_);
        paint_vectors(painter, vector_paths(caption, view_.viewport(), rect(), view_.look().streamlines));
        rest_ = std::max<qint64>(80, 8 * since_drawn_.elapsed());
        update();
    }

    Session& session_;
    SectionView& view_;
    std::shared_ptr<const VectorPicture> drawn_;
    QPixmap lines_;
    QElapsedTimer since_drawn_;
    qint64 rest_ = 0;  ///< Milliseconds from one drawing to the next.
};

}  // namespace

SectionGrid::SectionGrid(Session& session) : session_(session) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    for (std::size_t i = 0; i < views_.size(); ++i) {
        SectionView* view = views_.at(i) = new SectionView(session, {.quantity = panels.at(i)});
        view->setParent(this);
        view->setObjectName(i == 0 ? "field_view" : QString("beside_view_%1").arg(i));
        connect(view, &SectionView::arranged, this, [this, view] {
            for (SectionView* other : views_) {
                if (view->isVisible()) other->follow(*view);
            }
        });
    }
    new VectorLayer(session, first());
    connect(&session, &Session::scenario_changed, this, &SectionGrid::arrange);
    arrange();
}

void SectionGrid::set_look(const Look& look) {
    for (std::size_t i = 0; i < views_.size(); ++i)
        views_.at(i)->set_look(i == 0 ? look : look.beside(panels.at(i)));
}

void SectionGrid::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void SectionGrid::arrange() {
    const Scenario& scenario = session_.scenario();
    const int count = 1 + static_cast<int>(scenario.beside.size());
    const Grid grid = grid_of(scenario);
    const QSizeF shape = grid.axes == 1 ? QSizeF(3, 1) : QSizeF(grid.length[0], grid.length[1]);
    const QSize cell =
        shape.scaled(300, 300, Qt::KeepAspectRatio).toSize().grownBy(Figure::margins(fontMetrics()));
    const int columns = best_columns(count, cell, size());
    const QSize each(width() / columns, height() / ((count + columns - 1) / columns));
    for (int i = 0; SectionView * view : views_) {
        if (i < count) view->setGeometry({{i % columns * each.width(), i / columns * each.height()}, each});
        view->setVisible(i++ < count);
    }
}

}  // namespace spinodal
