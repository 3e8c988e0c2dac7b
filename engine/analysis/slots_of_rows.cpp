#include "engine/analysis/slots_of_rows.hpp"

namespace spinodal {
namespace {

/// Of the list with an entry for each field. `end` is the place after the last slot, once there are `count`
/// entries.
template <typename Entry>
void resize_before(std::vector<Entry>& entries, std::ptrdiff_t end, std::ptrdiff_t count,
                   const Entry& empty) {
    const std::ptrdiff_t added = count - std::ssize(entries);
    if (added > 0) entries.insert(entries.begin() + end - added, added, empty);
    if (added < 0) entries.erase(entries.begin() + end, entries.begin() + end - added);
}

}  // namespace

void match_slots(Row& row, const Scenario& scenario) {
    const Field* family = scenario.sparse_family();
    if (family == nullptr || row.sample.fields.size() == scenario.field_count()) return;
    const std::vector<RunField> fields = scenario.run_fields();
    const std::ptrdiff_t end =
        std::ranges::find(fields, family, &RunField::family) - fields.begin() + family->stored();
    resize_before(row.sample.fields, end, std::ssize(fields),
                  {.length = {}, .probes = std::vector<double>(row.sample.fields.front().probes.size())});
    if (!row.structures) return;
    std::vector<StructureFactor> structures = *row.structures;
    const StructureFactor& any = structures.front();
    resize_before(structures, end, std::ssize(fields), {any.k, std::vector<double>(any.k.size()), any.modes});
    row.structures = std::make_shared<const std::vector<StructureFactor>>(std::move(structures));
}

}  // namespace spinodal
