#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/fft/reduction.hpp"
#include "engine/solver/device_schedule.hpp"

namespace spinodal {

struct Measurement {
    Sample sample;
    std::vector<StructureFactor> structures;  ///< Of each field.
    std::vector<std::vector<Ring>> rings;     ///< Likewise, for all modes.
    std::vector<double> curvatures;           ///< The mean of max(f″, 0) for each field.
    double least_log_argument = 0;
    double energy_round_off = 0;  ///< A change of the energy below this means nothing.

    bool is_finite = true;  ///< The fields are, and so is the energy if there is one.
};

/// The means of a model's measures, and of the defect and the allowance of each of its requirements.
struct Observations {
    std::vector<Measure> measures;
    std::vector<std::pair<double, double>> requirements;
};

/// Measures a state on the device (kernels/analysis/measure.cl), with one wait for all of it. It takes states
/// with their derived fields.
class Meter {
public:
    /// Each probe is a point of the domain, of which the nearest grid value is reported. Throws KeyError.
    Meter(Space& space, const DeviceModel& model, const std::vector<std::vector<double>>& probes);

    /// `fields` are those of the state. The sample's clock is left for the caller to fill in.
    Measurement measure(const Buffer& state, const Buffer& fields);

    Observations observe(const Buffer& state);
    /// The spectra of the state that was last measured.
    const Buffer& spectra_of(const Buffer& state) const { return masked_ ? masked_->spectra : state; }

private:
    struct Masked {
        Buffer centred;
        Buffer spectra;

        Kernel centre;
    };

    /// Each field has a block of results: its totals of cells and modes, its shells, and its probes.
    enum Part { cells, modes, shells };
    int place(int field, Part part) const { return field * places_per_field_ + part; }

    void enqueue(const Buffer& state, const Buffer& fields);
    StructureFactor structure(std::span<const double> shell_totals) const;
    std::vector<Ring> rings(std::span<const double> shell_totals) const;

    Space& space_;
    const DeviceModel& model_;
    std::size_t probe_count_;
    double shell_width_;
    std::size_t shell_count_;  ///< Out to the corner of the spectrum.
    int places_per_field_;
    Code code_;
    DeviceUniforms uniforms_;
    cl::Program program_;
    Reduction cells_;
    Reduction modes_;
    Kernel shells_;
    Kernel probes_;
    cl::Buffer probe_cells_;
    std::optional<Masked> masked_;
    Buffer results_;
    DeviceSchedule other_energy_;
    DeviceSchedule measures_;
};

}  // namespace spinodal
