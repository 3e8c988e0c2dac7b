#include "ui/views/view_grid.hpp"

#include <QPainter>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/views/overlays.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/volume_view.hpp"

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
            if (!view_.isVisible() || view_.caption().vectors == drawn_) return;
            if (!session_.status().running || !since_drawn_.isValid() || since_drawn_.hasExpired(rest_))
                redraw();
        });
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).drawPixmap(0, 0, lines_); }

private:
    void redraw() {
        const Caption& caption = view_.caption();
        drawn_ = view_.isVisible() ? caption.vectors : nullptr;
        setVisible(drawn_ != nullptr);
        if (!drawn_) return;
        since_drawn_.start();
        setGeometry(view_.canvas().geometry());
        lines_ = QPixmap(size() * devicePixelRatioF());
        lines_.setDevicePixelRatio(devicePixelRatioF());
        lines_.fill(Qt::transparent);
        QPainter painter(&lines_);
        painter.setFont(font());
        paint_vectors(painter, caption, view_.viewport(), rect(), view_.look().streamlines);
        rest_ = std::max<qint64>(80, 8 * since_drawn_.elapsed() * static_cast<qint64>(session_.run_count()));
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

ViewGrid::ViewGrid(Session& session) : session_(session) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    for (std::size_t place = 0; place < Session::most_runs; ++place) add_views(place);
    connect(&session, &Session::scenario_changed, this, &ViewGrid::arrange);
    arrange();
}

void ViewGrid::add_views(std::size_t place) {
    const auto adopt = [&](RunView* view, const QString& name) {
        view->setParent(this);
        view->setObjectName(name + (place == 0 ? "" : QString("_of_run_%1").arg(place + 1)));
        view->hide();
    };
    std::vector<Quantity> wanted(panels.begin(), panels.end());
    if (place > 0) wanted.push_back(Quantity::difference);
    for (int number = 0; const Quantity quantity : wanted) {
        SectionView* view = sections_.emplace_back(new SectionView(session_, place, quantity));
        adopt(view, quantity == Quantity::field        ? "field_view"
                    : quantity == Quantity::difference ? "difference_view"
                                                       : QString("beside_view_%1").arg(number));
        if (number++ == 0) new VectorLayer(session_, *view);
        connect(view, &RunView::arranged, this, [this, view] {
            for (SectionView* other : sections_) {
                if (view->isVisible()) other->follow(*view);
            }
        });
    }
    VolumeView* volume = volumes_.emplace_back(new VolumeView(session_, place));
    adopt(volume, "volume_view");
    connect(volume, &RunView::arranged, this, [this, volume] {
        for (VolumeView* other : volumes_) other->set_scene(volume->scene());
    });
}

void ViewGrid::show_differences(bool shown) {
    shows_differences_ = shown;
    arrange();
}

void ViewGrid::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void ViewGrid::arrange() {
    const Scenario& scenario = session_.leader().scenario();
    const auto has_run = [&](const RunView* view) { return view->place() < session_.run_count(); };
    std::vector<RunView*> wanted;
    if (scenario.is_shown_solid()) std::ranges::copy_if(volumes_, std::back_inserter(wanted), has_run);
    for (const bool of_differences : {false, true}) {
        for (SectionView* view : sections_) {
            const auto beside =
                static_cast<std::size_t>(std::ranges::find(panels, view->look().quantity) - panels.begin());
            if (!scenario.is_shown_solid() && has_run(view) &&
                (of_differences ? beside == panels.size() && shows_differences_
                                : beside <= view->run().scenario().beside.size()))
                wanted.push_back(view);
        }
    }
    const Grid grid = caption_of(scenario, {}).grid;
    const QSizeF shape = grid.axes == 1 ? QSizeF(3, 1) : QSizeF(grid.length[0], grid.length[1]);
    const QSize cell =
        shape.scaled(300, 300, Qt::KeepAspectRatio).toSize().grownBy(Figure::margins(fontMetrics()));
    const auto count = static_cast<int>(wanted.size());
    const int columns = best_columns(count, cell, size());
    const QSize each(width() / columns, height() / ((count + columns - 1) / columns));
    for (RunView* view : shown_) {
        if (std::ranges::count(wanted, view) == 0) view->hide();
    }
    for (int i = 0; RunView * view : wanted) {
        view->setGeometry({{i % columns * each.width(), i / columns * each.height()}, each});
        view->show();
        ++i;
    }
    if (wanted != std::exchange(shown_, wanted)) emit changed();
}

}  // namespace spinodal
