#pragma once

#include <QOpenGLWidget>
#include <functional>
#include <memory>

#include "ui/sharing/frame_ring.hpp"
#include "ui/views/figure.hpp"

class QOpenGLShaderProgram;

namespace spinodal {

class Session;

/// Draws one layer of the session's frame with a fragment shader, edge to edge.
class Canvas : public QOpenGLWidget {
public:
    /// Sets what is particular to the shader. Canvas itself sets `values`, `palette`, `low`, `scale` and
    /// `background`.
    using Uniforms = std::function<void(QOpenGLShaderProgram&, const Caption&)>;

    /// It reads `look` at each paint.
    Canvas(Session& session, const Look& look, const char* shader, Uniforms uniforms, QWidget* parent);
    ~Canvas() override;

    /// Declarations to put before the shader. Software OpenGL runs both sides of a branch, so a choice
    /// belongs there.
    void set_constants(std::string constants);
    /// Where OpenGL runs in software, it then draws a third as finely along each side.
    void set_hurried(bool hurried);

    /// How many different frames it has drawn.
    std::int64_t frames_drawn() const { return frames_drawn_; }

protected:
    void initializeGL() override;
    void resizeGL(int width, int height) override;
    void paintGL() override;

private:
    struct Resources;

    void release();
    void bind_textures(const Frame& frame);
    void use_program(const Caption& caption);
    void fit_coarse_target();
    void draw();

    Session& session_;
    const Look& look_;
    const char* shader_;
    Uniforms uniforms_;
    std::string constants_;
    bool hurried_ = false;
    std::unique_ptr<Resources> resources_;
    std::uint64_t last_serial_ = 0;
    std::int64_t frames_drawn_ = 0;
};

}  // namespace spinodal
