#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// The fused back end for GPUs (kernels/fft/gpu/axis.cl): a trip is two launches in 2D, and four in 3D.
class FusedPipeline : public Pipeline {
public:
    FusedPipeline(std::shared_ptr<Context> context, const Workload& workload, const FusedShape& shape);

    Recipe recipe() const override { return {"fused", shape_}; }

protected:
    Pass assemble(PassKind kind, const Generated& pass) const override;
    void make_room(std::size_t channels) override;
    void run_modes(Kernel& kernel, std::size_t channels) override;
    void run_cells(Kernel& kernel, Channels channels) override;
    void run_chain(Kernel& kernel, std::int64_t trips) override;
    bool inverse_keeps_input() const override { return !middle_; }

private:
    /// The distances between the work array's tiles and planes, in complex numbers.
    struct Tiling {
        std::size_t stride_x;
        std::size_t stride_y;
        std::size_t plane;
    };
    struct Middle {
        Kernel forward;
        Kernel inverse;
    };

    Tiling tile() const;
    int last_axis() const { return grid().size[2] > 1 ? 2 : 1; }
    cl::Program build_along(int axis, const std::string& path, const Generated& pass = {}) const;
    void run_along(int axis, const Kernel& kernel, std::size_t lines) const;

    FusedShape shape_;
    std::vector<GroupFft> ffts_;  ///< Along each axis.
    Tiling tiling_;
    Buffer work_;
    Buffer tables_;
    Buffer counters_;
    std::optional<Middle> middle_;
};

}  // namespace spinodal
