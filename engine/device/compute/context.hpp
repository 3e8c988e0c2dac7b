#pragma once

#include <CL/opencl.hpp>
#include <atomic>
#include <list>
#include <mutex>
#include <set>

#include "engine/device/compute/cache.hpp"
#include "engine/device/compute/compiler_pool.hpp"
#include "engine/device/compute/device.hpp"
#include "engine/device/compute/program.hpp"
#include "engine/device/compute/queue.hpp"
#include "engine/support/system/communicator.hpp"

namespace spinodal {

/// An OpenCL context on one device, with the programs lately built in it. Any thread may use it.
class Context {
public:
    /// `properties` are added to the platform's, in pairs; they are how a context comes to share with OpenGL.
    explicit Context(Device device, std::vector<cl_context_properties> properties = {},
                     const std::filesystem::path& cache_folder = Cache::usual_folder());
    /// Every pipeline in it has this rank's slab of its grid.
    Context(Device device, Communicator communicator) : Context(std::move(device)) {
        communicator_ = std::move(communicator);
    }

    /// For an ensemble whose arrays take so many bytes together. All its queues share their launches.
    Context(Context& usual, std::size_t bytes);

    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() { await_builds(); }

    const Device& device() const { return device_; }
    const Communicator& communicator() const { return communicator_; }
    const cl::Context& handle() const { return context_; }
    Queue make_queue() const;
    /// Null unless it is for an ensemble.
    const SharedLaunches* shared_launches() const { return shared_.get(); }

    const Cache& cache() const { return cache_; }

    /// Starts to compile the source, unless it was compiled lately or is in the cache. A failure carries the
    /// compiler's log.
    Program build(const std::string& source);

    /// A process must not end while a compiler is at work.
    void await_builds();

    /// Calls `check`, unless it has passed under that name before.
    void check_once(const std::string& name, const std::function<void()>& check);

    /// Keeps a remark on what the device cannot do, unless it has been made before.
    void notify(const std::string& notice);
    /// Those that have not been taken yet.
    std::vector<std::string> take_notices();

    /// While one exists, a live run in this context stands still, so as not to spoil the times.
    class Timing {
    public:
        explicit Timing(Context& context) : count_(context.timings_) { ++count_; }
        Timing(const Timing&) = delete;
        Timing& operator=(const Timing&) = delete;
        ~Timing() { --count_; }

    private:
        std::atomic<int>& count_;
    };
    bool is_being_timed() const { return timings_ > 0; }

private:
    cl::Program compile(std::string source);
    /// Only a driver knows the arguments of the kernels, so this compiles the source once by itself.
    std::string wrappers_for(const std::string& source);
    std::optional<cl::Program> from_cache(const std::string& source) const;
    cl::Program from_source(const std::string& source) const;

    Device device_;
    Communicator communicator_;
    Cache cache_;
    CompilerPool pool_;
    std::atomic<int> timings_ = 0;
    cl::Context context_;
    std::shared_ptr<SharedLaunches> shared_;
    std::mutex mutex_;
    std::mutex compiler_;  ///< For one that cannot work on two programs at once.
    std::vector<std::string> notices_;
    std::size_t notices_taken_ = 0;
    std::set<std::string> passed_;
    std::list<std::pair<std::string, Program>> programs_;  ///< The latest used comes first.
};

/// For work that may turn out to need no device, or can begin without one.
using ContextOnDemand = std::function<std::shared_ptr<Context>()>;

}  // namespace spinodal
