#include "ui/sharing/gl_handles.hpp"

#include <CL/cl_gl.h>

#include <QGuiApplication>
#include <QOpenGLContext>

namespace spinodal {

std::vector<std::intptr_t> current_gl_properties() {
    const auto number = [](const void* handle) { return reinterpret_cast<std::intptr_t>(handle); };
    const QOpenGLContext* context = QOpenGLContext::currentContext();
    if (context == nullptr) return {};
    if (const auto* glx = context->nativeInterface<QNativeInterface::QGLXContext>()) {
        return {CL_GL_CONTEXT_KHR, number(glx->nativeContext()), CL_GLX_DISPLAY_KHR,
                number(qGuiApp->nativeInterface<QNativeInterface::QX11Application>()->display())};
    }
    if (const auto* egl = context->nativeInterface<QNativeInterface::QEGLContext>()) {
        return {CL_GL_CONTEXT_KHR, number(egl->nativeContext()), CL_EGL_DISPLAY_KHR, number(egl->display())};
    }
    return {};
}

}  // namespace spinodal
