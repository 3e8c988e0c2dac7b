#pragma once

#include <QColor>
#include <map>

#include "ui/views/figure.hpp"

namespace spinodal {

/// What one of resources/shaders needs to draw a picture, on the screen or off it.
struct Shading {
    /// By name: one to four numbers, or a 3 × 3 matrix by columns.
    using Uniforms = std::map<std::string, std::vector<float>>;

    const char* shader = "";
    /// Declarations to put before it. Software OpenGL runs both sides of a branch, so a choice belongs there.
    std::string constants = {};
    Uniforms uniforms = {};

    /// Adds what resources/shaders/colours.frag declares.
    void add_colours(const Look& look, const Caption& caption, const QColor& background,
                     bool smooths_edges = true);
    std::string fragment_source() const;

    /// Sets the uniforms of the current program, through any table of OpenGL's functions. The values are on
    /// texture unit 0, and the palette on 1.
    template <typename Functions>
    void apply(Functions& gl, unsigned program) const {
        gl.glUniform1i(gl.glGetUniformLocation(program, "values"), 0);
        gl.glUniform1i(gl.glGetUniformLocation(program, "palette"), 1);
        for (const auto& [name, numbers] : uniforms) {
            const int place = gl.glGetUniformLocation(program, name.c_str());
            switch (numbers.size()) {
            case 1: gl.glUniform1fv(place, 1, numbers.data()); break;
            case 2: gl.glUniform2fv(place, 1, numbers.data()); break;
            case 3: gl.glUniform3fv(place, 1, numbers.data()); break;
            case 4: gl.glUniform4fv(place, 1, numbers.data()); break;
            default: gl.glUniformMatrix3fv(place, 1, 0, numbers.data());
            }
        }
    }
};

inline std::vector<float> floats(std::initializer_list<double> numbers) {
    return {numbers.begin(), numbers.end()};
}

inline std::vector<float> floats(const QColor& colour) {
    return {colour.redF(), colour.greenF(), colour.blueF(), 1};
}

}  // namespace spinodal
