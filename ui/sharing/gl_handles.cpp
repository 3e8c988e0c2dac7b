#include "ui/sharing/gl_handles.hpp"

#include <CL/cl_gl.h>

#include <QGuiApplication>
#include <QOpenGLContext>
#ifdef Q_OS_MACOS
#include <OpenGL/OpenGL.h>
#endif

namespace spinodal {

std::vector<std::intptr_t> current_gl_properties() {
    const auto number = [](const void* handle) { return reinterpret_cast<std::intptr_t>(handle); };
    const QOpenGLContext* context = QOpenGLContext::currentContext();
    if (context == nullptr) return {};
#if defined(Q_OS_WIN)
    return {CL_GL_CONTEXT_KHR, number(wglGetCurrentContext()), CL_WGL_HDC_KHR, number(wglGetCurrentDC())};
#elif defined(Q_OS_MACOS)
    constexpr std::intptr_t use_share_group = 0x10000000;  // CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE
    return {use_share_group, number(CGLGetShareGroup(CGLGetCurrentContext()))};
#else
    if (const auto* glx = context->nativeInterface<QNativeInterface::QGLXContext>()) {
        return {CL_GL_CONTEXT_KHR, number(glx->nativeContext()), CL_GLX_DISPLAY_KHR,
                number(qGuiApp->nativeInterface<QNativeInterface::QX11Application>()->display())};
    }
    if (const auto* egl = context->nativeInterface<QNativeInterface::QEGLContext>()) {
        return {CL_GL_CONTEXT_KHR, number(egl->nativeContext()), CL_EGL_DISPLAY_KHR, number(egl->display())};
    }
    return {};
#endif
}

}  // namespace spinodal
