#pragma once

#include <qopengl.h>

#include <array>

#include "engine/compute/context.hpp"

namespace spinodal {

/// A texture of floats that OpenCL can write. It lives and dies on a thread with a current OpenGL context.
class SharedTexture {
public:
    /// Throws where the driver cannot share.
    SharedTexture(const cl::Context& context, std::array<int, 2> size);

    GLuint name() const { return name_.value; }

    /// Whether it belongs to that context, and has room for that many pixels.
    bool holds(const cl::Context& context, std::array<int, 2> pixels) const;

    const cl::Memory& image() const { return image_; }

    /// Enqueues a copy of rows of floats into its corner. OpenCL must have acquired the image.
    void fill(const cl::CommandQueue& queue, const cl::Buffer& rows, std::array<int, 2> pixels) const;

    /// Whether a pattern that this context writes comes back through OpenGL. Drivers that claim to share
    /// may not, and some that do not claim it can.
    static bool works(const Context& context);

private:
    struct Name {
        GLuint value = 0;
        explicit Name(std::array<int, 2> size);
        Name(const Name&) = delete;
        Name& operator=(const Name&) = delete;
        ~Name();
    };

    cl::Context context_;
    std::array<int, 2> size_;
    Name name_;
    cl::ImageGL image_;  ///< Released before the texture is deleted.
};

}  // namespace spinodal
