#pragma once

#include <QElapsedTimer>
#include <QJsonObject>

namespace spinodal {

class Canvas;
class Session;

/// Runs the event loop until a second after the first frame, and then for that many seconds. Returns how many
/// new frames the view drew and how many steps the engine took, per second. Throws where the run fails.
QJsonObject measure_window(Session& session, const Canvas& canvas, const QElapsedTimer& launched,
                           double seconds);

}  // namespace spinodal
