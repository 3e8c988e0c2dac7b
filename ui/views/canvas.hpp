#pragma once

#include <QOpenGLWidget>
#include <functional>
#include <memory>

#include "ui/sharing/frame_ring.hpp"
#include "ui/views/shading.hpp"

namespace spinodal {

/// Draws one layer of a frame with a fragment shader, edge to edge.
class Canvas : public QOpenGLWidget {
public:
    /// Gives what is particular to the view. Canvas itself adds the colours.
    using Shader = std::function<Shading(const Caption&)>;

    /// It asks for the frame and reads `look` at each paint.
    Canvas(std::function<Frame&()> frame, const Look& look, Shader shader, QWidget* parent);
    ~Canvas() override;

    /// Where OpenGL runs in software, it then draws a third as finely along each side, with no smoothing of
    /// edges.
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
    void clear();
    void bind_textures(const Frame& frame);
    void use_program(const Caption& caption);
    void fit_coarse_target();
    void draw();

    std::function<Frame&()> frame_;
    const Look& look_;
    Shader shader_;
    bool hurried_ = false;
    std::unique_ptr<Resources> resources_;
    std::uint64_t last_serial_ = 0;
    std::int64_t frames_drawn_ = 0;
};

}  // namespace spinodal
