#include "engine/support/system/environment.hpp"

#include <uv.h>

#include <optional>

namespace spinodal {
namespace {

/// What one of libuv's functions writes into a buffer.
std::optional<std::string> text_from(const auto& fill) {
    std::string text(1 << 15, 0);
    std::size_t size = text.size();
    if (fill(text.data(), &size) != 0) return std::nullopt;
    return text.substr(0, size);
}

std::optional<std::string> find_variable(const char* name) {
    return text_from([&](char* text, std::size_t* size) { return uv_os_getenv(name, text, size); });
}

}  // namespace

std::string environment_variable(const char* name) {
    return find_variable(name).value_or("");
}

void set_environment_variable(const char* name, const std::string& value) {
    uv_os_setenv(name, value.c_str());
}

void default_environment_variable(const char* name, const std::string& value) {
    if (!find_variable(name)) set_environment_variable(name, value);
}

std::string home_folder() {
    return text_from(uv_os_homedir).value_or("");
}

std::string own_program() {
    return text_from(uv_exepath).value_or("");
}

bool errors_go_to_terminal() {
    return uv_guess_handle(2) == UV_TTY;
}

int usable_cores() {
    return static_cast<int>(uv_available_parallelism());
}

std::size_t spare_memory() {
    return uv_get_total_memory() / 3;
}

}  // namespace spinodal
