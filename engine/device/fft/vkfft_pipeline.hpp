#pragma once

#include "engine/device/fft/pipeline.hpp"
#include "engine/device/fft/plan.hpp"
#include "engine/device/fft/transposer.hpp"

namespace spinodal {

/// The back end for any grid: VkFFT's transforms, with the pointwise maps as kernels between them.
/// Between walls, cosine transforms are made from the same FFTs (kernels/device/fft/vkfft/cosine.cl). In a
/// distributed communicator it transforms the rows of its slab, exchanges them for columns, and transforms
/// those.
class VkfftPipeline : public Pipeline {
public:
    VkfftPipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                  const PlanOptions& options);

    Recipe recipe() const override { return {"vkfft", {}, options_}; }

    /// The bytes that its plans may need besides the array that they transform.
    static std::size_t estimate_work_bytes(const Device& device, const Workload& workload,
                                           const PlanOptions& options);

protected:
    Pass::Kernels assemble(const PassSource& source) const override;
    void make_room(std::size_t channels) override;
    void run_modes(Kernel& kernel, const Launch& launch) override;
    void run_cells(Kernel& kernel, const Launch& launch) override;
    void run_between(Direction direction, const Launch& launch) override;
    bool inverse_keeps_input() const override { return grid().has_walls(); }

private:
    void run_over(const Kernel& kernel, std::size_t count, bool has_sums) const;
    Transform transform_of(Transform::Type type, std::size_t channels) const;
    void transform(Direction direction, std::size_t channels);
    /// For so many channels, made when it is first needed. All share one work area.
    Plan& plan(Transform::Type type, std::size_t channels);

    std::shared_ptr<Context> shared_context_;
    PlanOptions options_;
    std::size_t
        places_;  ///< The complex numbers in the work array for one field: in space, and after the FFT.
    std::size_t fourier_places_;
    Buffer work_;
    Buffer plans_work_;
    std::map<std::pair<Transform::Type, std::size_t>, Plan> plans_;
    Buffer coefficients_;  ///< Between walls: a table, and then the next input of the inverse.
    Program between_;
    Kernel unfold_;
    Kernel pair_up_;
    std::optional<Transposer> transposer_;
};

}  // namespace spinodal
