#pragma once

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <array>

namespace spinodal {

/// The functions of this thread's current context.
inline QOpenGLExtraFunctions& gl() {
    return *QOpenGLContext::currentContext()->extraFunctions();
}

/// Gives a texture its size, one float to a pixel and no mipmaps, and leaves it bound. `values` may be null.
inline void define_texture(GLuint texture, std::array<int, 2> size, const float* values) {
    gl().glBindTexture(GL_TEXTURE_2D, texture);
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl().glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size[0], size[1], 0, GL_RED, GL_FLOAT, values);
}

}  // namespace spinodal
