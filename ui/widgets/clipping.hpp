#pragma once

#include <QLineF>
#include <QPolygonF>
#include <optional>

namespace spinodal {

/// The part of a line within a rectangle, by Liang and Barsky's method.
inline std::optional<QLineF> clipped(const QLineF& line, const QRectF& area) {
    double enters = 0;
    double leaves = 1;
    for (const auto& [outwards, room] : {std::pair(-line.dx(), line.x1() - area.left()),
                                         {line.dx(), area.right() - line.x1()},
                                         {-line.dy(), line.y1() - area.top()},
                                         {line.dy(), area.bottom() - line.y1()}}) {
        if (outwards == 0 && room < 0) return std::nullopt;
        if (outwards < 0) enters = std::max(enters, room / outwards);
        if (outwards > 0) leaves = std::min(leaves, room / outwards);
    }
    if (!(enters <= leaves)) return std::nullopt;
    return QLineF(line.pointAt(enters), line.pointAt(leaves));
}

/// The pieces of an open polygon within it.
inline QList<QPolygonF> clipped(const QPolygonF& points, const QRectF& area) {
    QList<QPolygonF> pieces;
    for (qsizetype i = 1; i < points.size(); ++i) {
        const std::optional<QLineF> part = clipped(QLineF(points[i - 1], points[i]), area);
        if (!part) continue;
        if (pieces.empty() || pieces.back().back() != part->p1()) pieces << QPolygonF{part->p1()};
        pieces.back() << part->p2();
    }
    return pieces;
}

}  // namespace spinodal
