#include "engine/device/fft/plan.hpp"

#include <fmt/format.h>

#include "engine/device/compute/failure.hpp"
#include "engine/device/compute/source.hpp"

namespace spinodal {
namespace {

using enum PlanError::Cause;
using enum Transform::Type;

/// A part of a buffer must start at a multiple of the device's alignment, which is no more than this.
constexpr std::size_t alignment = 1024;

}  // namespace

Plan::Route::Route(const Device& device, const Transform& transform, const PlanOptions& options)
    : core{transform.size, transform.batch, transform.type, transform.precision, true} {
    transform.require_valid();
    if (options.through_complex || !Vkfft::has_real_transform(device, transform)) core.type = c2c;
    const bool same_input = transform.input().coincides_with(core.input());
    const bool same_output = transform.output().coincides_with(core.output());
    if (transform.in_place ? !same_input || !same_output : !same_output || transform.type == c2r) {
        const std::size_t size = (core.type == r2c ? core.output() : core.input()).reach();
        staging_size = (size + alignment - 1) / alignment * alignment;
        return;
    }
    Transform direct = core;
    direct.in_place = transform.in_place;
    gathers = !transform.in_place &&
              (transform.size == Size3{1, 1, 1} || !transform.input().coincides_with(direct.input()) ||
               !std::ranges::all_of(transform.size, Vkfft::is_smooth));
    if (!gathers) core = direct;
}

Plan::Plan(std::shared_ptr<Context> context, Queue queue, const Transform& transform,
           const PlanOptions& options)
    : context_(std::move(context)), transform_(transform), route_(context_->device(), transform, options) {
    const Device& device = context_->device();
    if (transform.precision == Precision::fp64 && !device.has_double)
        throw PlanError(unsupported, device.name + " has no double precision.");
    const std::size_t bytes =
        real_bytes(transform.precision) *
        std::max({transform.input().reach(), transform.output().reach(), route_.staging_size});
    if (bytes > device.largest_buffer) {
        throw PlanError(out_of_memory, fmt::format("The transform needs a buffer of {}, but {} allows {}.",
                                                   bytes_text(static_cast<double>(bytes)), device.name,
                                                   bytes_text(static_cast<double>(device.largest_buffer))));
    }
    if (route_.gathers)
        program_ = context_->build(
            program_text("kernels/device/fft/rearrange.cl", precision_macros(transform.precision)));
    set_queue(std::move(queue));
    if (transform.size != Size3{1, 1, 1}) library_.emplace(*context_, route_.core, options);
}

std::size_t Plan::estimate_work_size(const Device& device, const Transform& transform,
                                     const PlanOptions& options) {
    const Route route(device, transform, options);
    return route.staging_size + Vkfft::estimate_scratch(device, route.core, options);
}

std::size_t Plan::work_size() const {
    return route_.staging_size + (library_ ? library_->scratch_size() : 0);
}

void Plan::set_work_area(const Buffer& work) {
    require_fit(work, work_size(), "work area", small_work_area);
    staging_ = scratch_ = work.memory();
    if (route_.staging_size == 0 || route_.staging_size == work_size()) return;
    staging_ = work.part(0, route_.staging_size);
    scratch_ = work.part(route_.staging_size, work_size());
}

void Plan::set_queue(Queue queue) {
    if (queue.context()() != context_->handle()())
        throw PlanError(wrong_queue, "The queue belongs to another context than the plan.");
    queue_ = std::move(queue);
    if (route_.gathers) rearrange_.emplace(queue_, transform_.precision, program_, "rearrange");
}

void Plan::execute(const Buffer& input, Buffer& output, std::optional<Direction> direction) {
    const Direction own = transform_.type == c2r ? Direction::inverse : Direction::forward;
    if (transform_.type != c2c && direction.value_or(own) != own)
        throw PlanError(wrong_direction, "Real to complex goes only forward, and complex to real only back.");
    if ((&input == &output) != transform_.in_place)
        throw PlanError(wrong_buffer, transform_.in_place ? "A plan in place takes one buffer."
                                                          : "A plan out of place takes two buffers.");
    require_fit(input, transform_.input().reach(), "input", wrong_buffer);
    require_fit(output, transform_.output().reach(), "output", wrong_buffer);
    try {
        if (!staging_ && work_size() > 0) set_work_area({queue_, transform_.precision, work_size()});
        const Memory& data = route_.staging_size > 0 ? staging_ : output.memory();
        if (route_.gathers) rearrange(input.memory(), transform_.input(), data, route_.core.input());
        if (library_)
            library_->enqueue(queue_.handle(), direction.value_or(own), input.handle(), data.handle(),
                              scratch_.handle());
        if (route_.staging_size > 0)
            rearrange(data, route_.core.output(), output.memory(), transform_.output());
    } catch (const cl::Error& error) {
        throw PlanError(is_lack_of_memory(error.err()) ? out_of_memory : driver, explain(error));
    }
}

void Plan::require_fit(const Buffer& buffer, std::size_t size, const char* name,
                       PlanError::Cause cause) const {
    if (buffer.precision() != transform_.precision)
        throw PlanError(wrong_buffer, fmt::format("The {} has another precision than the plan.", name));
    if (buffer.size() < size)
        throw PlanError(
            cause, fmt::format("The {} holds {} numbers, but the plan needs {}.", name, buffer.size(), size));
}

void Plan::rearrange(const Memory& source, const Side& from, const Memory& target, const Side& to) {
    rearrange_
        ->bind(source, from.extent, from.placement, static_cast<int>(from.width), target, to.extent,
               to.placement, static_cast<int>(to.width))
        .run_items(to.elements());
}

}  // namespace spinodal
