#pragma once

#include <QOpenGLWidget>
#include <memory>

#include "ui/sharing/frame_ring.hpp"
#include "ui/views/figure.hpp"

namespace spinodal {

class Session;

/// Draws one layer of the session's frame with OpenGL (resources/shaders/section.frag), edge to edge.
class Canvas : public QOpenGLWidget {
public:
    /// It reads `look` and `viewport` at each paint.
    Canvas(Session& session, const Look& look, const Viewport& viewport, QWidget* parent);
    ~Canvas() override;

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
    void set_uniforms(const Caption& caption);

    Session& session_;
    const Look& look_;
    const Viewport& viewport_;
    std::unique_ptr<Resources> resources_;
    std::uint64_t last_serial_ = 0;
    std::int64_t frames_drawn_ = 0;
};

}  // namespace spinodal
