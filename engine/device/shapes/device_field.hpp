#pragma once

#include "engine/device/compute/buffer.hpp"
#include "engine/device/shapes/labelling.hpp"
#include "engine/io/raster/threshold.hpp"

namespace spinodal {

class Pipeline;

/// The points of a field above a level, or else the others. NaN is in neither phase.
struct Phase {
    double level = 0;
    bool above = true;
};

/// One field on a device, as [z][y][x] and with NaN outside a mask, and the kernels that measure it
/// (kernels/device/shapes). It belongs to one thread at a time.
class DeviceField : public Distribution {
public:
    /// Values from the host, in double precision where the device has that.
    DeviceField(const std::shared_ptr<Context>& context, const Grid& grid, std::span<const double> values,
                double time = 0);
    /// A view of one of a pipeline's fields, which follows their changes.
    DeviceField(const Pipeline& pipeline, const Buffer& fields, std::size_t field, double time = 0);
    /// With memory and a queue of its own, so that another thread may measure it.
    DeviceField copy() const;

    const Grid& grid() const { return grid_; }
    double time() const { return time_; }
    const std::shared_ptr<Context>& context() const { return context_; }
    const Queue& queue() const { return queue_; }
    Precision precision() const { return precision_; }
    std::vector<double> read() const;
    /// To the start of a buffer of its precision. It waits until that is done.
    void copy_to(Buffer& target) const;

    Tally tally(std::array<double, 2> levels) const override;
    std::vector<double> counts(Range range, std::size_t bins) const override;
    /// Σ (u − centre)².
    double squares_about(double centre) const;
    /// With that phase as its set, until the next call.
    Labelling& marked(Phase phase) const;

    static constexpr const char* values_path = "kernels/device/shapes/values.cl";
    /// A kernel from a file that includes values.cl, with the field as its second and third argument.
    Kernel& kernel(const char* path, const char* name) const;
    /// Starts to build such a file for fields of that precision.
    static Program build(Context& context, Precision precision, const char* path);
    /// Runs a kernel that tallies into its first argument, and returns the totals.
    std::vector<double> totals(Kernel& kernel, std::size_t groups) const;

private:
    DeviceField(const std::shared_ptr<Context>& context, const Grid& grid, Precision precision, double time);
    std::size_t groups() const;

    std::shared_ptr<Context> context_;
    Queue queue_;
    Grid grid_;
    Precision precision_;
    double time_;
    Memory memory_;
    std::size_t first_ = 0;

    mutable std::map<std::string, Kernel> kernels_;
    mutable std::optional<Buffer> totals_;
    mutable std::optional<Labelling> labelling_;
};

}  // namespace spinodal
