#include "engine/io/results/journal_text.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace spinodal {

// NOLINTBEGIN
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dab, from, to, radius, value, field, keeps_mean)
NLOHMANN_JSON_SERIALIZE_ENUM(Event::Kind, {{Event::Kind::unknown, "unknown"},
                                           {Event::Kind::start, "start"},
                                           {Event::Kind::gentle_change, "gentle change"},
                                           {Event::Kind::sharp_change, "sharp change"},
                                           {Event::Kind::rebuild, "rebuild"},
                                           {Event::Kind::other_kernels, "other kernels"},
                                           {Event::Kind::stroke, "stroke"},
                                           {Event::Kind::pause, "pause"}})
// NOLINTEND

namespace {

std::string name_among(KeptFiles& files, const Contents& file) {
    for (const auto& [name, known] : files) {
        if (known.bytes == file.bytes) return name;
    }
    return files.emplace(fmt::format("earlier.{}", files.size()), file).first->first;
}

nlohmann::json listed_events(const Journal& events, KeptFiles& files) {
    nlohmann::json list = nlohmann::json::array();
    for (const auto& event : events) {
        nlohmann::json entry{{"kind", event->kind}, {"time", event->time}, {"step", event->step}};
        if (!event->scenario.empty())
            entry.update(
                {{"scenario", event->scenario}, {"backend", event->backend}, {"tuning", event->tuning}});
        for (const auto& [key, file] : event->files) entry["files"][key] = name_among(files, file);
        if (!event->dabs.empty()) entry["dabs"] = event->dabs;
        if (event->pause) entry["until"] = *event->pause;
        list.push_back(std::move(entry));
    }
    return list;
}

Journal events_in(const nlohmann::json& list, const KeptFiles& files) {
    Journal events;
    for (const nlohmann::json& entry : list) {
        Event event{.kind = entry.at("kind"),
                    .time = entry.at("time"),
                    .step = entry.at("step"),
                    .scenario = entry.value("scenario", ""),
                    .backend = entry.value("backend", ""),
                    .tuning = entry.value("tuning", ""),
                    .dabs = entry.value("dabs", std::vector<Dab>())};
        for (const auto& [key, name] : entry.value("files", std::map<std::string, std::string>()))
            event.files[key] = files.at(name);
        if (entry.contains("until")) event.pause = entry["until"].get<double>();
        events.push_back(std::make_shared<const Event>(std::move(event)));
    }
    if (events.empty()) throw std::out_of_range("There is no start.");
    return events;
}

}  // namespace

std::string journal_text(const Snapshot& snapshot, KeptFiles& files) {
    nlohmann::json whole{{"events", listed_events(snapshot.events, files)}};
    if (const std::optional<Recording>& recording = snapshot.replayed) {
        whole["replayed"] = {{"events", listed_events(recording->events, files)},
                             {"time", recording->time},
                             {"step", recording->step}};
    }
    return whole.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void read_journal(const std::string& text, const KeptFiles& files, Snapshot& snapshot) {
    try {
        const nlohmann::json whole = nlohmann::json::parse(text);
        snapshot.events = events_in(whole.at("events"), files);
        if (!whole.contains("replayed")) return;
        const nlohmann::json& recording = whole["replayed"];
        snapshot.replayed = {events_in(recording.at("events"), files), recording.at("time"),
                             recording.at("step")};
    } catch (const std::exception&) {
        Archive::loading(snapshot.saved).refuse("journal");
    }
}

}  // namespace spinodal
