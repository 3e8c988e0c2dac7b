#include "ui/views/canvas.hpp"

#include <QOpenGLFramebufferObject>
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>

#include "resources/embedded.hpp"
#include "ui/sharing/textures.hpp"

namespace spinodal {

struct Canvas::Resources {
    std::map<std::string, QOpenGLShaderProgram> programs;  ///< By their constants.
    bool in_software = false;
    std::optional<QOpenGLFramebufferObject> coarse;
    QOpenGLVertexArrayObject no_vertices;
    QOpenGLTexture copied{QOpenGLTexture::Target2D};
    std::uint64_t copied_serial = 0;
    std::optional<QOpenGLTexture> palette;
    std::string colormap;
};

Canvas::Canvas(std::function<Frame&()> frame, const Look& look, Shader shader, QWidget* parent)
    : QOpenGLWidget(parent), frame_(std::move(frame)), look_(look), shader_(std::move(shader)) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setUpdateBehavior(PartialUpdate);  // A frame without this layer leaves the last picture in place.
}

Canvas::~Canvas() {
    if (context() != nullptr) context()->disconnect(this);
    release();
}

void Canvas::set_hurried(bool hurried) {
    if (hurried != std::exchange(hurried_, hurried)) update();
}

void Canvas::initializeGL() {
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Canvas::release);
    resources_ = std::make_unique<Resources>();
    resources_->in_software = std::string_view(reinterpret_cast<const char*>(gl().glGetString(GL_RENDERER)))
                                  .starts_with("llvmpipe");
    resources_->no_vertices.create();
    resources_->copied.create();
}

void Canvas::release() {
    makeCurrent();
    resources_.reset();
    doneCurrent();
}

void Canvas::resizeGL(int /*width*/, int /*height*/) {
    clear();
}

void Canvas::clear() {
    const QColor background = palette().base().color();
    gl().glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    gl().glClear(GL_COLOR_BUFFER_BIT);
}

void Canvas::paintGL() {
    Frame& frame = frame_();
    if (frame.caption.regions[look_.quantity].pixel_count() == 0) {
        if (frame.caption.is_preview) clear();
        return;
    }

    fit_coarse_target();
    bind_textures(frame);
    use_program(frame.caption);
    draw();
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
        define_texture(texture_target(look_.quantity), texture, frame.caption.regions[look_.quantity].shape(),
                       layer.values.data());
    }
    gl().glBindTexture(texture_target(look_.quantity), texture);
}

void Canvas::fit_coarse_target() {
    const QSize coarse = (size() * devicePixelRatioF() / 3).expandedTo({1, 1});
    if (!hurried_ || !resources_->in_software) {
        resources_->coarse.reset();
    } else if (!resources_->coarse || resources_->coarse->size() != coarse) {
        resources_->coarse.emplace(coarse);
    }
}

void Canvas::draw() {
    const QOpenGLVertexArrayObject::Binder vertices(&resources_->no_vertices);
    if (!resources_->coarse) {
        gl().glDrawArrays(GL_TRIANGLES, 0, 3);
        return;
    }
    const QRect fine({}, size() * devicePixelRatioF());
    const QRect coarse({}, resources_->coarse->size());
    resources_->coarse->bind();
    gl().glViewport(0, 0, coarse.width(), coarse.height());
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
    resources_->coarse->release();
    QOpenGLFramebufferObject::blitFramebuffer(nullptr, fine, &*resources_->coarse, coarse,
                                              GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

void Canvas::use_program(const Caption& caption) {
    Shading shading = shader_(caption);
    shading.add_colours(look_, caption, palette().base().color(), !resources_->coarse);
    const auto [known, is_new] = resources_->programs.try_emplace(shading.constants);
    QOpenGLShaderProgram& program = known->second;
    if (is_new) {
        program.addShaderFromSourceCode(QOpenGLShader::Vertex,
                                        embedded("resources/shaders/canvas.vert").c_str());
        program.addShaderFromSourceCode(QOpenGLShader::Fragment, shading.fragment_source().c_str());
    }
    program.bind();
    shading.apply(gl(), program.programId());
}

}  // namespace spinodal
