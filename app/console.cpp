#include "app/console.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/support/system/environment.hpp"
#include "engine/support/system/os.hpp"

namespace spinodal {
namespace {

std::stop_token stop_on_signals() {
    std::stop_source source;
    os::watch_stop_signals([source](bool is_interrupt) mutable {
        if (!source.request_stop() && is_interrupt) std::_Exit(1);
    });
    return source.get_token();
}

}  // namespace

Console::Console()
    : observer_{std::bind_front(&Console::show, this),
                [this](const std::string& line) {
                    clear_bar();
                    fmt::print(stderr, "{}\n", line);
                },
                stop_on_signals(),
                [](const std::string& line) {
                    fmt::print(stderr, "{}\n", line);
                    std::fflush(nullptr);
                    std::_Exit(1);
                }},
      on_terminal_(errors_go_to_terminal()) {}

Console::~Console() {
    clear_bar();
}

void Console::show(const Progress& progress) {
    constexpr int cells = 20;
    if (!running_ && progress.share > 0) running_.emplace();
    const double seconds = running_ ? running_->seconds() : 0;
    const std::string left = time_left_text(seconds, progress.share, progress.is_rough);
    if (on_terminal_) {
        const std::string bar = fmt::format(
            "[{:<{}}] {:3.0f}%  {}{}", std::string(static_cast<std::size_t>(progress.share * cells), '#'),
            cells, 100 * progress.share, left.empty() ? "" : left + "  ", progress.text);
        // With wrapping switched off meanwhile, so that a narrow terminal cuts the line.
        fmt::print(stderr, "\033[?7l\r{}\033[K\033[?7h", bar);
        has_bar_ = true;
    } else if (since_line_.seconds() >= std::max(2.0, seconds / 50)) {
        fmt::print(stderr, "{}{}\n", progress.text, left.empty() ? "" : ", " + left);
        since_line_ = {};
    }
}

void Console::clear_bar() {
    if (std::exchange(has_bar_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace spinodal
