#pragma once

#include <QFileDevice>

namespace spinodal {

/// A kind of QFile whose writes are whole or fail. Qt's own takes a write that a full disk cut short for a
/// success.
template <typename File>
class Thorough : public File {
public:
    using File::File;

protected:
    qint64 writeData(const char* data, qint64 size) override {
        if (this->error() != QFileDevice::NoError) return -1;  // Another write would wipe out the cause.
        for (qint64 done = 0; done < size;) {
            const qint64 more = File::writeData(data + done, size - done);
            if (more <= 0) return -1;
            done += more;
        }
        return size;
    }
};

}  // namespace spinodal
