#pragma once

#include <stdexcept>
#include <string>

namespace spinodal {

/// A device or its driver cannot do something right, which another way of doing it might get round.
class DeviceFault : public std::runtime_error {
public:
    /// `cause` is a sentence without its full stop.
    DeviceFault(const std::string& cause, const std::string& cure)
        : std::runtime_error(cause + ". " + cure), cause_(cause) {}
    const std::string& cause() const { return cause_; }

private:
    std::string cause_;
};

/// Of an OpenCL error code.
bool is_lack_of_memory(int code);

/// The message for a user. OpenCL's errors and a failed allocation have no useful text of their own.
std::string explain(const std::exception& error);
/// The same without advice, as a sentence without its full stop.
std::string cause_of(const std::exception& error);

}  // namespace spinodal
