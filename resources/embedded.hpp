#pragma once

#include <map>
#include <string>

namespace spinodal {

using EmbeddedFiles = std::map<std::string, std::string>;

/// The kernels, presets, shaders and icons compiled into the program, by their path in the source tree.
const EmbeddedFiles& embedded_files();

inline const std::string& embedded(const std::string& path) {
    return embedded_files().at(path);
}

}  // namespace spinodal
