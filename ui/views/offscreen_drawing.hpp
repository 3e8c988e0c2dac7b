// The calls of OpenGL that draw a volume into an image, through any table of its functions. Include it after
// a header of OpenGL.
#pragma once

#include "resources/embedded.hpp"
#include "ui/views/offscreen.hpp"

namespace spinodal {

GLuint bind_new_texture(auto& gl, GLenum unit, GLenum target) {
    GLuint texture = 0;
    gl.glGenTextures(1, &texture);
    gl.glActiveTexture(unit);
    gl.glBindTexture(target, texture);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        gl.glTexParameteri(target, filter, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        gl.glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
    return texture;
}

void use_program(auto& gl, const Shading& shading) {
    const GLuint program = gl.glCreateProgram();
    for (const auto& [kind, source] :
         {std::pair<GLenum, std::string>(GL_VERTEX_SHADER, embedded("resources/shaders/canvas.vert")),
          {GL_FRAGMENT_SHADER, shading.fragment_source()}}) {
        const GLuint shader = gl.glCreateShader(kind);
        const char* text = source.c_str();
        gl.glShaderSource(shader, 1, &text, nullptr);
        gl.glCompileShader(shader);
        gl.glAttachShader(program, shader);
    }
    gl.glLinkProgram(program);
    gl.glUseProgram(program);
    shading.apply(gl, program);
}

/// In the current context, which takes all that is made here with it.
QImage draw_volume(auto& gl, const VolumePicture& picture) {
    const auto& [capture, shading, colours, size] = picture;
    const auto [width, height, layers] = capture.caption.regions[Quantity::volume].shape();
    const std::vector<float> values(capture.picture.values.begin(), capture.picture.values.end());
    bind_new_texture(gl, GL_TEXTURE0, GL_TEXTURE_3D);
    gl.glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, width, height, layers, 0, GL_RED, GL_FLOAT, values.data());
    bind_new_texture(gl, GL_TEXTURE1, GL_TEXTURE_2D);
    gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(colours.size()), 1, 0, GL_BGRA,
                    GL_UNSIGNED_INT_8_8_8_8_REV, colours.data());
    const GLuint target = bind_new_texture(gl, GL_TEXTURE2, GL_TEXTURE_2D);
    gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width(), size.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    nullptr);
    GLuint frame = 0;
    gl.glGenFramebuffers(1, &frame);
    gl.glBindFramebuffer(GL_FRAMEBUFFER, frame);
    gl.glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    GLuint no_vertices = 0;
    gl.glGenVertexArrays(1, &no_vertices);
    gl.glBindVertexArray(no_vertices);
    use_program(gl, shading);
    gl.glViewport(0, 0, size.width(), size.height());
    gl.glDrawArrays(GL_TRIANGLES, 0, 3);
    QImage image(size, QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    gl.glReadPixels(0, 0, size.width(), size.height(), GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, image.bits());
    if (const GLenum error = gl.glGetError(); error != GL_NO_ERROR)
        throw std::runtime_error("OpenGL could not draw the 3D figure (error " + std::to_string(error) +
                                 "). Try a smaller width.");
    return image.transformed(QTransform::fromScale(1, -1));
}

}  // namespace spinodal
