#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "engine/support/system/os.hpp"

extern char** environ;

namespace spinodal::os {

struct Helpers::State {
    std::vector<pid_t> processes;
    /// A pipe to their standard input, which closes however this process ends.
    std::array<int, 2> lifeline{-1, -1};
};

Helpers::Helpers() : state_(std::make_unique<State>()) {}

Helpers::~Helpers() {
    for (const pid_t helper : state_->processes) kill(helper, SIGKILL);
    for (const pid_t helper : state_->processes) waitpid(helper, nullptr, 0);
    for (const int end : state_->lifeline) {
        if (end >= 0) close(end);
    }
}

void Helpers::start(std::vector<std::string> command, std::string variable) {
    if (state_->lifeline[0] < 0 && pipe(state_->lifeline.data()) != 0) return;
    for (const int end : state_->lifeline) fcntl(end, F_SETFD, FD_CLOEXEC);
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    std::vector<char*> environment{variable.data()};
    for (char** entry = environ; environment.back() != nullptr; ++entry) environment.push_back(*entry);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, state_->lifeline[0], STDIN_FILENO);
    for (const int file : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&files, file, "/dev/null", O_RDWR, 0);
    if (pid_t helper = 0;
        posix_spawn(&helper, arguments[0], &files, nullptr, arguments.data(), environment.data()) == 0)
        state_->processes.push_back(helper);
    posix_spawn_file_actions_destroy(&files);
}

std::size_t Helpers::count_running() {
    std::erase_if(state_->processes, [](pid_t helper) { return waitpid(helper, nullptr, WNOHANG) != 0; });
    return state_->processes.size();
}

void Helpers::await_dismissal() {
    for (char byte = 0; read(STDIN_FILENO, &byte, 1) > 0;) continue;
}

}  // namespace spinodal::os
