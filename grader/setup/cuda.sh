# shellcheck shell=bash
# Finds an nvcc and a host compiler that work together, and suit the driver. It never installs a
# driver. Requires packages.sh and download.sh.

declare -ri MIN_CUDA_MAJOR=12 PINNED_CUDA_MAJOR=13
declare -ri CUDA_12_MIN_DRIVER=525 CUDA_13_MIN_DRIVER=580

# The pair that find_cuda_compilers chose, and why the last pair that it tried did not work.
declare chosen_nvcc="" chosen_cxx="" rejection=""

# get_nvcc_version NVCC: prints a version such as 13.0.88, or nothing.
get_nvcc_version() {
    "$1" --version 2>/dev/null | sed -n 's/.*release .*, V\([0-9.]*\).*/\1/p'
}

# get_cuda_major NVCC: prints 0 if it is not nvcc.
get_cuda_major() {
    local -r version=$(get_nvcc_version "$1")
    echo $((${version%%.*} + 0))
}

# Prints the newest major version of CUDA that is of use with the installed driver. Without a driver
# that runs CUDA 12, only the simulator can be used, and any version will do.
get_max_cuda_major() {
    local -r version=$(PATH=$PATH:/usr/lib/wsl/lib timeout 20 \
        nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null)
    if [[ $version =~ ^([0-9]+)\. ]] &&
        ((BASH_REMATCH[1] >= CUDA_12_MIN_DRIVER && BASH_REMATCH[1] < CUDA_13_MIN_DRIVER)); then
        echo 12
    else
        echo 99
    fi
}

# Prints the program that a compiler's command ends up running, which is another if it is a wrapper.
get_real_nvcc() {
    local -r directory=$("$1" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p')
    realpath -qe "$directory/nvcc" || realpath "$(command -v "$1")"
}

get_real_cxx() {
    local -r program=$(LC_ALL=C "$1" -v 2>&1 | sed -n 's/^COLLECT_GCC=//p; s|^InstalledDir: \(.*\)|\1/clang|p')
    realpath "$(command -v "$program" || command -v "$1")"
}

# nvcc must be called by its own path, but a link to ccache is nvcc only by the link's name.
resolve_nvcc() {
    local -r resolved=$(realpath "$(command -v "$1")")
    if [[ -n $(get_nvcc_version "$resolved") ]]; then echo "$resolved"; else get_real_nvcc "$1"; fi
}

# get_cxx_path NAME: prints the path of the C++ driver for what nvcc's -ccbin accepts, which is a
# compiler or its directory. gpulab links with it too, so gcc stands for the matching g++.
get_cxx_path() {
    local name=$1 path
    [[ ! -d $name ]] || name=$name/g++
    if [[ $name =~ ^(.*)gcc(-[0-9.]+)?$ ]]; then name=${BASH_REMATCH[1]}g++${BASH_REMATCH[2]}; fi
    path=$(command -v "$name") && realpath -s "$path"
}

# list_host_compilers NVCC: prints a line for each candidate, in order of preference.
list_host_compilers() {
    local name
    if [[ -n ${NVCC_CCBIN:-} ]]; then
        get_cxx_path "$NVCC_CCBIN"
        return
    fi
    {
        "$1" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ \(.*\) -D__CUDA_ARCH__=.*/\1/p' | tr -d '"'
        echo "${CXX:-g++}"
        type -ap g++
        list_versioned_programs g++
    } | while read -r name; do get_cxx_path "$name"; done | awk '!seen[$0]++'
}

# try_pair NVCC CXX: chooses them if they compile a kernel. A version check would miss wrappers, and
# conflicts between the toolkit's headers and the C library's.
try_pair() {
    local -r directory=$(mktemp -d)
    local output
    local -i status=0
    echo '__global__ void probe(float *x) { *x = rsqrtf(*x); }' >"$directory/probe.cu"
    output=$(cd "$directory" && TMPDIR=. CCACHE_DISABLE=1 "$1" -ccbin "$2" -std=c++20 -c probe.cu 2>&1 </dev/null) ||
        status=$?
    rm -rf "$directory"
    if ((status != 0)); then
        rejection="$2: $(sed -n -E 's/^.*(error|fatal) *:? *(#error -- )?//p' <<<"$output" | head -n 1 | cut -c 1-100)"
        return 1
    fi
    chosen_nvcc=$1
    # shellcheck disable=SC2034 # configure.sh reads it.
    chosen_cxx=$2
}

# try_nvcc NVCC: chooses it with the first installed host compiler that works.
try_nvcc() {
    local -r nvcc=$(resolve_nvcc "$1")
    local -a compilers
    local cxx
    mapfile -t compilers < <(list_host_compilers "$nvcc" || true)
    for cxx in "${compilers[@]}"; do
        if try_pair "$nvcc" "$cxx"; then return 0; fi
    done
    return 1
}

# try_installed_toolkits MIN_MAJOR MAX_MAJOR
try_installed_toolkits() {
    local -A is_tried=()
    local -a candidates
    local nvcc real_nvcc
    local -i major
    mapfile -t candidates < <(type -ap nvcc || true)
    for nvcc in "${candidates[@]}" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; do
        major=$(get_cuda_major "$nvcc")
        ((major >= $1 && major <= $2)) || continue
        real_nvcc=$(get_real_nvcc "$nvcc")
        [[ ! -v is_tried[$real_nvcc] ]] || continue
        is_tried[$real_nvcc]=1
        if try_nvcc "$nvcc"; then return 0; fi
        echo "Not using $nvcc, which works with no available host compiler ($rejection)" >&2
    done
    return 1
}

# try_downloaded_toolkit BUILD_DIRECTORY CUDA_MAJOR
try_downloaded_toolkit() {
    local -r nvcc=$(get_download_directory "$1" "$2")/bin/nvcc
    local cxx
    rejection="the download failed"
    download_toolkit "$1" "$2" || return
    if try_nvcc "$nvcc"; then return 0; fi
    [[ -z ${NVCC_CCBIN:-} ]] && cxx=$(download_host_compiler "$1") && try_pair "$(realpath "$nvcc")" "$cxx"
}

use_explicit_nvcc() {
    (($(get_cuda_major "$NVCC") >= MIN_CUDA_MAJOR)) ||
        exit_with_error "NVCC=$NVCC is not the nvcc of CUDA 12.0 or later: correct NVCC, or unset it."
    try_nvcc "$NVCC" ||
        exit_with_error "NVCC=$NVCC rejects the host compiler ($rejection): set NVCC_CCBIN to a g++ that it supports, or unset NVCC."
}

# find_cuda_compilers BUILD_DIRECTORY: sets chosen_nvcc and chosen_cxx, or exits. The compilers that
# NVCC and NVCC_CCBIN name are never replaced.
find_cuda_compilers() {
    local -ri max_major=$(get_max_cuda_major)
    [[ -z ${NVCC_CCBIN:-} ]] || get_cxx_path "$NVCC_CCBIN" >/dev/null ||
        exit_with_error "NVCC_CCBIN=$NVCC_CCBIN is not a program: set it to a g++, or unset it."
    if [[ -n ${NVCC:-} ]]; then
        use_explicit_nvcc
        return
    fi
    if try_installed_toolkits "$MIN_CUDA_MAJOR" "$max_major" ||
        try_downloaded_toolkit "$1" $((max_major < PINNED_CUDA_MAJOR ? max_major : PINNED_CUDA_MAJOR)); then
        return
    fi
    local -r reason=$rejection
    if try_installed_toolkits $((max_major + 1)) 99; then
        echo "The driver is too old for $chosen_nvcc, so only the simulator can be used." >&2
    elif [[ -n ${NVCC_CCBIN:-} ]]; then
        exit_with_error "No nvcc works with NVCC_CCBIN=$NVCC_CCBIN ($reason): set it to another g++, or unset it."
    else
        exit_with_error "No nvcc works ($reason): install a CUDA toolkit and a g++ that it supports, and set NVCC."
    fi
}

# get_cuda_include_directory NVCC CXX: asks nvcc, since each packaging of CUDA has its own layout.
get_cuda_include_directory() {
    local header
    header=$("$1" -ccbin "$2" -Wno-deprecated-gpu-targets -M -x cu /dev/null | sed -n 's|^ *\(.*\)/cuda_runtime\.h.*|\1|p' | sed 's/\\ / /g')
    realpath -e "${header%%$'\n'*}"
}
