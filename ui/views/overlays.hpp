#pragma once

#include <QPainterPath>

#include "ui/views/figure.hpp"

namespace spinodal {

/// Arrows or streamlines of the caption's vectors, over the area that shows that viewport. An arrow's length
/// goes with the size of the vector, up to the largest in view.
QPainterPath vector_paths(const Caption& caption, const Viewport& viewport, const QRectF& area,
                          bool streamlines);
/// Those, so that they show on any colour. Arrows get a key in the lower right corner.
void paint_vectors(QPainter& painter, const Caption& caption, const Viewport& viewport, const QRectF& area,
                   bool streamlines);

/// Where each copy of a repeating section starts, of those that reach into the area that shows the viewport.
std::vector<QPointF> corners_of_copies(const Viewport& viewport, const QRectF& area);

/// The look's contours of a whole section, within the area that shows the viewport, for an export. On the
/// screen the shader draws them.
void paint_contours(QPainter& painter, const QRectF& area, const Viewport& viewport, const Picture& picture,
                    const Look& look, Range range);

}  // namespace spinodal
