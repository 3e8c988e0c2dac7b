#include <windows.h>

#include <string_view>

#include "engine/support/system/os.hpp"

namespace spinodal::os {

struct Helpers::State {
    std::vector<HANDLE> processes;
    /// A pipe to their standard input, which closes however this process ends.
    HANDLE their_end = nullptr;
    HANDLE own_end = nullptr;
};

Helpers::Helpers() : state_(std::make_unique<State>()) {}

Helpers::~Helpers() {
    for (HANDLE helper : state_->processes) {
        TerminateProcess(helper, 1);
        CloseHandle(helper);
    }
    for (HANDLE end : {state_->their_end, state_->own_end}) {
        if (end != nullptr) CloseHandle(end);
    }
}

void Helpers::start(std::vector<std::string> command, std::string variable) {
    if (state_->own_end == nullptr && CreatePipe(&state_->their_end, &state_->own_end, nullptr, 0) == 0)
        return;
    SetHandleInformation(state_->their_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    std::string line;
    for (const std::string& word : command) line += '"' + word + "\" ";
    std::string environment = std::move(variable) + '\0';
    char* inherited = GetEnvironmentStringsA();
    for (std::string_view entry = inherited; !entry.empty(); entry = entry.data() + entry.size() + 1)
        environment.append(entry) += '\0';
    FreeEnvironmentStringsA(inherited);

    STARTUPINFOA files{};
    files.cb = sizeof(files);
    files.dwFlags = STARTF_USESTDHANDLES;
    files.hStdInput = state_->their_end;
    PROCESS_INFORMATION helper{};
    if (CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, environment.data(),
                       nullptr, &files, &helper) == 0)
        return;
    CloseHandle(helper.hThread);
    state_->processes.push_back(helper.hProcess);
}

std::size_t Helpers::count_running() {
    std::erase_if(state_->processes, [](HANDLE helper) {
        return WaitForSingleObject(helper, 0) == WAIT_OBJECT_0 && CloseHandle(helper) != 0;
    });
    return state_->processes.size();
}

void Helpers::await_dismissal() {
    char byte = 0;
    for (DWORD count = 0;
         ReadFile(GetStdHandle(STD_INPUT_HANDLE), &byte, 1, &count, nullptr) != 0 && count > 0;)
        continue;
}

}  // namespace spinodal::os
