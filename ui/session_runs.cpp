// How a Session holds several runs, to compare them.

#include <QRegularExpression>
#include <set>

#include "engine/device/compute/failure.hpp"
#include "engine/model/scenario/writer.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// "mean = 0.4", with the last part of the key's path.
QString setting_text(Scenario scenario, const std::string& path) {
    constexpr qsizetype longest = 28;
    const std::vector<Key> keys = keys_of(scenario);
    const auto key = std::ranges::find(keys, path, &Key::path);
    const QString name = with_symbols(qt(path.substr(path.rfind('.') + 1)));
    const QString text =
        key == keys.end() ? "" : qt(key_text(*key)).simplified().replace(QRegularExpression("^-"), "−");
    if (text.isEmpty()) return "no " + name;
    return name + " = " + (text.size() > longest ? "…" + text.right(longest - 1) : text);
}

}  // namespace

void Session::select(std::size_t place) {
    if (place == std::exchange(selected_, place)) return;
    emit runs_changed();
    emit scenario_changed();
    emit progressed();
}

WatchedRun& Session::add_sibling(const Scenario& scenario) {
    const WatchedRun& parent = run();
    WatchedRun& added = make_run();
    added.scenario_ = scenario;
    added.text_ = parent.text_;
    added.source_ = {scenario, {}, parent.text_};
    added.device_ = parent.device_;
    added.set_watch({parent.watch().section, {}, {}});
    return added;
}

void Session::duplicate() {
    if (run_count() == most_runs || !status().run || is_starting()) return;
    Checkpoint from;
    try {
        from = run().keep()();
    } catch (const std::exception& error) {
        emit failed({"The run could not be duplicated. " + explain(error)});
        return;
    }
    const Timeline::Snapshots timeline = status().run->timeline;
    add_sibling(scenario())
        .send({.restart = true, .from = from.snapshot, .rows = std::move(from.rows), .timeline = timeline});
    label_runs();
    select(run_count() - 1);
}

void Session::add_run(const Scenario& scenario) {
    if (run_count() == most_runs) throw InputError("The window compares at most four runs.");
    if (!carries_over(Session::scenario(), scenario))
        throw InputError("Runs that are compared have the same fields and axes.");
    add_sibling(scenario).send({.restart = true});
    emit runs_changed();
    announce_scenario();
}

void Session::close_run(std::size_t place) {
    if (run_count() == 1) return;
    // The views let go of its frames before those go.
    const std::unique_ptr<WatchedRun> closed = std::move(runs_.at(place));
    runs_.erase(runs_.begin() + static_cast<std::ptrdiff_t>(place));
    if (selected_ >= place && selected_ > 0) --selected_;
    label_runs();
    emit runs_changed();
    emit scenario_changed();
    emit progressed();
}

void Session::announce_scenario() {
    for (const auto& other : runs_) {
        if (other.get() == &run()) continue;
        Scenario shared = with_view_of(other->scenario_, scenario());
        if (shared == other->scenario_) continue;
        drop_lost_views(shared);
        if (shared == other->scenario_) continue;
        other->scenario_ = std::move(shared);
        other->send({.is_view_only = true});
    }
    label_runs();
    emit scenario_changed();
}

void Session::share_end() {
    for (const auto& other : runs_) {
        if (std::exchange(other->scenario_.end, scenario().end) != scenario().end) other->send({});
    }
}

void Session::label_runs() {
    constexpr std::size_t most_named = 3;
    std::set<std::string> paths;
    for (std::size_t place = 1; place < run_count(); ++place) {
        for (const auto& [from, to] : {std::pair(std::size_t{0}, place), {place, 0}}) {
            for (const Difference& difference : differences(run(from).scenario(), run(to).scenario())) {
                if (difference.effect != Effect::none && difference.path != "fft.tuning")
                    paths.insert(difference.path);
            }
        }
    }
    // A new term brings its slider along, and that says enough.
    std::vector<std::string> named(paths.begin(), paths.end());
    std::stable_partition(named.begin(), named.end(),
                          [](const std::string& path) { return path.starts_with("parameters."); });
    QStringList labels;
    for (const auto& each : runs_) {
        QStringList parts;
        for (const std::string& path : std::span(named).first(std::min(named.size(), most_named)))
            parts << setting_text(each->scenario(), path);
        labels << parts.join(", ") + (named.size() > most_named ? ", …" : "");
    }
    for (std::size_t place = 0; place < run_count(); ++place) {
        const QString& own = labels[static_cast<qsizetype>(place)];
        const QString number = QString("run %1").arg(place + 1);
        run(place).label_ = own.isEmpty() ? number : labels.count(own) > 1 ? own + ", " + number : own;
    }
}

}  // namespace spinodal
