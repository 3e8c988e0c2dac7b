#pragma once

#include <CL/opencl.hpp>
#include <list>
#include <mutex>

#include "engine/compute/device.hpp"

namespace spinodal {

/// An OpenCL context on one device, with the programs lately built in it. Any thread may use it.
class Context {
public:
    /// `properties` are added to the platform's, in pairs; they are how a context comes to share with OpenGL.
    explicit Context(Device device, std::vector<cl_context_properties> properties = {});

    const Device& device() const { return device_; }
    const cl::Context& handle() const { return context_; }
    cl::CommandQueue make_queue() const;

    /// Compiles the source, unless it was compiled lately. A failure carries the compiler's log.
    cl::Program build(const std::string& source);

private:
    Device device_;
    cl::Context context_;
    std::mutex mutex_;
    std::list<std::pair<std::string, cl::Program>> programs_;  ///< The latest used comes first.
};

}  // namespace spinodal
