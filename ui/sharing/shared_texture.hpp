#pragma once

#include <qopengl.h>

#include <array>

#include "engine/device/compute/context.hpp"

namespace spinodal {

/// A texture of floats that OpenCL can write. It lives and dies on a thread with a current OpenGL context.
class SharedTexture {
public:
    using Shape = std::array<int, 3>;

    /// Throws where the driver cannot share.
    SharedTexture(const cl::Context& context, GLenum target, Shape size);

    GLuint name() const { return name_.value; }

    /// Whether it belongs to that context, and has that size.
    bool is(const cl::Context& context, Shape size) const;

    const cl::Memory& image() const { return image_; }

    /// Enqueues a copy of rows of floats into its corner. OpenCL must have acquired the image.
    void fill(const cl::CommandQueue& queue, const cl::Buffer& rows, Shape pixels) const;

    /// Whether a pattern that this context writes comes back through OpenGL. Drivers that claim to share
    /// may not, and some that do not claim it can.
    static bool works(const Context& context, GLenum target);

private:
    struct Name {
        GLuint value = 0;
        Name(GLenum target, Shape size);
        Name(const Name&) = delete;
        Name& operator=(const Name&) = delete;
        ~Name();
    };

    cl::Context context_;
    Shape size_;
    Name name_;
    cl::ImageGL image_;  ///< Released before the texture is deleted.
};

}  // namespace spinodal
