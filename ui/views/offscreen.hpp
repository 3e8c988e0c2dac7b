#pragma once

#include <QImage>

#include "ui/views/shading.hpp"

namespace spinodal {

/// Whether OpenGL can be had without a display, through EGL. On other systems there always is a display.
inline constexpr bool has_screenless_opengl = SPINODAL_EGL;

struct VolumePicture {
    const Capture& capture;
    const Shading& shading;
    Palette colours;
    QSize size;
};

/// To be called on the main thread, once Qt has a display.
void prepare_offscreen_surface();

/// Draws it with OpenGL, but into no window. Any thread may call it.
QImage draw_offscreen(const VolumePicture& picture);
/// What that uses where no surface was prepared.
QImage draw_through_egl(const VolumePicture& picture);

}  // namespace spinodal
