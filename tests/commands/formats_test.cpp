// Pictures and arrays, as other programs write them.

#include <QDir>

#include "engine/io/raster/raster.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

/// A script calls right(name, array, field) for each file that it writes, with the values that it must give.
class Formats : public Commands {
protected:
    Raster decoded(const QString& name, const std::string& field = {}) const {
        return decode_raster(read_file(path(name)).toStdString(), {field});
    }

    void expect_right(const QString& script, int count) const {
        python(R"py(import tifffile
random = np.random.default_rng(1)
def right(name, array, field=''):
    np.save(f'{name}|{field.replace("/", "+")}|.npy', np.asarray(array, float))
def tiff(name, data, array, field='', **options):
    tifffile.imwrite(name, data, **options)
    right(name, array, field)
)py" + script);
        const QStringList answers = QDir(path(".")).entryList({"*|.npy"});
        EXPECT_EQ(answers.size(), count);
        for (const QString& answer : answers) {
            SCOPED_TRACE(answer.toStdString());
            const Raster found =
                decoded(answer.section('|', 0, 0), answer.section('|', 1, 1).replace('+', '/').toStdString());
            EXPECT_EQ(found.size_text(), decoded(answer).size_text());
            EXPECT_THAT(found.values, Pointwise(DoubleNear(1e-12), decoded(answer).values));
        }
    }

    std::string refusal(const QString& name) const {
        return complaint([&] { decoded(name); });
    }
};

TEST_F(Formats, ATiffGivesItsValuesAtAnyDepthAndInAnyLayout) {
    expect_right(R"py(g = random.integers(0, 65536, (20, 35), dtype='u2')
for kind in ['i4', 'u4', 'i8', 'u8', '>i4', 'f4', 'f8']:
    tiff(f'labels {kind}.tif', g.astype(kind), g)
tiff('signed.tif', (g - 32768).astype('i2'), g / 65535)
tiff('inverted.tif', g, 1 - g / 65535, photometric='miniswhite')
tiff('bits.tif', g > 30000, g > 30000, photometric='minisblack')
rgb = random.integers(0, 65536, (20, 35, 3), dtype='u2')
luma = rgb @ [0.299, 0.587, 0.114] / 65535
for number, options in enumerate([{}, {'tile': (16, 16)}, {'byteorder': '>', 'rowsperstrip': 7}, {'bigtiff': True},
                                  {'compression': 'zlib', 'predictor': True}]):
    tiff(f'rgb {number}.tif', rgb, luma, photometric='rgb', **options)
    tiff(f'planar {number}.tif', np.moveaxis(rgb, 2, 0), luma, photometric='rgb', planarconfig='separate', **options)
tiff('float rgb.tif', rgb / 65535, luma, photometric='rgb')
tiff('alpha.tif', np.dstack([rgb, g]), luma * g / 65535, photometric='rgb', extrasamples=['unassalpha'])
tiff('palette.tif', (g >> 8).astype('u1'), 1 - (g >> 8) / 255, colormap=np.array([np.arange(255, -1, -1) * 257] * 3, 'u2'))
with tifffile.TiffWriter('thumbnail.tif') as file:
    file.write(rgb, metadata=None)
    file.write(rgb[::4, ::4], subfiletype=1, metadata=None)
right('thumbnail.tif', luma)

f = random.random((4, 6))
for tag, shown in enumerate([f, f[:, ::-1], f[::-1, ::-1], f[::-1], f.T, np.rot90(f, -1), f[::-1, ::-1].T, np.rot90(f)], 1):
    tiff(f'turned {tag}.tif', f, shown, extratags=[(274, 'H', 1, tag)])

# Rows of packed bits, under the tags of a picture that has as many bytes.
for bits in [4, 10, 12, 14]:
    values = g >> (16 - bits)
    packed = np.packbits(((values[:, :, None] >> np.arange(bits - 1, -1, -1)) & 1).reshape(20, -1), axis=1)
    tiff(f'{bits} bits.tif', packed, values / (2**bits - 1), metadata=None)
    with tifffile.TiffFile(f'{bits} bits.tif', mode='r+b') as file:
        file.pages[0].tags['BitsPerSample'].overwrite(bits)
        file.pages[0].tags['ImageWidth'].overwrite(35)
)py",
                 36);
}

TEST_F(Formats, ChannelsAndTimesAreFieldsToChooseFromAndOnlyZIsDepth) {
    expect_right(R"py(v = random.integers(0, 256, (2, 3, 4, 5, 6), dtype='u1')
tiff('imagej.tif', v, v[1, :, 2] / 255, 'channel 3 time 2', imagej=True, metadata={'axes': 'TZCYX'})
tiff('ome.tif', v, v[1, 2] / 255, 'channel 3 time 2', ome=True, photometric='minisblack', metadata={'axes': 'TCZYX'})
tiff('channels.tif', v[0, 0], v[0, 0, 1] / 255, '2', imagej=True, metadata={'axes': 'CYX'})
right('channels.tif', v[0, 0] / 255, 'all pages')
tiff('shaped.tif', v[0], v[0, 1] / 255, 'index 2', photometric='minisblack')
tiff('samples.tif', v[0, 0], v[0, 0, 3] / 255, 'channel 4', photometric='minisblack', planarconfig='separate')
tiff('one directory.tif', v[0, 0], v[0, 0] / 255, imagej=True, truncate=True, metadata={'axes': 'ZYX'})
tiff('one of all.tif', v, v[1, :, 0] / 255, 'channel 1 time 2', imagej=True, truncate=True, metadata={'axes': 'TZCYX'})
open('cut.tif', 'wb').write(open('one directory.tif', 'rb').read()[:-20])
with tifffile.TiffWriter('sizes.tif') as file:
    file.write(v[0, 0, 0], metadata=None)
    file.write(v[0, 0, 0, :2], metadata=None)
right('sizes.tif', v[0, 0, 0] / 255, 'page 1')
)py",
                 9);
    EXPECT_THAT(refusal("channels.tif"), HasSubstr(R"(several fields: "channel 1", "channel 2")"));
    EXPECT_THAT(refusal("ome.tif"), HasSubstr("channel 1 time 1"));
    EXPECT_THAT(refusal("cut.tif"), HasSubstr("cut short"));
    const Outcome outcome = spinodal({"analyze", "channels.tif"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("--field 'channel 1'"));
}

TEST_F(Formats, ArchivesGiveTheArrayThatIsAskedFor) {
    expect_right(R"py(import base64, h5py, scipy.io, zlib
a, b = random.random((2, 3, 4)), random.integers(-9, 9, (3, 5))
np.savez('one.npz', c=a, dx=0.5, title='words')
right('one.npz', a)
np.savez_compressed('two.npz', a=a, b=b.T)
right('two.npz', b.T, 'b')
with h5py.File('plain.h5', 'w', userblock_size=1024) as file:
    file.create_dataset('run/a', data=a.astype('>f8'), compression='gzip')
    file['b'], file['mask'], file['time'], file['title'] = b, b > 0, 3.0, 'words'
for field, array in [('run/a', a), ('/b', b), ('mask', b > 0)]:
    right('plain.h5', array, field)
for packed in [False, True]:
    scipy.io.savemat(f'{packed}.mat', {'a': np.moveaxis(a, 0, 2), 'b': b.astype('i2'), 'row': a[0, 0], 'dx': 1}, do_compression=packed)
    for field, array in [('a', a), ('b', b), ('row', a[0, 0])]:
        right(f'{packed}.mat', array, field)

words = ' '.join(map(repr, a.ravel().tolist())).encode()
for mode, data in [(b'ASCII', words), (b'BINARY', a.astype('>f8').tobytes())]:
    open(f'{mode.decode()}.vtk', 'wb').write(
        b'# vtk DataFile Version 3.0\nA title\n' + mode + b'\nDATASET STRUCTURED_POINTS\nDIMENSIONS 4 3 2\nSPACING 0.5 1 2\n'
        b'POINT_DATA 24\nSCALARS a double\nLOOKUP_TABLE default\n' + data + b'\nFIELD more 1\nb 1 24 double\n' + data + b'\n')
    right(f'{mode.decode()}.vtk', a, 'b')
counts = lambda *values: base64.b64encode(np.array(values, '<u4').tobytes())
squeezed = zlib.compress(a.tobytes())
for name, more, mode, data in [
        ('text', '', 'ascii', words), ('plain', '', 'binary', counts(192) + base64.b64encode(a.tobytes())),
        ('zlib', 'compressor="vtkZLibDataCompressor"', 'binary', counts(1, 32768, 192, len(squeezed)) + base64.b64encode(squeezed))]:
    open(f'{name}.vti', 'w').write(
        f'<VTKFile type="ImageData" byte_order="LittleEndian" {more}><ImageData Spacing="1 1 1"><Piece Extent="0 4 0 3 0 2">'
        f'<CellData><DataArray type="Float64" Name="a" format="{mode}">\n{data.decode()}\n</DataArray></CellData></Piece></ImageData></VTKFile>')
    right(f'{name}.vti', a)
for name in ['one.npz', 'plain.h5', 'True.mat', 'BINARY.vtk', 'zlib.vti']:
    whole = open(name, 'rb').read()
    open('cut ' + name, 'wb').write(whole[:len(whole) * 2 // 3])
)py",
                 16);
    EXPECT_THAT(refusal("plain.h5"), HasSubstr(R"("b", "mask", "run/a")"));
    EXPECT_THAT(decoded("ASCII.vtk", "a").calibration.spacing, ElementsAre(0.5, 1, 2));
    for (const QString& name : QDir(path(".")).entryList({"cut *"}))
        EXPECT_THAT(complaint([&] { decoded(name, "1"); }), HasSubstr("cut short")) << name.toStdString();
}

TEST_F(Formats, APixelSizeIsReportedAndUsedWhenAsked) {
    python(R"py(import tifffile
g = np.tile(127 + 100 * np.cos(2 * np.pi * np.arange(64) / 8), (64, 1)).round().astype('u1')
tifffile.imwrite('imagej.tif', g, imagej=True, resolution=(4, 2), metadata={'unit': 'um'})
tifffile.imwrite('stack.tif', np.stack([g, g]), imagej=True, resolution=(4, 4), metadata={'unit': 'nm', 'spacing': 3, 'axes': 'ZYX'})
tifffile.imwrite('ome.tif', g, ome=True, metadata={'PhysicalSizeX': 0.25, 'PhysicalSizeY': 0.5})
tifffile.imwrite('plain.tif', g, resolution=(40000, 20000), resolutionunit='centimeter')
tifffile.imwrite('print.tif', g, resolution=(300, 300), resolutionunit='inch'))py");
    for (const char* name : {"imagej.tif", "ome.tif", "plain.tif"})
        EXPECT_EQ(decoded(name).calibration.text(), "0.25 × 0.5 µm") << name;
    EXPECT_EQ(decoded("stack.tif").calibration.text(), "0.25 × 0.25 × 3 nm");

    const Outcome plain = spinodal({"analyze", "imagej.tif"});
    EXPECT_THAT(plain.errors, HasSubstr("--spacing file"));
    EXPECT_THAT(plain.output.toStdString(), HasSubstr("0.25 × 0.5"));
    const QJsonObject scaled = analyze({"imagej.tif", "--spacing", "file"});
    EXPECT_NEAR(scaled["length"].toDouble(), 2, 1e-3);
    EXPECT_EQ(scaled["pixel_unit"], "µm");
    const Outcome without = spinodal({"analyze", "print.tif", "--spacing", "file"});
    EXPECT_EQ(without.status, 2);
    EXPECT_THAT(without.errors, HasSubstr("does not give the size"));
}

TEST_F(Formats, APictureOfZerosAndOnesBringsAWarningAndLabelsServeAsAMask) {
    python(R"py(import tifffile
y, x = np.mgrid[:64, :64]
for kind in 'u1', 'i8':
    tifffile.imwrite(f'{kind}.tif', (np.hypot(x - 10, y - 20) < 8).astype(kind)))py");
    EXPECT_THAT(analyze({"u1.tif"})["warning"].toString().toStdString(),
                HasSubstr("spans only 0 to 0.00392"));
    EXPECT_THAT(run("a", {"time.end=0", "fields.c.initial={ file = 'u1.tif' }"}).errors,
                HasSubstr("spans only"));
    EXPECT_THAT(run("b", {"time.end=0", "fields.c.initial={ file = 'u1.tif', threshold = 'auto' }"}).errors,
                Not(HasSubstr("spans only")));
    ASSERT_EQ(run("masked", {"time.end=0", "grid.mask={ file = 'i8.tif' }"}).status, 0);
    python("assert np.isfinite(np.load('masked/c.npy')).sum() == 193");
}

TEST_F(Formats, WhatARunLeavesIsMeasuredOnItsGridAndStartsAnother) {
    python("np.save('start.npy', np.random.default_rng(1).uniform(-0.1, 0.1, (64, 64)))");
    const QStringList grid{"grid.length=[32,48]", "grid.boundary=['no-flux','periodic']"};
    ASSERT_EQ(run("out", grid + QStringList{"time.end=1", "output.times=[1]",
                                            "fields.c.initial={ file = 'start.npy' }"})
                  .status,
              0);
    ASSERT_TRUE(QFile::remove(path("start.npy")));
    ASSERT_EQ(spinodal({"export", "out", "--out", "c.vti"}).status, 0);
    const QJsonObject of_run = analyze({"out"});
    for (const char* name : {"out/c.npy", "out/snapshots/c_0000.npy", "c.vti"}) {
        const QJsonObject of_file = analyze({name});
        for (const char* figure : {"length", "correlation_length", "droplets", "droplet_mean_radius"})
            EXPECT_EQ(of_file[figure], of_run[figure]) << name << ' ' << figure;
    }
    EXPECT_NE(analyze({"out/c.npy", "--spacing", "1"})["length"], of_run["length"]);

    for (const QString name : {"out/checkpoint.h5", "c.vti"}) {
        ASSERT_EQ(
            run("next",
                grid + QStringList{"time.end=0", "fields.c.initial={ file = '" + name + "', field = 'c' }"},
                {"--overwrite"})
                .status,
            0);
        EXPECT_THAT(decoded("next/checkpoint.h5").values,
                    Pointwise(DoubleNear(1e-15), decoded("out/c.npy").values));
    }
    EXPECT_THAT(read_file(path("next/scenario.toml")).toStdString(), HasSubstr(R"(field = "c")"));
}

}  // namespace
}  // namespace spinodal
