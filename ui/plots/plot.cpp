#include "ui/plots/plot.hpp"

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QGraphicsPathItem>
#include <QGraphicsSimpleTextItem>
#include <QGraphicsTextItem>
#include <QLineSeries>
#include <QScatterSeries>
#include <QTextDocument>
#include <QToolTip>
#include <QVBoxLayout>

#include "ui/plots/scale.hpp"
#include "ui/plots/span_drag.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr std::array<QRgb, 8> curve_colours{0x2a7ab9, 0x2f9e6e, 0x9467bd, 0xc2a018,
                                            0xd1495b, 0x17becf, 0x8c564b, 0x7f7f7f};
constexpr QRgb accent = 0xe0701a;

/// A chart's axis with our own ticks. Those of Qt Charts are not round, and vanish within a decade.
class TickedAxis : public QCategoryAxis {
public:
    TickedAxis(const QPalette& palette, const QFont& font) {
        QColor faint = palette.text().color();
        faint.setAlpha(28);
        setLabelsPosition(AxisLabelsPositionOnValue);
        setTruncateLabels(false);
        setLabelsFont(font);
        setTitleFont(font);
        setLabelsBrush(palette.text());
        setTitleBrush(palette.text());
        setLinePenColor(palette.placeholderText().color());
        setGridLineColor(faint);
    }

    void follow(const Scale& scale, const QString& name, int parts) {
        setTitleText(name.toHtmlEscaped());
        setRange(0, 1);
        const std::vector<Tick> ticks = scale.ticks(std::clamp(parts, 3, 10));
        if (ticks == std::exchange(ticks_, ticks)) return;
        for (const QString& label : categoriesLabels()) remove(label);
        setStartValue(-1);
        for (const Tick& tick : ticks) append(tick.label, tick.value);
    }

private:
    std::vector<Tick> ticks_;
};

QString legend_entry(const QPen& pen, const QString& name) {
    return QString("<b style='color: %1'>%2</b>&nbsp;%3")
        .arg(pen.color().name(),
             pen.style() == Qt::SolidLine ? "━"
             : pen.style() == Qt::NoPen   ? "•"
                                          : "┅",
             name.toHtmlEscaped().replace('/', "/\u2060").replace(' ', "&nbsp;"));
}

}  // namespace

class Plot::Chart : public QChartView {
public:
    Chart(const QPalette& palette, const QFont& font)
        : x_(new TickedAxis(palette, font)),
          y_(new TickedAxis(palette, font)),
          line_height_(QFontMetrics(font).height()),
          ink_(palette.text().color()) {
        setRenderHint(QPainter::Antialiasing);
        setFrameShape(QFrame::NoFrame);
        setViewportUpdateMode(NoViewportUpdate);  // Else one change redraws the window several times.
        setAcceptDrops(false);
        setFocusPolicy(Qt::NoFocus);
        setBackgroundBrush(palette.base());
        chart()->legend()->hide();  // It cuts names short, and has one row only.
        chart()->setBackgroundVisible(false);
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->addAxis(x_, Qt::AlignBottom);
        chart()->addAxis(y_, Qt::AlignLeft);
        for (TickedAxis* axis : {x_, y_}) axis->hide();

        legend_ = new QGraphicsTextItem(chart());
        legend_->setFont(font);
        legend_->setDefaultTextColor(ink_);
        legend_->document()->setDocumentMargin(2);
        legend_->document()->setDefaultTextOption(QTextOption(Qt::AlignHCenter));
        shade_ = new QGraphicsRectItem(chart());
        shade_->setPen(QPen(QColor(127, 127, 127, 140), 1));
        shade_->setBrush(QColor(127, 127, 127, 36));
        bars_ = new QGraphicsPathItem(chart());
        bars_->setPen(QPen(ink_, 1));
        bars_->setZValue(100);
        rule_ = add_series<QLineSeries>();
        rule_->setPen(QPen(QColor(accent), 1.2, Qt::DashLine));
        rule_label_ = new QGraphicsSimpleTextItem(chart());
        rule_label_->setBrush(QColor(accent));
        rule_label_->setFont(font);
        marks_ = add_series<QScatterSeries>();
        marks_->setColor(accent);
        marks_->setBorderColor(palette.base().color());
        marks_->setMarkerSize(8);
        handle_ = add_series<QScatterSeries>();
        handle_->setColor(accent);
        handle_->setBorderColor(ink_);
        handle_->setMarkerSize(13);
        connect(chart(), &QChart::plotAreaChanged, this, &Chart::finish);
        connect(marks_, &QScatterSeries::hovered, this, [this](const QPointF& point, bool over) {
            QToolTip::showText(QCursor::pos(), over ? notes_.value(marks_->points().indexOf(point)) : "");
        });
    }

    void draw(const PlotData& data) {
        const std::array scales = scales_for(data);
        const Scale& x = scales[0];
        const Scale& y = scales[1];
        const std::array ends{x.ends(), y.ends()};
        x_scale_ = x;
        y_scale_ = y;
        const auto placed = [&](QList<QPointF>& places, const QPointF& point) {
            if (!x.takes(point.x()) || !y.takes(point.y())) return false;
            // Qt Charts drops a curve that reaches very far beyond its axes.
            places.append({std::clamp(ends[0].fraction_at(x.place(point.x())), -1e4, 1e4),
                           std::clamp(ends[1].fraction_at(y.place(point.y())), -1e4, 1e4)});
            return true;
        };
        while (curves_.size() < data.curves.size())
            curves_.emplace_back(add_series<QLineSeries>())->setMarkerSize(2.5);
        errors_.clear();
        QStringList entries;
        const PlotData::Curve none;
        for (std::size_t i = 0; i < curves_.size(); ++i) {
            const PlotData::Curve& curve = i < data.curves.size() ? data.curves[i] : none;
            QList<QPointF> places;
            for (std::size_t j = 0; j < curve.points.size(); ++j) {
                const QPointF error(0, j < curve.errors.size() ? curve.errors[j] : NAN);
                QList<QPointF> bar;
                if (placed(places, curve.points[j]) && placed(bar, curve.points[j] - error) &&
                    placed(bar, curve.points[j] + error))
                    errors_.emplace_back(bar[0], bar[1]);
            }
            const QPen pen = pen_for(curve, i);
            if (pen != curves_[i]->pen()) curves_[i]->setPen(pen);
            curves_[i]->setPointsVisible(curve.line == Qt::NoPen);
            curves_[i]->replace(places);
            if (!curve.name.isEmpty() && !places.empty()) entries << legend_entry(pen, curve.name);
        }
        if (entries != std::exchange(entries_, entries)) legend_->setHtml(entries.join(" &nbsp; "));
        fit_legend();
        span_.reset();
        if (data.span && x.takes(data.span->low))
            span_ = {x.share_of(data.span->low), x.share_of(data.span->high)};
        QList<QPointF> marks;
        notes_.clear();
        for (const PlotData::Mark& mark : data.marks) {
            if (x.shows(mark.point.x()) && y.shows(mark.point.y()) && placed(marks, mark.point))
                notes_.append(as_rich_text(mark.note.toStdString()));
        }
        if (marks != marks_->points()) marks_->replace(marks);

        QList<QPointF> handle;
        if (data.handle && x.shows(data.handle->point.x()) && y.shows(data.handle->point.y()))
            placed(handle, data.handle->point);
        if (handle != handle_->points()) handle_->replace(handle);
        QList<QPointF> rule;
        if (data.rule && x.shows(data.rule->x))
            rule = {{x.share_of(data.rule->x), 0}, {x.share_of(data.rule->x), 1}};
        rule_->replace(rule);
        rule_label_->setText(rule.empty() ? "" : data.rule->label);
        // With nothing to draw, the axes would have no room, and their names would overprint.
        const bool is_empty = x.ticks(3).empty() || y.ticks(3).empty();
        for (TickedAxis* axis : {x_, y_}) axis->setVisible(!is_empty);
        x_->follow(x, data.x.name, width() / (4 * line_height_));
        y_->follow(y, data.y.name, height() / (2 * line_height_));
        chart()->layout()->activate();
        finish();
    }

    static void print(const PlotData& data, QPaintDevice& paper) {
        QPalette white(Qt::white);
        white.setColor(QPalette::Text, Qt::black);
        white.setColor(QPalette::PlaceholderText, Qt::black);
        QFont font;
        font.setPixelSize(15);
        Chart chart(white, font);
        chart.margins_ = {12, 18, 24, 10};
        chart.setAttribute(Qt::WA_DontShowOnScreen);
        chart.resize(print_size);
        chart.show();
        chart.draw(data);
        QPainter painter(&paper);
        painter.setRenderHint(QPainter::Antialiasing);
        chart.render(&painter);
    }

    bool has_colours_of(const QPalette& palette) const {
        return ink_ == palette.text().color() && backgroundBrush() == palette.base();
    }
    QPointF position_of(QPointF point) const {
        return pixel_at({x_scale_.share_of(point.x()), y_scale_.share_of(point.y())});
    }

    std::function<void(Range)> span_dragged;
    std::function<void(QPointF)> handle_dragged;

protected:
    void resizeEvent(QResizeEvent* event) override {
        QChartView::resizeEvent(event);
        fit_legend();
    }

    void mousePressEvent(QMouseEvent* event) override {
        const double x = event->position().x();
        if (span_ && span_dragged) drag_.emplace(*span_, place_at(x), place_at(x + 6) - place_at(x));
        holds_handle_ = is_on_handle(event->position());
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const bool over_span =
            span_ && span_dragged && shade_->rect().adjusted(-6, 0, 6, 0).contains(event->position());
        viewport()->setCursor(is_on_handle(event->position()) ? Qt::SizeAllCursor
                              : over_span                     ? Qt::SizeHorCursor
                                                              : Qt::ArrowCursor);
        if (holds_handle_ && event->buttons() != Qt::NoButton) {
            const QPointF place = chart()->mapToValue(event->position(), rule_);
            return handle_dragged({x_scale_.value_at(std::clamp(place.x(), 0.0, 1.0)),
                                   y_scale_.value_at(std::clamp(place.y(), 0.0, 1.0))});
        }
        if (!drag_ || event->buttons() == Qt::NoButton) return QChartView::mouseMoveEvent(event);
        const Range span = drag_->to(std::clamp(place_at(event->position().x()), 0.0, 1.0));
        span_dragged({x_scale_.value_at(span.low), x_scale_.value_at(span.high)});
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override {
        drag_.reset();
        holds_handle_ = false;
    }

private:
    bool is_on_handle(QPointF pixel) const {
        return handle_dragged && handle_->count() > 0 &&
               QLineF(pixel, pixel_at(handle_->at(0))).length() < 12;
    }

    QPen pen_for(const PlotData::Curve& curve, std::size_t number) const {
        if (curve.colour == PlotData::Curve::ink) return {ink_, 1.2, curve.line};
        return {QColor(curve_colours.at((curve.colour < 0 ? number : curve.colour) % curve_colours.size())),
                1.8, curve.line};
    }

    void fit_legend() {
        legend_->setTextWidth(width());
        legend_->setY(margins_.top() / 2.0);
        chart()->setMargins(
            margins_ + QMargins(0, entries_.empty() ? 0 : qCeil(legend_->boundingRect().height()), 0, 0));
    }

    QPointF pixel_at(QPointF place) const { return chart()->mapToPosition(place, rule_); }
    double place_at(double pixel) const { return chart()->mapToValue({pixel, 0}, rule_).x(); }

    template <typename Series>
    Series* add_series() {
        auto* series = new Series;
        chart()->addSeries(series);
        series->attachAxis(x_);
        series->attachAxis(y_);
        return series;
    }

    /// Places what Qt Charts has no series for, and asks for a repaint. The rule's label goes at its foot, on
    /// the left where it fits.
    void finish() {
        viewport()->update();
        const QRectF area = chart()->plotArea();
        shade_->setVisible(span_.has_value());
        if (span_)
            shade_->setRect(area & QRectF(QPointF(pixel_at({span_->low, 0}).x(), area.top()),
                                          QPointF(pixel_at({span_->high, 0}).x(), area.bottom())));
        QPainterPath bars;
        for (const QLineF& error : errors_) {
            const QLineF bar(pixel_at(error.p1()), pixel_at(error.p2()));
            if (bar.length() < 3 || !area.contains(bar.center()))
                continue;  // It lies within the line, or beyond the axes.
            const QPointF cap(2.5, 0);
            for (const QLineF& line :
                 {bar, QLineF(bar.p1() - cap, bar.p1() + cap), QLineF(bar.p2() - cap, bar.p2() + cap)})
                bars.addPolygon(QPolygonF({line.p1(), line.p2()}));
        }
        bars_->setPath(bars);
        if (rule_->count() == 0) return;
        const QPointF foot = pixel_at(rule_->at(0));
        const double width = rule_label_->boundingRect().width();
        rule_label_->setPos(foot + QPointF(foot.x() - width - 5 > chart()->plotArea().left() ? -5 - width : 5,
                                           -line_height_ - 2));
    }

    TickedAxis* x_;
    TickedAxis* y_;
    int line_height_;
    QColor ink_;
    QMargins margins_{2, 8, line_height_ * 3 / 2, 0};
    QGraphicsTextItem* legend_;
    QStringList entries_;
    Scale x_scale_{{}};
    Scale y_scale_{{}};
    bool holds_handle_ = false;
    std::optional<Range> span_;  ///< This and the next are in shares of the axes.
    std::vector<QLineF> errors_;
    std::optional<SpanDrag> drag_;
    QGraphicsRectItem* shade_;
    QGraphicsPathItem* bars_;
    std::vector<QLineSeries*> curves_;
    QLineSeries* rule_;
    QGraphicsSimpleTextItem* rule_label_;
    QScatterSeries* marks_;
    QScatterSeries* handle_;
    QStringList notes_;
};

Plot::Plot() : chart_(std::make_unique<Chart>(palette(), font())) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(chart_.get());
}

Plot::~Plot() = default;

void Plot::changeEvent(QEvent* event) {
    if (event->type() != QEvent::PaletteChange || chart_->has_colours_of(palette())) return;
    const auto old = std::exchange(chart_, std::make_unique<Chart>(palette(), font()));
    chart_->span_dragged = old->span_dragged;
    chart_->handle_dragged = old->handle_dragged;
    chart_->resize(old->size());
    layout()->addWidget(chart_.get());
    chart_->draw(data_);
}

void Plot::show_data(PlotData data) {
    data_ = std::move(data);
    chart_->draw(data_);
}

void Plot::on_span_dragged(std::function<void(Range)> dragged) {
    chart_->span_dragged = std::move(dragged);
}

void Plot::on_handle_dragged(std::function<void(QPointF)> dragged) {
    chart_->handle_dragged = std::move(dragged);
}

QPointF Plot::position_of(QPointF point) const {
    return chart_->position_of(point);
}

void Plot::print(const PlotData& data, QPaintDevice& paper) {
    Chart::print(data, paper);
}

}  // namespace spinodal
