#pragma once

#include <QFontMetrics>

#include "ui/views/orbit.hpp"
#include "ui/views/shading.hpp"

namespace spinodal {

/// How a 3D field is drawn (resources/shaders/volume.frag), in the window and in an export alike.
struct VolumeScene {
    enum class Style { volume, isosurface, planes };
    struct Label {
        QString text;
        QRect place;
    };

    Style style = Style::isosurface;
    std::optional<double> level;  ///< Where matter starts; by default the middle of the range.
    bool low_side = false;        ///< The matter lies below it.
    std::array<double, 3> planes{0.5, 0.5, 0.5};  ///< As shares of the sides.
    std::optional<int> clipped_axis;              ///< What lies in front of its plane is cut away.
    Orbit orbit;

    /// With the keys of that scenario's [view].
    VolumeScene following(const Scenario& scenario) const;

    /// With the camera, the planes and the side of a drawing.
    VolumeScene with(const Drawing& drawing) const;

    double level_in(Range range) const { return level.value_or((range.low + range.high) / 2); }
    /// `range` is that of the colours.
    Shading shading(const Grid& grid, Range range, QSizeF canvas, const QColor& ink) const;
    /// The names of the axes. They lie within the canvas, and never on one another.
    std::array<Label, 3> labels(const Caption& caption, QSize canvas, const QFontMetrics& font) const;
    /// "t = 20,  c = 0.1".
    QString title(const Caption& caption, const Look& look) const;
    bool operator==(const VolumeScene&) const = default;
};

}  // namespace spinodal
