// Qt has no OpenGL without a display, so this asks EGL itself.

#include <span>

#include "ui/views/offscreen.hpp"

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "ui/views/offscreen_drawing.hpp"

namespace spinodal {
namespace {

/// A context that is current on this thread while it lives. All that is made in it goes with it.
class OffscreenContext {
public:
    /// Mesa has a display that needs no screen, and any other driver is reached through its devices.
    OffscreenContext() {
        if (open(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr))) return;
        const auto list =
            reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
        std::array<EGLDeviceEXT, 8> devices{};
        EGLint count = 0;
        if (list != nullptr) list(devices.size(), devices.data(), &count);
        for (EGLDeviceEXT device : std::span(devices).first(count)) {
            if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
        }
        throw InputError(
            "A 3D figure needs OpenGL through EGL (sudo apt install libegl-mesa0 libgl1-mesa-dri). With "
            "view.style = \"slice\" it does not.");
    }
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
        eglReleaseThread();
    }

private:
    bool open(EGLDisplay display) {
        constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
                                                EGL_NONE};
        display_ = display;
        if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE)
            return false;
        context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
        return context_ != EGL_NO_CONTEXT &&
               eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
    }

    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
};

/// What draw_volume() calls.
struct Functions {
    static constexpr auto glActiveTexture = ::glActiveTexture;
    static constexpr auto glAttachShader = ::glAttachShader;
    static constexpr auto glBindFramebuffer = ::glBindFramebuffer;
    static constexpr auto glBindTexture = ::glBindTexture;
    static constexpr auto glBindVertexArray = ::glBindVertexArray;
    static constexpr auto glCompileShader = ::glCompileShader;
    static constexpr auto glCreateProgram = ::glCreateProgram;
    static constexpr auto glCreateShader = ::glCreateShader;
    static constexpr auto glDrawArrays = ::glDrawArrays;
    static constexpr auto glFramebufferTexture2D = ::glFramebufferTexture2D;
    static constexpr auto glGenFramebuffers = ::glGenFramebuffers;
    static constexpr auto glGenTextures = ::glGenTextures;
    static constexpr auto glGenVertexArrays = ::glGenVertexArrays;
    static constexpr auto glGetError = ::glGetError;
    static constexpr auto glGetUniformLocation = ::glGetUniformLocation;
    static constexpr auto glLinkProgram = ::glLinkProgram;
    static constexpr auto glReadPixels = ::glReadPixels;
    static constexpr auto glShaderSource = ::glShaderSource;
    static constexpr auto glTexImage2D = ::glTexImage2D;
    static constexpr auto glTexImage3D = ::glTexImage3D;
    static constexpr auto glTexParameteri = ::glTexParameteri;
    static constexpr auto glUniform1fv = ::glUniform1fv;
    static constexpr auto glUniform1i = ::glUniform1i;
    static constexpr auto glUniform2fv = ::glUniform2fv;
    static constexpr auto glUniform3fv = ::glUniform3fv;
    static constexpr auto glUniform4fv = ::glUniform4fv;
    static constexpr auto glUniformMatrix3fv = ::glUniformMatrix3fv;
    static constexpr auto glUseProgram = ::glUseProgram;
    static constexpr auto glViewport = ::glViewport;
};

}  // namespace

QImage draw_through_egl(const VolumePicture& picture) {
    const OffscreenContext context;
    Functions functions;
    return draw_volume(functions, picture);
}

}  // namespace spinodal
