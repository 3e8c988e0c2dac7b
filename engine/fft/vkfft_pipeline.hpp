#pragma once

#include "engine/fft/pipeline.hpp"
#include "engine/fft/plan.hpp"

namespace spinodal {

/// The back end for any grid: VkFFT's transforms, with the pointwise maps as kernels between them.
/// Complex transforms take twice the memory and time, and serve where VkFFT has no real one.
class VkfftPipeline : public Pipeline {
public:
    VkfftPipeline(std::shared_ptr<Context> context, const Grid& grid, Precision precision, Plan::Kind kind);

    std::string name() const override { return "vkfft"; }

protected:
    Pass assemble(Stages stages, const std::string& source) const override;
    void run_modes(const Kernel& kernel) override;
    void run_cells(const Kernel& kernel, Stages stages) override;
    bool inverse_keeps_input() const override { return false; }

private:
    Plan::Kind kind_;
    Buffer work_;
    Plan plan_;
};

}  // namespace spinodal
