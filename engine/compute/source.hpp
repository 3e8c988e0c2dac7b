#pragma once

#include <string>

#include "engine/compute/precision.hpp"

namespace spinodal {

/// "#define NAME value" lines.
std::string definitions(std::initializer_list<std::pair<const char*, std::size_t>> values);

/// kernels/precision.cl, with which every program starts.
std::string precision_source(Precision precision);

}  // namespace spinodal
