#pragma once

#include <exception>
#include <string>

namespace spinodal {

/// The message for a user. OpenCL's errors and a failed allocation have no useful text of their own.
std::string explain(const std::exception& error);

}  // namespace spinodal
