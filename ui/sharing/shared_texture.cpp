#include "ui/sharing/shared_texture.hpp"

#include <numeric>

#include "ui/sharing/textures.hpp"

namespace spinodal {

SharedTexture::Name::Name(std::array<int, 2> size) {
    gl().glGenTextures(1, &value);
    define_texture(value, size, nullptr);
    gl().glFinish();
}

SharedTexture::Name::~Name() {
    gl().glDeleteTextures(1, &value);
}

SharedTexture::SharedTexture(const cl::Context& context, std::array<int, 2> size)
    : context_(context),
      size_(size),
      name_(size),
      image_(context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, name_.value) {}

bool SharedTexture::holds(const cl::Context& context, std::array<int, 2> pixels) const {
    return context() == context_() && pixels[0] <= size_[0] && pixels[1] <= size_[1];
}

void SharedTexture::fill(const cl::CommandQueue& queue, const cl::Buffer& rows,
                         std::array<int, 2> pixels) const {
    queue.enqueueCopyBufferToImage(
        rows, image_, 0, {0, 0, 0},
        {static_cast<std::size_t>(pixels[0]), static_cast<std::size_t>(pixels[1]), 1});
}

bool SharedTexture::works(const Context& context) {
    constexpr std::array size{24, 10};
    std::vector<float> pattern(std::size_t{size[0]} * size[1]);
    std::iota(pattern.begin(), pattern.end(), -7.5F);
    const SharedTexture texture(context.handle(), size);
    const cl::CommandQueue queue = context.make_queue();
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
    gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name(), 0);
    gl().glReadPixels(0, 0, size[0], size[1], GL_RED, GL_FLOAT, seen.data());
    gl().glDeleteFramebuffers(1, &framebuffer);
    return seen == pattern;
}

}  // namespace spinodal
