#pragma once

#include <QColor>
#include <QImage>
#include <QMargins>
#include <QRect>

#include "engine/io/results/colormap.hpp"
#include "engine/run/live/frame.hpp"

class QFontMetrics;
class QPainter;

namespace spinodal {

/// How a quantity is shown.
struct Look {
    Quantity quantity = Quantity::field;
    std::string colormap = "viridis";
    std::optional<Range> fixed_range = {};
    bool smooth = true;
    int contours = 0;
    bool streamlines = false;  ///< In place of arrows.

    /// As the keys of that scenario's [view] have it.
    static Look of(const Scenario& scenario, const Caption& caption, Quantity quantity);
    /// With whatever the drawing says of colours.
    Look with(const Drawing& drawing) const;

    /// The fixed range; else the subject's extremes, or six decades below the strongest mode.
    Range range(const Caption& caption) const;
    bool is_composite(const Caption& caption) const {
        return quantity != Quantity::power &&
               caption.panel(quantity).subject.kind == Subject::Kind::composite;
    }
    bool operator==(const Look&) const = default;
};

/// The side of a section in its own units, x or k, and the coordinate at a fraction of that side.
double side_length(Quantity quantity, const Caption& caption, int direction);
double coordinate(Quantity quantity, const Caption& caption, int direction, double fraction);
QString coordinate_name(Quantity quantity, const Caption& caption, int direction);
QString value_name(Quantity quantity, const Caption& caption);
/// "t = 20 s".
QString time_title(const Caption& caption);

/// The axes and the colour bar around a picture, on the screen and in an export alike.
class Figure {
public:
    Figure(const Caption& caption, const Look& look, const Viewport& viewport);

    /// The room that they need around the picture.
    static QMargins margins(const QFontMetrics& font);
    /// The same for its present labels alone.
    QMargins tight_margins(const QFontMetrics& font) const;

    void paint_axes(QPainter& painter, const QRect& picture) const;
    /// For a composite, a legend.
    void paint_colour_bar(QPainter& painter, const QRect& picture) const;

private:
    struct Axis {
        QString name;
        Range ends;  ///< Left to right, or top to bottom.
    };

    static int widest_label(const Axis& axis, const QFontMetrics& font);
    void paint_legend(QPainter& painter, const QRect& bar) const;
    /// Labels an upright edge, on the side that `outwards` (±1) points to.
    static void paint_upright(QPainter& painter, const Axis& axis, const QRect& along, int outwards);

    Axis across_;
    Axis down_;
    Axis values_;
    Palette palette_;
    bool is_composite_ = false;
    std::vector<std::string> legend_;  ///< Of a composite. Grains are too many to have one.
    bool profile_;
};

/// The columns in which so many pictures of that shape are largest in that room.
int best_columns(int count, QSizeF shape, QSizeF room);

}  // namespace spinodal
