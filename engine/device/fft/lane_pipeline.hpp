#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// The fused back end for CPUs (kernels/device/fft/cpu/lanes.cl).
class LanePipeline : public Pipeline {
public:
    LanePipeline(std::shared_ptr<Context> context, const Workload& workload, const FusedShape& shape);

    Recipe recipe() const override { return {"fused", shape_}; }
    std::size_t most_channels() const override;

protected:
    Pass::Kernels assemble(const PassSource& source) const override;
    void make_room(std::size_t channels) override;
    void run_modes(Kernel& kernel, const Launch& launch) override;
    void run_cells(Kernel& kernel, const Launch& launch) override;
    void run_between(Direction direction, const Launch& launch) override;
    bool inverse_keeps_input() const override { return !middle_; }

private:
    struct Middle {
        Kernel forward;
        Kernel inverse;
    };

    std::size_t mode_groups(std::size_t channels) const {
        return tiles_ * (middle_ ? grid().size[1] : 1) * channels;
    }
    Program build_along(int axis, const std::string& path, const Generated& pass = {}) const;

    FusedShape shape_;
    std::size_t tiles_;
    std::size_t row_groups_;
    /// Whole groups of rows, and one row more, so that tiles are no power of two apart.
    std::size_t height_;
    Buffer work_;
    Buffer tables_;
    std::optional<Middle> middle_;
};

}  // namespace spinodal
