// VTK's older format, for STRUCTURED_POINTS: lines of keywords, with arrays as text or big-endian bytes.

#include <QStringList>

#include "engine/raster/vtk.hpp"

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
    QStringList take_line() {
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
        return QString::fromUtf8(line).simplified().split(' ');
    }

    void follow(const QStringList& words) {
        const QString keyword = words[0].toUpper();
        const auto whole = [&](int i) -> std::size_t { return words.value(i).toUInt(); };
        if (keyword == "BINARY") {
            is_binary_ = true;
        } else if (keyword == "DATASET" && words.value(1).toUpper() != "STRUCTURED_POINTS") {
            throw InputError("it holds a " + words.value(1).toStdString() +
                             ", and only STRUCTURED_POINTS can be read. Resample it to an image");
        } else if (keyword == "DIMENSIONS") {
            points_ = {whole(1), whole(2), whole(3)};
            require_sound_size(points_);
        } else if (keyword == "SPACING" || keyword == "ASPECT_RATIO") {
            calibration_.spacing = {words.value(1).toDouble(), words.value(2).toDouble(),
                                    words.value(3).toDouble()};
        } else if (keyword == "POINT_DATA" || keyword == "CELL_DATA") {
            size_ = keyword == "POINT_DATA" ? points_ : cells_between(points_);
        } else if (keyword == "SCALARS") {
            if (rest_.starts_with("LOOKUP_TABLE") || rest_.starts_with("lookup_table")) take_line();
            take_array(words.value(1), words.size() > 3 ? whole(3) : 1, tuples(), words.value(2));
        } else if (keyword == "VECTORS" || keyword == "NORMALS" || keyword == "TENSORS") {
            take_array(words.value(1), keyword == "TENSORS" ? 9 : 3, tuples(), words.value(2));
        } else if (keyword == "FIELD") {
            field_arrays_ = whole(2);
        } else if (field_arrays_ > 0 && words.size() == 4 && whole(1) > 0) {
            --field_arrays_;
            take_array(words[0], whole(1), whole(2), words[3]);
        }
    }

    std::size_t tuples() const { return size_[0] * size_[1] * size_[2]; }

    void take_array(const QString& name, std::size_t components, std::size_t count,
                    const QString& type_name) {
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
        VtkArray{name.toStdString(), size_, components, calibration_, numbers}.add_to(parts_);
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
