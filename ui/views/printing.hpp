#pragma once

#include "ui/views/figure.hpp"

namespace spinodal {

/// Pictures for paper and film, black on white. Any thread may draw them, and none needs a display. They are
/// laid out in units of which print_font() is 16 high.
QFont print_font();

/// What goes around and over a picture.
struct Trimmings {
    bool axes = true;
    bool colour_bar = true;
    bool scale_bar = true;
    bool has_title = true;
    QString label = {};  ///< For the title, in place of the time.
};

/// What to capture for that drawing.
Shot shot_for(const Drawing& drawing, const Scenario& scenario);
/// The part of a section that it asks for.
Viewport viewport_of(const Drawing& drawing, const Caption& caption, Quantity quantity);
/// The sides of that part, in any unit.
QSizeF shape_of(const Drawing& drawing, const Caption& caption, Quantity quantity);

/// The picture of the look's quantity. Its trimmings lie outside the area.
void paint_picture(QPainter& painter, const QRect& area, const Capture& capture, const Look& look,
                   const Scenario& scenario, const Drawing& drawing, const Trimmings& trimmings);

struct FigureStyle {
    int width = 1600;  ///< Of the whole, in pixels.
    bool axes = true;  ///< With the colour bar and the time.
    bool scale_bar = true;
};

/// The volume, or the sections side by side. The drawing's colours are those of the first.
QImage render_capture(const Capture& capture, const Scenario& scenario, const Drawing& drawing,
                      const FigureStyle& style);

}  // namespace spinodal
