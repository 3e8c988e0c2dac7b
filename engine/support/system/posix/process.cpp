#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <sys/mman.h>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <map>
#include <stdexcept>
#include <thread>

#include "engine/support/system/os.hpp"

namespace spinodal::os {
namespace {

/// As fork(), but without the handlers that libraries register for it. That of OpenBLAS joins its threads,
/// and hangs while another thread is using them.
pid_t copy_process() {
#ifdef __linux__
    return static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
#else
    return fork();
#endif
}

/// Ends this process once the work is done, or else by a signal: SIGALRM after `patience` seconds of the
/// clock.
[[noreturn]] void run_trial(const std::function<void()>& work, std::uintmax_t seconds, unsigned patience) {
    const rlimit time{seconds, seconds};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_CORE, &no_core);
    sigset_t fatal;
    sigemptyset(&fatal);
    for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGALRM}) {
        std::signal(number, SIG_DFL);
        sigaddset(&fatal, number);
    }
    pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
    alarm(patience);
    close(STDERR_FILENO);
    try {
        work();
    } catch (...) {
        _exit(0);  // An exception is no crash.
    }
    _exit(0);
}

}  // namespace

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

std::shared_ptr<void> keep_signal_handlers() {
    std::map<int, struct sigaction> kept;
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGXCPU, SIGXFSZ})
        sigaction(number, nullptr, &kept[number]);
    return {nullptr, [kept](void*) {
                for (const auto& [number, action] : kept) sigaction(number, &action, nullptr);
            }};
}

bool survives_trial(const std::function<void()>& work, std::uintmax_t seconds) {
    // The copy may wait for a lock, such as one of malloc's, that another thread held when it was made. That
    // says nothing about the work, so it is tried again.
    for (auto patience = static_cast<unsigned>(2 * seconds);; patience *= 2) {
        const pid_t child = copy_process();
        if (child == 0) run_trial(work, seconds, patience);
        int status = 0;
        while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
        if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGALRM) return status == 0;
    }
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

#ifdef __linux__
void populate(void* start, std::size_t bytes) {
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older headers lack.
    madvise(start, bytes, MADV_HUGEPAGE);
    madvise(start, bytes, populate_write);
}
#else
void populate(void* /*start*/, std::size_t /*bytes*/) {}
#endif

}  // namespace spinodal::os
