#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <cerrno>
#include <clocale>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "engine/system/os.hpp"

namespace spinodal::os {

/// A thread waits for them, since OpenCL compilers put handlers of their own in place of ours.
void watch_stop_signals(std::function<void(bool)> react) {
    sigset_t stopping;
    sigemptyset(&stopping);
    for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaddset(&stopping, number);
    struct sigaction on_hangup {};
    sigaction(SIGHUP, nullptr, &on_hangup);
    if (on_hangup.sa_handler != SIG_IGN) sigaddset(&stopping, SIGHUP);  // As it is under nohup.
    pthread_sigmask(SIG_BLOCK, &stopping, nullptr);
    std::thread([stopping, react = std::move(react)] {
        for (int number = 0; sigwait(&stopping, &number) == 0;) react(number == SIGINT);
    }).detach();
}

bool survives_trial(const std::function<void()>& work, std::uintmax_t seconds) {
    const pid_t child = fork();
    if (child == 0) {
        const rlimit time{seconds, seconds};
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CPU, &time);
        setrlimit(RLIMIT_CORE, &no_core);
        for (const int fault : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE}) std::signal(fault, SIG_DFL);
        close(STDERR_FILENO);
        try {
            work();
        } catch (...) {
            _exit(0);  // An exception is no crash.
        }
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

void* library_function(const std::string& library, const char* function) {
    // Its own plug-ins may look for its symbols.
    void* loaded = dlopen(("lib" + library + ".so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* found = loaded != nullptr ? dlsym(loaded, function) : nullptr;
    if (found == nullptr) throw std::runtime_error(dlerror());
    return found;
}

std::shared_ptr<void> use_c_locale() {
    locale_t previous = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
    return {nullptr, [previous](void*) { freelocale(uselocale(previous)); }};
}

}  // namespace spinodal::os
