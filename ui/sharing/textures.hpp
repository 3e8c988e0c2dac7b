#pragma once

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <array>

#include "engine/analysis/section.hpp"

namespace spinodal {

/// The functions of this thread's current context.
inline QOpenGLExtraFunctions& gl() {
    return *QOpenGLContext::currentContext()->extraFunctions();
}

inline GLenum texture_target(Quantity quantity) {
    return quantity == Quantity::volume ? GL_TEXTURE_3D : GL_TEXTURE_2D;
}

/// Gives a texture its size, one float to a pixel and no mipmaps, and leaves it bound. `values` may be null.
inline void define_texture(GLenum target, GLuint texture, std::array<int, 3> size, const float* values) {
    gl().glBindTexture(target, texture);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        gl().glTexParameteri(target, filter, target == GL_TEXTURE_3D ? GL_LINEAR : GL_NEAREST);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        gl().glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
    if (target == GL_TEXTURE_3D) {
        gl().glTexImage3D(target, 0, GL_R32F, size[0], size[1], size[2], 0, GL_RED, GL_FLOAT, values);
    } else {
        gl().glTexImage2D(target, 0, GL_R32F, size[0], size[1], 0, GL_RED, GL_FLOAT, values);
    }
}

}  // namespace spinodal
