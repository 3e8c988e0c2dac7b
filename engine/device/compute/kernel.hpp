#pragma once

#include <array>

#include "engine/device/compute/buffer.hpp"
#include "engine/device/compute/program.hpp"

namespace spinodal {

struct KernelArguments;
struct SharedKernel;

using Real4 = std::array<double, 4>;
using Int4 = std::array<int, 4>;

/// Numbers for a kernel: a struct of them or, where they are too many for an argument, a buffer that holds
/// them.
struct Uniforms {
    static constexpr std::size_t most_by_value = 48;

    std::vector<double> values;
    const Buffer* buffer = nullptr;
};

/// A kernel with its arguments, on one queue. A double arrives in the kernel's own precision, and so do
/// several, which fill a vector or a struct. It waits for its program when it is first used.
class Kernel {
public:
    Kernel(Queue queue, Precision precision, Program program, std::string name)
        : queue_(std::move(queue)),
          precision_(precision),
          program_(std::move(program)),
          name_(std::move(name)) {}

    template <typename... Arguments>
    Kernel& bind_from(cl_uint index, const Arguments&... arguments) {
        find();
        (set(index++, arguments), ...);
        return *this;
    }

    /// Sets the first arguments.
    template <typename... Arguments>
    Kernel& bind(const Arguments&... arguments) {
        return bind_from(0, arguments...);
    }

    /// Sets the last arguments.
    template <typename... Arguments>
    Kernel& bind_last(const Arguments&... arguments) {
        find();
        return bind_from(argument_count_ - sizeof...(arguments), arguments...);
    }

    void run_groups(std::size_t groups, std::size_t group_size) const;

    /// A fixed size, because some drivers compile the kernel anew for each one they meet.
    std::size_t usual_group() const;

    /// Runs at least that many work-items; the kernel must ignore the surplus.
    void run_items(std::size_t items) const;

private:
    void find() const;
    /// An empty one is passed as null, since each buffer slows a launch.
    void set(cl_uint index, const Buffer& buffer) {
        set(index, buffer.size() > 0 ? buffer.memory() : Memory());
    }
    void set(cl_uint index, const Memory& memory);
    /// These two are not for ensembles.
    void set(cl_uint index, const cl::Memory& image) { kernel_.setArg(index, image); }
    void set(cl_uint index, const cl::LocalSpaceArg& local) { kernel_.setArg(index, local); }
    void set(cl_uint index, int value) { set_bytes(index, &value, sizeof value); }
    void set(cl_uint index, std::uint64_t value) { set_bytes(index, &value, sizeof value); }
    void set(cl_uint index, const Int4& value) { set_bytes(index, &value, sizeof value); }
    void set(cl_uint index, const std::array<std::uint64_t, 4>& value) {
        set_bytes(index, &value, sizeof value);
    }
    void set(cl_uint index, const Uniforms& uniforms) {
        uniforms.buffer != nullptr ? set(index, *uniforms.buffer) : set(index, uniforms.values);
    }
    void set(cl_uint index, double value) { set(index, std::span(&value, 1)); }
    void set(cl_uint index, std::span<const double> values);
    void set_bytes(cl_uint index, const void* bytes, std::size_t size);
    /// Those of an ensemble's kernel, as a copy where a command still refers to them.
    KernelArguments& changed_arguments();

    Queue queue_;
    Precision precision_;
    Program program_;
    std::string name_;
    /// These are set by find(). In an ensemble, the last two take the place of the first.
    mutable cl::Kernel kernel_;
    mutable cl_uint argument_count_ = 0;
    mutable std::size_t largest_group_ = 0;
    mutable SharedKernel* shared_ = nullptr;
    mutable std::shared_ptr<KernelArguments> arguments_;
};

}  // namespace spinodal
