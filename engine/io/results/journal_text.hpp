#pragma once

#include "engine/run/simulation/snapshot.hpp"

namespace spinodal {

/// The events of a snapshot as JSON, which docs/files.md describes. It calls each file by its name in
/// `files`, and adds those that are not there yet.
std::string journal_text(const Snapshot& snapshot, KeptFiles& files);

/// Gives the snapshot the events in such a text. Throws an InputError.
void read_journal(const std::string& text, const KeptFiles& files, Snapshot& snapshot);

}  // namespace spinodal
