#pragma once

#include <QPainterPath>
#include <QString>
#include <vector>

namespace spinodal {

/// A piece of typeset mathematics. Its origin is on the baseline, at the left, and lengths are in ems.
struct MathBox {
    QPainterPath ink = {};
    double width = 0;
    double ascent = 0;
    double descent = 0;
    QString text = {};     ///< The same on one line, for a screen reader.
    int break_level = -1;  ///< Where a line may end before it: 0 between terms, and more in worse places.
    int depth = 0;         ///< The brackets that it stands in.

    /// Adds another at the right, or with its origin at that place.
    MathBox& operator+=(const MathBox& other);
    void put(const MathBox& other, QPointF origin);
    MathBox scaled(double across, double up) const;
};

/// Boxes between which lines may break.
using MathRow = std::vector<MathBox>;

MathBox glyphs(const QString& text, bool italic = false);
MathBox gap(double width);
MathBox joined(const MathRow& row);
MathBox fraction(const MathBox& above, const MathBox& below);
MathBox raised(const MathBox& exponent, const MathBox& base);
MathBox lowered(const MathBox& index);
MathBox root(const MathBox& inner);
/// Between two signs that grow to its height.
MathRow fenced(const QString& open, MathRow inner, const QString& close);

/// On lines of that width, broken between terms. A line that is still too wide is made smaller.
MathBox broken_into_lines(const MathRow& row, double width);

}  // namespace spinodal
