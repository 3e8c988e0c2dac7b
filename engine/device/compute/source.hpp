#pragma once

#include <map>
#include <string>

#include "engine/device/compute/precision.hpp"

namespace spinodal {

/// The part of an OpenCL program that the host writes.
struct Generated {
    std::map<std::string, std::string> macros = {};
    /// By the path that kernels include them under, such as "generated/pass.cl".
    std::map<std::string, std::string> files = {};

    bool operator==(const Generated&) const = default;
};

Generated operator+(Generated first, const Generated& second);

Generated macros(std::initializer_list<std::pair<const char*, std::size_t>> values);

/// Its macros as a text, for a program in which they change.
std::string redefinitions(const Generated& generated);

/// What kernels/core/precision.cl needs.
Generated precision_macros(Precision precision);

/// The program whose main file is at that path: the macros, and then that file with its includes pasted in.
/// Each file is pasted where it is first included, so an include within `#if` must be its only one. A file
/// with the line `#pragma each_time` is pasted wherever it is included. `#line` makes a compiler's messages
/// name each file's own lines.
std::string program_text(const std::string& path, const Generated& generated);

/// A compiler's log of such a program, with each file's own lines where the compiler ignored `#line`, as
/// NVIDIA's does.
std::string with_own_lines(const std::string& log, const std::string& program);

}  // namespace spinodal
