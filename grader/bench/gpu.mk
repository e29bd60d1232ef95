# `make bench-gpu` times each solutions/*/best/NAME.cu beside NVIDIA's library, with gpu/NAME.cu.
# ONLY names some of them. `make bench-gpu-programs GPU_ARCH=sm_90` only builds, and needs no GPU.

.PHONY: bench-gpu bench-gpu-programs bench-attention-hopper

GPU_ARCH ?= native
GPU_BENCH_NAMES := $(basename $(notdir $(wildcard grader/bench/gpu/*.cu)))
GPU_BENCH_CHOSEN := $(if $(ONLY),$(filter $(ONLY),$(GPU_BENCH_NAMES)),$(GPU_BENCH_NAMES))
GPU_BENCHES := $(GPU_BENCH_CHOSEN:%=$(BUILD)/bench-gpu/$(GPU_ARCH)/%)

best_answer = $(wildcard solutions/*/best/$1.cu)
lab_of = $(patsubst solutions/%/best/,labs/%,$(dir $(call best_answer,$1)))

# NVIDIA's wheels have no libcublas.so or libcusparse.so, so a library is named with its version.
find_cuda_library = $(firstword $(wildcard $(addsuffix /lib$1.so.*,\
	$(addprefix $(realpath $(CUDA_INCLUDE))/../,lib lib64))))
link_cuda_library = $(foreach path,$(or $(call find_cuda_library,$1),-l$1),\
	$(if $(filter -l%,$(path)),$(path),-L$(dir $(path)) -l:$(notdir $(path)) -Xlinker -rpath=$(dir $(path))))
GPU_BENCH_LIBS = $(call link_cuda_library,cublas)
$(BUILD)/bench-gpu/$(GPU_ARCH)/skewed: GPU_BENCH_LIBS = $(call link_cuda_library,cusparse)

GPU_BENCH_TARGET = -arch=$(GPU_ARCH)
GPU_BENCH_NVCC = "$$(cat $(SETTINGS)/nvcc)" -ccbin "$$(cat $(SETTINGS)/cxx)" -O2 $(GPU_BENCH_TARGET)

# Lab 18's answers use instructions that only sm_90a has, whatever GPU_ARCH is.
HOPPER_ATTENTION_LIBRARY := $(BUILD)/bench-gpu/attention-hopper.so
$(BUILD)/bench-gpu/$(GPU_ARCH)/gemm $(HOPPER_ATTENTION_LIBRARY): \
	GPU_BENCH_TARGET = -gencode=arch=compute_90a,code=sm_90a

# One at a time, since they would slow each other.
run_each = status=0; for program in $1; do $$program || status=1; done; exit $$status

define gpu_bench_rule
$(BUILD)/bench-gpu/$(GPU_ARCH)/$1: grader/bench/gpu/$1.cu $(call best_answer,$1) \
		$(wildcard grader/bench/gpu/*.cuh $(addprefix $(call lab_of,$1)/,*.h *.cuh)) $(FLAGS_STAMP)
	$$(call say,NVCC)
	@mkdir -p $$(@D)
	$(Q)$$(GPU_BENCH_NVCC) -I$(call lab_of,$1) $$(filter %.cu,$$^) $$(GPU_BENCH_LIBS) -o $$@
endef
$(foreach name,$(GPU_BENCH_NAMES),$(eval $(call gpu_bench_rule,$(name))))

bench-gpu-programs: $(GPU_BENCHES)
	$(if $^,@:,$(error ONLY names none of: $(GPU_BENCH_NAMES)))

bench-gpu: bench-gpu-programs
	@$(call run_each,$(GPU_BENCHES))

$(HOPPER_ATTENTION_LIBRARY): solutions/18-hopper/best/attention-hopper.cu \
		$(wildcard labs/18-hopper/*.h labs/18-hopper/*.cuh) $(FLAGS_STAMP)
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(GPU_BENCH_NVCC) -Ilabs/18-hopper -shared -Xcompiler -fPIC $< -o $@

# This benchmark needs PyTorch, so `make bench-gpu` does not include it.
bench-attention-hopper: $(HOPPER_ATTENTION_LIBRARY)
	@python3 grader/bench/attention_hopper.py $(abspath $<)
