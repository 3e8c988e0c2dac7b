#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace spinodal {

/// Something the user can mend in a scenario or on the command line. The text gives the cause and the cure.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A file can be read in several ways, and the user must choose one.
class OpenChoice : public InputError {
public:
    enum class Topic { field, decimal, type };

    OpenChoice(const std::string& message, Topic topic, std::vector<std::string> options)
        : InputError(message), topic(topic), options(std::move(options)) {}

    /// The name of the key and of the option that settle it.
    const char* key() const {
        return topic == Topic::field ? "field" : topic == Topic::type ? "type" : "decimal";
    }

    Topic topic;
    std::vector<std::string> options;
};

}  // namespace spinodal
