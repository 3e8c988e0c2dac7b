#include "ui/widgets/math_box.hpp"

#include <QFontMetricsF>
#include <QPainterPathStroker>
#include <QTransform>
#include <algorithm>
#include <cmath>
#include <span>

namespace spinodal {
namespace {

constexpr double axis = 0.26;  // The height of a minus sign.
constexpr double rule = 0.055;
constexpr double script = 0.72;

QString held(const MathBox& box) {
    const bool is_simple =
        std::ranges::none_of(box.text, [](QChar c) { return QString(" /·+−").contains(c); });
    return is_simple ? box.text : '(' + box.text + ')';
}

}  // namespace

MathBox& MathBox::operator+=(const MathBox& other) {
    put(other, {width, 0});
    text += other.text;
    return *this;
}

void MathBox::put(const MathBox& other, QPointF origin) {
    ink.setFillRule(Qt::WindingFill);
    ink.addPath(other.ink.translated(origin));
    width = std::max(width, origin.x() + other.width);
    ascent = std::max(ascent, other.ascent - origin.y());
    descent = std::max(descent, other.descent + origin.y());
}

MathBox MathBox::scaled(double across, double up) const {
    return {QTransform::fromScale(across, up).map(ink),
            width * across,
            ascent * up,
            descent * up,
            text,
            break_level,
            depth};
}

MathBox glyphs(const QString& text, bool italic) {
    constexpr int size = 128;
    QFont font(QStringList{"STIXGeneral", "STIX Two Text", "DejaVu Serif"});
    font.setPixelSize(size);
    font.setItalic(italic);
    MathBox box{.text = text};
    box.ink.addText(0, 0, font, text);
    const QRectF bounds = box.ink.boundingRect();
    box.width =
        std::max(QFontMetricsF(font).horizontalAdvance(text), italic ? bounds.right() + 0.03 * size : 0);
    box.ascent = std::max(0.0, -bounds.top());
    box.descent = std::max(0.0, bounds.bottom());
    if (italic && bounds.left() < 0) {
        box.ink.translate(-bounds.left() / 2, 0);
        box.width -= bounds.left() / 2;
    }
    return box.scaled(1.0 / size, 1.0 / size);
}

MathBox gap(double width) {
    return {.width = width, .text = width > 0.15 ? " " : ""};
}

MathBox joined(const MathRow& row) {
    MathBox whole;
    for (const MathBox& box : row) whole += box;
    return whole;
}

MathBox fraction(const MathBox& above, const MathBox& below) {
    constexpr double margin = 0.1;
    const double width = std::max(above.width, below.width) + 4 * margin;
    MathBox box{.width = width, .text = held(above) + '/' + held(below)};
    box.put(above, {(width - above.width) / 2, -axis - 0.16 - std::max(above.descent, 0.12)});
    box.put(below, {(width - below.width) / 2, -axis + 0.18 + std::max(below.ascent, 0.66)});
    box.ink.addRect(margin, -axis - rule / 2, width - 2 * margin, rule);
    return box;
}

MathBox raised(const MathBox& exponent, const MathBox& base) {
    const MathBox small = exponent.scaled(script, script);
    MathBox box{.text = '^' + held(exponent)};
    box.put(small, {0.03, -std::max({0.4, base.ascent - 0.34, small.descent + 0.15})});
    return box;
}

MathBox lowered(const MathBox& index) {
    MathBox box{.text = '_' + held(index)};
    box.put(index.scaled(script, script), {0, 0.2});
    box.width += 0.04;
    return box;
}

MathBox root(const MathBox& inner) {
    const double top = -std::max(inner.ascent, 0.68) - 0.14;
    const double foot = inner.descent + 0.06;
    QPainterPath sign({0.05, foot - 0.42});
    for (const QPointF& corner :
         {QPointF(0.17, foot - 0.5), {0.36, foot}, {0.62, top}, {0.74 + inner.width, top}})
        sign.lineTo(corner);
    // The stroker is made for pixels.
    QPainterPathStroker pen;
    pen.setWidth(100 * rule);
    const MathBox large{pen.createStroke(QTransform::fromScale(100, 100).map(sign))};
    MathBox box{large.scaled(0.01, 0.01).ink, 0.8 + inner.width, rule - top, foot, "√" + held(inner)};
    box.put(inner, {0.68, 0});
    return box;
}

MathRow fenced(const QString& open, MathRow inner, const QString& close) {
    double reach = 0;
    for (MathBox& box : inner) {
        reach = std::max({reach, box.ascent - axis, box.descent + axis});
        ++box.depth;
    }
    const auto fence = [&](const QString& text) {
        MathBox sign = glyphs(text);
        const double stretch = 2 * reach / (sign.ascent + sign.descent);
        if (stretch < 1.6) return sign;
        const MathBox tall = sign.scaled(1.15, stretch);
        MathBox box{.text = text};
        box.put(tall, {0, (tall.ascent - tall.descent) / 2 - axis});
        return box;
    };
    inner.insert(inner.begin(), fence(open));
    inner.push_back(fence(close));
    return inner;
}

/// As in TeX, the breaks are chosen together, for the least sum of the lines' faults. A line that starts
/// within brackets is indented further.
MathBox broken_into_lines(const MathRow& row, double width) {
    const auto indent = [&](std::size_t first) {
        return first == 0 ? 0 : 1.2 + 0.7 * std::min(row[first].depth, 3);
    };
    const auto room = [&](std::size_t first) { return std::max(1.0, width - indent(first)); };
    // For the boxes from each one on: the least fault, and where their first line then ends.
    std::vector<std::pair<double, std::size_t>> best(row.size() + 1, {INFINITY, row.size()});
    best.back().first = 0;
    for (std::size_t first = row.size(); first-- > 0;) {
        if (first > 0 && row[first].break_level < 0) continue;
        double filled = 0;
        for (std::size_t end = first + 1; end <= row.size() && (filled < 2 || std::isinf(best[first].first));
             ++end) {
            filled += row[end - 1].width / room(first);
            const double shape = filled > 1          ? 300 * std::pow(filled - 1, 2)
                                 : end == row.size() ? 0
                                                     : 2 * std::pow(1 - filled, 2);
            const double parting = end == row.size() ? 0 : 1 + 3 * row[end].break_level + row[end].depth;
            best[first] = std::min(best[first], {shape + parting + best[end].first, end});
        }
    }
    MathBox page{.text = joined(row).text};
    for (std::size_t first = 0; first < row.size(); first = best[first].second) {
        const auto boxes = std::span(row).subspan(first, best[first].second - first);
        MathBox line = joined({boxes.begin(), boxes.end()});
        if (const double scale = room(first) / line.width; scale < 1) line = line.scaled(scale, scale);
        line.ascent = std::max(line.ascent, 0.75);
        line.descent = std::max(line.descent, 0.25);
        page.put(line, {indent(first), first == 0 ? 0 : page.descent + 0.2 + line.ascent});
    }
    return page;
}

}  // namespace spinodal
