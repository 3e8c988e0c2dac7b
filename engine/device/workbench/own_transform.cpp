#include "engine/device/workbench/own_transform.hpp"

#include <fmt/format.h>

#include <bit>

#include "engine/device/compute/source.hpp"
#include "engine/device/fft/group_fft.hpp"

namespace spinodal {
namespace {

using enum Transform::Type;
using enum Variant::Algorithm;
using enum Variant::Arrays;

constexpr std::size_t image_width = 4096;

void require_local_memory(const Device& device, std::size_t bytes) {
    if (bytes <= device.local_memory) return;
    throw Unavailable(fmt::format("It needs {} of local memory, and a work-group has {}.",
                                  bytes_text(static_cast<double>(bytes)),
                                  bytes_text(static_cast<double>(device.local_memory))));
}

}  // namespace

OwnTransform::OwnTransform(FftProblem& problem, const Variant& variant)
    : problem_(problem),
      variant_(variant),
      length_(problem.transform().size[0] / (problem.transform().type == c2c ? 1 : 2)),
      points_(length_ * problem.transform().batch),
      capacity_(std::max(problem.input().size(), problem.output().size()) / 2),
      bits_(std::countr_zero(length_)) {
    const Transform& transform = problem.transform();
    if (!std::has_single_bit(transform.size[0])) throw Unavailable("It takes only powers of two.");
    if (variant.arrays == images &&
        cl::Device(problem.context().device().id).getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE)
        throw Unavailable("The device has no images.");
    program_ = problem.context().build(program_text(
        "kernels/device/workbench/classic.cl",
        precision_macros(transform.precision) + macros({{"PLANES", variant.arrays == split ? 1 : 0},
                                                        {"IMAGES", variant.arrays == images ? 1 : 0},
                                                        {"IMAGE_WIDTH", image_width},
                                                        {"COMPUTED", variant.computes_twiddles ? 1 : 0}})));

    cl::Memory source = problem.input().handle();
    result_ = problem.output().handle();
    if (variant.arrays != interleaved) std::tie(source, result_) = std::pair(make_array(), make_array());
    const cl::Memory between = transform.type == c2c ? result_ : make_array();
    if (transform.type == c2r) add(kernel("real_pass").bind(source, between), points_);
    add_transform(transform.type == c2r ? between : source, transform.type == c2r ? result_ : between);
    if (transform.type == r2c) add(kernel("real_pass").bind(between, result_), capacity_);
    if (const std::size_t count = problem.input().size() / 2; variant.arrays != interleaved)
        kernel("bring_in").bind(problem.input(), source, static_cast<int>(count)).run_items(count);
}

void OwnTransform::run() const {
    for (const auto& [kernel, groups, group_size] : launches_) kernel.run_groups(groups, group_size);
}

void OwnTransform::collect() {
    if (const std::size_t count = problem_.output().size() / 2; variant_.arrays != interleaved)
        kernel("bring_out").bind(result_, problem_.output(), static_cast<int>(count)).run_items(count);
}

cl::Memory OwnTransform::make_array() {
    if (variant_.arrays == images) return arrays_.emplace_back(make_image());
    return arrays_.emplace_back(
        Buffer(problem_.queue(), problem_.transform().precision, 2 * capacity_).handle());
}

cl::Image2D OwnTransform::make_image() const {
    const cl::Context& context = problem_.context().handle();
    const std::size_t height = (capacity_ + image_width - 1) / image_width;
    const std::size_t highest =
        cl::Device(problem_.context().device().id).getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
    if (height > highest)
        throw Unavailable(
            fmt::format("It needs images of {} rows, and the device allows {}.", height, highest));
    // Every device has four channels, of which single precision needs two.
    std::vector<cl::ImageFormat> formats;
    context.getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &formats);
    const bool two =
        problem_.transform().precision == Precision::fp32 &&
        std::ranges::any_of(formats, [](const cl::ImageFormat& format) {
            return format.image_channel_order == CL_RG && format.image_channel_data_type == CL_UNSIGNED_INT32;
        });
    return {context, CL_MEM_READ_WRITE, cl::ImageFormat(two ? CL_RG : CL_RGBA, CL_UNSIGNED_INT32),
            image_width, height};
}

Kernel OwnTransform::kernel(const std::string& name) const {
    const Transform& transform = problem_.transform();
    return Kernel(problem_.queue(), transform.precision, program_, name.c_str())
        .bind_last(problem_.twiddles(), bits_, static_cast<int>(points_), static_cast<int>(capacity_),
                   std::countr_zero(transform.size[0]), transform.type == c2r ? -1.0 : 1.0);
}

void OwnTransform::add(const Kernel& kernel, std::size_t count, std::size_t each) {
    each = std::max(each, kernel.usual_group());
    launches_.push_back({kernel, (count + each - 1) / each, kernel.usual_group()});
}

void OwnTransform::add_transform(const cl::Memory& source, const cl::Memory& target) {
    if (variant_.algorithm == high_radix) return add_high_radix(source, target);
    const std::string family = variant_.algorithm == stockham ? "stockham" : "cooley_tukey";
    if (variant_.memory == Variant::Memory::global) return add_in_global(family + "_global", source, target);
    if (variant_.memory == Variant::Memory::local) return add_in_local(family + "_local", source, target);
    add_multi(family + "_multi", source, target);
}

/// One work-group is slow at a long transform, and a display's driver ends a kernel that takes seconds. So
/// those are cut into several launches.
void OwnTransform::add_in_global(const std::string& name, const cl::Memory& source,
                                 const cl::Memory& target) {
    const cl::Memory spare = variant_.algorithm == stockham ? make_array() : target;
    const int at_once = std::max(1, (1 << 24) >> bits_);
    for (int first = 0; first < bits_; first += at_once)
        add(kernel(name).bind(source, target, spare, first, std::min(first + at_once, bits_)), points_ / 2,
            length_ / 2);
}

void OwnTransform::add_in_local(const std::string& name, const cl::Memory& source, const cl::Memory& target) {
    Kernel passes = kernel(name);
    const std::size_t bytes = std::max(length_, 2 * passes.usual_group()) * 2 *
                              real_bytes(problem_.transform().precision) *
                              (variant_.algorithm == stockham ? 2 : 1);
    require_local_memory(problem_.context().device(), bytes);
    add(passes.bind(source, target, cl::Local(bytes)), points_ / 2, length_ / 2);
}

void OwnTransform::add_multi(const std::string& name, const cl::Memory& source, const cl::Memory& target) {
    const cl::Memory spare =
        variant_.algorithm == stockham || variant_.arrays == images ? make_array() : target;
    const auto written_by = [&](int pass) {
        return pass < 0 ? source : (bits_ - pass) % 2 == 1 ? target : spare;
    };
    for (int pass = 0; pass < bits_; ++pass)
        add(kernel(name).bind(written_by(pass - 1), written_by(pass), pass), points_ / 2);
}

void OwnTransform::add_high_radix(const cl::Memory& source, const cl::Memory& target) {
    const Device& device = problem_.context().device();
    const Transform& transform = problem_.transform();
    const GroupFft fft(device, transform.precision, length_, 16,
                       std::clamp<std::size_t>(1024 / length_, 1, 16));
    require_local_memory(device, fft.local_bytes());
    if (!fft.fits(device))
        throw Unavailable(fmt::format("It needs {} work-items in a group, and can have {}.", fft.group_size(),
                                      device.largest_group));
    const Program program = problem_.context().build(program_text(
        "kernels/device/workbench/radix.cl", precision_macros(transform.precision) +
                                                 macros({{"INVERSE", transform.type == c2r ? 1 : 0}}) +
                                                 fft.macros(transform.size[0])));
    launches_.push_back({Kernel(problem_.queue(), transform.precision, program, "high_radix")
                             .bind(source, target, problem_.twiddles(), static_cast<int>(transform.batch)),
                         fft.groups_for(transform.batch), fft.group_size()});
}

}  // namespace spinodal
