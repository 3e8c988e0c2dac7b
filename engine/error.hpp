#pragma once

#include <stdexcept>

namespace spinodal {

/// Something the user can mend in a scenario or on the command line. The text gives the cause and the cure.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace spinodal
