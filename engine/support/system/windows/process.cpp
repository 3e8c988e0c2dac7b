#include <windows.h>

#include <clocale>
#include <system_error>

#include "engine/support/system/os.hpp"

namespace spinodal::os {

void watch_stop_signals(std::function<void(bool)> react) {
    static const std::function<void(bool)> kept = std::move(react);
    SetConsoleCtrlHandler(
        [](DWORD event) -> BOOL {
            kept(event == CTRL_C_EVENT);
            // When its console is closed, a process lives only for as long as this call does.
            if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
            return TRUE;
        },
        TRUE);
}

/// Windows keeps a list of handlers, so none replaces another.
std::shared_ptr<void> keep_signal_handlers() {
    return nullptr;
}

bool survives_trial(const std::function<void()>& /*work*/, std::uintmax_t /*seconds*/) {
    return true;
}

void* library_function(const std::string& library, const char* function) {
    HMODULE loaded = LoadLibraryA(("lib" + library + ".dll").c_str());
    FARPROC found = loaded != nullptr ? GetProcAddress(loaded, function) : nullptr;
    if (found == nullptr) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
    return reinterpret_cast<void*>(found);
}

std::shared_ptr<void> use_c_locale() {
    const int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    const std::string previous = std::setlocale(LC_NUMERIC, nullptr);
    std::setlocale(LC_NUMERIC, "C");
    return {nullptr, [=](void*) {
                std::setlocale(LC_NUMERIC, previous.c_str());
                _configthreadlocale(mode);
            }};
}

void populate(void* /*start*/, std::size_t /*bytes*/) {}

}  // namespace spinodal::os
