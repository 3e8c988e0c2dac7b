#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

/// What neither the standard library nor libuv offers in the form that we need. posix/ has it for Linux and
/// macOS, and windows/ for Windows.
namespace spinodal::os {

/// A mode for a file that exists, and of which other machines write other bytes at the same time.
inline constexpr const char* shared_mode = "shared";

/// As fopen, but other programs do not inherit the file. These three leave the cause of a failure in errno.
std::FILE* open(const std::filesystem::path& path, const std::string& mode);
bool seek(std::FILE* file, std::uint64_t place);
/// Waits until the disk has what was flushed.
bool sync(std::FILE* file);
/// Lets the disk begin with what was flushed, where the system can.
void start_sync(std::FILE* file);
/// As OutputFile::lock().
bool lock(std::FILE* file, bool wait);
/// Lets a write beyond `ulimit -f` fail, which would otherwise end the process. To be called before any other
/// thread starts.
void survive_file_limit();

/// Asks for the pages of fresh memory at once, and for large ones, where the system can.
void populate(void* start, std::size_t bytes);

/// From now on, a request to stop calls that on another thread, and says whether it came from Ctrl-C. To be
/// called once, before any other thread starts.
void watch_stop_signals(std::function<void(bool is_interrupt)> react);

/// When the result ends, the signals that other processes send get back the handlers that they have now.
std::shared_ptr<void> keep_signal_handlers();

/// Does the work in a copy of this process, and says whether that neither crashed nor used up so many seconds
/// of processor time. Windows cannot copy a process, and says yes.
bool survives_trial(const std::function<void()>& work, std::uintmax_t seconds);

/// Loads a library for good, by its name without prefix or ending. Throws a std::runtime_error with the
/// cause.
void* library_function(const std::string& library, const char* function);

/// Puts this thread into the C locale, for as long as the result lives.
std::shared_ptr<void> use_c_locale();

/// Programs that run without output, and that do not outlive this object. Should this process be killed,
/// their standard input ends.
class Helpers {
public:
    Helpers();
    Helpers(const Helpers&) = delete;
    Helpers& operator=(const Helpers&) = delete;
    ~Helpers();

    /// `variable` is a NAME=VALUE for its environment. One that cannot be started is left out.
    void start(std::vector<std::string> command, std::string variable);
    std::size_t count_running();
    /// For a helper: returns once its standard input has ended. It takes no lock that would hold up an exit.
    static void await_dismissal();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace spinodal::os
