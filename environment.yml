# Everything that gpulab needs, without root.
#   conda env create -f environment.yml && conda activate gpulab
# On a machine with a GPU, add cuBLAS:  conda install -c conda-forge libcublas-dev
# conda picks the newest CUDA that the driver runs: 12.9 below driver 580, and otherwise 13. It also
# picks the newest GCC that this nvcc accepts.
name: gpulab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version>=12.9
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cccl
  - gcc>=13
  - gxx>=13
  - binutils
  - make
  - pkg-config
  - check
  - glib
  - jansson
  - yaml
  - libarchive
  - libseccomp
  - libffi
  - elfutils
  - libedit
  # For lab 17's `make generate`.
  - curl
  # For `make test`.
  - jq
  - zip
  - unzip
  - perl
