#include "ui/sharing/shared_texture.hpp"

#include <numeric>

#include "ui/sharing/textures.hpp"

namespace spinodal {

SharedTexture::Name::Name(GLenum target, Shape size) {
    gl().glGenTextures(1, &value);
    define_texture(target, value, size, nullptr);
    gl().glFinish();
}

SharedTexture::Name::~Name() {
    gl().glDeleteTextures(1, &value);
}

SharedTexture::SharedTexture(const cl::Context& context, GLenum target, Shape size)
    : context_(context),
      size_(size),
      name_(target, size),
      image_(context, CL_MEM_WRITE_ONLY, target, 0, name_.value) {}

bool SharedTexture::is(const cl::Context& context, Shape size) const {
    return context() == context_() && size == size_;
}

void SharedTexture::fill(const cl::CommandQueue& queue, const cl::Buffer& rows, Shape pixels) const {
    queue.enqueueCopyBufferToImage(rows, image_, 0, {0, 0, 0},
                                   {static_cast<std::size_t>(pixels[0]), static_cast<std::size_t>(pixels[1]),
                                    static_cast<std::size_t>(pixels[2])});
}

bool SharedTexture::works(const Context& context, GLenum target) {
    const Shape size{24, 10, target == GL_TEXTURE_3D ? 3 : 1};
    const int area = size[0] * size[1];
    std::vector<float> pattern(static_cast<std::size_t>(area) * size[2]);
    std::iota(pattern.begin(), pattern.end(), -7.5F);
    const SharedTexture texture(context.handle(), target, size);
    const cl::CommandQueue queue = context.make_queue().handle();
    const cl::Buffer rows(queue, pattern.begin(), pattern.end(), true);
    const std::vector images{texture.image()};
    queue.enqueueAcquireGLObjects(&images);
    texture.fill(queue, rows, size);
    queue.enqueueReleaseGLObjects(&images);
    queue.finish();

    std::vector<float> seen(pattern.size());
    GLuint framebuffer = 0;
    gl().glGenFramebuffers(1, &framebuffer);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int layer = 0; layer < size[2]; ++layer) {
        if (target == GL_TEXTURE_3D) {
            gl().glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.name(), 0, layer);
        } else {
            gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture.name(), 0);
        }
        gl().glReadPixels(0, 0, size[0], size[1], GL_RED, GL_FLOAT, &seen[layer * area]);
    }
    gl().glDeleteFramebuffers(1, &framebuffer);
    return seen == pattern;
}

}  // namespace spinodal
