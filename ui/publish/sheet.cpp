#include "ui/publish/sheet.hpp"

#include <fmt/format.h>

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/file.hpp"
#include "ui/plots/chart_drawing.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr double millimetres_per_inch = 25.4;
constexpr double points_per_inch = 72;
/// In the units of print_font().
constexpr double gutter = 12;
constexpr double least_side = 40;

int line_height() {
    return QFontMetrics(print_font()).height();
}

Quantity quantity_of(const SheetPanel& panel, const Scenario& scenario) {
    return shot_for(panel.drawing, scenario).quantity;
}

}  // namespace

Sheet::Sheet(Scenario scenario, std::vector<SheetPanel> panels, FigureLayout layout)
    : scenario_(std::move(scenario)),
      panels_(std::move(panels)),
      layout_(std::move(layout)),
      millimetres_per_unit_(layout_.font_size.value_or(FigureLayout::default_font_size) / points_per_inch *
                            millimetres_per_inch / print_font().pixelSize()) {
    if (panels_.empty()) throw InputError("The figure has no panels.");
    arrange();
}

bool Sheet::is_lettered() const {
    return layout_.letters.empty() ? panels_.size() > 1 : layout_.letters != "none";
}

/// All its pictures share one colour scale.
Look Sheet::look_of(const SheetPanel& panel) const {
    Look look = Look::of(scenario_, panel.tiles->front().capture.caption, quantity_of(panel, scenario_))
                    .with(panel.drawing);
    Range all{INFINITY, -INFINITY};
    for (const SheetPanel::Tile& tile : *panel.tiles) {
        const Range own = look.range(tile.capture.caption);
        all = {std::min(all.low, own.low), std::max(all.high, own.high)};
    }
    look.fixed_range = all;
    return look;
}

/// Only a single picture has axes.
Sheet::Tiling Sheet::tiling_of(const SheetPanel& panel) const {
    const auto count = static_cast<int>(panel.tiles->size());
    const int across = panel.drawing.times.empty() ? count : static_cast<int>(panel.drawing.times.size());
    const Caption& caption = panel.tiles->front().capture.caption;
    const Look look = look_of(panel);
    Tiling tiling{across, count / across, {}, {6, 6}, shape_of(panel.drawing, caption, look.quantity)};
    if (layout_.bare) return tiling;
    tiling.margins = Figure(caption, look, viewport_of(panel.drawing, caption, look.quantity))
                         .tight_margins(QFontMetrics(print_font()));
    tiling.gaps.rheight() += tiling.margins.top();
    if (count > 1 || look.quantity == Quantity::volume)
        tiling.margins = {0, tiling.margins.top(), tiling.margins.right(), line_height() / 2};
    return tiling;
}

double Sheet::height_of(const SheetPanel& panel, double width) const {
    const auto [across, down, margins, gaps, shape] = tiling_of(panel);
    const double each = (width - margins.left() - margins.right() - (across - 1) * gaps.width()) / across;
    return down * each * std::min(shape.height() / shape.width(), 1.6) + (down - 1) * gaps.height() +
           margins.top() + margins.bottom();
}

/// Panels fill rows. A strip of times takes a row of its own, and the pictures of several runs a column each.
void Sheet::arrange() {
    constexpr double least_column_millimetres = 55;
    const double millimetres = layout_.width.value_or(FigureLayout::default_width);
    const auto wish_of = [](const SheetPanel& panel) {
        return !panel.tiles ? 1 : panel.drawing.times.size() > 1 ? 0 : static_cast<int>(panel.tiles->size());
    };
    int wishes = 0;
    for (const SheetPanel& panel : panels_) wishes += wish_of(panel);
    const int most = std::max(1, static_cast<int>(millimetres / least_column_millimetres));
    const int rows_needed = std::max(1, (wishes + most - 1) / most);
    const auto columns =
        static_cast<int>(layout_.columns.value_or(std::max(1, (wishes + rows_needed - 1) / rows_needed)));
    const double rim = layout_.bare && panels_.size() == 1 && panels_[0].tiles ? 0 : gutter / 3;
    const double width = millimetres / millimetres_per_unit_;
    const double pitch = (width - 2 * rim + gutter) / columns;
    const double heading = is_lettered() ? line_height() : 0;

    std::vector<std::vector<std::size_t>> rows;
    for (int used = columns; const SheetPanel& panel : panels_) {
        const int span = wish_of(panel) == 0 ? columns : std::min(wish_of(panel), columns);
        if (used + span > columns) {
            rows.emplace_back();
            used = 0;
        }
        rows.back().push_back(cells_.size());
        cells_.emplace_back(rim + std::exchange(used, used + span) * pitch, 0, span * pitch - gutter, 0);
    }
    std::vector<double> heights;
    for (const std::vector<std::size_t>& row : rows) {
        double of_pictures = 0;
        double of_charts = 0;
        for (const std::size_t i : row) {
            if (panels_[i].tiles)
                of_pictures = std::max(of_pictures, height_of(panels_[i], cells_[i].width()));
            if (!panels_[i].tiles) of_charts = std::max(0.62 * cells_[i].width(), 11.0 * line_height());
        }
        heights.push_back(std::max(of_pictures, of_charts));
    }
    const double fixed = 2 * rim + static_cast<double>(rows.size()) * (heading + gutter) - gutter;
    const double natural = std::accumulate(heights.begin(), heights.end(), 0.0);
    size_ = {width, layout_.height ? *layout_.height / millimetres_per_unit_ : fixed + natural};
    double top = rim + heading;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const double height = heights[row] * (size_.height() - fixed) / natural;
        for (const std::size_t i : rows[row]) {
            cells_[i] = {cells_[i].x(), top, cells_[i].width(), height};
            const bool has_room = panels_[i].tiles ? height_of(panels_[i], cells_[i].width() - least_side) >
                                                         tiling_of(panels_[i]).margins.top() +
                                                             tiling_of(panels_[i]).margins.bottom()
                                                   : cells_[i].width() > 3 * least_side;
            if (!has_room || !(height > (layout_.bare && panels_[i].tiles ? 1 : 2 * least_side)))
                throw InputError(
                    "The panels have no room. Make the figure larger, or give it fewer columns or smaller "
                    "type.");
        }
        top += height + gutter + heading;
    }
}

QSize Sheet::pixels(double dots_per_inch) const {
    const QSizeF size = millimetres() * dots_per_inch / millimetres_per_inch;
    if (size.width() > Image::most_width || size.height() > 3 * Image::most_width)
        throw InputError(fmt::format(
            "At {:g} dots per inch, this figure would have {:.0f} × {:.0f} pixels. Lower figure.dpi.",
            dots_per_inch, size.width(), size.height()));
    return size.toSize().expandedTo({1, 1});
}

void Sheet::paint(QPaintDevice& paper, double dots_per_inch) const {
    const double density = pixels(dots_per_inch).width() / size_.width();
    QPainter painter(&paper);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.fillRect(QRect({}, pixels(dots_per_inch)), Qt::white);
    painter.scale(density, density);
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        painter.setFont(print_font());
        painter.setPen(Qt::black);
        if (panels_[i].tiles) {
            paint_tiles(painter, panels_[i], cells_[i]);
        } else {
            ChartDrawing(panels_[i].chart, cells_[i], print_font(), {}).paint(painter);
        }
        if (!is_lettered()) continue;
        QFont bold = print_font();
        bold.setBold(true);
        painter.setFont(bold);
        const QChar letter(static_cast<int>((layout_.letters == "capital" ? 'A' : 'a') + i % 26));
        painter.drawText(cells_[i].topLeft() - QPointF(0, painter.fontMetrics().descent()),
                         QString(static_cast<qsizetype>(i / 26) + 1, letter));
    }
}

void Sheet::paint_tiles(QPainter& painter, const SheetPanel& panel, const QRectF& cell) const {
    const auto [across, down, margins, gaps, shape] = tiling_of(panel);
    const Look look = look_of(panel);
    const QRectF room = cell.marginsRemoved(margins);
    const QSize each = shape
                           .scaled((room.width() - (across - 1) * gaps.width()) / across,
                                   (room.height() - (down - 1) * gaps.height()) / down, Qt::KeepAspectRatio)
                           .toSize()
                           .expandedTo({2, 2});
    const QSize pitch = each + gaps;
    const QPoint corner(qRound(room.center().x() - (across * pitch.width() - gaps.width()) / 2.0),
                        qRound(room.top()));
    const bool is_trimmed = !layout_.bare;
    for (int i = 0; const auto& [capture, run] : *panel.tiles) {
        const bool is_strip = !panel.drawing.times.empty();
        const QString time = is_strip || panel.tiles->size() == 1 ? time_title(capture.caption) : "";
        const QString label = run.isEmpty() && panel.tiles->size() == 1       ? ""
                              : run.isEmpty() || (is_strip && i % across > 0) ? time
                              : time.isEmpty()                                ? run
                                                                              : run + ",  " + time;
        paint_picture(painter,
                      {corner + QPoint(i % across * pitch.width(), i / across * pitch.height()), each},
                      capture, look, scenario_, panel.drawing,
                      {.axes = is_trimmed && panel.tiles->size() == 1,
                       .colour_bar = is_trimmed && i == across - 1,
                       .scale_bar = !layout_.no_scale_bar && i == 0,
                       .has_title = is_trimmed,
                       .label = label});
        ++i;
    }
}

QImage Sheet::image(double dots_per_inch) const {
    QImage image(pixels(dots_per_inch), QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    paint(image, dots_per_inch);
    return image;
}

std::string Sheet::pdf() const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(qRound(dots_per_inch()));
    pdf.setPageLayout({QPageSize(millimetres(), QPageSize::Millimeter, {}, QPageSize::ExactMatch),
                       QPageLayout::Portrait,
                       {}});
    pdf.setTitle(qt(scenario_.title));
    pdf.setCreator("Spinodal");
    if (!scenario_.size.empty())
        pdf.addFileAttachment("scenario.toml", QByteArray::fromStdString(write_scenario(scenario_)));
    paint(pdf, pdf.resolution());
    return buffer.data().toStdString();
}

std::string Sheet::svg() const {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(qRound(dots_per_inch()));
    svg.setSize(pixels(svg.resolution()));
    svg.setViewBox(QRect({}, svg.size()));
    // Some versions of Qt escape these two and some do not, so they are filled in afterwards.
    svg.setTitle("?");
    svg.setDescription("?");
    paint(svg, svg.resolution());
    const QString title =
        panels_.size() == 1 && !panels_[0].tiles ? panels_[0].chart.y.name : qt(scenario_.title);
    const QString description = scenario_.size.empty() ? "Made by Spinodal" : qt(write_scenario(scenario_));
    QByteArray text = buffer.data();
    text.replace("<title>?<", "<title>" + title.toHtmlEscaped().toUtf8() + '<');
    text.replace("<desc>?<", "<desc>" + description.toHtmlEscaped().toUtf8() + '<');
    return text.toStdString();
}

void Sheet::write(const std::filesystem::path& path) const {
    if (has_ending(path, ".pdf")) return write_text(path, pdf());
    if (has_ending(path, ".svg")) return write_text(path, svg());
    Image plain = plain_image(image(dots_per_inch()));
    plain.dots_per_inch = dots_per_inch();
    const auto has_tiles = std::ranges::find_if(
        panels_, [](const SheetPanel& panel) { return panel.tiles && panel.drawing.times.empty(); });
    if (!scenario_.size.empty())
        plain = labelled(std::move(plain), scenario_,
                         has_tiles == panels_.end()
                             ? std::nullopt
                             : std::optional(has_tiles->tiles->front().capture.caption.sample.time));
    write_png(path, plain);
}

Sheet sheet_of_chart(const PlotData& chart, const Scenario& scenario) {
    // As a PNG, that is 1440 × 900 pixels.
    return {scenario, {{{}, chart}}, {.width = 121.92, .height = 76.2, .font_size = 7.2}};
}

void write_chart(const std::filesystem::path& path, const PlotData& chart, const Scenario& scenario) {
    has_ending(path, ".csv") ? write_text(path, chart.csv()) : sheet_of_chart(chart, scenario).write(path);
}

}  // namespace spinodal
