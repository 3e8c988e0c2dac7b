#include "engine/compute/cache.hpp"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <QSaveFile>
#include <QStandardPaths>

namespace spinodal {
namespace {

/// A file is the digest of its value, and then the value.
constexpr std::size_t digest_size = 64;

std::string digest(const std::string& bytes) {
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
}

}  // namespace

std::filesystem::path Cache::usual_folder() {
    return QDir(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)).filesystemPath() /
           "spinodal";
}

std::optional<std::string> Cache::read(const std::string& key) const {
    QFile file(path_of(key));
    if (!file.open(QIODevice::ReadOnly)) return std::nullopt;
    const std::string promised = file.read(digest_size).toStdString();
    std::string value = file.readAll().toStdString();
    if (digest(key + value) != promised) return std::nullopt;
    file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
    return value;
}

void Cache::write(const std::string& key, const std::string& value) const {
    const QDir folder(folder_);
    folder.mkpath(".");
    QSaveFile file(QString::fromStdString(path_of(key)));
    if (!file.open(QIODevice::WriteOnly)) return;
    file.write(QByteArray::fromStdString(digest(key + value) + value));
    file.commit();
    std::uintmax_t held = 0;
    for (const QFileInfo& entry : folder.entryInfoList({"*.entry"}, QDir::Files, QDir::Time)) {
        held += entry.size();
        if (held > most_bytes_) QFile::remove(entry.filePath());
    }
}

std::string Cache::read_or_make(const std::string& key, const std::function<std::string()>& make) const {
    if (const auto known = read(key)) return *known;
    QDir(folder_).mkpath(".");
    QLockFile lock(QString::fromStdString(path_of(key).replace_extension("lock")));
    lock.setStaleLockTime(120'000);
    lock.tryLock(120'000);
    if (const auto known = read(key)) return *known;
    std::string value = make();
    write(key, value);
    return value;
}

std::filesystem::path Cache::path_of(const std::string& key) const {
    return folder_ / (digest(owner_ + '\n' + key) + ".entry");
}

}  // namespace spinodal
