// How a Plot is written to a file.

#include <QBuffer>
#include <QSvgGenerator>

#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/file.hpp"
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
    // Some versions of Qt escape these two and some do not, so they are filled in afterwards.
    svg.setTitle("?");
    svg.setDescription("?");
    print(data, svg);
    const QString description = has_scenario ? qt(write_scenario(scenario)) : "Made by Spinodal";
    QByteArray text = buffer.data();
    text.replace("<title>?<", "<title>" + data.y.name.toHtmlEscaped().toUtf8() + '<');
    text.replace("<desc>?<", "<desc>" + description.toHtmlEscaped().toUtf8() + '<');
    return [path, text = text.toStdString()] { write_text(path, text); };
}

}  // namespace spinodal
