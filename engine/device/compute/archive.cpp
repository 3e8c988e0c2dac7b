#include "engine/device/compute/archive.hpp"

#include "engine/support/error.hpp"

namespace spinodal {

std::size_t SavedValues::bytes() const {
    std::size_t total = 0;
    for (const auto& [name, array] : arrays) total += bytes_of(array).size();
    return total;
}

template <typename Value>
const Value& Archive::find(const std::map<std::string, Value>& entries, const std::string& name) const {
    const auto entry = entries.find(prefix_ + name);
    if (entry == entries.end()) refuse(name);
    return entry->second;
}

void Archive::operator()(const std::string& name, std::optional<double>& value) const {
    std::vector<double> list(value ? 1 : 0, value.value_or(0));
    (*this)(name, list);
    value = list.empty() ? std::nullopt : std::optional(list.front());
}

void Archive::operator()(const std::string& name, std::vector<double>& values) const {
    if (is_loading()) {
        values = find(source_.numbers, name);
    } else {
        target_->numbers[prefix_ + name] = values;
    }
}

void Archive::operator()(const std::string& name, std::string& text) const {
    if (is_loading()) {
        text = find(source_.texts, name);
    } else {
        target_->texts[prefix_ + name] = text;
    }
}

void Archive::operator()(const std::string& name, Buffer& buffer) const {
    if (!is_loading()) {
        target_->arrays[prefix_ + name] = buffer.read_exactly();
        return;
    }
    const Numbers& numbers = find(source_.arrays, name);
    if (count_of(numbers) != buffer.size()) refuse(name);
    buffer.write_exactly(numbers);
}

bool Archive::has(const std::string& name, const Buffer& buffer) const {
    const auto found = source_.arrays.find(prefix_ + name);
    return !is_loading() || (found != source_.arrays.end() && count_of(found->second) == buffer.size());
}

void Archive::refuse(const std::string& name) const {
    throw InputError("The checkpoint is damaged: " + prefix_ + name +
                     " is missing, or does not fit its scenario.");
}

}  // namespace spinodal
