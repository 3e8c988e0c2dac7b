#include "engine/io/hdf5/skeleton.hpp"

#include <algorithm>
#include <cstring>

namespace spinodal {

/// A virtual file driver of HDF5. The library's lock keeps it to one skeleton at a time.
struct Skeleton::Driver {
    static inline Skeleton* current = nullptr;

    static void read(const Skeleton& skeleton, std::size_t place, std::size_t size, char* to) {
        for (std::size_t done = 0, part = 0; done < size; done += part) {
            const std::size_t within = (place + done) % page_size;
            part = std::min(size - done, page_size - within);
            if (const auto page = skeleton.pages_.find((place + done) / page_size);
                page != skeleton.pages_.end()) {
                page->second.copy(to + done, part, within);
            } else {
                std::fill_n(to + done, part, 0);
            }
        }
    }

    static void write(Skeleton& skeleton, std::size_t place, std::size_t size, const char* from) {
        for (std::size_t done = 0, part = 0; done < size; done += part) {
            const std::size_t within = (place + done) % page_size;
            part = std::min(size - done, page_size - within);
            std::string& page =
                skeleton.pages_.try_emplace((place + done) / page_size, page_size, 0).first->second;
            std::copy_n(from + done, part, &page[within]);
        }
    }

    static hid_t registered() {
        H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
        driver.version = H5FD_CLASS_VERSION;
        driver.value = 256;  // The first that is free for private use.
#endif
        driver.name = "skeleton";
        driver.maxaddr = HADDR_MAX / 2;
        driver.fc_degree = H5F_CLOSE_STRONG;
        driver.open = [](const char*, unsigned, hid_t, haddr_t) { return new H5FD_t{}; };
        driver.close = [](H5FD_t* file) { return delete file, 0; };
        driver.query = [](const H5FD_t*, unsigned long* flags) {
            return *flags = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA, 0;
        };
        driver.get_eoa = driver.get_eof = [](const H5FD_t*, H5FD_mem_t) -> haddr_t { return current->end_; };
        driver.set_eoa = [](H5FD_t*, H5FD_mem_t, haddr_t end) { return current->end_ = end, 0; };
        driver.read = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t place, std::size_t size, void* to) {
            return read(*current, place, size, static_cast<char*>(to)), 0;
        };
        driver.write = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t place, std::size_t size, const void* from) {
            return write(*current, place, size, static_cast<const char*>(from)), 0;
        };
        return H5FDregister(&driver);
    }
};

Skeleton::Skeleton(std::size_t user_block, const std::function<void(const H5::H5File&, Skeleton&)>& fill)
    : start_(user_block) {
    const auto lock = lock_hdf5();
    static const hid_t driver = Driver::registered();
    Driver::current = this;
    const H5::FileAccPropList access;
    access.setDriver(driver, nullptr);
    const H5::FileCreatPropList creation;
    creation.setUserblock(user_block);
    const H5::DSetCreatPropList layout;
    layout.setAllocTime(H5D_ALLOC_TIME_EARLY);
    layout.setFillTime(H5D_FILL_TIME_NEVER);
    layout_ = &layout;
    H5::H5File file("skeleton", H5F_ACC_TRUNC, creation, access);
    fill(file, *this);
    file.close();
    layout_ = nullptr;
}

std::uint64_t Skeleton::leave_gap(const H5::DataSet& dataset) {
    if (dataset.getStorageSize() == 0) return 0;
    gaps_[dataset.getOffset()] = dataset.getStorageSize();
    return dataset.getOffset();
}

std::vector<Piece> Skeleton::pieces() const {
    static const std::string zeros(page_size, 0);
    std::vector<Piece> found;
    std::size_t place = start_;
    const auto take_until = [&](std::size_t end) {
        for (; place < end; place += found.back().bytes.size()) {
            const auto page = pages_.find(place / page_size);
            const auto rest = std::as_bytes(std::span(page == pages_.end() ? zeros : page->second))
                                  .subspan(place % page_size);
            found.push_back({place, rest.first(std::min(rest.size(), end - place))});
        }
    };
    for (const auto& [start, size] : gaps_) {
        take_until(start);
        place += size;
    }
    take_until(end_);
    return found;
}

}  // namespace spinodal
