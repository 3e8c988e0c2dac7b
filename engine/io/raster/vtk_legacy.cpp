// VTK's older format, for STRUCTURED_POINTS: lines of keywords, with arrays as text or big-endian bytes.

#include "engine/io/raster/vtk.hpp"
#include "engine/support/text/unicode.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

class LegacyReader {
public:
    explicit LegacyReader(std::string_view bytes) : rest_(bytes) {}

    Parts read() && {
        take_line();
        take_line();  // The title.
        while (!rest_.empty()) follow(take_line());
        return std::move(parts_);
    }

private:
    std::vector<std::string> take_line() {
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
        return words_of(line);
    }

    void follow(const std::vector<std::string>& words) {
        const auto word = [&](std::size_t i) { return first_characters(entry_at(words, i), 1000); };
        const auto whole = [&](std::size_t i) {
            return std::min<std::size_t>(count_from(word(i)), 1U << 31);
        };
        const auto number = [&](std::size_t i) { return number_from<double>(word(i)).value_or(0); };
        const std::string keyword = lower_case(word(0));
        if (keyword == "binary") {
            is_binary_ = true;
        } else if (keyword == "dataset" && lower_case(word(1)) != "structured_points") {
            throw InputError("it holds a " + word(1) +
                             ", and only STRUCTURED_POINTS can be read. Resample it to an image");
        } else if (keyword == "dimensions") {
            points_ = {whole(1), whole(2), whole(3)};
            require_sound_size(points_);
        } else if (keyword == "spacing" || keyword == "aspect_ratio") {
            calibration_.spacing = {number(1), number(2), number(3)};
        } else if (keyword == "point_data" || keyword == "cell_data") {
            size_ = keyword == "point_data" ? points_ : cells_between(points_);
        } else if (keyword == "scalars") {
            if (rest_.starts_with("LOOKUP_TABLE") || rest_.starts_with("lookup_table")) take_line();
            take_array(word(1), words.size() > 3 ? whole(3) : 1, tuples(), word(2));
        } else if (keyword == "vectors" || keyword == "normals" || keyword == "tensors") {
            take_array(word(1), keyword == "tensors" ? 9 : 3, tuples(), word(2));
        } else if (keyword == "field") {
            field_arrays_ = whole(2);
        } else if (field_arrays_ > 0 && words.size() == 4 && whole(1) > 0) {
            --field_arrays_;
            take_array(word(0), whole(1), whole(2), word(3));
        }
    }

    std::size_t tuples() const { return size_[0] * size_[1] * size_[2]; }

    void take_array(const std::string& name, std::size_t components, std::size_t count,
                    const std::string& type_name) {
        const NumberType type = vtk_number_type(type_name, true);
        const std::string_view data = rest_;
        if (components * count > rest_.size() / (is_binary_ ? type.bytes : 1) ||
            (!is_binary_ && take_ascii_numbers(rest_, components * count).size() < components * count))
            throw InputError("it is damaged or cut short");
        if (is_binary_) rest_.remove_prefix(components * count * type.bytes);
        if (count != tuples()) return;
        const auto numbers = [data, type, is_binary = is_binary_](std::size_t wanted) {
            std::string_view text = data;
            if (!is_binary) return take_ascii_numbers(text, wanted);
            std::vector<double> values;
            append_numbers(values, data.substr(0, wanted * type.bytes), type);
            return values;
        };
        VtkArray{name, size_, components, calibration_, numbers}.add_to(parts_);
    }

    std::string_view rest_;
    bool is_binary_ = false;
    Raster::Size points_{};
    Raster::Size size_{};  ///< Of the arrays that follow.
    Calibration calibration_{{}, {}, true};
    std::size_t field_arrays_ = 0;  ///< Still to come.
    Parts parts_;
};

}  // namespace

Parts vtk_legacy_parts(std::string_view bytes) {
    return LegacyReader(bytes).read();
}

}  // namespace spinodal
