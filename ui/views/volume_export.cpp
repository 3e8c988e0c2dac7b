// Draws the 3D view without a window. Qt has no OpenGL without a display, so this asks EGL itself.

#include <QPainter>
#include <future>
#include <span>

#include "resources/embedded.hpp"
#include "ui/views/volume_scene.hpp"

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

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

/// What Shading::apply() calls.
struct Functions {
    PFNGLGETUNIFORMLOCATIONPROC glGetUniformLocation = ::glGetUniformLocation;
    PFNGLUNIFORM1IPROC glUniform1i = ::glUniform1i;
    PFNGLUNIFORM1FVPROC glUniform1fv = ::glUniform1fv;
    PFNGLUNIFORM2FVPROC glUniform2fv = ::glUniform2fv;
    PFNGLUNIFORM3FVPROC glUniform3fv = ::glUniform3fv;
    PFNGLUNIFORM4FVPROC glUniform4fv = ::glUniform4fv;
    PFNGLUNIFORMMATRIX3FVPROC glUniformMatrix3fv = ::glUniformMatrix3fv;
};

GLuint bind_new_texture(GLenum unit, GLenum target) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(unit);
    glBindTexture(target, texture);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(target, filter, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
    return texture;
}

void use_program(const Shading& shading) {
    const GLuint program = glCreateProgram();
    for (const auto& [kind, source] : {std::pair(GL_VERTEX_SHADER, embedded("resources/shaders/canvas.vert")),
                                       {GL_FRAGMENT_SHADER, shading.fragment_source()}}) {
        const GLuint shader = glCreateShader(kind);
        const char* text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    Functions functions;
    shading.apply(functions, program);
}

QImage draw(const Capture& capture, const Shading& shading, const Palette& colours, QSize size) {
    const OffscreenContext context;
    const auto [width, height, layers] = capture.caption.regions[Quantity::volume].shape();
    const std::vector<float> values(capture.picture.values.begin(), capture.picture.values.end());
    bind_new_texture(GL_TEXTURE0, GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, width, height, layers, 0, GL_RED, GL_FLOAT, values.data());
    bind_new_texture(GL_TEXTURE1, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(colours.size()), 1, 0, GL_BGRA,
                 GL_UNSIGNED_INT_8_8_8_8_REV, colours.data());
    const GLuint target = bind_new_texture(GL_TEXTURE2, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width(), size.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
    GLuint frame = 0;
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, 0);
    GLuint no_vertices = 0;
    glGenVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    use_program(shading);
    glViewport(0, 0, size.width(), size.height());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    QImage image(size, QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    glReadPixels(0, 0, size.width(), size.height(), GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, image.bits());
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw std::runtime_error("OpenGL could not draw the 3D figure (error " + std::to_string(error) +
                                 "). Try a smaller width.");
    return image.mirrored();
}

}  // namespace

QImage render_volume(const Capture& capture, Look look, const VolumeScene& scene, const FigureStyle& style) {
    const Caption& caption = capture.caption;
    look.quantity = Quantity::volume;
    const QFontMetrics font(print_font());
    const QMargins margins =
        style.axes ? QMargins(8, 2 * font.height(), Figure::margins(font).right() + 12, font.height())
                   : QMargins();
    const QRect area({margins.left(), margins.top()}, QSize(680, 600));
    const QSize layout = area.size().grownBy(margins);
    QImage image = print_sheet(layout, style);
    const double density = static_cast<double>(style.width) / layout.width();
    const QRect pixels = QTransform::fromScale(density, density).mapRect(area);
    Shading shading = scene.shading(caption.grid, look.range(caption), area.size(), Qt::black);
    shading.add_colours(look, caption, Qt::white);
    // On a thread of its own, since this one may have another kind of context.
    const QImage picture = std::async(std::launch::async, [&] {
                               return draw(capture, shading, palette(look.colormap), pixels.size());
                           }).get();
    QPainter painter(&image);
    painter.drawImage(pixels, picture);
    if (style.axes) {
        painter.scale(density, density);
        painter.setFont(print_font());
        for (const VolumeScene::Label& label : scene.labels(caption, area.size(), font))
            painter.drawText(label.place.translated(area.topLeft()), Qt::AlignCenter, label.text);
        painter.drawText(QRect(area.left(), 0, area.width(), area.top()), Qt::AlignCenter,
                         scene.title(caption, look));
        Figure(caption, look, {}).paint_colour_bar(painter, area);
    }
    painter.end();
    return image;
}

}  // namespace spinodal
