#pragma once

#include "engine/fft/pipeline.hpp"
#include "engine/fft/plan.hpp"

namespace spinodal {

/// The back end for any grid: VkFFT's transforms, with the pointwise maps as kernels between them.
/// Between walls, cosine transforms are made from the same FFTs (kernels/fft/vkfft/cosine.cl).
class VkfftPipeline : public Pipeline {
public:
    VkfftPipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                  const PlanOptions& options);

    Recipe recipe() const override { return {"vkfft", {}, options_}; }

    /// The bytes that its plans may need besides the array that they transform.
    static std::size_t estimate_work_bytes(const Device& device, const Workload& workload,
                                           const PlanOptions& options);

protected:
    Pass assemble(PassKind kind, const Generated& pass) const override;
    void run_modes(const Kernel& kernel) override;
    void run_cells(const Kernel& kernel, PassKind kind) override;
    bool inverse_keeps_input() const override { return walls_.has_value(); }

private:
    struct Walls {
        Buffer coefficients;  ///< The next input of the inverse, and then a table.
        Kernel unfold;        ///< From there to the work array.
    };

    PlanOptions options_;
    std::size_t places_;  ///< The complex numbers in the work array, for one field.
    Buffer work_;
    Plan forward_;
    Plan inverse_;
    std::optional<Walls> walls_;
};

}  // namespace spinodal
