#include "app/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "engine/text/unicode.hpp"

namespace spinodal {
namespace {

/// A thread waits for them, since OpenCL compilers put handlers of their own in place of ours.
std::stop_token stop_on_signals() {
    sigset_t stopping;
    sigemptyset(&stopping);
    for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaddset(&stopping, number);
    struct sigaction on_hangup {};
    sigaction(SIGHUP, nullptr, &on_hangup);
    if (on_hangup.sa_handler != SIG_IGN) sigaddset(&stopping, SIGHUP);  // As it is under nohup.
    pthread_sigmask(SIG_BLOCK, &stopping, nullptr);
    std::stop_source source;
    std::thread([stopping, source]() mutable {
        for (int number = 0; sigwait(&stopping, &number) == 0;) {
            if (!source.request_stop() && number == SIGINT) std::_Exit(1);
        }
    }).detach();
    return source.get_token();
}

int terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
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
      on_terminal_(isatty(STDERR_FILENO) != 0) {}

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
        fmt::print(stderr, "\r{}\033[K", first_characters(bar, terminal_width() - 1));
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
