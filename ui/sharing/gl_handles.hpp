#pragma once

#include <cstdint>
#include <vector>

namespace spinodal {

/// The OpenCL context properties that name this thread's current OpenGL context, under GLX, EGL, WGL or CGL.
/// Empty where there is none.
std::vector<std::intptr_t> current_gl_properties();

}  // namespace spinodal
