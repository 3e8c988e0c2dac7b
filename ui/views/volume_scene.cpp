#include "ui/views/volume_scene.hpp"

#include <cmath>

#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

QVector3D vector_of(const std::array<double, 3>& values) {
    return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2])};
}

std::vector<float> floats(QVector3D vector) {
    return {vector.x(), vector.y(), vector.z()};
}

/// In diagonals of the box.
QVector3D sides_of(const Grid& grid) {
    const std::array<double, 3>& length = grid.length;
    const double diagonal = std::hypot(length[0], length[1], length[2]);
    return vector_of({length[0] / diagonal, length[1] / diagonal, length[2] / diagonal});
}

QRect moved_into(QRect place, QSize room) {
    place.moveTo(std::clamp(place.x(), 0, std::max(0, room.width() - place.width())),
                 std::clamp(place.y(), 0, std::max(0, room.height() - place.height())));
    return place;
}

}  // namespace

VolumeScene VolumeScene::following(const Scenario& scenario) const {
    VolumeScene scene = *this;
    scene.style = scenario.style == "volume"   ? Style::volume
                  : scenario.style == "planes" ? Style::planes
                                               : Style::isosurface;
    scene.level = scenario.level;
    return scene;
}

VolumeScene VolumeScene::with(const Drawing& drawing) const {
    VolumeScene scene = *this;
    if (!drawing.camera.empty()) scene.orbit = {drawing.camera[0], drawing.camera[1]};
    if (drawing.camera.size() > 2) scene.orbit.zoom_by(drawing.camera[2]);
    std::ranges::copy(drawing.through, scene.planes.begin());
    if (drawing.clip) scene.clipped_axis = drawing.plane.empty() ? 2 : drawing.plane[0] - 'x';
    scene.low_side = drawing.invert;
    return scene;
}

Shading VolumeScene::shading(const Grid& grid, Range range, QSizeF canvas, const QColor& ink) const {
    const QVector3D whole(1, 1, 1);
    const QVector3D sides = sides_of(grid);
    const QVector3D eye = orbit.eye() / sides + whole / 2;
    const QSizeF spread = orbit.spread(canvas);
    std::vector<float> rays;
    for (const QVector3D& column : {orbit.right() * static_cast<float>(spread.width()),
                                    orbit.down() * static_cast<float>(spread.height()), orbit.forward()})
        std::ranges::copy(floats(column / sides), std::back_inserter(rays));
    const QVector3D crossing = vector_of(planes);
    QVector3D kept_from;
    QVector3D kept_to = whole;
    if (const std::optional<int> axis = clipped_axis; axis && style != Style::planes)
        (eye[*axis] > crossing[*axis] ? kept_to : kept_from)[*axis] = crossing[*axis];
    return {"resources/shaders/volume.frag",
            "const int style = " + std::to_string(static_cast<int>(style)) + ";\n",
            {{"sides", floats(sides)},
             {"eye", floats(eye)},
             {"rays", rays},
             {"light", floats((-orbit.forward() - 1.1F * orbit.down() - 0.6F * orbit.right()).normalized())},
             {"kept_from", floats(kept_from)},
             {"kept_to", floats(kept_to)},
             {"planes", floats(crossing)},
             {"threshold", spinodal::floats({std::clamp(range.fraction_at(level_in(range)), -5.0, 5.0)})},
             {"side", {low_side ? -1.0F : 1.0F}},
             {"ink", spinodal::floats(ink)}}};
}

/// Each axis is named beside the one of its four edges that lies lowest, or for z furthest left. One that
/// would cover another moves by whole lines.
std::array<VolumeScene::Label, 3> VolumeScene::labels(const Caption& caption, QSize canvas,
                                                      const QFontMetrics& font) const {
    const QPointF centre(canvas.width() / 2.0, canvas.height() / 2.0);
    std::array<Label, 3> found;
    for (int axis = 0; axis < 3; ++axis) {
        QPointF chosen = centre;
        for (int edge = 0; edge < 4; ++edge) {
            QVector3D middle;
            middle[(axis + 1) % 3] = edge % 2 == 0 ? -0.5 : 0.5;
            middle[(axis + 2) % 3] = edge < 2 ? -0.5 : 0.5;
            const QPointF place = orbit.project(middle * sides_of(caption.grid), canvas);
            if (axis == 2 ? place.x() < chosen.x() : place.y() > chosen.y()) chosen = place;
        }
        const QString text =
            QString("%1: %2").arg(QString("xyz").at(axis)).arg(number_text(caption.grid.length.at(axis))) +
            after_number(caption.units.length);
        const QSize size(font.horizontalAdvance(text) + 6, font.height());
        const QPointF offset(chosen.x() < centre.x() ? -size.width() - 4 : 4,
                             axis == 2 ? -size.height() / 2 : 4);
        const QRect wanted = moved_into({(chosen + offset).toPoint(), size}, canvas);
        QRect place;
        for (const int lines : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
            place = moved_into(wanted.translated(0, lines * size.height()), canvas);
            if (std::ranges::none_of(found,
                                     [&](const Label& other) { return other.place.intersects(place); }))
                break;
        }
        found.at(axis) = {text, place};
    }
    return found;
}

QString VolumeScene::title(const Caption& caption, const Look& look) const {
    if (style == Style::planes || look.is_composite(caption)) return time_title(caption);
    return time_title(caption) + ",   " + value_name(look.quantity, caption) + (low_side ? " < " : " > ") +
           number_text(level_in(look.range(caption)), 3);
}

}  // namespace spinodal
