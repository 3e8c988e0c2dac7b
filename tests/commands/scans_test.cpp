// Tomography in the forms that it comes in, each written by its own usual program.

#include <QDir>

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/file.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Scans : public Commands {
protected:
    /// The script has `scan`, of 6 × 5 × 12 points with labels 0, 85 and 170.
    void write(const QString& script) const {
        python(R"py(import gzip, os, shutil, subprocess, tifffile
from PIL import Image
z, y, x = np.mgrid[:12, :5, :6]
scan = (85 * ((x + 2 * y + z * z) // 4 % 3)).astype('u1')
scan.tofile('scan.raw')
)py" + script);
    }

    Raster read(const QString& name, const Reading& reading = {},
                const std::vector<double>& labels = {}) const {
        const std::string file = path(name).toStdString();
        return Source{.file = file, .reading = reading, .labels = labels, .contents = Contents::of(file)}
            .values();
    }

    /// The label 85 lies where it should.
    void expect_scan(const QString& name, const Reading& reading = {}) const {
        const Raster raster = read(name, reading, {85});
        ASSERT_EQ(raster.size_text(), "6 × 5 × 12") << name.toStdString();
        for (std::size_t i = 0; i < raster.count(); ++i)
            ASSERT_EQ(raster.values[i], (i % 6 + 2 * (i / 6 % 5) + (i / 30) * (i / 30)) / 4 % 3 == 1 ? 1 : 0)
                << name.toStdString();
    }

    std::string refusal(const QStringList& arguments) const {
        const Outcome outcome = spinodal(QStringList{"analyze"} + arguments);
        EXPECT_EQ(outcome.status, 2) << arguments.front().toStdString();
        return outcome.errors;
    }
};

#if SPINODAL_TEEM
TEST_F(Scans, AsNrrd) {
    write(R"py(def unu(line): subprocess.run('teem-unu ' + line, shell=True, check=True)
unu('make -i scan.raw -t uchar -s 6 5 12 -sp 0.5 1 2 -o plain.nrrd')
plain = open('plain.nrrd', 'rb').read().replace(b'encoding', b'units: "um" "um" "um"\nencoding')
open('plain.nrrd', 'wb').write(plain)
unu('convert -i plain.nrrd -t short | teem-unu save -f nrrd -e gzip -en big -o packed.nrrd')
unu('convert -i plain.nrrd -t float | teem-unu save -f nrrd -e ascii -o text.nrrd')
unu('save -i plain.nrrd -f nrrd -e gzip -o apart.nhdr')
unu('save -i plain.nrrd -f nrrd -e hex -o hex.nrrd')
head = 'NRRD0005\n# Ünï\ntype: unsigned char\ndimension: 4\nspace: left-posterior-superior\nsizes: 2 6 5 12\n'
head += 'space directions: none (0,-0.5,0) (1,0,0) (0,0,2)\nkinds: list domain domain domain\nencoding: raw\nSegment0_Name:=pores\n\n'
open('slicer.seg.nrrd', 'wb').write(head.replace('\n', '\r\n').encode() + np.stack([0 * scan, scan], -1).tobytes())
open('cut.nrrd', 'wb').write(open('plain.nrrd', 'rb').read()[:-9])
open('odd.nrrd', 'wb').write(open('plain.nrrd', 'rb').read().replace(b'unsigned char', b'nibble')))py");
    for (const char* name : {"plain.nrrd", "packed.nrrd", "text.nrrd", "apart.nhdr"}) expect_scan(name);
    expect_scan("slicer.seg.nrrd", {"component 2"});
    EXPECT_EQ(read("plain.nrrd").calibration.text(), "0.5 × 1 × 2 um");
    EXPECT_THAT(read("slicer.seg.nrrd", {"2"}).calibration.spacing, ElementsAre(0.5, 1, 2));
    EXPECT_THAT(refusal({"hex.nrrd"}), HasSubstr("encoding is hex"));
    EXPECT_THAT(refusal({"cut.nrrd"}), HasSubstr("cut short"));
    EXPECT_THAT(refusal({"odd.nrrd"}), HasSubstr("nibble"));
    QFile::remove(path("apart.raw.gz"));
    EXPECT_THAT(refusal({"apart.nhdr"}), HasSubstr("apart.raw.gz"));
}
#endif

TEST_F(Scans, AsMrc) {
    write(R"py(import mrcfile
def save(name, data, change=lambda file: None, **options):
    with mrcfile.new(name, data, **options) as file:
        file.voxel_size = (0.5, 1, 2)
        change(file)
for kind in ['i1', '<i2', '>u2', '<f2', '>f4']:
    save(f'scan {kind[-2:]}.mrc', scan.astype(kind), lambda file: file.set_extended_header(np.ones(12, 'i4')))
save('scan.mrc.gz', scan.astype('f4'), compression='gzip')
def turn(file): file.header.mapc, file.header.mapr, file.header.maps = 3, 1, 2
save('scan turned.mrc', scan.astype('f4').transpose(1, 2, 0).copy(), turn)
save('complex.mrc', scan.astype('c8'))
imod = bytearray(open('scan i1.mrc', 'rb').read())
imod[152:160] = b'IMOD' + bytes(4)
open('imod.rec', 'wb').write(imod))py");
    const QStringList names = QDir(path(".")).entryList({"scan*.mrc*"});
    EXPECT_EQ(names.size(), 7);
    for (const QString& name : names) expect_scan(name);
    EXPECT_EQ(read("scan f4.mrc").calibration.text(), "0.5 × 1 × 2 Å");
    EXPECT_THAT(read("scan i1.mrc").extremes(), ElementsAre(170 - 256, 85));
    EXPECT_THAT(read("imod.rec").extremes(), ElementsAre(0, 170));
    EXPECT_THAT(refusal({"complex.mrc"}), HasSubstr("mode is 4"));
}

#if SPINODAL_NIFTI
TEST_F(Scans, AsNifti) {
    write(R"py(import nibabel as nib
place = np.diag([0.5, 1, 2, 1])
one = nib.Nifti1Image(scan.T, place)
one.header.set_xyzt_units('micron')
one.to_filename('one.nii.gz')
nib.Nifti2Image(scan.T.astype('f4'), place).to_filename('two.nii')
big = nib.Nifti1Image(scan.T.astype('>i2') // 17 - 1, place, nib.Nifti1Header(endianness='>'), dtype='>i2')
big.header.set_slope_inter(17, 17)
big.to_filename('scaled.nii')
nib.Nifti1Image(np.stack([0 * scan, scan]).T, place).to_filename('times.nii')
open('odd.nii', 'wb').write(open('two.nii', 'rb').read(19) + b'\x7f' + open('two.nii', 'rb').read()[20:])
open('cut.nii.gz', 'wb').write(open('one.nii.gz', 'rb').read()[:-20]))py");
    for (const char* name : {"one.nii.gz", "two.nii", "scaled.nii"}) expect_scan(name);
    expect_scan("times.nii", {"volume 2"});
    EXPECT_EQ(read("one.nii.gz").calibration.text(), "0.5 × 1 × 2 µm");
    EXPECT_THAT(refusal({"times.nii"}), HasSubstr("--field 'volume 1'"));
    EXPECT_THAT(refusal({"odd.nii"}), HasSubstr("header is damaged"));
    EXPECT_THAT(refusal({"cut.nii.gz"}), HasSubstr("cut short"));
}
#endif

TEST_F(Scans, AsRawNumbers) {
    write(R"py(scan.astype('>u2').tofile('wide.raw')
open('real.raw.gz', 'wb').write(gzip.compress(scan.astype('<f4').tobytes())))py");
    expect_scan("scan.raw", {.size = {6, 5, 12}});
    expect_scan("wide.raw", {.size = {6, 5, 12}, .type = "uint16be"});
    expect_scan("real.raw.gz", {.size = {6, 5, 12}, .type = "float32"});
    EXPECT_THAT(refusal({"scan.raw"}), HasSubstr("--size"));
    EXPECT_THAT(refusal({"scan.raw", "--size", "6,5,11"}), HasSubstr("360 bytes"));
    EXPECT_THAT(refusal({"wide.raw", "--size", "6,5,12"}), HasSubstr("--type 'uint16'"));
}

TEST_F(Scans, AsAFolderOfSlicesInTheOrderOfTheirNumbers) {
    write(R"py(for folder in ['tiff', 'png', 'npy']: os.mkdir(folder)
for i, plane in enumerate(scan):
    tifffile.imwrite(f'tiff/rock 7 µm_{i + 5}.tif', plane)
    Image.fromarray(plane.astype('u2')).save(f'png/{2 * i:03}.PNG')
    np.save(f'npy/z{i}.npy', plane)
for other in ['tiff/._rock 7 µm_5.tif', 'tiff/Thumbs.db', 'tiff/scan.log']: open(other, 'w').write('x')
shutil.make_archive('packed', 'zip', '.', 'tiff')
for folder in ['gap', 'mixed', 'uneven']: shutil.copytree('png', folder)
os.remove('gap/010.PNG')
shutil.copy('png/000.PNG', 'mixed/preview.png')
Image.new('L', (3, 3)).save('uneven/008.PNG'))py");
    for (const char* name : {"tiff", "png", "npy", "packed.zip"}) expect_scan(name);
    EXPECT_THAT(refusal({"gap"}), AllOf(HasSubstr("008.PNG and 012.PNG"), HasSubstr("missing")));
    EXPECT_THAT(refusal({"mixed"}), HasSubstr("preview.png"));
    EXPECT_THAT(refusal({"uneven"}), HasSubstr("008.PNG has 3 × 3"));
    EXPECT_THAT(spinodal({"export", "npy", "--out", "npy/z3.npy"}).errors, HasSubstr("is an input"));
}

TEST_F(Scans, ALabelChoosesThePoresOfAMaskAndOfAnalyze) {
    write(R"py(os.mkdir('slices')
for i, plane in enumerate(scan): tifffile.imwrite(f'slices/{i}.tif', plane)
open('share', 'w').write(repr(float((scan > 0).mean()))))py");
    EXPECT_NEAR(analyze({"slices", "--label", "85,170"})["porosity"].toDouble(),
                read_file(path("share")).toDouble(), 1e-12);
    EXPECT_THAT(refusal({"slices", "--label", "2"}), HasSubstr("Its values are 0, 85, 170"));

    write_text(path("middle.toml").toStdString(),
               "grid.mask = { file = 'slices', label = 85 }\ntime.end = 0.1\n"
               "[fields.u]\nrate = 'lap(u)'\ninitial = { file = 'scan.raw', size = [6, 5, 12], type = "
               "'uint8', label = [85, 170] }");
    const Scenario scenario = load_scenario(path("middle.toml").toStdString());
    EXPECT_EQ(read_scenario(write_scenario(scenario), "saved"), scenario);
    const Outcome outcome = spinodal({"run", "middle.toml", "--out", "middle"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    // The checkpoint needs no other file.
    QDir(path("slices")).removeRecursively();
    ASSERT_EQ(spinodal({"resume", "middle", "--set", "time.end=0.2"}).status, 0);
    write(
        "u = np.load('middle/u.npy')\nassert np.array_equal(np.isfinite(u), scan == 85) and "
        "np.allclose(u[scan == 85], 1)");
}

/// A slit of 8 cells in 12 leads along y. A pore that is shut off and a dead end count for the porosity
/// alone.
TEST_F(Scans, HaveATortuosityAndAPermeability) {
    python(
        "a = np.zeros((20, 12), 'u1')\na[:, 2:10] = 7\nnp.save('slit.npy', a)\na[5, 0] = "
        "7\nnp.save('more.npy', a)");
    const QStringList both{"--label", "7", "--tortuosity", "--permeability", "--spacing", "1e-6"};
    const QJsonObject along = analyze(QStringList{"more.npy", "--along", "y"} + both);
    EXPECT_NEAR(along["relative_conductivity"].toDouble(), 8.0 / 12, 1e-4);
    EXPECT_NEAR(along["tortuosity"].toDouble(), 161.0 / 160, 1e-4);
    // Poiseuille's h²/12, and what the sum over 8 cells adds to it.
    EXPECT_NEAR(along["permeability"].toDouble() / 1e-12, 8.0 / 12 * (64 + 2) / 12, 1e-3);
    const QJsonObject across = analyze(QStringList{"slit.npy"} + both);
    EXPECT_TRUE(across["tortuosity"].isNull());
    EXPECT_EQ(across["permeability"].toDouble(-1), 0);
    EXPECT_THAT(refusal(QStringList{"slit.npy", "--along", "z"} + both), HasSubstr("too few points"));
    EXPECT_THAT(refusal({"slit.npy", "--tortuosity"}), HasSubstr("--label"));
}

/// Two layers in series, of which a map gives the conductivity, the start and the domain.
TEST_F(Scans, AMapServesEveryFormulaAndASteadyProblemNeedsNoTime) {
    python("a = np.ones((6, 16))\na[:, 4:] = 9\na[5] = 0\nnp.save('layers.npy', a)");
    const std::string problem =
        "grid.boundary = 'no-flux'\ngrid.mask = 'sigma'\nmaps.sigma = { file = 'layers.npy' }\n"
        "measures = { current = '-sigma * dx(u)', twice = 'w - 2 * sigma' }\n"
        "[fields.u]\nsolve = 'div(sigma * grad(u)) = 0'\nwalls = { x_low = { value = 1 }, x_high = { value = "
        "0 } }\n"
        "[fields.w]\nrate = 0\ninitial = '2 * sigma'";
    write_text(path("layers.toml").toStdString(), problem);
    const Outcome outcome = spinodal({"run", "layers.toml", "--out", "steady"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(CsvTable(path("steady/energy.csv")).numbers("current"),
                ElementsAre(testing::DoubleNear(1 / (4 + 12.0 / 9), 1e-8)));
    EXPECT_THAT(CsvTable(path("steady/energy.csv")).numbers("twice"), ElementsAre(0));
    EXPECT_THAT(spinodal({"run", "layers.toml", "--set", "fields.w.rate=1", "--out", "moving"}).errors,
                HasSubstr("time.end is missing"));
    EXPECT_THAT(spinodal({"run", "layers.toml", "--set", "maps.sigma=x", "--out", "typed"}).errors,
                HasSubstr("belongs under [definitions]"));
    QFile::remove(path("layers.npy"));
    ASSERT_EQ(spinodal({"resume", "steady", "--set", "time.end=1"}).status, 0);
    EXPECT_NEAR(CsvTable(path("steady/energy.csv")).numbers("current").back(), 1 / (4 + 12.0 / 9), 1e-8);
}

TEST_F(Scans, AMapEntersASpectralEnergy) {
    python("np.save('wave.npy', np.sin(np.pi * np.arange(32) / 16))");
    write_text(path("wave.toml").toStdString(),
               "maps.h = { file = 'wave.npy' }\nmodel.free_energy = 'c^2 / 2 - h * c'\nfields.c = { initial "
               "= 0, order = 0 }\n"
               "time.end = 40\nmeasures.slope = 'dx(h)^2'");
    ASSERT_EQ(spinodal({"run", "wave.toml", "--out", "wave"}).status, 0);
    const CsvTable table(path("wave/energy.csv"));
    const double k2 = std::pow(std::numbers::pi / 16, 2);
    EXPECT_NEAR(table.numbers("free_energy").back(), -8 / (1 + k2), 1e-6);
    EXPECT_NEAR(table.numbers("slope").back(), k2 / 2, 1e-12);
}

}  // namespace
}  // namespace spinodal
