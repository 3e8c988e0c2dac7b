# Builds Spinodal without root, against conda-forge's libraries. docs/install.md has the commands, and says where
# VkFFT, Random123 and OpenCL's C++ header come from.
name: spinodal
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - binutils
  - cmake
  - ninja
  - qt6-main
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - ocl-icd
  - opencl-headers
  - pocl-cpu
  - hdf5
  - fmt
  - cli11
  - eigen
  - fast_float
  - fftw
  - icu
  - libmatio
  - libpng
  - libtiff
  - libuv
  - libzip
  - netpbm
  - nlohmann_json
  - openssl
  - pcre2
  - pugixml
  - tomlplusplus
  - zlib
