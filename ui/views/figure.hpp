#pragma once

#include <QColor>
#include <QImage>
#include <QMargins>
#include <QRect>

#include "engine/io/colormap.hpp"
#include "engine/runtime/frame.hpp"

class QFontMetrics;
class QPainter;

namespace spinodal {

/// How a quantity is shown.
struct Look {
    Quantity quantity = Quantity::field;
    std::string colormap = "viridis";
    std::optional<Range> fixed_range = {};
    bool smooth = true;

    /// The fixed range; else the subject's extremes, or six decades below the strongest mode.
    Range range(const Caption& caption) const;
    bool is_composite(const Caption& caption) const {
        return quantity != Quantity::power && caption.subject.kind == Subject::Kind::composite;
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

/// A section for print, black on white (figure_export.cpp). Any thread may draw it.
QImage render_figure(const Capture& capture, const Look& look, const FigureStyle& style);

}  // namespace spinodal
