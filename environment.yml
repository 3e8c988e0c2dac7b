# The compilers and libraries that `./dev` takes from conda-forge, where the system's are missing or too old.
name: spinodal
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - binutils
  - cmake
  - ninja
  - python=3.12
  - pip
  - qt6-main
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - clhpp
  - ocl-icd
  - ocl-icd-system
  - opencl-headers
  - pocl-cpu
  - hdf5
  - fmt
  - cli11
  - eigen
  - fast_float
  - fftw * mpi_openmpi*
  - openmpi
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
  # For the tests.
  - gmock
  - gtest
  - muparser
