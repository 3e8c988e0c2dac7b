// The fields of a TIFF file: a stack of pages for each channel, time and image.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/io/raster/decoders.hpp"
#include "engine/io/raster/tiff_layout.hpp"

namespace spinodal {
namespace {

using Pages = std::vector<TiffFile::Page>;

bool is_monochrome(const TiffFile& file) {
    return file.photometric() <= PHOTOMETRIC_MINISBLACK;
}

/// Grey with further samples that are no opacity has a channel in each.
std::size_t channels_in_page(const TiffFile& file) {
    const bool has_opacity = file.samples() == 2 && file.extra_sample() != EXTRASAMPLE_UNSPECIFIED;
    return is_monochrome(file) && !has_opacity ? file.samples() : 1;
}

/// Whole numbers of up to 16 bits are grey levels. Longer ones are counts or labels, and keep their values.
void append_page(Raster& raster, const TiffFile& file, std::size_t channel) {
    const std::size_t count = file.width() * file.height();
    const std::size_t colours = is_monochrome(file) ? 1 : 3;
    if (file.photometric() > PHOTOMETRIC_RGB || file.samples() < colours) {
        const std::vector<std::uint32_t> pixels = file.colours();
        raster.is_grey = true;
        return append_grey(raster.values, count, 255, [&](std::size_t i) {
            return std::array{1.0 * TIFFGetR(pixels[i]), 1.0 * TIFFGetG(pixels[i]), 1.0 * TIFFGetB(pixels[i]),
                              1.0 * TIFFGetA(pixels[i])};
        });
    }
    std::vector<std::vector<double>> planes = file.planes();
    if (channels_in_page(file) > 1) planes = {planes.at(channel)};
    raster.is_grey = file.number_kind() != 'f' && file.bits() <= 16;
    const double top = file.number_kind() == 'f' ? 1 : std::exp2(file.bits()) - 1;
    const double white = raster.is_grey ? top : 1;
    const double offset = raster.is_grey && file.number_kind() == 'i' ? std::exp2(file.bits() - 1) : 0;
    const bool inverted = raster.is_grey && file.photometric() == PHOTOMETRIC_MINISWHITE;
    raster.grey_levels = {-offset, white - offset};
    if (inverted) std::ranges::reverse(raster.grey_levels);
    const auto level = [&](std::size_t plane, std::size_t i) {
        return inverted ? white - offset - planes[plane][i] : planes[plane][i] + offset;
    };
    if (planes.size() == 1) {
        for (std::size_t i = 0; i < count; ++i) raster.values.push_back(level(0, i) / white);
        return;
    }
    const int extra = planes.size() > colours ? file.extra_sample() : EXTRASAMPLE_UNSPECIFIED;
    append_grey(raster.values, count, white, [&](std::size_t i) {
        const double opacity = extra == EXTRASAMPLE_UNSPECIFIED ? 1 : (planes[colours][i] + offset) / top;
        const double factor = extra == EXTRASAMPLE_UNASSALPHA ? opacity : 1;
        return std::array{factor * level(0, i), factor * level(1 % colours, i),
                          factor * level(2 % colours, i), opacity * white};
    });
}

/// Turns the pages as a viewer would. The tag's eight values mirror columns and rows, and from 5 on swap
/// them.
void orient(Raster& raster, int orientation) {
    if (orientation < 2 || orientation > 8) return;
    const auto width = static_cast<std::ptrdiff_t>(raster.size[0]);
    const auto page = width * static_cast<std::ptrdiff_t>(raster.size[1]);
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    std::array<std::ptrdiff_t, 3> strides{from_right ? -1 : 1, from_bottom ? -width : width, page};
    if (orientation >= 5) {
        std::swap(strides[0], strides[1]);
        std::swap(raster.size[0], raster.size[1]);
        if (auto& spacing = raster.calibration.spacing; spacing.size() > 1) std::swap(spacing[0], spacing[1]);
    }
    gather(raster, raster.values, strides, (from_right ? width - 1 : 0) + (from_bottom ? page - width : 0));
}

/// What all pages of a stack share.
auto format_of(const TiffFile& file) {
    return std::tuple(file.width(), file.height(), file.bits(), file.number_kind(), channels_in_page(file),
                      file.orientation());
}

Raster read_stack(TiffFile& file, const Pages& pages, std::size_t channel, const Calibration& calibration) {
    file.go_to(pages.front());
    const auto format = format_of(file);
    Raster raster{.axes = pages.size() > 1 ? 3 : 2,
                  .size = {file.width(), file.height(), pages.size()},
                  .values = {},
                  .calibration = calibration};
    require_sound_size(raster.size);
    for (const TiffFile::Page page : pages) {
        file.go_to(page);
        if (format_of(file) != format) throw InputError("the pages of its stack differ in size or type");
        append_page(raster, file, channel);
    }
    orient(raster, file.orientation());
    return raster;
}

std::string joined(const std::string& first, const std::string& second) {
    return first + (first.empty() || second.empty() ? "" : " ") + second;
}

class PartFinder {
public:
    explicit PartFinder(std::string_view bytes) : file_(std::make_shared<TiffFile>(bytes)) {}

    Parts find() && {
        const TiffLayout layout(*file_);
        const std::vector<Pages> runs = runs_of_like_pages();
        Pages pages;
        for (const Pages& run : runs) pages.insert(pages.end(), run.begin(), run.end());
        if (pages.empty()) return {};
        double described = 0;
        for (const TiffLayout::Image& image : layout.images) described += image.pages();
        if (layout.may_lack_directories && pages.size() == 1 && described > 1) {
            file_->go_to(pages.front());
            pages = file_->pages_in_a_row(static_cast<std::size_t>(std::min(described, 1e15)));
        }
        if (described == static_cast<double>(pages.size())) {
            add_images(layout.images, pages);
        } else if (layout.may_lack_directories && described > static_cast<double>(pages.size())) {
            throw InputError(fmt::format("it is cut short: it has {} of {} images", pages.size(), described));
        } else {
            add_runs(runs, layout);
        }
        return std::move(parts_);
    }

private:
    /// Thumbnails and masks are left out.
    std::vector<Pages> runs_of_like_pages() {
        std::vector<Pages> runs;
        auto format = format_of(*file_);
        do {
            if ((file_->tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) !=
                0)
                continue;
            if (std::exchange(format, format_of(*file_)) != format_of(*file_) || runs.empty())
                runs.emplace_back();
            runs.back().push_back(file_->page());
        } while (file_->turn_page());
        return runs;
    }

    void add(const std::string& name, const Pages& pages, const Calibration& calibration) {
        file_->go_to(pages.front());
        const std::size_t channels = channels_in_page(*file_);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            parts_.push_back({joined(name, channels > 1 ? fmt::format("channel {}", channel + 1) : ""),
                              [=, file = file_] { return read_stack(*file, pages, channel, calibration); }});
        }
    }

    void add_images(const std::vector<TiffLayout::Image>& images, const Pages& pages) {
        std::size_t next = 0;
        for (const TiffLayout::Image& image : images) {
            const std::string own =
                images.size() > 1 ? fmt::format("image {}", &image - images.data() + 1) : "";
            std::vector<std::string> names;
            std::map<std::string, Pages> stacks;
            for (std::size_t i = 0; static_cast<double>(i) < image.pages(); ++i) {
                const std::string name = joined(own, name_of(image, i));
                if (!stacks.contains(name)) names.push_back(name);
                stacks[name].push_back(pages[next++]);
            }
            for (const std::string& name : names) add(name, stacks[name], image.calibration);
            // Programs that do not know a stack's axis often call it channels or times.
            if (images.size() == 1 && names.size() == pages.size() && names.size() > 1)
                add("all pages", pages, image.calibration);
        }
    }

    static std::string name_of(const TiffLayout::Image& image, std::size_t page) {
        std::string name;
        for (const auto [letter, count] : image.axes) {
            const char* word = letter == 'C' ? "channel" : letter == 'T' ? "time" : "index";
            if (letter != 'Z' && count > 1) name = joined(name, fmt::format("{} {}", word, page % count + 1));
            page /= count;
        }
        return name;
    }

    /// Where a description names channels or times but does not match the pages, those may be of any.
    void add_runs(const std::vector<Pages>& runs, const TiffLayout& layout) {
        const bool in_doubt = std::ranges::any_of(
            layout.images, [](const TiffLayout::Image& image) { return !name_of(image, 0).empty(); });
        std::size_t first = 1;
        for (const Pages& run : runs) {
            const std::size_t last = first + run.size() - 1;
            add(runs.size() == 1 && !in_doubt ? ""
                : first == last               ? fmt::format("page {}", first)
                                              : fmt::format("pages {} to {}", first, last),
                run, layout.calibration);
            for (std::size_t i = 0; in_doubt && run.size() > 1 && i < run.size(); ++i)
                add(fmt::format("page {}", first + i), {run[i]}, layout.calibration);
            first = last + 1;
        }
    }

    std::shared_ptr<TiffFile> file_;
    Parts parts_;
};

}  // namespace

Parts tiff_parts(std::string_view bytes) {
    return PartFinder(bytes).find();
}

}  // namespace spinodal
