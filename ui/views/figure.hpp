#pragma once

#include <QColor>
#include <QImage>
#include <QMargins>
#include <QRect>

#include "engine/io/results/colormap.hpp"
#include "engine/run/live/frame.hpp"

class QFont;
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

    /// With the keys of that scenario's [view].
    Look following(const Scenario& scenario) const;
    /// For a section beside this one, which has a range of its own.
    Look beside(Quantity other) const;

    /// The fixed range; else the subject's extremes, or six decades below the strongest mode.
    Range range(const Caption& caption) const;
    bool is_composite(const Caption& caption) const {
        return quantity != Quantity::power &&
               caption.panel(quantity).subject.kind == Subject::Kind::composite;
    }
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

    void paint_axes(QPainter& painter, const QRect& picture) const;
    /// For a composite, a legend.
    void paint_colour_bar(QPainter& painter, const QRect& picture) const;

private:
    struct Axis {
        QString name;
        Range ends;  ///< Left to right, or top to bottom.
    };

    /// Labels an upright edge, on the side that `outwards` (±1) points to.
    static void paint_upright(QPainter& painter, const Axis& axis, const QRect& along, int outwards);

    Axis across_;
    Axis down_;
    Axis values_;
    Palette palette_;
    std::vector<std::string> legend_;
    bool profile_;
};

struct FigureStyle {
    int width = 1600;  ///< Of the whole, in pixels.
    bool axes = true;  ///< With the colour bar and the time.
    bool scale_bar = true;
};

/// The columns in which so many pictures of that shape are largest in that room.
int best_columns(int count, QSizeF shape, QSizeF room);

/// Lays a figure out at a size for which `print_font` suits, and scales it to the style's width.
QImage print_sheet(QSize layout, const FigureStyle& style);
QFont print_font();

/// Sections for print, side by side and black on white (figure_export.cpp). Any thread may draw it.
QImage render_figure(const Capture& capture, const Look& look, const FigureStyle& style);

}  // namespace spinodal
