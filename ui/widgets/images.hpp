#pragma once

#include <QImage>

#include "engine/io/results/image.hpp"

namespace spinodal {

/// Between the engine's pictures and Qt's. Their texts stay behind.
QImage qt_image(const Image& image);
Image plain_image(const QImage& image);

/// As large as it fits into that size, in its middle.
QImage fitted_on_white(const QImage& image, QSize size);

}  // namespace spinodal
