// How a Simulation is kept and restored.

#include "engine/device/fft/resample.hpp"
#include "engine/run/simulation/simulation.hpp"

namespace spinodal {
namespace {

void exchange_layout(const Archive& archive, Layout& layout) {
    archive("modes_x", layout.modes_x);
    archive("stride", layout.stride);
}

/// The saved values with their spectra in the order of another back end.
SavedValues rearranged(SavedValues saved, const Layout& from, const Pipeline& to) {
    const bool half_or_whole = to.communicator().is_distributed() || from.modes_x == from.size[0] ||
                               from.modes_x == from.size[0] / 2 + 1;
    const bool packed =
        from.index({from.modes_x - 1, from.size[1] - 1, from.size[2] - 1}) + 1 == from.modes();
    for (auto& [name, array] : saved.arrays) {
        if (name == Snapshot::fields || name == Snapshot::outputs) continue;
        const std::size_t spectra = count_of(array) / (2 * from.modes());
        if (!half_or_whole || !packed || count_of(array) != 2 * from.modes() * spectra)
            Archive::loading(saved).refuse(name);
        std::vector<double> all;
        for (std::size_t field = 0; field < spectra; ++field) {
            std::ranges::copy(
                resample(widened(part_of(array, field, spectra)), from, to.layout(), to.grid().wall),
                std::back_inserter(all));
        }
        array = std::move(all);
    }
    return saved;
}

}  // namespace

Snapshot Simulation::keep(bool with_fields) {
    Snapshot snapshot{scenario_, clock().time(), 0, {}, events_};
    const Archive archive = Archive::saving(snapshot.saved);
    Layout layout = solver_->pipeline->layout().with_modes_x(Slab(solver_->pipeline->grid()).modes_x());
    exchange_layout(archive.part("solver/layout"), layout);
    snapshot.saved.numbers[Snapshot::order] = {static_cast<double>(model().graph.order())};
    snapshot.saved.texts["solver/backend"] = solver_->pipeline->recipe().backend;
    snapshot.saved.texts["solver/tuning"] = solver_->pipeline->recipe().tuning();
    snapshot.saved.texts["solver/device"] = solver_->pipeline->context().device().name;
    exchange(archive.part("solver"));
    if (with_fields) archive(Snapshot::fields, run_.fields);
    if (with_fields && !model().outputs.empty()) snapshot.saved.arrays[Snapshot::outputs] = read_outputs();
    return snapshot;
}

std::size_t Simulation::bytes_to_keep() const {
    return real_bytes(solver_->pipeline->precision()) *
           (run_.state.size() + (labels() != nullptr ? labels()->size() : 0) +
            solver_->stepper->values_kept());
}

Recipe Simulation::recipe_of(const Snapshot& snapshot) {
    const Archive archive = Archive::loading(snapshot.saved);
    Recipe recipe;
    std::string tuning;
    archive("solver/backend", recipe.backend);
    archive("solver/tuning", tuning);
    try {
        return recipe.with(tuning);
    } catch (const InputError&) {
        archive.refuse("solver/tuning");
    }
}

Building Simulation::keeping_recipe(Building building, const Snapshot& snapshot) {
    if (!building.recipe) building.recipe = recipe_of(snapshot);
    return building;
}

void Simulation::restore(const Snapshot& snapshot) {
    Layout layout = solver_->pipeline->layout();
    exchange_layout(Archive::loading(snapshot.saved).part("solver/layout"), layout);
    if (solver_->pipeline->communicator().is_distributed())
        layout = layout.with_modes_x(solver_->pipeline->slab().modes_x());
    std::optional<SavedValues> converted;
    int order = 0;
    Archive::loading(snapshot.saved)(Snapshot::order, order);
    if ((order == 0) != solver_->space.is_spectral()) {
        // Its state is of the other kind, so it starts afresh from its fields.
        Archive::loading(snapshot.saved)(Snapshot::fields, run_.fields);
        solver_->space.to_state(run_.fields, run_.state);
        converted = snapshot.saved;
        converted->arrays["solver/state"] = run_.state.read_exactly();
        converted->texts["solver/scheme"].clear();
    } else if (order == 0 && layout != solver_->pipeline->layout()) {
        converted = rearranged(snapshot.saved, layout, *solver_->pipeline);
    }
    const Archive archive = Archive::loading(converted ? *converted : snapshot.saved);

    scenario_ = snapshot.scenario;
    exchange(archive.part("solver"));
    if (snapshot.saved.arrays.contains(Snapshot::fields)) {
        archive(Snapshot::fields, run_.fields);
    } else {
        solver_->space.to_fields(run_.state, run_.fields);
    }
    solver_->pipeline->unload();
    const std::int64_t spent = transforms();
    Measurement measured = run_.measure();
    if (!measured.is_finite) archive.refuse("solver/state");
    measured.sample.newton_iterations = run_.good().sample.newton_iterations;
    measured.sample.cg_iterations = run_.good().sample.cg_iterations;
    run_.accept(std::move(measured));
    full_sample_.reset();
    // The run that was saved has counted these measurements already.
    run_.surveyed();
    transforms_at_start_ = solver_->pipeline->transforms() - spent;
    if (run_.is_outside_domain(run_.good())) begin(scenario_, clock());
    is_short_of_slots_ = false;
    pause_.reset();
    events_ = snapshot.events;
    const Numbers& state = snapshot.saved.arrays.at("solver/state");
    if (recipe_of(snapshot) != solver_->pipeline->recipe() ||
        bytes_of(state).size() != count_of(state) * real_bytes(solver_->pipeline->precision()))
        note_scenario(Event::Kind::other_kernels);
}

void Simulation::exchange(const Archive& archive) {
    run_.exchange(archive);
    health_.exchange(archive);
    archive("bulk_energy", bulk_energy_);
    archive("stabilizer", safe_.stabilizer);
    archive("curvatures", safe_.curvatures);
    archive("means", safe_.means);
    archive("model_time", safe_.dt);
    archive("grid_time", safe_.grid_time);
    if (archive.is_loading()) {
        if (safe_.curvatures.size() != scenario_.field_count()) archive.refuse("curvatures");
        if (safe_.means.size() != scenario_.field_count()) archive.refuse("means");
        set_model(scenario_, clock().time());
        solver_->stepper->restart(scenario_, safe_, Change::sharp);
    }
    solver_->stepper->exchange(archive);

    std::int64_t spent = transforms();
    archive("transforms", spent);
    transforms_at_start_ = solver_->pipeline->transforms() - spent;
    archive("evaluations", solver_->space.evaluations);
    archive("rejected_steps", rejected_steps_);
    if (!solver_->stop) return;
    archive("stop_value", stop_value_);
    archive("stopped_at", stopped_at_);
}

}  // namespace spinodal
