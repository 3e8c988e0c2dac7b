#pragma once

#include "engine/device/workbench/problem.hpp"

namespace spinodal {

/// The problem's transform by one of our own algorithms (kernels/device/workbench), as a list of launches. A
/// real transform is a complex one of half the length, and one more pass.
class OwnTransform {
public:
    /// Throws Unavailable.
    OwnTransform(FftProblem& problem, const Variant& variant);

    void run() const;
    void collect();

private:
    struct Launch {
        Kernel kernel;
        std::size_t groups;
        std::size_t group_size;
    };

    cl::Memory make_array();
    cl::Image2D make_image() const;
    Kernel kernel(const std::string& name) const;
    /// With work-groups of the usual size, whose items take at least `each` of `count` things together.
    void add(const Kernel& kernel, std::size_t count, std::size_t each = 0);

    void add_transform(const cl::Memory& source, const cl::Memory& target);
    void add_in_global(const std::string& name, const cl::Memory& source, const cl::Memory& target);
    void add_in_local(const std::string& name, const cl::Memory& source, const cl::Memory& target);
    void add_multi(const std::string& name, const cl::Memory& source, const cl::Memory& target);
    void add_high_radix(const cl::Memory& source, const cl::Memory& target);

    FftProblem& problem_;
    Variant variant_;
    std::size_t length_;    ///< Of each complex transform.
    std::size_t points_;    ///< Of them all.
    std::size_t capacity_;  ///< Of each array.
    int bits_;
    Program program_;
    std::vector<cl::Memory> arrays_;
    cl::Memory result_;
    std::vector<Launch> launches_;
};

}  // namespace spinodal
