#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/device/fft/reduction.hpp"
#include "engine/solver/problem/device_schedule.hpp"

namespace spinodal {

struct Measurement {
    Sample sample;
    /// These two, and the sample's lengths, are empty until it has been surveyed.
    std::vector<StructureFactor> structures;  ///< Of each field.
    std::vector<std::vector<Ring>> rings;     ///< Of each field, and of all its modes.
    std::vector<double> curvatures;           ///< The mean of max(f″, 0) for each field.
    std::vector<double> jumps;  ///< Where it measures_jumps(), the largest of each between two neighbours.
    double least_log_argument = 1;  ///< As a share of its scale.
    double energy_round_off = 0;    ///< A change of the energy below this means nothing.

    bool has_pattern = false;  ///< Some field is not uniform to round-off.
    bool is_finite = true;     ///< The fields are, and so is the energy if there is one.
};

/// The means of a model's measures, and of the defect and the allowance of each of its requirements.
struct Observations {
    std::vector<Measure> measures;
    std::vector<std::pair<double, double>> requirements;
    std::vector<double> figures;  ///< Those of all requirements, in a row.
};

/// Whether its resolution is judged by the jumps between neighbours, since an edge or a corner would spoil
/// the tail of its spectrum.
bool measures_jumps(const EquationSystem& system);

/// Measures a state on the device (kernels/analysis/measure.cl). It takes states with their derived fields.
class Meter {
public:
    /// Each probe is a point of the domain, of which the nearest grid value is reported. Throws KeyError.
    Meter(Space& space, const DeviceModel& model, const std::vector<std::vector<double>>& probes);

    /// What each step needs. `fields` are those of the state. The sample's clock is left for the caller to
    /// fill in.
    Measurement measure(const Buffer& state, const Buffer& fields) {
        start(state, fields);
        return finish();
    }
    /// The two halves of that. The first only waits for the device if the energy has_solves().
    void start(const Buffer& state, const Buffer& fields);
    Measurement finish();
    bool has_solves() const { return other_energy_.has_solves(); }
    /// Adds what comes from the shells of that state's spectrum, which takes longer.
    void survey(const Buffer& state, Measurement& measured);

    Observations observe(const Buffer& state);
    /// The spectra of the state that was last surveyed.
    const Buffer& spectra_of(const Buffer& state) const { return spectra_ ? *spectra_ : state; }

private:
    struct Masked {
        Buffer centred;
        Kernel centre;
    };

    /// The results hold each part for all fields, and then the next.
    enum Part { shells, modes, cells, probes };
    /// The number of the first work-group of that part, and the place of its totals.
    std::size_t place(Part part, std::size_t field = 0) const;

    /// Enqueues the parts from one up to another, and the reading of their results. Those of the probes
    /// follow the cells'.
    void run(Part from, Part to, const Buffer& state, const Buffer& values);
    bool is_uniform(const FieldFigures& figures) const;
    /// From results that start with the part `first`.
    std::vector<double> totals(std::span<const double> results, Part first, Part part,
                               std::size_t field) const;
    std::vector<double> shell_totals(std::span<const double> results, std::size_t field) const;
    StructureFactor structure(std::span<const double> by_shell) const;
    std::vector<Ring> rings(std::span<const double> by_shell) const;

    Space& space_;
    const DeviceModel& model_;
    std::size_t probe_count_;
    double shell_width_;
    std::size_t shell_count_;   ///< Out to the corner of the spectrum.
    std::size_t whole_shells_;  ///< Up to the Nyquist mode.
    std::size_t slices_;        ///< The groups for one shell.
    std::size_t shares_;        ///< The groups for the modes of one field, or for its cells.
    Code code_;
    DeviceUniforms uniforms_;
    Program program_;
    Kernel measure_;
    Kernel probes_;
    Memory probe_cells_;
    std::optional<Buffer> spectra_;  ///< For stencils.
    std::optional<Masked> masked_;
    Buffer results_;
    Readback readback_;
    DeviceSchedule other_energy_;
    DeviceSchedule measures_;
};

}  // namespace spinodal
