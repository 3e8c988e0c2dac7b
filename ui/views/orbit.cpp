#include "ui/views/orbit.hpp"

#include <QtMath>
#include <algorithm>

namespace spinodal {
namespace {

QVector3D direction(double azimuth, double elevation) {
    const auto round = static_cast<float>(qDegreesToRadians(azimuth));
    const auto up = static_cast<float>(qDegreesToRadians(elevation));
    return {std::cos(round) * std::cos(up), std::sin(round) * std::cos(up), std::sin(up)};
}

}  // namespace

void Orbit::turn(QPointF degrees) {
    azimuth_ -= degrees.x();
    elevation_ = std::clamp(elevation_ + degrees.y(), -90.0, 90.0);
}

void Orbit::zoom_by(double factor) {
    zoom_ = std::clamp(zoom_ * factor, 0.5, 32.0);
}

QVector3D Orbit::forward() const {
    return -direction(azimuth_, elevation_);
}

QVector3D Orbit::right() const {
    return direction(azimuth_ + 90, 0);
}

QSizeF Orbit::spread(QSizeF canvas) const {
    return canvas / std::min(canvas.width(), canvas.height()) * (0.54 / distance / zoom_);
}

QPointF Orbit::project(QVector3D point, QSizeF canvas) const {
    const QVector3D seen = (point - eye()) / QVector3D::dotProduct(point - eye(), forward());
    return {(1 + QVector3D::dotProduct(seen, right()) / spread(canvas).width()) * canvas.width() / 2,
            (1 + QVector3D::dotProduct(seen, down()) / spread(canvas).height()) * canvas.height() / 2};
}

}  // namespace spinodal
