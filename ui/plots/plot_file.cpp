// How a Plot is written to a file.

#include <QBuffer>
#include <QSvgGenerator>

#include "engine/scenario/writer.hpp"
#include "engine/system/file.hpp"
#include "ui/plots/plot.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

std::function<void()> Plot::prepare_file(const PlotData& data, const Scenario& scenario,
                                         const std::filesystem::path& path) {
    if (has_ending(path, ".csv")) return [=] { write_text(path, data.csv()); };
    const bool has_scenario = !scenario.size.empty();
    if (!has_ending(path, ".svg")) {
        QImage image(print_size * 2, QImage::Format_RGB32);
        image.fill(Qt::white);
        print(data, image);
        return [=, plain = plain_image(image)] {
            write_png(path, has_scenario ? labelled(plain, scenario) : plain);
        };
    }
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(print_size);
    svg.setViewBox(QRect({}, print_size));
    svg.setTitle(data.y.name.toHtmlEscaped());
    svg.setDescription(has_scenario ? qt(write_scenario(scenario)).toHtmlEscaped() : "Made by Spinodal");
    print(data, svg);
    return [path, text = buffer.data().toStdString()] { write_text(path, text); };
}

}  // namespace spinodal
