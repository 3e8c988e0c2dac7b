#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include "engine/device/compute/buffer.hpp"

namespace spinodal {

/// All that some objects need to carry on exactly, on the host and by name. Names are those of a checkpoint's
/// datasets, so they do not change.
struct SavedValues {
    std::map<std::string, std::vector<double>> numbers;
    std::map<std::string, std::string> texts;
    std::map<std::string, Numbers> arrays;

    std::size_t bytes() const;
};

/// Carries members to saved values or back, so that an object lists them once for both ways.
class Archive {
public:
    static Archive saving(SavedValues& saved) { return {&saved, saved, {}}; }
    /// What is missing or of the wrong size throws an InputError.
    static Archive loading(const SavedValues& saved) { return {nullptr, saved, {}}; }

    bool is_loading() const { return target_ == nullptr; }
    /// False where it loads saved values from before that number was kept.
    bool has(const std::string& name) const {
        return !is_loading() || source_.numbers.contains(prefix_ + name);
    }
    /// The same for an array of that buffer's size.
    bool has(const std::string& name, const Buffer& buffer) const;
    Archive part(const std::string& name) const { return {target_, source_, prefix_ + name + '/'}; }

    template <typename Number>
    requires std::is_arithmetic_v<Number>
    void operator()(const std::string& name, Number& value) const {
        std::array<Number, 1> one{value};
        (*this)(name, one);
        value = one[0];
    }

    template <typename Number, std::size_t count>
    void operator()(const std::string& name, std::array<Number, count>& values) const {
        std::vector<double> list(values.begin(), values.end());
        (*this)(name, list);
        const auto fits = [](double value) {
            using Limits = std::numeric_limits<Number>;
            return !Limits::is_integer || (value >= static_cast<double>(Limits::min()) &&
                                           value < static_cast<double>(Limits::max()) + 1);
        };
        if (list.size() != count || !std::ranges::all_of(list, fits)) refuse(name);
        std::copy(list.begin(), list.end(), values.begin());
    }

    void operator()(const std::string& name, std::optional<double>& value) const;
    void operator()(const std::string& name, std::vector<double>& values) const;
    void operator()(const std::string& name, std::string& text) const;
    void operator()(const std::string& name, Buffer& buffer) const;

    [[noreturn]] void refuse(const std::string& name) const;

private:
    Archive(SavedValues* target, const SavedValues& source, std::string prefix)
        : target_(target), source_(source), prefix_(std::move(prefix)) {}

    template <typename Value>
    const Value& find(const std::map<std::string, Value>& entries, const std::string& name) const;

    SavedValues* target_;
    const SavedValues& source_;
    std::string prefix_;
};

}  // namespace spinodal
