#include "ui/views/offscreen.hpp"

#include <QCoreApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <future>
#include <mutex>

#include "ui/views/offscreen_drawing.hpp"

namespace spinodal {
namespace {

/// Some systems make a surface only on the main thread, so all pictures take turns on this one.
QOffscreenSurface* offscreen_surface = nullptr;
std::mutex offscreen_turn;

QImage draw_on_this_thread(const VolumePicture& picture) {
    if constexpr (has_screenless_opengl) {
        if (offscreen_surface == nullptr) return draw_through_egl(picture);
    }
    const std::lock_guard lock(offscreen_turn);
    QOpenGLContext context;
    if (!context.create() || !context.makeCurrent(offscreen_surface))
        throw InputError("A 3D figure needs OpenGL 3.2. With view.style = \"slice\" it does not.");
    return draw_volume(*context.extraFunctions(), picture);
}

}  // namespace

void prepare_offscreen_surface() {
    offscreen_surface = new QOffscreenSurface;
    offscreen_surface->create();
    qAddPostRoutine([] { delete std::exchange(offscreen_surface, nullptr); });
}

/// On a thread of its own, since the caller's may have another context.
QImage draw_offscreen(const VolumePicture& picture) {
    return std::async(std::launch::async, draw_on_this_thread, std::cref(picture)).get();
}

}  // namespace spinodal
