#pragma once

#include <QPointF>
#include <QSizeF>
#include <QVector3D>
#include <cmath>
#include <vector>

namespace spinodal {

/// A camera that circles the centre of a box, with z up. Lengths are in diagonals of the box.
class Orbit {
public:
    Orbit() = default;
    /// In degrees.
    Orbit(double azimuth, double elevation) : azimuth_(azimuth), elevation_(elevation) {}
    /// Those two and the zoom, rounded.
    std::vector<double> numbers() const {
        return {std::round(10 * azimuth_) / 10, std::round(10 * elevation_) / 10,
                std::round(1000 * zoom_) / 1000};
    }

    void turn(QPointF degrees);
    void zoom_by(double factor);

    QVector3D eye() const { return -distance * forward(); }
    QVector3D forward() const;
    QVector3D right() const;
    QVector3D down() const { return QVector3D::crossProduct(forward(), right()); }

    /// The tangents of half the angles of view of a canvas, across and down.
    QSizeF spread(QSizeF canvas) const;
    QPointF project(QVector3D point, QSizeF canvas) const;
    bool operator==(const Orbit&) const = default;

private:
    static constexpr float distance = 2.5;

    double azimuth_ = -55;  ///< Of the eye, from x towards y.
    double elevation_ = 24;
    double zoom_ = 1;
};

}  // namespace spinodal
