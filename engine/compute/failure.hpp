#pragma once

#include <exception>
#include <string>

namespace spinodal {

/// Of an OpenCL error code.
bool is_lack_of_memory(int code);

/// The message for a user. OpenCL's errors and a failed allocation have no useful text of their own.
std::string explain(const std::exception& error);

}  // namespace spinodal
