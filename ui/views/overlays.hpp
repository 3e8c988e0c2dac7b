#pragma once

#include <QPainterPath>

#include "ui/views/figure.hpp"

namespace spinodal {

/// Arrows or streamlines of the caption's vectors, over the area that shows that viewport. An arrow's length
/// goes with the size of the vector, up to the largest in view.
QPainterPath vector_paths(const Caption& caption, const Viewport& viewport, const QRectF& area,
                          bool streamlines);
/// So that they show on any colour.
void paint_vectors(QPainter& painter, const QPainterPath& paths);

/// The look's contours of a whole section, for an export. On the screen the shader draws them.
void paint_contours(QPainter& painter, const QRectF& area, const Picture& picture, const Look& look,
                    Range range);

}  // namespace spinodal
