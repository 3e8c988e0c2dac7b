#include "ui/plots/plot.hpp"

#include <QBuffer>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QGraphicsSimpleTextItem>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QSvgGenerator>
#include <QToolTip>
#include <QVBoxLayout>

#include "ui/plots/scale.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr QSize print_size{720, 450};
constexpr std::array<QRgb, 5> curve_colours{0x2a7ab9, 0x2f9e6e, 0x9467bd, 0xc2a018, 0x7f7f7f};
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
        const Range ends = scale.ends();
        setRange(ends.low, ends.high);
        const std::vector<Tick> ticks = scale.ticks(std::clamp(parts, 3, 10));
        if (ticks == std::exchange(ticks_, ticks)) return;
        for (const QString& label : categoriesLabels()) remove(label);
        setStartValue(ends.low - ends.width());
        for (const Tick& tick : ticks) append(tick.label, tick.value);
    }

private:
    std::vector<Tick> ticks_;
};

}  // namespace

class Plot::Chart : public QChartView {
public:
    Chart(const QPalette& palette, const QFont& font)
        : x_(new TickedAxis(palette, font)),
          y_(new TickedAxis(palette, font)),
          line_height_(QFontMetrics(font).height()) {
        setRenderHint(QPainter::Antialiasing);
        setFrameShape(QFrame::NoFrame);
        setViewportUpdateMode(NoViewportUpdate);  // Else one change redraws the window several times.
        setAcceptDrops(false);
        setFocusPolicy(Qt::NoFocus);
        setBackgroundBrush(palette.base());
        chart()->legend()->setFont(font);
        chart()->legend()->setLabelBrush(palette.text());
        chart()->legend()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->setBackgroundVisible(false);
        chart()->setMargins({2, 8, line_height_ * 3 / 2, 0});
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->addAxis(x_, Qt::AlignBottom);
        chart()->addAxis(y_, Qt::AlignLeft);

        rule_ = add_series<QLineSeries>();
        rule_->setPen(QPen(QColor(accent), 1.2, Qt::DashLine));
        rule_label_ = new QGraphicsSimpleTextItem(chart());
        rule_label_->setBrush(QColor(accent));
        rule_label_->setFont(font);
        marks_ = add_series<QScatterSeries>();
        marks_->setColor(accent);
        marks_->setBorderColor(palette.base().color());
        marks_->setMarkerSize(8);
        connect(chart(), &QChart::plotAreaChanged, this, &Chart::finish);
        connect(marks_, &QScatterSeries::hovered, this, [this](const QPointF& point, bool over) {
            QToolTip::showText(QCursor::pos(), over ? notes_.value(marks_->points().indexOf(point)) : "");
        });
    }

    void draw(const PlotData& data) {
        Scale x(data.x);
        Scale y(data.y);
        const auto placed = [&](QList<QPointF>& places, const QPointF& point) {
            if (!x.takes(point.x()) || !y.takes(point.y())) return false;
            x.include(point.x());
            y.include(point.y());
            places.append({x.place(point.x()), y.place(point.y())});
            return true;
        };
        while (curves_.size() < data.curves.size()) {
            const QRgb colour = curve_colours.at(curves_.size() % curve_colours.size());
            curves_.emplace_back(add_series<QLineSeries>())->setPen(QPen(QColor(colour), 1.8));
        }
        for (std::size_t i = 0; i < curves_.size(); ++i) {
            QList<QPointF> places;
            for (std::size_t j = 0; i < data.curves.size() && j < data.curves[i].size(); ++j)
                placed(places, data.curves[i][j]);
            curves_[i]->replace(places);
            curves_[i]->setName(data.names.value(static_cast<int>(i)).toHtmlEscaped());
        }
        chart()->legend()->setVisible(!data.names.empty());
        for (QLegendMarker* marker : chart()->legend()->markers())
            marker->setVisible(!marker->series()->name().isEmpty());
        QList<QPointF> marks;
        notes_.clear();
        for (const PlotData::Mark& mark : data.marks) {
            if (placed(marks, mark.point)) notes_.append(as_rich_text(mark.note.toStdString()));
        }
        if (marks != marks_->points()) marks_->replace(marks);

        QList<QPointF> rule;
        if (data.rule && x.takes(data.rule->x)) {
            x.include(data.rule->x);
            rule = {{x.place(data.rule->x), y.ends().low}, {x.place(data.rule->x), y.ends().high}};
        }
        rule_->replace(rule);
        rule_label_->setText(rule.empty() ? "" : data.rule->label);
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
        chart.chart()->setMargins({12, 18, 24, 10});
        chart.setAttribute(Qt::WA_DontShowOnScreen);
        chart.resize(print_size);
        chart.show();
        chart.draw(data);
        QPainter painter(&paper);
        painter.setRenderHint(QPainter::Antialiasing);
        chart.render(&painter);
    }

private:
    template <typename Series>
    Series* add_series() {
        auto* series = new Series;
        chart()->addSeries(series);
        series->attachAxis(x_);
        series->attachAxis(y_);
        return series;
    }

    /// Puts the rule's label at its foot, on the left where it fits, and asks for a repaint.
    void finish() {
        viewport()->update();
        if (rule_->count() == 0) return;
        const QPointF foot = chart()->mapToPosition(rule_->at(0), rule_);
        const double width = rule_label_->boundingRect().width();
        rule_label_->setPos(foot + QPointF(foot.x() - width - 5 > chart()->plotArea().left() ? -5 - width : 5,
                                           -line_height_ - 2));
    }

    TickedAxis* x_;
    TickedAxis* y_;
    int line_height_;
    std::vector<QLineSeries*> curves_;
    QLineSeries* rule_;
    QGraphicsSimpleTextItem* rule_label_;
    QScatterSeries* marks_;
    QStringList notes_;
};

Plot::Plot() : chart_(std::make_unique<Chart>(palette(), font())) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(chart_.get());
}

Plot::~Plot() = default;

void Plot::show_data(PlotData data) {
    data_ = std::move(data);
    chart_->draw(data_);
}

QImage Plot::render_image(const PlotData& data) {
    QImage image(print_size * 2, QImage::Format_RGB32);
    image.fill(Qt::white);
    Chart::print(data, image);
    return image;
}

QByteArray Plot::render_svg(const PlotData& data) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(print_size);
    svg.setViewBox(QRect({}, print_size));
    svg.setTitle(data.y.name.toHtmlEscaped());
    svg.setDescription("Made by Spinodal");
    Chart::print(data, svg);
    return buffer.data();
}

}  // namespace spinodal
