#include "ui/views/canvas.hpp"

#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>
#include <cmath>

#include "resources/embedded.hpp"
#include "ui/session.hpp"
#include "ui/sharing/textures.hpp"

namespace spinodal {

struct Canvas::Resources {
    QOpenGLShaderProgram program;
    QOpenGLVertexArrayObject no_vertices;
    QOpenGLTexture copied{QOpenGLTexture::Target2D};
    std::uint64_t copied_serial = 0;
    std::optional<QOpenGLTexture> palette;
    std::string colormap;
};

Canvas::Canvas(Session& session, const Look& look, const Viewport& viewport, QWidget* parent)
    : QOpenGLWidget(parent), session_(session), look_(look), viewport_(viewport) {
    setUpdateBehavior(PartialUpdate);  // A frame without this layer leaves the last picture in place.
}

Canvas::~Canvas() {
    if (context() != nullptr) context()->disconnect(this);
    release();
}

void Canvas::initializeGL() {
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Canvas::release);
    resources_ = std::make_unique<Resources>();
    resources_->program.addShaderFromSourceCode(QOpenGLShader::Vertex,
                                                embedded("resources/shaders/section.vert").c_str());
    resources_->program.addShaderFromSourceCode(QOpenGLShader::Fragment,
                                                embedded("resources/shaders/section.frag").c_str());
    resources_->program.link();
    resources_->no_vertices.create();
    resources_->copied.create();
}

void Canvas::release() {
    makeCurrent();
    resources_.reset();
    doneCurrent();
}

void Canvas::resizeGL(int /*width*/, int /*height*/) {
    const QColor background = palette().base().color();
    gl().glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    gl().glClear(GL_COLOR_BUFFER_BIT);
}

void Canvas::paintGL() {
    Frame& frame = session_.frame();
    if (frame.caption.regions[look_.quantity].pixel_count() == 0) return;

    bind_textures(frame);
    set_uniforms(frame.caption);
    const QOpenGLVertexArrayObject::Binder vertices(&resources_->no_vertices);
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
    if (frame.shared) {
        GLsync& drawn = frame.layers[look_.quantity].drawn;
        gl().glDeleteSync(std::exchange(drawn, gl().glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
        gl().glFlush();
    }
    if (std::exchange(last_serial_, frame.serial) != frame.serial) ++frames_drawn_;
}

void Canvas::bind_textures(const Frame& frame) {
    gl().glActiveTexture(GL_TEXTURE1);
    if (std::exchange(resources_->colormap, look_.colormap) != look_.colormap) {
        const Palette colours = spinodal::palette(look_.colormap);
        resources_->palette.emplace(QImage(reinterpret_cast<const uchar*>(colours.data()),
                                           static_cast<int>(colours.size()), 1, QImage::Format_RGB32),
                                    QOpenGLTexture::DontGenerateMipMaps);
        resources_->palette->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    }
    resources_->palette->bind();

    gl().glActiveTexture(GL_TEXTURE0);
    const Layer& layer = frame.layers[look_.quantity];
    const GLuint texture = frame.shared ? layer.texture : resources_->copied.textureId();
    if (!frame.shared && std::exchange(resources_->copied_serial, frame.serial) != frame.serial) {
        define_texture(texture, frame.caption.regions[look_.quantity].pixels, layer.values.data());
    }
    gl().glBindTexture(GL_TEXTURE_2D, texture);
}

void Canvas::set_uniforms(const Caption& caption) {
    const Region& region = caption.regions[look_.quantity];
    const std::array points = caption.section.points(caption.grid);
    QOpenGLShaderProgram& program = resources_->program;
    program.bind();
    const auto set_pair = [&](const char* name, const auto& along) {
        program.setUniformValue(name, QPointF(along(0), along(1)));
    };
    set_pair("pixels", [&](int axis) { return region.pixels.at(axis); });
    set_pair("extent", [&](int axis) { return viewport_.extent.at(axis); });
    set_pair("coverage",
             [&](int axis) { return static_cast<double>(region.span.at(axis)) / points.at(axis); });
    set_pair("start", [&](int axis) {
        const double start =
            viewport_.start.at(axis) - static_cast<double>(region.start.at(axis)) / points.at(axis);
        return start - std::floor(start);
    });
    const Range range = look_.range(caption);
    program.setUniformValue("values", 0);
    program.setUniformValue("palette", 1);
    program.setUniformValue("low", static_cast<float>(range.low));
    program.setUniformValue("scale", static_cast<float>(range.width() > 1e-30 ? 1 / range.width() : 0));
    program.setUniformValue("blend", static_cast<int>(look_.smooth));
    program.setUniformValue("profile", static_cast<int>(caption.grid.axes == 1));
    program.setUniformValue("background", palette().base().color());
}

}  // namespace spinodal
